#include "scenarios.h"

enum {
    FIRST_LANDMARK = WIDTHS, /* clear of jostle() */
    FIRST_DRIFTER = FIRST_LANDMARK + LANDMARK_OBJECTS,
    HIGH_WATER = 4096, /* objects, in all tides */
};

static struct tide {
    _Alignas(64) unsigned level;
    bool ebbing;
} tides[MAX_THREADS];
static unsigned tide_height;

static uint64_t landmark_number(unsigned key)
{
    return key + 1;
}

static void place(unsigned landmark, unsigned key)
{
    call_set(object_at(FIRST_LANDMARK + landmark), key_at(key), landmark_number(key),
             owning_policy() | ASSOC_SYSTEM);
}

void landmarks_place(unsigned workers)
{
    tide_height = HIGH_WATER / workers;
    for (unsigned i = 0; i < workers; i++)
        tides[i] = (struct tide){0};
    for (unsigned landmark = 0; landmark < LANDMARK_OBJECTS; landmark++)
        for (unsigned key = 0; key < width_of(landmark); key++)
            place(landmark, key);
}

void landmarks_check(unsigned landmark)
{
    void *object = object_at(FIRST_LANDMARK + landmark);
    unsigned width = width_of(landmark);
    uint64_t visited[MANY_KEYS];
    bool by_visit = one_in(4);
    if (by_visit)
        call_visit(object, visited, width);
    for (unsigned key = 0; key < width; key++) {
        uint64_t found = by_visit ? visited[key] : call_get_retained(object, key_at(key));
        CHECK(found == landmark_number(key) && call_get(object, key_at(key)),
              "%s lost key %u of %u, which was there throughout", by_visit ? "a visit" : "a get",
              key, width);
    }
}

static _Thread_local uint64_t shown[LANDMARK_OBJECTS];

static enum verdict judge(size_t object, size_t key)
{
    size_t landmark = object - FIRST_LANDMARK;
    if (landmark < LANDMARK_OBJECTS && key >= MANY_KEYS)
        return any_verdict(object, key);
    if (landmark < LANDMARK_OBJECTS)
        shown[landmark] |= UINT64_C(1) << key;
    return VERDICT_KEEP;
}

void landmarks_sweep(void)
{
    call_remove_if(NULL, judge);
    for (unsigned i = 0; i < LANDMARK_OBJECTS; shown[i++] = 0)
        CHECK(shown[i] == (UINT64_C(1) << width_of(i)) - 1,
              "G1, G4: a sweep missed a key that was there throughout");
}

/* The first few objects take most of the keys, and so grow far. */
static void wash_over_landmark(bool ebbing)
{
    unsigned landmark = roll(one_in(4) ? LANDMARK_OBJECTS : WIDTHS);
    void *object = object_at(FIRST_LANDMARK + landmark);
    const void *key = key_at(MANY_KEYS + roll(128));
    if (one_in(8))
        place(landmark, roll(width_of(landmark)));
    else if (!ebbing)
        CHECK(!call_set(object, key, 1, owning_policy()),
              "W4: first_association ran for an object that had one throughout");
    else if (one_in(32))
        call_remove_all(object);
    else
        call_clear(object, key);
}

void tide_step(unsigned worker)
{
    struct tide *tide = &tides[worker];
    unsigned level = tide->ebbing ? --tide->level : tide->level++;
    void *object = object_at(FIRST_DRIFTER + (size_t)worker * tide_height + level);
    unsigned width = level % 3 + 1;
    for (unsigned key = 0; key < width; key++) {
        CHECK(call_get_retained(object, key_at(key)) == (tide->ebbing ? level + 1 : 0),
              "a resize %s an entry", tide->ebbing ? "lost" : "revived");
        if (!tide->ebbing)
            call_set(object, key_at(key), level + 1, owning_policy());
    }
    if (tide->ebbing)
        call_dispose(object);
    wash_over_landmark(tide->ebbing);
    if (tide->level == 0 || tide->level == tide_height)
        tide->ebbing = !tide->ebbing;
}
