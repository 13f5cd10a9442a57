/* Half of the threads grow and shrink the tables, at both levels; the others read through them. */
#include "scenarios.h"

static void resize_step(unsigned worker)
{
    if (worker % 2 == 0) {
        tide_step(worker);
    } else if (one_in(512)) {
        assoc_stats stats = stats_of(store);
        CHECK(stats.objects > 0 && stats.bytes > 0, "X7: the statistics show an empty store");
    } else if (worker == 1 && one_in(2048)) {
        assoc_collect(store);
    } else if (one_in(1024)) {
        landmarks_sweep();
    } else {
        landmarks_check(roll(one_in(2) ? LANDMARK_OBJECTS : WIDTHS));
    }
}

void stress_resize(const struct options *options)
{
    host_open((struct host_setup){0});
    landmarks_place(options->threads);
    crew_repeat(options, resize_step);
    host_close();
    host_report();
}
