/* Hashes, and the word of tags that heads each group of lines.
 *
 * Bytes 0 to 6 are the tags of the group's lines: a byte of the name's hash, or 0 if the line was
 * never used. A tag is only a hint, so a name may have tag 0 too. Byte 7 has a bit for each eighth
 * of all names, which is raised when such a name spills into the next group. */
#ifndef ASSOC_TAGS_H
#define ASSOC_TAGS_H

#include "compiler.h"
#include "tuning.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

__extension__ typedef unsigned __int128 double_word;

/* From the lowest bit: 8 for the tag, 8 for the shard, then some for sampling. The group comes
 * from higher bits; see table_home(). */
INLINE uintptr_t hash_name(uintptr_t seed, uintptr_t name)
{
    double_word product = (double_word)(name ^ seed) * 0xdaa66d2c7ddf743f;
    return ((uintptr_t)product ^ (uintptr_t)(product >> 64)) & ASSOC_HASH_MASK;
}

INLINE uint8_t hash_tag(uintptr_t hash)
{
    return (uint8_t)hash;
}

INLINE size_t hash_shard(uintptr_t hash)
{
    return (hash >> 8) % ASSOC_SHARDS;
}

INLINE unsigned hash_spill_index(uintptr_t hash)
{
    return 56 | (hash & 7);
}

INLINE uintptr_t hash_sample(uintptr_t hash)
{
    return hash >> 16;
}

/* A set of a group's lines: MATCH_STRIDE bits for each, of which at most one is set. */
typedef uint64_t matches;

#if defined(__SSE2__)

enum { MATCH_STRIDE = 1 };

INLINE matches tags_match(uintptr_t tags, uintptr_t hash)
{
    __m128i wanted = _mm_cvtsi32_si128((int)hash);
    wanted = _mm_shufflelo_epi16(_mm_unpacklo_epi8(wanted, wanted), 0);
    __m128i equal = _mm_cmpeq_epi8(_mm_cvtsi64_si128((long long)tags), wanted);
    return opaque((unsigned)_mm_movemask_epi8(equal) & ((1u << ASSOC_GROUP_LINES) - 1));
}

#else

enum { MATCH_STRIDE = 8 };

INLINE matches tags_match(uintptr_t tags, uintptr_t hash)
{
    const uint64_t ones = 0x0101010101010101;
    uint8_t tag = hash_tag(hash);
#if defined(__ARM_NEON)
    uint64_t equal =
        vget_lane_u64(vreinterpret_u64_u8(vceq_u8(vcreate_u8(tags), vdup_n_u8(tag))), 0);
#else
    uint64_t differences = tags ^ tag * ones, low = 0x7f * ones;
    uint64_t equal = ~(((differences & low) + low) | differences) >> 7;
#endif
    return equal & ones >> 8 * (8 - ASSOC_GROUP_LINES);
}

#endif

INLINE unsigned first_match(matches set)
{
    return (unsigned)__builtin_ctzll(set) / MATCH_STRIDE;
}

INLINE bool tags_spilled(uintptr_t tags, uintptr_t hash)
{
    return tags >> hash_spill_index(hash) & 1;
}

INLINE uintptr_t hash_spill_bit(uintptr_t hash)
{
    return (uintptr_t)1 << hash_spill_index(hash);
}

/* What to xor into `tags` so that line `index` gets `tag`. */
INLINE uintptr_t tags_difference(uintptr_t tags, unsigned index, uint8_t tag)
{
    return (uintptr_t)((uint8_t)(tags >> index * 8) ^ tag) << index * 8;
}

#endif
