#include "model.h"

#include <runtime/names.h>

enum { SWEPT = HISTORY_RELEASES + 1 }; /* in place of a count of releases: see sweep() */

static bool is_empty(const struct model *model)
{
    for (unsigned key = 0; key < HISTORY_KEYS; key++)
        if (model->entries[key].value)
            return false;
    return true;
}

static bool is_system(struct model_entry entry)
{
    return entry.policy & ASSOC_SYSTEM;
}

static bool same_address(const struct history_call *call, uintptr_t a, uintptr_t b)
{
    return call->modulus ? a % call->modulus == b % call->modulus : a == b;
}

/* Empties `entries[0..count)` of the system ones or of the others, and finds a release of its own
 * for each that was owned, in any order from `*releases` on. Moves `*releases` past them. */
static bool detach(struct model_entry *entries, unsigned count, bool system,
                   const struct history_call *call, size_t *releases)
{
    size_t from = *releases;
    uint64_t used = 0;
    for (struct model_entry *entry = entries; entry < entries + count; entry++) {
        if (is_system(*entry) != system)
            continue;
        if (owns(entry->policy) && call->release_count <= HISTORY_RELEASES) {
            size_t at = from;
            while (at < call->release_count &&
                   (call->released[at] != entry->value || (used >> at & 1)))
                at++;
            if (at == call->release_count)
                return false;
            used |= UINT64_C(1) << at;
            if (at >= *releases)
                *releases = at + 1;
        }
        *entry = (struct model_entry){0};
    }
    return true;
}

/* W2 to W4. */
static bool put(struct model *model, const struct history_call *call, size_t *releases)
{
    bool may_notice = call->value && is_empty(model);
    bool must_notice = may_notice && !model->noticed;
    if (!call->unfinished && (call->first_association ? !may_notice : must_notice))
        return false;
    struct model_entry *entry = &model->entries[call->key];
    if (!detach(entry, 1, is_system(*entry), call, releases))
        return false;
    if (call->value) {
        *entry = (struct model_entry){call->value, (uint32_t)call->policy, false};
        model->noticed = true;
    }
    return true;
}

static bool has_system_entry(const struct model *model)
{
    for (unsigned key = 0; key < HISTORY_KEYS; key++)
        if (is_system(model->entries[key]))
            return true;
    return false;
}

static bool holds_weakly(const struct model *model, const struct history_call *call)
{
    struct model_entry entry = model->entries[call->key];
    return weakly(entry.policy) && entry.value == call->expected;
}

/* G1. An object that this empties must get first_association from a set that begins after it, but
 * need not from one that overlaps it. So that takes a second step. */
static enum model_outcome sweep(struct model *model, struct model *twin,
                                const struct history_call *call, size_t *releases)
{
    if (*releases == SWEPT) {
        model->noticed &= !is_empty(model);
        return MODEL_FINISHED;
    }
    struct model_entry *entry = &model->entries[call->key];
    if (weakly(call->policy) && !holds_weakly(model, call) && holds_weakly(twin, call)) {
        twin->entries[call->key] = (struct model_entry){0};
        twin->noticed &= !is_empty(twin);
    }
    if (weakly(call->policy)
            ? !holds_weakly(model, call)
            : !same_address(call, model_read(model, call->key).value, call->expected))
        return MODEL_FINISHED;
    if (!detach(entry, 1, is_system(*entry), call, releases))
        return MODEL_REFUSED;
    *releases = SWEPT;
    return is_empty(model) ? MODEL_PASSED : MODEL_FINISHED;
}

/* G3, whatever the status. */
static bool move(struct model *from, struct model *to, const struct history_call *call)
{
    if (is_empty(from) || call->to == call->object)
        return call->status == ASSOC_OK;
    if (!is_empty(to))
        return call->status == ASSOC_CONFLICT;
    if (call->status == ASSOC_NO_MEMORY)
        return true;
    *to = *from;
    *from = (struct model){0};
    return call->status == ASSOC_OK;
}

/* W5, D1 and C6: a failure changes nothing, and only some calls may fail. */
static bool may_fail(const struct model *model, const struct history_call *call)
{
    struct model_entry entry = model_read(model, call->key);
    if (call->kind == CALL_REMOVE_ALL)
        return call->status == ASSOC_NO_MEMORY && has_system_entry(model);
    if (call->status == ASSOC_CONFLICT && call->kind == CALL_GET_OR_SET)
        return entry.value && call->result == entry.value;
    if (call->status == ASSOC_CONFLICT)
        return call->kind == CALL_COMPARE_AND_SET &&
               !same_address(call, entry.value, call->expected);
    bool sets = call->kind == CALL_SET || call->kind == CALL_GET_OR_SET ||
                call->kind == CALL_COMPARE_AND_SET;
    return sets && !call->result && (call->value || call->status != ASSOC_NO_MEMORY);
}

static bool succeed(struct model *model, struct model *twin, const struct history_call *call,
                    size_t *releases)
{
    struct model_entry entry = model_read(model, call->key), *stored = &model->entries[call->key];
    if (call->skips_weak && weakly(entry.policy))
        entry = (struct model_entry){0};
    switch (call->kind) {
    case CALL_SET:
        return put(model, call, releases);
    case CALL_GET:
        if (call->borrowed)
            return same_address(call, entry.value, call->result) && !weakly(entry.policy) &&
                   (entry.policy & ASSOC_RETAIN) != ASSOC_RETAIN;
        return call->result == entry.value;
    case CALL_GET_RETAINED:
        return call->result == entry.value;
    case CALL_GET_OR_SET:
        return !entry.value && (call->unfinished || call->result == call->value) &&
               put(model, call, releases);
    case CALL_COMPARE_AND_SET:
        return same_address(call, entry.value, call->expected) && put(model, call, releases);
    case CALL_TAKE:
        *stored = (struct model_entry){0};
        return call->unfinished ||
               (call->result == entry.value && call->result_policy == entry.policy);
    case CALL_VISIT:
        return call->result_policy == entry.policy &&
               (call->borrowed ? same_address(call, entry.value, call->result)
                               : call->result == entry.value);
    case CALL_REWRITE:
        *stored = (struct model_entry){call->value, call->value ? entry.policy : 0, false};
        model->noticed &= !is_empty(model);
        return call->result == entry.value && call->result_policy == entry.policy;
    case CALL_DEATH:
        stored->dead |= holds_weakly(model, call);
        twin->entries[call->key].dead |= holds_weakly(twin, call);
        return true;
    case CALL_VANISH:
        model->vanished |= 1U << call->thread;
        return true;
    case CALL_REMOVE_ALL:
        return detach(model->entries, HISTORY_KEYS, false, call, releases);
    case CALL_DISPOSE:
        model->noticed = false;
        return detach(model->entries, HISTORY_KEYS, false, call, releases) &&
               detach(model->entries, HISTORY_KEYS, true, call, releases);
    case CALL_REMOVE_IF:
    case CALL_MOVE:
    case CALL_OTHER:
        break;
    }
    return false;
}

enum model_outcome model_step(struct model *model, struct model *twin,
                              const struct history_call *call, size_t *releases)
{
    if (call->unfinished && model->vanished >> call->thread & 1)
        return MODEL_FINISHED;
    if (call->first_association && (call->status != ASSOC_OK || !call->value))
        return MODEL_REFUSED;
    if (call->kind == CALL_REMOVE_IF)
        return sweep(model, twin, call, releases);
    if (call->kind == CALL_MOVE)
        return move(model, twin, call) ? MODEL_FINISHED : MODEL_REFUSED;
    if (call->status != ASSOC_OK)
        return may_fail(model, call) ? MODEL_FINISHED : MODEL_REFUSED;
    bool repeats = call->kind == CALL_DISPOSE && !is_empty(model);
    if (!succeed(model, twin, call, releases))
        return MODEL_REFUSED;
    return repeats ? MODEL_PASSED : MODEL_FINISHED;
}

bool model_only_reads(const struct history_call *call)
{
    return call->status != ASSOC_OK || call->kind == CALL_GET || call->kind == CALL_GET_RETAINED ||
           call->kind == CALL_VISIT;
}
