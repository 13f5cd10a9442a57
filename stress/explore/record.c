#include "record.h"

#include "ledger.h"
#include "scheduler.h"
#include "snapshot.h"
#include "trace.h"

#include <string.h>

enum { CALLS = 2048, VERDICTS = 1 << 12 };

static struct history_call calls[CALLS];
static REWOUND size_t call_count, start_count;
static REWOUND uint64_t ticks;

/* Most schedules repeat the history of another. These are digests of some that passed. */
static uint64_t passed[VERDICTS];
static uint64_t starts;

uint64_t record_time(void)
{
    return ++ticks;
}

struct history_call *record_call(enum history_kind kind, unsigned object, unsigned key)
{
    CHECK(call_count < CALLS, "too many calls");
    struct history_call *call = &calls[call_count++];
    memset(call, 0, offsetof(struct history_call, released));
    call->kind = kind;
    call->thread = scheduler_self();
    call->object = object;
    call->key = key;
    call->modulus = LEDGER_ADDRESSES;
    call->invoked = record_time();
    return call;
}

void record_start(void)
{
    start_count = call_count;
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

void record_check(void)
{
    uint64_t digest = starts << 32;
    for (size_t i = start_count; i < call_count; i++)
        digest = add_to_digest(digest, &calls[i]);
    uint64_t *verdict = &passed[(digest >> 32) % VERDICTS];
    if (*verdict != digest && !history_is_linearizable(calls, call_count, NULL)) {
        static char report[1 << 14];
        FILE *text = fmemopen(report, sizeof report, "w");
        history_is_linearizable(calls, call_count, text);
        fclose(text);
        FAIL("%s", report);
    }
    *verdict = digest;
}

void record_print(FILE *out)
{
    for (size_t i = 0; i < call_count; i++)
        history_print_call(&calls[i], out);
}
