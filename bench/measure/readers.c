/* Measures what threads that are not reading now cost one that writes. Each experiment gives its
 * time a step in their company ("ns"), and that of a process with no such threads ("usual"). */
#include "cores.h"
#include "experiment.h"

#include <semaphore.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OBJECTS = 512, STEPS = 4096, ROUNDS = 151, WIDE_KEYS = 50000, MOST_ATTEMPTS = 20 };

static void set_only(void)
{
    for (unsigned i = 0; i < STEPS; i++)
        set(i % OBJECTS, 0, &values[i / OBJECTS]);
}

static void read_object(unsigned object)
{
    void *value = contender.get_retained(store, object_at(FIRST_OBJECT, object), key_at(0));
    REQUIRE(value);
    value_release(NULL, value);
}

/* Together, since a set alone wipes out the trace that a reader left. */
static void get_and_set(void)
{
    for (unsigned i = 0; i < STEPS; i++) {
        read_object(i % OBJECTS);
        set(i % OBJECTS, 0, &values[i / OBJECTS]);
    }
}

/* The control is a process that gets no readers. The two take turns on one core, since the
 * machine's speed drifts by more than the effect. */
static timed_pass *pass;
static int control;

static void open_store_and_control(assoc_config config, timed_pass *timed)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pid_t child = fork();
    REQUIRE(child >= 0);
    control = ends[child != 0];
    close(ends[child == 0]);
    pass = timed;
    open_store(config);
    fill(OBJECTS, 1);
    if (child)
        return;
    const cpu_set_t cores = allowed_cores();
    pin_to_core(&cores, 0);
    for (char works; read(control, &works, 1) == 1;) {
        if (works)
            pass();
        REQUIRE(write(control, &works, 1) == 1);
    }
    _exit(EXIT_SUCCESS);
}

/* Both kinds of turn pay for the same exchange with the control. */
static void take_turn(char control_works)
{
    REQUIRE(write(control, &control_works, 1) == 1 && read(control, &control_works, 1) == 1);
    if (!control_works)
        pass();
}

static void own_turn(void)
{
    take_turn(false);
}

static void controls_turn(void)
{
    take_turn(true);
}

static void race_control(void)
{
    double ns[2];
    settle();
    time_passes(2, (timed_pass *[]){own_turn, controls_turn}, ROUNDS, ns);
    report("ns", ns[0] / STEPS);
    report("usual", ns[1] / STEPS);
    close(control);
    wait(NULL);
}

static pthread_barrier_t meeting;

static void read_and_sleep(unsigned thread)
{
    read_object(thread % OBJECTS);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
}

/* Returns once all have read. */
static struct crowd *start_sleepers(unsigned threads)
{
    REQUIRE(pthread_barrier_init(&meeting, NULL, threads + 1) == 0);
    struct crowd *sleepers = crowd_start(threads, read_and_sleep);
    pthread_barrier_wait(&meeting);
    return sleepers;
}

static void end_sleepers(struct crowd *sleepers)
{
    pthread_barrier_wait(&meeting);
    crowd_join(sleepers);
}

static void exited(unsigned threads)
{
    open_store_and_control((assoc_config){0}, get_and_set);
    end_sleepers(start_sleepers(threads));
    race_control();
}

static void asleep(unsigned threads)
{
    open_store_and_control((assoc_config){0}, get_and_set);
    struct crowd *sleepers = start_sleepers(threads);
    race_control();
    end_sleepers(sleepers);
}

/* No callback runs on a frozen table, so the parked reader aims at one by the clock. */
static struct {
    uint64_t object;
    const void *key;        /* the first in its table, and so the first to be frozen */
    clockid_t writer_clock; /* CPU time, which does not run on while the writer is descheduled */
    uint64_t delay_ns, due_ns;
    struct crowd *thread;
    atomic_bool rebuilding, parked;
    sem_t arrived, may_go_on;
} reader;

static _Thread_local bool is_reader, starts_reader;

static void *retain_or_park(void *context, void *value)
{
    if (is_reader) {
        is_reader = false;
        reader.parked = reader.rebuilding;
        sem_post(&reader.arrived);
        REQUIRE(sem_wait(&reader.may_go_on) == 0);
    }
    return value_retain(context, value);
}

static void read_in_rebuild(unsigned thread)
{
    (void)thread;
    while (reader.rebuilding && clock_ns(reader.writer_clock) < reader.due_ns)
        sched_yield();
    is_reader = true;
    void *object = object_at(FIRST_OBJECT, reader.object);
    value_release(NULL, contender.get_retained(store, object, reader.key));
}

static void *allocate_and_start_reader(void *context, size_t size, size_t alignment)
{
    if (starts_reader) {
        starts_reader = false;
        reader.rebuilding = true;
        reader.due_ns = clock_ns(reader.writer_clock) + reader.delay_ns;
        reader.thread = crowd_start(1, read_in_rebuild);
    }
    return plain_allocate(context, size, alignment);
}

static bool note_key(void *argument, void *object, const void *key, void *value,
                     assoc_policy policy)
{
    (void)argument, (void)object, (void)value, (void)policy;
    reader.key = key;
    return false;
}

/* Adds keys to a new object until its table is rebuilt, and leaves the reader in `retain`. The next
 * attempt's reader comes when three quarters of this rebuild's time have passed. */
static void attempt_to_park(uint64_t object)
{
    __typeof__(assoc_visit_stopped) *visit = CONTENDER_CALL(&contender, assoc_visit_stopped);
    reader.object = object;
    reader.thread = NULL;
    for (unsigned key = 0; !reader.thread; key++) {
        visit(store, object_at(FIRST_OBJECT, object), note_key, NULL);
        starts_reader = key >= WIDE_KEYS;
        set(object, key, values);
    }
    reader.rebuilding = false;
    uint64_t rebuild_ns = clock_ns(reader.writer_clock) - (reader.due_ns - reader.delay_ns);
    REQUIRE(sem_wait(&reader.arrived) == 0);
    reader.delay_ns = rebuild_ns * 3 / 4;
}

static void let_reader_go(void)
{
    sem_post(&reader.may_go_on);
    crowd_join(reader.thread);
}

static void parked(unsigned threads)
{
    REQUIRE(pthread_getcpuclockid(pthread_self(), &reader.writer_clock) == 0);
    sem_init(&reader.arrived, 0, 0);
    sem_init(&reader.may_go_on, 0, 0);
    assoc_config config = {
        .retain = retain_or_park,
        .allocate = allocate_and_start_reader,
        .deallocate = plain_deallocate,
    };
    open_store_and_control(config, set_only);
    struct crowd *sleepers = start_sleepers(threads);
    attempt_to_park(OBJECTS); /* only to time a rebuild */
    reader.parked = false;
    for (unsigned attempt = 1; !reader.parked && attempt < MOST_ATTEMPTS; attempt++) {
        let_reader_go();
        attempt_to_park(OBJECTS + attempt);
    }
    report("missed_rebuild", !reader.parked);
    race_control();
    let_reader_go();
    end_sleepers(sleepers);
}

const struct experiment experiments[] = {
    {"exited", exited}, {"asleep", asleep}, {"parked", parked}, {0}};
