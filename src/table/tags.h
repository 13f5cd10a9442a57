/* Hashes, and tags: a byte of the hash for each line or cell, eight to a word, which one vector
 * instruction compares. A tag is only a hint. An unused line has tag 0, and so may a name. */
#ifndef ASSOC_TAGS_H
#define ASSOC_TAGS_H

#include "scramble.h"
#include "tuning.h"

#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

__extension__ typedef unsigned __int128 double_word;

/*  63              32 31                  8 7     0
 * | line, in a table | route, from the top |  tag  | */
INLINE uintptr_t hash_name(uintptr_t seed, uintptr_t name)
{
    double_word product = (double_word)(name ^ seed) * HASH_MULTIPLIER;
    return ((uintptr_t)product ^ (uintptr_t)(product >> 64)) & ASSOC_HASH_MASK;
}

INLINE uint8_t hash_tag(uintptr_t hash)
{
    return (uint8_t)hash;
}

/* Among an array's few keys a collision costs one comparison, so their tags need no seed. */
INLINE uint8_t key_tag(uintptr_t key)
{
    return hash_tag(key * HASH_MULTIPLIER >> 56 & ASSOC_HASH_MASK);
}

/* Returns a bit for each of the 16 bytes that equals `tag`. */
#if defined(__SSE2__)

INLINE unsigned tags_match(uintptr_t low, uintptr_t high, uint8_t tag)
{
    __m128i wanted = _mm_set1_epi32((int)(tag * 0x01010101u));
    __m128i tags = _mm_set_epi64x((long long)high, (long long)low);
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(tags, wanted));
}

#else

INLINE unsigned word_match(uintptr_t tags, uint8_t tag)
{
    const uint64_t ones = 0x0101010101010101;
#if defined(__ARM_NEON)
    uint64_t equal =
        vget_lane_u64(vreinterpret_u64_u8(vceq_u8(vcreate_u8(tags), vdup_n_u8(tag))), 0);
#else
    uint64_t differences = tags ^ tag * ones, low = 0x7f * ones;
    uint64_t equal = ~(((differences & low) + low) | differences) >> 7;
#endif
    /* The product gathers the low bit of each byte into the top byte. */
    return (unsigned)((equal & ones) * 0x0102040810204080 >> 56);
}

INLINE unsigned tags_match(uintptr_t low, uintptr_t high, uint8_t tag)
{
    return word_match(low, tag) | word_match(high, tag) << 8;
}

#endif

INLINE uint8_t tag_at(uintptr_t tags, size_t index)
{
    return (uint8_t)(tags >> index % 8 * 8);
}

/* What to xor into `tags` so that place `index` gets `tag`. */
INLINE uintptr_t tags_difference(uintptr_t tags, size_t index, uint8_t tag)
{
    return (uintptr_t)(tag_at(tags, index) ^ tag) << index % 8 * 8;
}

#endif
