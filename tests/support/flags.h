/* The checks' command lines. Bad input ends the program with a message and status 2. */
#ifndef SUPPORT_FLAGS_H
#define SUPPORT_FLAGS_H

#include <stdbool.h>
#include <stdint.h>

/* It has one of the four destinations, which holds the default. */
struct flag {
    const char *name, *argument, *help; /* such as "--seed", "N", "for all that is random" */
    uint64_t *number, least, most;
    double *seconds;
    const char **text;
    bool *given; /* and then no argument */
};

struct command {
    const char *synopsis, *purpose;
    const struct flag *flags; /* ends with a NULL name */
    void (*end_help)(void);   /* prints what follows the flags */
    bool takes_operands;
};

/* Answers --help too. Returns the operands, which end with NULL. */
char **flags_parse(const struct command *command, int argc, char **argv);

uint64_t parse_number(const char *name, const char *text, uint64_t least, uint64_t most);

#endif
