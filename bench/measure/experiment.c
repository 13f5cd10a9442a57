#include "experiment.h"

#include "cores.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

enum { SETTLE_US = 100000, STACK_BYTES = 256 * 1024 };

struct contender contender;
assoc_store *store;
struct value *values;

static struct usage before_store;
static double before_peak;

void open_store(assoc_config config)
{
    before_store = (struct usage){0};
    before_store = memory_usage();
    store = contender_create_store(&contender, config);
}

void *plain_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    return aligned_alloc(alignment, size);
}

void plain_deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)size, (void)alignment;
    free(block);
}

void fill(unsigned objects, unsigned keys)
{
    for (unsigned object = 0; object < objects; object++)
        for (unsigned key = 0; key < keys; key++)
            set(object, key, values);
}

void report(const char *figure, double value)
{
    static bool begun;
    printf("%s\"%s\": %f", begun ? ", " : "{", figure, value);
    begun = true;
}

static double bytes_in(const char *file, const char *field)
{
    char line[256];
    FILE *status = fopen(file, "r");
    REQUIRE(status);
    do
        REQUIRE(fgets(line, sizeof line, status));
    while (strncmp(line, field, strlen(field)) != 0);
    fclose(status);
    return 1024 * strtod(line + strlen(field), NULL);
}

struct usage memory_usage(void)
{
    /* The count in /proc/self/status may lag by more than a small store holds. */
    double resident = bytes_in("/proc/self/smaps_rollup", "Anonymous:");
    struct mallinfo2 heap = mallinfo2();
    return (struct usage){(double)(heap.uordblks + heap.hblkhd) - before_store.in_use,
                          resident - before_store.resident};
}

void settle(void)
{
    usleep(SETTLE_US);
}

void reset_peak(void)
{
    FILE *marks = fopen("/proc/self/clear_refs", "w");
    REQUIRE(marks && fputs("5", marks) >= 0 && fclose(marks) == 0);
    before_peak = bytes_in("/proc/self/status", "VmHWM:");
}

double peak_rise(void)
{
    return bytes_in("/proc/self/status", "VmHWM:") - before_peak;
}

struct crowd {
    void (*work)(unsigned thread);
    pthread_barrier_t ready;
    atomic_uint numbered;
    unsigned count;
    pthread_t threads[];
};

static void *join_crowd(void *argument)
{
    struct crowd *crowd = argument;
    pthread_barrier_wait(&crowd->ready);
    crowd->work(crowd->numbered++);
    return NULL;
}

struct crowd *crowd_start(unsigned count, void (*work)(unsigned thread))
{
    struct crowd *crowd = allocate_lines(1, sizeof *crowd + count * sizeof(pthread_t));
    crowd->work = work;
    crowd->count = count;
    REQUIRE(pthread_barrier_init(&crowd->ready, NULL, count) == 0);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, STACK_BYTES);
    for (unsigned i = 0; i < count; i++)
        REQUIRE(pthread_create(&crowd->threads[i], &small_stack, join_crowd, crowd) == 0);
    pthread_attr_destroy(&small_stack);
    return crowd;
}

void crowd_join(struct crowd *crowd)
{
    for (unsigned i = 0; i < crowd->count; i++)
        pthread_join(crowd->threads[i], NULL);
    pthread_barrier_destroy(&crowd->ready);
    free(crowd);
}

static int ascending(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

void time_passes(unsigned count, timed_pass *const passes[], unsigned rounds, double ns[])
{
    double *times = allocate_lines((size_t)count * rounds, sizeof *times);
    const cpu_set_t cores = allowed_cores();
    pin_to_core(&cores, 0);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            uint64_t start = now_ns();
            passes[i]();
            times[i * rounds + round] = (double)(now_ns() - start);
        }
    }
    run_on(&cores);
    for (size_t i = 0; i < count; i++) {
        qsort(&times[i * rounds], rounds, sizeof *times, ascending);
        ns[i] = times[i * rounds + rounds / 2];
    }
    free(times);
}

/* The store is left to the process's exit, which is much the quicker. */
int main(int argc, char **argv)
{
    static char output[BUFSIZ]; /* or the first report would allocate, and be measured */
    setvbuf(stdout, output, _IOFBF, sizeof output);
    for (const struct experiment *each = experiments; argc == 4 && each->name; each++) {
        if (strcmp(argv[2], each->name) == 0) {
            unsigned size = parse_number("SIZE", argv[3], 1U << 30);
            contender = contender_load(argv[1]);
            values = values_create(MOST_THREADS);
            each->run(size);
            puts("}");
            return EXIT_SUCCESS;
        }
    }
    for (const struct experiment *each = experiments; each->name; each++)
        warnx("arguments: LIBRARY %s SIZE", each->name);
    return EXIT_USAGE;
}
