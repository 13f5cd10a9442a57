/* Included ahead of each of the library's sources, to make its rare paths common. */
#ifndef SUPPORT_TINY_TUNING_H
#define SUPPORT_TINY_TUNING_H

#define ASSOC_GROUP_LINES 2
#define ASSOC_SHRINK_PERIOD 1
#define ASSOC_DENSE_GROUPS 3
#define ASSOC_SMALL_CELLS 4 /* so the fourth key takes a small array, the fifth a large one */
#define ASSOC_LARGE_CELLS 5 /* and the sixth a record */
#define ASSOC_SPARES 2
#define ASSOC_LANES 2

#ifdef ASSOC_CHECKED_ATOMICS

#include <stdint.h>

/* A scheduler sets these for each run. No one setting would do: quick wear, for one, forces a
 * rebuild and so would hide a livelock. */
extern struct knobs {
    uintptr_t seed, hash_mask;
    unsigned patience, wear_limit, shrink_floor, private_after;
} knobs;

#define ASSOC_SEED knobs.seed
#define ASSOC_SHARD_BITS 0
#define ASSOC_HASH_MASK knobs.hash_mask
#define ASSOC_PATIENCE(lines) knobs.patience
#define ASSOC_RIVALRIES 2
#define ASSOC_BACKOFF_LIMIT 1
#define ASSOC_WEAR_LIMIT knobs.wear_limit
#define ASSOC_SHRINK_FLOOR knobs.shrink_floor
#define ASSOC_PRIVATE_AFTER(times) knobs.private_after
#define ASSOC_SPLIT_GROUPS 3
#define ASSOC_PRUNE_PERIOD 1
#define HEAP_BINS 2
#define ASSOC_BACKLOG_UNIT 64
#define ASSOC_BACKLOG_UNSERVED 1
#define ASSOC_BACKLOG_LARGE 4

#else

/* For real threads: few shards, two tags, 64 routes, few homes, no waiting, and quick wear. */
#define ASSOC_SHARD_BITS 2
#define ASSOC_HASH_MASK 0xfffff07ffc000001
#define ASSOC_SPLIT_GROUPS 8
#define ASSOC_PRUNE_PERIOD 4
#define ASSOC_PATIENCE(lines) 0
#define ASSOC_RIVALRIES 1
#define ASSOC_BACKOFF_LIMIT 0
#define ASSOC_WEAR_LIMIT 64
#define ASSOC_PRIVATE_AFTER(times) 16
#define ASSOC_SHRINK_FLOOR 1

#endif

#endif
