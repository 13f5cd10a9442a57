#include "verdict.h"

#include <check.h>
#include <string.h>

enum { VERDICTS = 1 << 12 };

/* Most schedules repeat the history of another. These are digests of some that passed. */
static uint64_t passed[VERDICTS];
static uint64_t starts;
static size_t start_count;

void verdict_start(const struct history *history)
{
    start_count = history->count;
    starts++;
}

/* Covers the call's bytes up to the end of the releases that it has. */
static uint64_t add_to_digest(uint64_t digest, const struct history_call *call)
{
    size_t releases = call->release_count < HISTORY_RELEASES ? call->release_count : 0;
    for (const char *at = (const char *)call; at < (const char *)&call->released[releases];
         at += sizeof digest) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        digest = (digest ^ digest >> 32 ^ word) * UINT64_C(0x9fb21c651e98df25);
    }
    return digest;
}

void verdict_check(const struct history *history)
{
    const struct history_call *calls = history->calls;
    uint64_t digest = starts << 32;
    for (size_t i = start_count; i < history->count; i++)
        digest = add_to_digest(digest, &calls[i]);
    uint64_t *verdict = &passed[(digest >> 32) % VERDICTS];
    if (*verdict != digest && !history_is_linearizable(calls, history->count, NULL)) {
        static char report[1 << 14];
        FILE *text = fmemopen(report, sizeof report, "w");
        history_is_linearizable(calls, history->count, text);
        fclose(text);
        FAIL("%s", report);
    }
    *verdict = digest;
}
