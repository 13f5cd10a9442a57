/* The command line that the real-thread programs share. */
#ifndef STRESS_HOST_OPTIONS_H
#define STRESS_HOST_OPTIONS_H

#include <stdint.h>
#include <stdio.h>

enum { MAX_THREADS = 256 };

struct options {
    unsigned threads;
    double seconds; /* for one scenario */
    uint64_t seed;
};

struct scenario {
    const char *name;
    const char *summary;
    void (*run)(const struct options *options);
};

struct program {
    const char *purpose;
    unsigned default_threads;
    unsigned max_threads;
    const struct scenario *scenarios; /* ends with a NULL name */
};

/* Parses the command line and runs the scenarios that it names. Returns the exit status. */
int program_main(const struct program *program, int argc, char **argv);

#endif
