/* Runs the scenario that the argument names. */
#include "scenario.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SCENARIOS = 64, MAX_REPEATERS = 8 };

static struct {
    const char *name;
    action *body;
} scenarios[MAX_SCENARIOS];
static size_t scenario_count;

static struct repeater {
    pthread_t thread;
    action *work;
} repeaters[MAX_REPEATERS];
static size_t repeater_count;
static atomic_bool stopping;

void add_scenario(const char *name, action *body)
{
    require(scenario_count < MAX_SCENARIOS);
    scenarios[scenario_count].name = name;
    scenarios[scenario_count++].body = body;
}

static void *repeat(void *repeater)
{
    while (!stopping)
        ((struct repeater *)repeater)->work();
    return NULL;
}

pthread_t start_repeating(action *work)
{
    require(repeater_count < MAX_REPEATERS);
    struct repeater *repeater = &repeaters[repeater_count++];
    repeater->work = work;
    require(!pthread_create(&repeater->thread, NULL, repeat, repeater));
    return repeater->thread;
}

void stop_repeating(void)
{
    stopping = true;
    while (repeater_count)
        require(!pthread_join(repeaters[--repeater_count].thread, NULL));
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < scenario_count; i++) {
        if (!strcmp(argv[1], scenarios[i].name)) {
            scenarios[i].body();
            return 0;
        }
    }
    fprintf(stderr, "usage: %s SCENARIO, which is one of\n", argv[0]);
    for (size_t i = 0; i < scenario_count; i++)
        fprintf(stderr, "    %s\n", scenarios[i].name);
    return 2;
}
