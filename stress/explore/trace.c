#include "trace.h"

#include "record.h"
#include "scheduler.h"

#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { LINES = 512, WATCHDOG_SECONDS = 5 }; /* a longer trace keeps its end */

static struct line {
    const void *code;
    const char *format;
    uintptr_t words[3];
    unsigned thread;
} lines[LINES];
static size_t line_count;
static const struct scenario *traced;
static volatile sig_atomic_t run_began;

void trace_note(const void *code, const char *format, uintptr_t a, uintptr_t b, uintptr_t c)
{
    lines[line_count++ % LINES] = (struct line){code, format, {a, b, c}, scheduler_self()};
}

void trace_begin(const struct scenario *scenario)
{
    traced = scenario;
    line_count = 0;
    run_began = true;
}

/* Starts addr2line on the lines from `first` on. For each that has code, it gives the address on
 * one line, then a line for each inlined function, innermost first. */
static FILE *open_sources(size_t first)
{
    char *command = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&command, &size);
    if (!text)
        err(2, "cannot print the trace");
    fputs("addr2line -afips", text);
    Dl_info library = {.dli_fname = "/proc/self/exe"};
    for (size_t i = first; i < line_count; i++) {
        const char *code = lines[i % LINES].code;
        if (code && dladdr(code, &library))
            fprintf(text, " %tx", code - 1 - (const char *)library.dli_fbase);
    }
    fprintf(text, " 0 -e '%s'", library.dli_fname);
    fclose(text);
    FILE *sources = popen(command, "r");
    free(command);
    if (!sources)
        err(2, "cannot run addr2line");
    return sources;
}

/* Prints the two innermost functions of the next address that are outside the atomics layer. */
static void print_source(FILE *sources)
{
    char text[256];
    unsigned printed = 0;
    while (fgets(text, sizeof text, sources)) {
        text[strcspn(text, "\n")] = '\0';
        const char *place = strstr(text, text[0] == ' ' ? ") " : ": ");
        if (place && !strstr(place, "atomics.h") && printed++ < 2)
            printf("%s%s", printed == 1 ? "" : " <", place + 1);
        if (ungetc(getc(sources), sources) != ' ')
            break;
    }
}

void trace_print(void)
{
    size_t first = line_count > LINES ? line_count - LINES : 0;
    printf("Scenario: %s\n%s", traced->text, first ? "  ...\n" : "");
    FILE *sources = open_sources(first);
    for (size_t i = first; i < line_count; i++) {
        const struct line *line = &lines[i % LINES];
        if (i == first || line->thread != lines[(i - 1) % LINES].thread)
            printf("%s:\n", scheduler_name(line->thread));
        int width = printf("    ");
        width += printf(line->format, line->words[0], line->words[1], line->words[2]);
        if (line->code) {
            printf("%*s", width < 56 ? 56 - width : 0, "");
            print_source(sources);
        }
        putchar('\n');
    }
    pclose(sources);
    printf("Calls (T%d sets up and audits; v203 is the third value to live at address 3):\n", HOST);
    record_print(stdout);
}

static void report(const char *complaint, const char *file, int line)
{
    (void)file, (void)line;
    trace_print();
    printf("FAILED: %s", complaint);
    printf("\nReplay: %s --scenario '%s' --schedule '", program_invocation_name, traced->text);
    scheduler_print_schedule(stdout);
    puts("'");
    fflush(stdout);
    _exit(1);
}

static void on_signal(int signal)
{
    if (signal != SIGVTALRM)
        FAIL("%s", strsignal(signal));
    if (!run_began)
        FAIL("a loop that takes no step never ends");
    run_began = false;
}

void trace_catch_signals(void)
{
    static char stack[1 << 18];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGVTALRM};
    check_report = report;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaddset(&action.sa_mask, SIGVTALRM);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    struct timeval period = {.tv_sec = WATCHDOG_SECONDS};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
