#include "scenarios.h"

#include <string.h>

// clang-format off
#define RECORD {SET, A, 0}, {SET, A, 1}, {SET, A, 2}

const struct scenario scenarios[] = {
    /* Publication, of values and of tables at both levels. */
    {"first-set", .threads = {{{SET, A, 0}, {SET, A, 1}},
                              {{GET, A, 0}, {GET, A, 1}},
                              {{VISIT, A, 0}}}},
    {"grow", {{SET, A, 0}}, .threads = {{{SET, B, 0}, {SET, C, 0}, {SET, D, 0}},
                                        {{GET, C, 0}, {GET, D, 0}, {GET, A, 0}},
                                        {{SET, A, 0}, {GET, B, 0}}}},
    {"promote", {{SET, A, 0}, {SET, A, 1}}, .threads = {{{SET, A, 2}, {SET, A, 3}},
                                                        {{GET, A, 2}, {GET, A, 0}},
                                                        {{SET, A, 0}, {VISIT, A, 0}}}},

    /* A line that is read while later drafts write it. */
    {"replace", {{SET, A, 0}}, .threads = {{{SET, A, 0}, {SET, A, 0}},
                                           {{GET, A, 0}, {GET, A, 0}},
                                           {{SET, A, 0}}}},
    {"reuse-cell", {{SET, A, 1}}, .threads = {{{CLEAR, A, 1}, {SET, A, 2}},
                                              {{GET, A, 2}},
                                              {{GET, A, 2}, {GET, A, 1}}}},
    {"move-key", {{SET, A, 0}, {SET, A, 1}},
     .threads = {{{REMOVE_ALL, A, 0}, {SET, A, 2}, {SET, A, 0}}, {{GET, A, 0}}, {{VISIT, A, 0}}}},
    {"remove-both", {{SET, A, 0}, {SET, A, 1}},
     .threads = {{{REMOVE_ALL, A, 0}, {SET, A, 2}, {SET, A, 3}},
                 {{GET_BOTH, A, 0}},
                 {{GET_BOTH, A, 0}}}},
    {"reuse-line", {{SET, A, 0}}, .threads = {{{DISPOSE, A, 0}, {SET, B, 0}},
                                              {{GET, B, 0}},
                                              {{GET, B, 0}, {GET, A, 0}}}},
    {"reuse-link", {RECORD}, .threads = {{{DISPOSE, A, 0}, {SET, A, 1}, {SET, A, 1}},
                                         {{GET, A, 0}},
                                         {{GET, A, 1}}}},
    {"abandon", {{SET, A, 0}, {SET, A, 1}}, .threads = {{{SET, A, 0}},
                                                        {{CLEAR, A, 1}, {SET, A, 0}}}},

    /* The hand-off. */
    {"hand-off", {{SET, A, 0}}, .threads = {{{RETAINED, A, 0}, {RETAINED, A, 0}},
                                            {{SET, A, 0}, {TAKE, A, 0}},
                                            {{RETAINED, A, 0}}}},
    {"lane-shown", {{SET, A, 0}, {RETAINED, A, 0}}, .threads = {{{RETAINED, A, 0}},
                                                                {{CLEAR, A, 0}}}},
    {"shared-lane", {{SET, A, 0}, {CROWD, A, 0}}, .threads = {{{RETAINED, A, 0}}, {{CLEAR, A, 0}}}},
    {"stray", {{SET, A, 0}, {SET, B, 0}, {SET, B, 0}},
     .threads = {{{RETAINED, A, 0}}, {{SET, B, 0}, {CLEAR, A, 0}}}},
    {"hand-off-in-record", {RECORD}, .threads = {{{RETAINED, A, 0}, {RETAINED, A, 1}},
                                                 {{SET, A, 0}, {DISPOSE, A, 0}}}},

    /* An announcement that is used again: for another value, key, object, store or thread. */
    {"next-value", {{SET, A, 0}, {SET, A, 1}},
     .threads = {{{RETAINED, A, 0}, {RETAINED, A, 1}}, {{CLEAR, A, 0}}}},
    {"next-key", {{SET, A, 2}, {SET, A, 0}, {SET_SAME, A, 1}},
     .threads = {{{RETAINED, A, 0}, {RETAINED, A, 1}}, {{CLEAR, A, 0}, {CLEAR, A, 1}}}},
    {"next-object", {{SET, A, 0}, {SET_SAME, B, 0}},
     .threads = {{{RETAINED, A, 0}, {RETAINED, B, 0}}, {{CLEAR, A, 0}, {CLEAR, B, 0}}}},
    {"next-store", {{SET, A, 0}, {SET_SAME, A_ELSEWHERE, 0}},
     .threads = {{{RETAINED, A, 0}, {RETAINED, A_ELSEWHERE, 0}},
                 {{CLEAR, A, 0}, {CLEAR, A_ELSEWHERE, 0}}}},
    {"next-thread", {{SET, A, 0}}, .threads = {{{RETAINED, A, 0}, {EXIT, A, 0}, {RETAINED, A, 0}},
                                               {{RETAINED, A, 0}},
                                               {{SET, A, 0}}}},

    /* Two inserts of one name. */
    {"rival-objects", {{SET, B, 0}}, .threads = {{{GET_OR_SET, A, 0}},
                                                 {{GET_OR_SET, A, 0}},
                                                 {{CLEAR, B, 0}, {SET, A, 1}}}},
    {"rival-keys", {RECORD}, .threads = {{{SET, A, 3}}, {{SET, A, 3}}, {{TAKE, A, 0}}}},
    /* The set-up's rebuild leaves two full groups, and the second has not spilled. */
    {"rival-spills", {RECORD, {SET, A, 3}, {SET, A, 3}, {SET, A, 1}},
     .threads = {{{CLEAR, A, 0}, {SET, A, 4}}, {{SET, A, 4}}, {{SET, A, 5}}},
     .slow = "fetch_or(", .harsh = true},

    /* Closing and freezing, against writers that are under way. */
    {"close", {{SET, A, 0}, {SET, B, 0}, {CLEAR, B, 0}},
     .threads = {{{SET, B, 0}, {GET, B, 0}}, {{SET, C, 0}}, {{SET, A, 0}, {SET, A, 0}}}},
    {"freeze", {{SET, A, 0}, {SET, A, 1}, {SET, B, 0}},
     .threads = {{{SET, B, 0}, {SET, B, 0}}, {{TAKE, A, 0}, {SET, A, 1}}, {{GET, A, 0}}}},
    {"relink", {RECORD, {SET, B, 0}},
     .threads = {{{SET, A, 3}, {SET, A, 3}}, {{SET, B, 0}, {SET, B, 0}}, {{SET, C, 0}}}},
    {"two-freezers", {RECORD, {SET_SYSTEM, A, 3}, {SET, B, 0}},
     .threads = {{{REMOVE_ALL, A, 0}}, {{SET, B, 0}}, {{SET, B, 0}}}, .harsh = true},
    {"two-closers", {RECORD},
     .threads = {{{REMOVE_ALL, A, 0}}, {{REMOVE_ALL, A, 0}}, {{SET_SYSTEM, A, 3}}}},
    {"detach", {RECORD, {CLEAR, A, 2}},
     .threads = {{{DISPOSE, A, 0}}, {{SET, A, 2}, {SET, A, 0}}, {{SET, A, 3}, {TAKE, A, 1}}}},
    {"filter", {RECORD, {SET_SYSTEM, A, 3}},
     .threads = {{{REMOVE_ALL, A, 0}}, {{SET, A, 0}, {GET, A, 3}}, {{SET_SYSTEM, A, 1}}}},

    /* Reclamation. */
    {"collect", {RECORD}, .threads = {{{SET, A, 0}, {DISPOSE, A, 0}},
                                      {{GET, A, 1}, {SET, B, 0}},
                                      {{COLLECT, A, 0}, {COLLECT, A, 0}}}},
    {"reclaimer", {RECORD, {SET, B, 0}, {SET, B, 1}, {SET, B, 2}},
     .threads = {{{DISPOSE, A, 0}}, {{GET, A, 0}, {DISPOSE, B, 0}}}, .reclaimer = true},
    {"brief-heaps", {{GET, A, 0}},
     .threads = {{{BRIEF_HEAP, A, 1}}, {{BRIEF_HEAP, A, 0}, {BRIEF_HEAP, A, 0}}}},
    {"two-collectors", {RECORD, {SET, B, 0}, {SET, B, 1}, {SET, B, 2}},
     .threads = {{{DISPOSE, A, 0}, {COLLECT, A, 0}}, {{DISPOSE, B, 0}}}, .reclaimer = true},

    {"drawn", .drawn = true},
};
// clang-format on

const unsigned scenario_count = sizeof scenarios / sizeof *scenarios;
_Static_assert(sizeof scenarios / sizeof *scenarios <= MAX_SCENARIOS, "raise MAX_SCENARIOS");

const struct scenario *scenario_named(const char *name)
{
    for (unsigned i = 0; i < scenario_count; i++)
        if (strcmp(scenarios[i].name, name) == 0)
            return &scenarios[i];
    return NULL;
}

static struct step draw_step(enum verb verb, unsigned objects, unsigned keys)
{
    struct step step = {.verb = verb, .object = machine_random(objects)};
    step.key = machine_random(keys);
    return step;
}

struct scenario scenario_draw(void)
{
    static const enum verb verbs[] = {SET,   SET,      SET,      SET,  SET_SYSTEM, CLEAR,
                                      GET,   RETAINED, RETAINED, TAKE, GET_OR_SET, REMOVE_ALL,
                                      VISIT, DISPOSE,  COLLECT,  EXIT};
    struct scenario scenario = {0};
    /* Many objects or many keys: with both, the threads would seldom meet. */
    unsigned objects = 1 + machine_random(A_ELSEWHERE), keys = 1 + A_ELSEWHERE - objects;
    for (unsigned count = machine_random(MAX_STEPS + 1), i = 0; i < count; i++)
        scenario.setup[i] = draw_step(SET, objects, keys);
    for (unsigned thread = 0; thread < MACHINE_THREADS; thread++)
        for (unsigned count = 1 + machine_random(3), i = 0; i < count; i++)
            scenario.threads[thread][i] =
                draw_step(verbs[machine_random(sizeof verbs / sizeof *verbs)], objects, keys);
    return scenario;
}
