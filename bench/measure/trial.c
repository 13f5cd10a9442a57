#include "trial.h"

enum { CALLS_PER_CLOCK_READ = 512 };

static const uintptr_t arena_size = 0x801234000;

struct trial *trial_create(struct contender contender, const struct workload *workload,
                           unsigned threads, unsigned seed)
{
    struct trial *trial = allocate_lines(1, sizeof *trial);
    *trial = (struct trial){
        .contender = contender,
        .workload = workload,
        .threads = threads,
        .seed = seed,
        .cores = allowed_cores(),
        .workers = allocate_lines(threads, sizeof *trial->workers),
        .filling = PTHREAD_MUTEX_INITIALIZER,
    };
    REQUIRE(pthread_barrier_init(&trial->filled, NULL, threads) == 0);
    assoc_store *store = contender_create_store(&contender, (assoc_config){0});
    uintptr_t heap = FIRST_OBJECT + (uintptr_t)(seed * 2654435761U) * 16;
    for (unsigned thread = 0; thread < threads; thread++)
        trial->workers[thread] = (struct worker){
            .calls = &trial->contender,
            .store = store,
            .values = values_create(VALUES_PER_WORKER),
            .objects = workload->shared ? heap : heap + thread * arena_size,
            .random = ((uint64_t)seed * MOST_THREADS + thread) * 0x9e3779b97f4a7c15,
        };
    return trial;
}

struct trial *trial_from_arguments(char **argv)
{
    return trial_create(contender_load(argv[1]), workload_named(argv[2]),
                        parse_number("THREADS", argv[3], MOST_THREADS),
                        parse_number("SEED", argv[5], UINT32_MAX));
}

static bool owns_objects(const struct trial *trial, unsigned thread)
{
    return thread == 0 || !trial->workload->shared;
}

static void fill(const struct workload *workload, const struct worker *worker)
{
    unsigned values = workload->shared ? VALUES_PER_WORKER : OWN_VALUES, next = 0;
    for (unsigned object = 0; object < workload->objects; object++)
        for (unsigned key = 0; key < workload->keys; key++)
            REQUIRE(worker->calls->set(worker->store, object_at(worker->objects, object),
                                       key_at(key), &worker->values[next++ % values],
                                       workload->policy) == ASSOC_OK);
}

void trial_place(const struct trial *trial, unsigned thread)
{
    pin_to_core(&trial->cores, trial->seed + thread);
    if (trial->threads > (unsigned)CPU_COUNT(&trial->cores))
        run_on(&trial->cores);
}

struct worker *trial_join(struct trial *trial, unsigned thread)
{
    struct worker *worker = &trial->workers[thread];
    if (owns_objects(trial, thread)) {
        pthread_mutex_lock(&trial->filling); /* for the contender that has no lock */
        fill(trial->workload, worker);
        pthread_mutex_unlock(&trial->filling);
    }
    pthread_barrier_wait(&trial->filled);
    trial_place(trial, thread);
    return worker;
}

struct launch {
    pthread_t id;
    struct trial *trial;
    unsigned thread;
    trial_body *body;
};

static void *join_and_run(void *argument)
{
    const struct launch *launch = argument;
    trial_join(launch->trial, launch->thread);
    launch->body(launch->trial, launch->thread);
    return NULL;
}

void trial_run_threads(struct trial *trial, trial_body *body)
{
    const unsigned threads = trial->threads;
    struct launch *launches = allocate_lines(threads, sizeof *launches);
    for (unsigned i = 0; i < threads; i++) {
        launches[i] = (struct launch){.trial = trial, .thread = i, .body = body};
        REQUIRE(pthread_create(&launches[i].id, NULL, join_and_run, &launches[i]) == 0);
    }
    for (unsigned i = 0; i < threads; i++)
        pthread_join(launches[i].id, NULL);
    free(launches);
}

double trial_run(const struct trial *trial, unsigned thread, uint64_t from_ns, uint64_t until_ns)
{
    const struct workload *workload = trial->workload;
    const unsigned batch = (unsigned)(CALLS_PER_CLOCK_READ / workload->calls_per_step);
    for (uint64_t steps = 0;;) {
        workload->run(&trial->workers[thread], batch);
        uint64_t now = now_ns();
        if (now > until_ns)
            return (double)steps * workload->calls_per_step;
        steps += now > from_ns ? batch : 0;
    }
}

void trial_destroy(struct trial *trial)
{
    assoc_store *store = trial->workers[0].store;
    for (unsigned thread = 0; thread < trial->threads; thread++) {
        const struct worker *worker = &trial->workers[thread];
        if (worker->wrong)
            errx(EXIT_FAILURE, "%s: a call gave a wrong result", trial->workload->name);
        for (unsigned i = 0; owns_objects(trial, thread) && i < trial->workload->objects; i++)
            trial->contender.dispose(store, object_at(worker->objects, worker->oldest + i));
    }
    for (unsigned thread = 0; thread < trial->threads; thread++)
        values_destroy(trial->workers[thread].values, VALUES_PER_WORKER);
    trial->contender.store_destroy(store);
    pthread_barrier_destroy(&trial->filled);
    free(trial->workers);
    free(trial);
}
