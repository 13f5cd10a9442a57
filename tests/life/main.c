/* Runs the scenario that the argument names. */
#include "scenario.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SCENARIOS = 64 };

static struct {
    const char *name;
    action *body;
} scenarios[MAX_SCENARIOS];
static size_t scenario_count;

void add_scenario(const char *name, action *body)
{
    require(scenario_count < MAX_SCENARIOS);
    scenarios[scenario_count].name = name;
    scenarios[scenario_count++].body = body;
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
