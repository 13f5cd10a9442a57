#include "flags.h"

#include "check.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FLAGS = 24, MAX_SECONDS = 1000000, HELP_COLUMN = 19 };

uint64_t parse_number(const char *name, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < least || number > most)
        errx(2, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least, most,
             text);
    return number;
}

static double parse_seconds(const char *name, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MAX_SECONDS))
        errx(2, "%s takes a number above 0 and up to %d, not '%s'", name, MAX_SECONDS, text);
    return seconds;
}

static _Noreturn void help(const struct command *command)
{
    printf("usage: %s %s\n\n%s\n\n", program_invocation_short_name, command->synopsis,
           command->purpose);
    for (const struct flag *flag = command->flags; flag->name; flag++) {
        int width = printf("  %s %s", flag->name, flag->given ? "" : flag->argument);
        printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", flag->help);
        if (flag->seconds || (flag->number && *flag->number))
            printf(" (default %.15g)", flag->number ? (double)*flag->number : *flag->seconds);
        putchar('\n');
    }
    putchar('\n');
    command->end_help();
    puts("\nExit status: 0 if every check held, 1 if one failed, 2 for bad input.");
    exit(0);
}

char **flags_parse(const struct command *command, int argc, char **argv)
{
    struct option options[1 + MAX_FLAGS + 1] = {{.name = "help"}};
    for (int i = 0; command->flags[i].name; i++) {
        require(i < MAX_FLAGS);
        options[i + 1] =
            (struct option){command->flags[i].name + 2, !command->flags[i].given, NULL, i + 1};
    }
    for (int found; (found = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (found == '?')
            errx(2, "usage: %s; see --help", command->synopsis);
        if (found == 0)
            help(command);
        const struct flag *flag = &command->flags[found - 1];
        if (flag->number)
            *flag->number = parse_number(flag->name, optarg, flag->least, flag->most);
        else if (flag->seconds)
            *flag->seconds = parse_seconds(flag->name, optarg);
        else if (flag->text)
            *flag->text = optarg;
        else if (flag->given)
            *flag->given = true;
    }
    if (optind < argc && !command->takes_operands)
        errx(2, "unexpected argument '%s'; see --help", argv[optind]);
    return argv + optind;
}
