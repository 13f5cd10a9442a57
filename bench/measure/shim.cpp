#include "shim.h"

#include "program.h"

#include <algorithm>
#include <atomic>
#include <benchmark/benchmark.h>

// Google Benchmark's own rates give each thread an equal count and divide by the mean of their
// times, which flatters an unfair lock. So there is one iteration, bounded by a common deadline.
void shim_measure(const shim_benchmark *job)
{
    std::atomic<uint64_t> start{0}, calls{0};
    auto body = [&](benchmark::State &state) {
        auto thread = static_cast<unsigned>(state.thread_index());
        job->prepare(job->context, thread);
        while (state.KeepRunning()) { // a barrier on the way in and on the way out
            // The warm-up also hides the time for which the first to wake has a lock to itself.
            uint64_t unset = 0;
            start.compare_exchange_strong(unset, now_ns() + job->duration_ns / 4);
            double own = job->run(job->context, thread, start, start + job->duration_ns);
            calls += static_cast<uint64_t>(own);
        }
        if (thread == 0) {
            // At least one, so that a turn lost to another process still gives a ratio.
            auto all = static_cast<double>(std::max<uint64_t>(calls.exchange(0), 1));
            state.counters["calls_per_second"] = 1e9 * all / static_cast<double>(job->duration_ns);
            start = 0;
        }
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    benchmark::RegisterBenchmark(job->name, body)
        ->Iterations(1)
        ->Repetitions(static_cast<int>(job->turns))
        ->Threads(static_cast<int>(job->threads))
        ->UseRealTime();

    char program[] = "throughput", format[] = "--benchmark_format=json";
    char *arguments[] = {program, format};
    int count = 2;
    benchmark::Initialize(&count, arguments);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
}
