/* Makes each kind of call on OBJECTS objects, for callgrind to count inside counted_calls(). It
 * prints the calls' names in order. The callbacks use no atomic instruction, so every one that is
 * counted is the contender's own, or its allocator's. */
#include "workloads.h"

#include <stdio.h>

enum { WARM_UP_LIVES = 16 };

enum kind { END, SET, SET_ATOMIC, CLEAR, GET, MISS, GET_RETAINED, DISPOSE };

/* A step with no name only prepares for the next, which is then counted in its steady state. */
struct step {
    const char *name;
    enum kind kind;
    unsigned key;
};

static const struct step long_life[] = {
    {"set the first key, at a reused address", SET, 0},
    {"set a second key", SET, 1},
    {"borrowed get", GET, 0},
    {"get of an absent key", MISS, 2},
    {"set over a value", SET, 0},
    {"first retaining get after a set", GET_RETAINED, 0},
    {"retaining get", GET_RETAINED, 0},
    {"first set after a retaining get", SET, 0},
    {NULL, SET_ATOMIC, 1},
    {NULL, GET, 1},
    {"atomic get", GET, 1},
    {NULL, SET, 1},
    {"clear a key", CLEAR, 1},
    {NULL, SET, 1},
    {"set a third key", SET, 2},
    {"set a fourth key", SET, 3},
    {"set over a value, among four keys", SET, 3},
    {"dispose of four keys", DISPOSE, 0},
    {0},
};

static const struct step short_life[] = {
    {"set the first key, at a new address", SET, 0},
    {"dispose of one key", DISPOSE, 0},
    {0},
};

static struct contender contender;
static assoc_store *store;
static unsigned objects;
static long references;

static void *retain(void *context, void *value)
{
    (void)context;
    references++;
    return value;
}

static void release(void *context, void *value)
{
    (void)context, (void)value;
    references--;
}

static void call(enum kind kind, void *object, const void *key)
{
    static uint64_t serial;
    void *value = object_at(FIRST_OBJECT, serial++);
    switch (kind) {
    case SET:
        REQUIRE(contender.set(store, object, key, value, ASSOC_RETAIN_NONATOMIC) == ASSOC_OK);
        break;
    case SET_ATOMIC:
        REQUIRE(contender.set(store, object, key, value, ASSOC_RETAIN) == ASSOC_OK);
        break;
    case CLEAR:
        REQUIRE(contender.set(store, object, key, NULL, ASSOC_ASSIGN) == ASSOC_OK);
        break;
    case GET:
        REQUIRE(contender.get(store, object, key));
        break;
    case MISS:
        REQUIRE(!contender.get(store, object, key));
        break;
    case GET_RETAINED:
        REQUIRE(contender.get_retained(store, object, key));
        references--;
        break;
    case DISPOSE:
        contender.dispose(store, object);
        break;
    case END:
        break;
    }
}

static void calls(const struct step *step, uint64_t first)
{
    for (uint64_t i = first; i < first + objects; i++)
        call(step->kind, object_at(FIRST_OBJECT, i), key_at(step->key));
}

/* Called through a volatile pointer, so that the compiler keeps it whole and under this name. */
static void counted_calls(const struct step *step, uint64_t first)
{
    calls(step, first);
    __asm__ volatile(""); /* no tail call: the count ends when this returns */
}

static void (*volatile const count)(const struct step *, uint64_t) = counted_calls;

/* Counts the last of many lives. Each has its objects `spacing` further on. */
static void live(const struct step *life, uint64_t spacing)
{
    const assoc_config config = {
        .size = sizeof config, .retain = retain, .release = release, .autorelease = release};
    REQUIRE(contender.store_create(&config, &store) == ASSOC_OK);
    for (uint64_t lives = 0; lives <= WARM_UP_LIVES; lives++) {
        for (const struct step *step = life; step->kind != END; step++) {
            const bool counted = lives == WARM_UP_LIVES && step->name;
            (counted ? count : calls)(step, lives * spacing);
            if (counted)
                puts(step->name);
        }
    }
    REQUIRE(references == 0);
    contender.store_destroy(store);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_USAGE, "arguments: LIBRARY OBJECTS");
    objects = parse_number("OBJECTS", argv[2], 1U << 20);
    contender = contender_load(argv[1]);
    live(long_life, 0);
    live(short_life, objects);
    return EXIT_SUCCESS;
}
