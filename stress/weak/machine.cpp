#include "machine.h"

#include <algorithm>
#include <array>
#include <climits>
#include <memory_resource>
#include <optional>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>

/* Relacy remembers a word's last 3 stores. A reader must be able to miss two whole writes. */
#include <relacy/base.hpp>
#define atomic_history_size size_t(6)
#include <relacy/relacy.hpp>

namespace
{

rl::debug_info info(const place *at)
{
    return {at->what, at->file, at->line};
}

rl::memory_order relacy_order(order wanted)
{
    const rl::memory_order orders[] = {rl::mo_relaxed, rl::mo_acquire, rl::mo_release,
                                       rl::mo_acq_rel, rl::mo_seq_cst};
    return orders[wanted];
}

rl::thread_info_base &self()
{
    return *rl::ctx().threadx_;
}

/* Relacy would switch threads at each access. Here that is up to machine_switch(). */
struct undisturbed : rl::preemption_disabler {
    undisturbed() : rl::preemption_disabler(rl::ctx())
    {
    }
};

/* Relacy's random scheduler, with other dice. Its own fall into short patterns, and it tosses a
 * coin for each store that a load goes back, so a load would seldom go back far. */
struct scheduler : rl::random_scheduler<MACHINE_ALL_THREADS> {
    using random_scheduler::random_scheduler;
    static inline unsigned stores_to_miss;
    std::linear_congruential_engine<uint64_t, 6364136223846793005, 1, 0> dice;

    rl::thread_id_t iteration_begin(rl::iteration_t number)
    {
        dice.seed(number * number);
        return random_scheduler::iteration_begin(number);
    }
    rl::thread_id_t schedule(rl::unpark_reason & /*reason*/, unsigned /*yield*/)
    {
        thread_ = &threads_[running_threads[rand(running_threads_count, rl::sched_type_sched)]];
        return thread_->index_;
    }
    unsigned rand(unsigned limit, rl::sched_type purpose)
    {
        if (purpose == rl::sched_type_atomic_load)
            return stores_to_miss-- > 0;
        return (dice() >> 32) * limit >> 32;
    }
};

/* What Relacy takes for a word's value: it also tells which of the word's stores a load has read.
 */
struct written {
    uintptr_t value;
    size_t number;

    bool operator==(const written &other) const
    {
        return value == other.value;
    }
    friend std::ostream &operator<<(std::ostream &out, const written &shown)
    {
        return out << "0x" << std::hex << shown.value << std::dec;
    }
};

uintptr_t initial_value(const void *address)
{
    return *static_cast<const uintptr_t *>(address);
}

/* A time for each thread. */
struct frontier : std::array<uint64_t, MACHINE_ALL_THREADS> {
    bool covers(moment then) const
    {
        return (*this)[then.thread] >= then.time;
    }
    void join(const frontier &other)
    {
        for (size_t thread = 0; thread < size(); thread++)
            (*this)[thread] = std::max((*this)[thread], other[thread]);
    }
};

/* A store to part of a word, which has yet to leave its thread's store buffer. */
struct buffered_store {
    uintptr_t bits, mask;
    order wanted;
    place at;
    rl::thread_info_base *thread;
    frontier clock; /* the thread's, at the store */
};

struct word : rl::atomic<written> {
    struct seq_cst_write {
        size_t number;
        moment when;
    };
    std::pmr::vector<seq_cst_write> seq_cst_writes;
    frontier seq_cst_accesses{};
    frontier stores{}; /* of its latest value */
    std::optional<buffered_store> buffered[MACHINE_ALL_THREADS];
    std::optional<unsigned> lags[MACHINE_ALL_THREADS];

    /* A word is made at its first use, so its first store is dated back to the start of time. */
    word(const void *address, std::pmr::memory_resource *memory) : seq_cst_writes(memory)
    {
        rl::timestamp_t now = std::exchange(self().own_acq_rel_order_, 0);
        store({initial_value(address), 0}, rl::mo_relaxed, {"first use", __FILE__, __LINE__});
        self().own_acq_rel_order_ = now;
    }

    /* A thread mostly lags as it did last time: some failures take a run of stale loads. */
    written read(order wanted, const place *at)
    {
        const unsigned choices[] = {0, 0, 0, 1, 2, UINT_MAX, UINT_MAX, UINT_MAX};
        std::optional<unsigned> &lag = lags[scheduler_self()];
        if (!lag || machine_random(4) == 0)
            lag = choices[machine_random(std::size(choices))];
        scheduler::stores_to_miss = *lag;
        return load(relacy_order(wanted), info(at));
    }
};

/* C11's one order of all seq_cst accesses. Relacy takes it to be the order in which it runs them,
 * so a seqlock's second look would see every write, whatever the order of the loads before it. Here
 * it is only what happens-before and each word's own order force, and a load may miss any write
 * that does not yet have to precede it. */
class total_order
{
    struct access {
        uint64_t time;
        frontier past; /* all that must precede it, and itself */
    };
    std::pmr::vector<std::pmr::vector<access>> by_thread;

public:
    explicit total_order(std::pmr::memory_resource *memory) : by_thread(MACHINE_ALL_THREADS, memory)
    {
    }

    /* What must precede this thread's next access, if that also follows those up to `after`. */
    frontier past(const frontier &after = {}) const
    {
        frontier all{};
        for (size_t thread = 0; thread < by_thread.size(); thread++) {
            const auto &accesses = by_thread[thread];
            uint64_t limit = std::max<uint64_t>(after[thread], self().acq_rel_order_[thread]);
            auto end = std::partition_point(accesses.begin(), accesses.end(),
                                            [&](const access &each) { return each.time <= limit; });
            if (end != accesses.begin())
                all.join(end[-1].past);
        }
        return all;
    }

    void add(moment when, frontier past)
    {
        past[when.thread] = when.time;
        by_thread[when.thread].push_back({when.time, past});
    }

    /* Puts this thread's last access before a write that it has missed. */
    void put_last_before(moment write)
    {
        frontier past = by_thread[scheduler_self()].back().past;
        for (auto &accesses : by_thread)
            for (auto each = accesses.rbegin(); each != accesses.rend() && each->past.covers(write);
                 ++each)
                each->past.join(past);
    }
};

const machine_program *program;

struct execution;
execution *running;

struct execution : rl::test_suite<execution, MACHINE_THREADS> {
    static const rl::thread_id_t dynamic_thread_count = MACHINE_SPAWNED;

    /* Relacy's own operator new would report what is made here as the program's. */
    char buffer[1 << 22];
    std::pmr::monotonic_buffer_resource memory{buffer, sizeof buffer};
    template <typename T> using by_address = std::pmr::unordered_map<const void *, T>;
    by_address<word> words{256, &memory};
    by_address<rl::var_data_impl<MACHINE_ALL_THREADS>> variables{128, &memory};
    by_address<rl::sync_var<MACHINE_ALL_THREADS>> channels{&memory};
    total_order seq_cst{&memory};

    execution()
    {
        running = this;
    }
    void before()
    {
        program->before();
    }
    void thread(unsigned /*index*/)
    {
        program->thread();
    }
    void after()
    {
        program->after();
    }
};

word &word_at(const void *address)
{
    return running->words.try_emplace(address, address, &running->memory).first->second;
}

written next_write(word &target, uintptr_t value)
{
    return {value, target.debug_value().number + 1};
}

/* Notes a seq_cst access that has just found, or made, the word's latest value. */
void note_seq_cst(word &target, moment when, bool wrote)
{
    running->seq_cst.add(when, running->seq_cst.past(target.seq_cst_accesses));
    target.seq_cst_accesses[when.thread] = when.time;
    if (wrote)
        target.seq_cst_writes.push_back({target.debug_value().number, when});
}

/* Makes the store as its thread would have at the time: an update that acquires nothing. */
void drain(word &target, std::optional<buffered_store> &store)
{
    if (!store)
        return;
    rl::thread_info_base *running_thread = std::exchange(rl::ctx().threadx_, store->thread);
    std::swap_ranges(store->clock.begin(), store->clock.end(), self().acq_rel_order_);
    uintptr_t value = (target.debug_value().value & ~store->mask) | store->bits;
    target.exchange(next_write(target, value), relacy_order(store->wanted), info(&store->at));
    std::swap_ranges(store->clock.begin(), store->clock.end(), self().acq_rel_order_);
    rl::ctx().threadx_ = running_thread;
    store.reset();
}

/* Relacy's seq_cst load misses no seq_cst write, and its acquire load may miss too many. */
uintptr_t load_seq_cst(word &loaded, const place *at)
{
    total_order &total = running->seq_cst;
    const auto &writes = loaded.seq_cst_writes;
    bool may_miss = !writes.empty() && !total.past().covers(writes.back().when);
    for (;; may_miss = false) {
        written seen = loaded.read(may_miss ? ACQUIRE : SEQ_CST, at);
        auto missed = std::partition_point(writes.begin(), writes.end(),
                                           [&](auto each) { return each.number <= seen.number; });
        frontier after{};
        if (missed != writes.begin())
            after[missed[-1].when.thread] = missed[-1].when.time;
        frontier past = total.past(after);
        if (missed != writes.end() && past.covers(missed->when))
            continue;
        moment when = machine_now();
        total.add(when, past);
        loaded.seq_cst_accesses[when.thread] = when.time;
        if (missed != writes.end())
            total.put_last_before(missed->when);
        return seen.value;
    }
}

} // namespace

bool machine_run(const machine_program *to_run, uint64_t first, uint64_t last, bool trace)
{
    program = to_run;
    rl::ostringstream report, unwanted;
    rl::test_params params;
    params.initial_state = std::to_string(first).c_str();
    params.iteration_count = last;
    params.execution_depth_limit = 100000;
    params.collect_history = trace;
    params.output_stream = &report;
    params.progress_stream = &unwanted;
    bool passed =
        rl::run_test<execution, scheduler>(params, unwanted, false) == rl::test_result_success;
    /* The rest repeats the same steps thread by thread. */
    std::cout << report.str().substr(0, report.str().find("\nthread 0:")) << std::flush;
    return passed;
}

void machine_fail(const char *complaint, const place *at)
{
    rl::ctx().fail_test(complaint, rl::test_result_user_assert_failed, info(at));
    std::abort();
}

unsigned machine_random(unsigned limit)
{
    return rl::rand(limit);
}

unsigned scheduler_self()
{
    return rl::thread_index();
}

void machine_spawn(void *(*start)(void *))
{
    rl::ctx().create_thread(start, nullptr);
}

void machine_switch()
{
    rl::ctx().sched();
}

void machine_mark_time()
{
    frontier everything{};
    everything.fill(UINT64_MAX);
    running->seq_cst.add(machine_now(), running->seq_cst.past(everything));
}

uintptr_t machine_load(const void *address, order wanted, const place *at)
{
    undisturbed scope;
    word &loaded = word_at(address);
    uintptr_t value = wanted == SEQ_CST ? load_seq_cst(loaded, at) : loaded.read(wanted, at).value;
    const auto &own = loaded.buffered[scheduler_self()];
    return own ? (value & ~own->mask) | own->bits : value;
}

void machine_store_part(const void *address, uintptr_t bits, uintptr_t mask, order wanted,
                        const place *at)
{
    undisturbed scope;
    word &stored = word_at(address);
    auto &store = stored.buffered[scheduler_self()];
    store = {bits, mask, wanted, *at, &self(), {}};
    machine_now();
    std::copy_n(self().acq_rel_order_, MACHINE_ALL_THREADS, store->clock.begin());
    self().own_acq_rel_order_ += 2; /* the time that drain() takes */
    if (machine_random(2))
        drain(stored, store);
}

void machine_settle(const void *address, bool to_write)
{
    undisturbed scope;
    auto found = running->words.find(address);
    for (unsigned thread = 0; found != running->words.end() && thread < MACHINE_ALL_THREADS;
         thread++) {
        auto &store = found->second.buffered[thread];
        if (!store)
            continue;
        bool due = thread == scheduler_self()
                       ? to_write
                       : machine_happened_before_now({thread, store->clock[thread]});
        if (due || machine_random(8) == 0)
            drain(found->second, store);
    }
}

void machine_store(const void *address, uintptr_t value, order wanted, bool may_be_lost,
                   const place *at)
{
    undisturbed scope;
    word &stored = word_at(address);
    /* Relacy lets the later of two stores win. In C11 that takes an order between them. */
    if (value != stored.debug_value().value) {
        for (unsigned thread = 0; thread < MACHINE_ALL_THREADS && !may_be_lost; thread++)
            if (!machine_happened_before_now({thread, stored.stores[thread]}))
                machine_fail("either of two stores could be the one that lasts", at);
        stored.stores = {};
    }
    moment when = machine_now();
    stored.stores[when.thread] = when.time;
    stored.store(next_write(stored, value), relacy_order(wanted), info(at));
    if (wanted == SEQ_CST)
        note_seq_cst(stored, when, true);
}

uintptr_t machine_cas(const void *address, uintptr_t expected, uintptr_t desired, order wanted,
                      const place *at)
{
    undisturbed scope;
    word &target = word_at(address);
    written found{expected, 0};
    moment when = machine_now();
    bool wrote = target.compare_exchange_strong(found, next_write(target, desired),
                                                relacy_order(wanted), info(at));
    if (wanted == SEQ_CST)
        note_seq_cst(target, when, wrote);
    return found.value;
}

uintptr_t machine_latest(const void *address)
{
    auto found = running->words.find(address);
    return found == running->words.end() ? initial_value(address)
                                         : found->second.debug_value().value;
}

void machine_read(const void *address, const place *at)
{
    if (!running->variables[address].load(self()))
        rl::ctx().fail_test("on a read", rl::test_result_data_race, info(at));
}

void machine_write(const void *address, const place *at)
{
    if (!running->variables[address].store(self()))
        rl::ctx().fail_test("on a write", rl::test_result_data_race, info(at));
}

void scheduler_release(const void *address)
{
    running->channels[address].release(&self());
}

void scheduler_acquire(const void *address)
{
    running->channels[address].acquire(&self());
}

moment machine_now()
{
    return {scheduler_self(), ++self().own_acq_rel_order_};
}

bool machine_happened_before_now(moment then)
{
    return self().acq_rel_order_[then.thread] >= then.time;
}
