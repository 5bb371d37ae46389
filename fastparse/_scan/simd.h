/* Vector search over text of one, two or four bytes a character: fp_search. At the end, vector copies.
 *
 * SSE2 and NEON are baseline and chosen at compile time; AVX2 and AVX-512 are chosen at import; the scalar twin serves
 * every other machine. No load ever touches memory outside text[0, end).
 */
#ifndef FASTPARSE_SIMD_H
#define FASTPARSE_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define FP_INLINE static __forceinline
#define FP_OUT_OF_LINE static __declspec(noinline)
#define FP_AVX2_TARGET
#define FP_AVX512_TARGET
#define FP_LIKELY(condition) (condition)
#define fp_prefetch(at) ((void)0)
FP_INLINE int fp_lowest_bit(uint64_t bits) {
    unsigned long index;
    if (_BitScanForward(&index, (unsigned long)bits)) return (int)index;
    _BitScanForward(&index, (unsigned long)(bits >> 32));
    return (int)index + 32;
}
#else
#define FP_INLINE static inline __attribute__((always_inline))
#define FP_OUT_OF_LINE static __attribute__((noinline, unused))
#define FP_AVX2_TARGET __attribute__((target("avx2")))
#define FP_AVX512_TARGET __attribute__((target("avx512f,avx512vl,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")))
#define FP_LIKELY(condition) __builtin_expect(condition, 1)
#define fp_prefetch(at) __builtin_prefetch(at)
#define fp_lowest_bit(bits) __builtin_ctzll(bits)
#endif

enum { FP_LEVEL_SCALAR, FP_LEVEL_BASELINE, FP_LEVEL_AVX2, FP_LEVEL_AVX512 };

/* What a search stops at. */
enum {
    FP_ONE,      /* a */
    FP_TWO,      /* a or b */
    FP_STRING,   /* a, b, or anything below U+0020 */
    FP_FOUR,     /* a, b, c or d */
    FP_CONTROLS, /* those four, or anything below U+0020 */
    FP_PAIR      /* a, with b, c or d as the next character; the caller keeps one character after `end` */
};
#define FP_STOPS int mode, uint32_t a, uint32_t b, uint32_t c, uint32_t d
#define FP_STOPS_AT_CONTROLS (mode == FP_STRING || mode == FP_CONTROLS)
#define FP_PASS_STOPS mode, a, b, c, d
#define FP_AT(index) ((const char *)text + (index) * width)
#define FP_BY_WIDTH(one, two, four) (width == 1 ? (one) : width == 2 ? (two) : (four))
#define FP_CHAR(index)                                                                                 \
    FP_BY_WIDTH((uint32_t)((const uint8_t *)text)[index], (uint32_t)((const uint16_t *)text)[index], \
                ((const uint32_t *)text)[index])

/* Words to look for at once. Each belongs to one of eight groups, and is known by a window of four characters that
 * starts from two before its anchor to FP_SIEVE_REACH after it. A character looks up the groups that allow it at its
 * place, and a window passes if some group allows all of it. */
#define FP_SIEVE_REACH 6
typedef struct {
    uint8_t first[128], later[3][64];          /* AVX-512, by the low bits; 255 stands for any wider character */
    uint8_t first_high[16], low_nibble[4][16]; /* AVX2; 127 does */
} fp_sieve;

FP_INLINE ptrdiff_t fp_find_scalar(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
    for (; at < end; at++) {
        uint32_t ch = FP_CHAR(at);
        if (mode == FP_PAIR ? ch == a && (FP_CHAR(at + 1) == b || FP_CHAR(at + 1) == c || FP_CHAR(at + 1) == d)
                            : ch == a || (mode >= FP_TWO && ch == b) || (mode >= FP_FOUR && (ch == c || ch == d)) ||
                                  (FP_STOPS_AT_CONTROLS && ch < 0x20))
            return at;
    }
    return end;
}

/* The test of one vector, written once over each level's own operations. */
#define FP_MATCHES(vector, load, equal, either, both, without)                                           \
    vector v = load(at), hits = equal(v, a);                                                             \
    if (mode == FP_PAIR) {                                                                               \
        v = load(at + width);                                                                            \
        return both(hits, either(equal(v, b), either(equal(v, c), equal(v, d))));                        \
    }                                                                                                    \
    if (mode >= FP_TWO) hits = either(hits, equal(v, b));                                                \
    if (mode >= FP_FOUR) hits = either(hits, either(equal(v, c), equal(v, d)));                          \
    if (FP_STOPS_AT_CONTROLS) hits = either(hits, equal(without(v, FP_BY_WIDTH(0x1f1f1f1f, 0x001f001f, 0x1f)), 0)); \
    return hits;

/* A hint, which never faults. The processor's own guesses stop at the end of each page. */
#define FP_AHEAD 2048
#define FP_PREFETCH(at) fp_prefetch((const char *)((uintptr_t)(at) + FP_AHEAD))

/* The loop of the levels without masks. It needs at < end and a text of at least one vector: the last load steps back.
 * A search that has come a long way goes on in aligned strides, which only ask whether they hold a hit. */
#define FP_OFFSET(hits, bits_per_byte) ((unsigned)fp_lowest_bit(hits) / (unsigned)(bits_per_byte * width))
#define FP_VECTOR_LOOP(hits_at, stride_has_hit, bytes, bits_per_byte)                         \
    ptrdiff_t last = end - bytes / width, far = at + 32 * bytes / width;                      \
    uint64_t hits;                                                                            \
    for (; at < last; at += bytes / width) {                                                  \
        if (at == far) {                                                                      \
            at -= (ptrdiff_t)((uintptr_t)FP_AT(at) % bytes) / width;                          \
            while (at + 2 * bytes / width < last && !(stride_has_hit(FP_AT(at)))) {           \
                FP_PREFETCH(FP_AT(at)), FP_PREFETCH(FP_AT(at) + bytes);                       \
                at += 2 * bytes / width;                                                      \
            }                                                                                 \
            far = 0;                                                                          \
        }                                                                                     \
        hits = hits_at(FP_AT(at));                                                            \
        if (hits) return at + FP_OFFSET(hits, bits_per_byte);                                 \
    }                                                                                         \
    hits = hits_at(FP_AT(last)) >> ((at - last) * width * bits_per_byte);                     \
    return hits ? at + FP_OFFSET(hits, bits_per_byte) : end;
#define FP_HITS(at) fp_hits(at, width, FP_PASS_STOPS)
#define FP_HAS_HIT(at) FP_HITS(at) | FP_HITS(at + 16)

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <immintrin.h>
#define FP_X86
#define FP_BASELINE "sse2"
#define FP_BITS_PER_BYTE 1

#define FP_X86_EQUAL(mm, v, ch)                                                                                    \
    FP_BY_WIDTH(mm##_cmpeq_epi8(v, mm##_set1_epi8((char)(ch))), mm##_cmpeq_epi16(v, mm##_set1_epi16((short)(ch))), \
                mm##_cmpeq_epi32(v, mm##_set1_epi32((int)(ch))))
#define FP_LOAD_128(at) _mm_loadu_si128((const __m128i *)(at))
#define FP_LOAD_256(at) _mm256_loadu_si256((const __m256i *)(at))
#define FP_EQUAL_128(v, ch) FP_X86_EQUAL(_mm, v, ch)
#define FP_EQUAL_256(v, ch) FP_X86_EQUAL(_mm256, v, ch)
#define FP_WITHOUT_128(v, bits) _mm_andnot_si128(_mm_set1_epi32(bits), v)
#define FP_WITHOUT_256(v, bits) _mm256_andnot_si256(_mm256_set1_epi32(bits), v)

FP_INLINE __m128i fp_matches(const char *at, int width, FP_STOPS) {
    FP_MATCHES(__m128i, FP_LOAD_128, FP_EQUAL_128, _mm_or_si128, _mm_and_si128, FP_WITHOUT_128)
}
FP_INLINE uint64_t fp_hits(const char *at, int width, FP_STOPS) {
    return (uint32_t)_mm_movemask_epi8(fp_matches(at, width, FP_PASS_STOPS));
}
FP_INLINE uint64_t fp_eight_wide(const char *at, int width) {
    __m128i v = FP_LOAD_128(at);
    if (width == 2) v = _mm_sub_epi16(v, _mm_subs_epu16(v, _mm_set1_epi16(255)));
    else v = _mm_packs_epi32(v, FP_LOAD_128(at + 16));
    return (uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(v, v));
}
FP_AVX2_TARGET FP_INLINE __m256i fp_matches_avx2(const char *at, int width, FP_STOPS) {
    FP_MATCHES(__m256i, FP_LOAD_256, FP_EQUAL_256, _mm256_or_si256, _mm256_and_si256, FP_WITHOUT_256)
}
FP_AVX2_TARGET FP_INLINE uint64_t fp_hits_avx2(const char *at, int width, FP_STOPS) { /* 64 bytes */
    return (uint32_t)_mm256_movemask_epi8(fp_matches_avx2(at, width, FP_PASS_STOPS)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(fp_matches_avx2(at + 32, width, FP_PASS_STOPS)) << 32;
}
#define FP_HITS_AVX2(at) fp_hits_avx2(at, width, FP_PASS_STOPS)
#define FP_MATCHES_64(at) \
    _mm256_or_si256(fp_matches_avx2(at, width, FP_PASS_STOPS), fp_matches_avx2(at + 32, width, FP_PASS_STOPS))
#define FP_HAS_HIT_AVX2(at) _mm256_movemask_epi8(_mm256_or_si256(FP_MATCHES_64(at), FP_MATCHES_64(at + 64)))

/* 32 characters as bytes, of which 127 stands for any beyond ASCII. */
FP_AVX2_TARGET FP_INLINE __m256i fp_bytes_avx2(const char *at, int width) {
    __m256i v = FP_LOAD_256(at), widest = _mm256_set1_epi16(127);
    if (width == 1) return _mm256_min_epu8(v, _mm256_set1_epi8(127));
    if (width == 2) {
        v = _mm256_packs_epi16(_mm256_min_epu16(v, widest), _mm256_min_epu16(FP_LOAD_256(at + 32), widest));
        return _mm256_permute4x64_epi64(v, 0xd8);
    }
    v = _mm256_packs_epi16(_mm256_packs_epi32(v, FP_LOAD_256(at + 32)),
                           _mm256_packs_epi32(FP_LOAD_256(at + 64), FP_LOAD_256(at + 96)));
    return _mm256_permutevar8x32_epi32(v, _mm256_set_epi32(7, 3, 6, 2, 5, 1, 4, 0));
}
#define FP_BY_NIBBLE(table, v) _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(FP_LOAD_128(sieve->table)), v)
#define FP_LATER_AVX2(place)                                                                              \
    FP_BY_NIBBLE(low_nibble[place], width == 1 ? fp_bytes_avx2(FP_AT(at + place), 1)                      \
                                               : _mm256_alignr_epi8(_mm256_permute2x128_si256(v, v, 0x81), v, place))
/* No window before the result passes. The fourth character is asked only if the first three pass. */
FP_AVX2_TARGET FP_INLINE ptrdiff_t fp_sift_avx2(const void *text, int width, ptrdiff_t at, ptrdiff_t end,
                                                const fp_sieve *sieve) {
    const int windows = width == 1 ? 32 : 29;
    for (; at + windows + 3 <= end; at += windows) {
        __m256i v = fp_bytes_avx2(FP_AT(at), width);
        __m256i high = FP_BY_NIBBLE(first_high, _mm256_and_si256(_mm256_srli_epi16(v, 4), _mm256_set1_epi8(15)));
        __m256i first = _mm256_and_si256(high, FP_BY_NIBBLE(low_nibble[0], v));
        __m256i later = _mm256_and_si256(FP_LATER_AVX2(1), FP_LATER_AVX2(2));
        uint32_t misses;
        FP_PREFETCH(FP_AT(at));
        if (width == 4) FP_PREFETCH(FP_AT(at) + 64);
        if (FP_LIKELY(_mm256_testz_si256(first, later))) continue;
        v = _mm256_and_si256(_mm256_and_si256(first, later), FP_LATER_AVX2(3));
        misses = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(v, _mm256_setzero_si256()));
        if (~misses << (32 - windows)) return at + fp_lowest_bit(~misses);
    }
    return at;
}

#define FP_ALL (~(uint64_t)0)
#define FP_FIRST_BITS(count) ((count) < 64 ? _bzhi_u64(FP_ALL, (unsigned)(count)) : FP_ALL)
#define FP_LOAD_512(at) _mm512_loadu_si512((const void *)(at))
#define FP_LOAD_LIVE(at, live)                                                                              \
    FP_BY_WIDTH(_mm512_maskz_loadu_epi8(live, at), _mm512_maskz_loadu_epi16((__mmask32)(live), at), \
                _mm512_maskz_loadu_epi32((__mmask16)(live), at))
#define FP_LOAD_MASKED(at) FP_LOAD_LIVE(at, live)
#define FP_WITHOUT_512(v, bits) _mm512_andnot_si512(_mm512_set1_epi32(bits), v)
/* Here a character that matches becomes 0, since a comparison into a mask is slower than arithmetic. */
#define FP_EQUAL_512(v, ch)                                                                       \
    _mm512_xor_si512(v, FP_BY_WIDTH(_mm512_set1_epi8((char)(ch)), _mm512_set1_epi16((short)(ch)), \
                                    _mm512_set1_epi32((int)(ch))))
#define FP_EITHER_512(v, w) FP_BY_WIDTH(_mm512_min_epu8(v, w), _mm512_min_epu16(v, w), _mm512_min_epu32(v, w))
#define FP_MATCHES_512(at, live) fp_matches_avx512(FP_AT(at), live, width, FP_PASS_STOPS)

/* Only the `live` characters are read, and the rest count as NUL. */
FP_AVX512_TARGET FP_INLINE __m512i fp_matches_avx512(const char *at, uint64_t live, int width, FP_STOPS) {
    FP_MATCHES(__m512i, FP_LOAD_MASKED, FP_EQUAL_512, FP_EITHER_512, _mm512_or_si512, FP_WITHOUT_512)
}
FP_AVX512_TARGET FP_INLINE uint64_t fp_zeros_avx512(__m512i v, int width) {
    return FP_BY_WIDTH(_mm512_testn_epi8_mask(v, v), _mm512_testn_epi16_mask(v, v), _mm512_testn_epi32_mask(v, v));
}
FP_AVX512_TARGET FP_INLINE ptrdiff_t fp_find_avx512(const void *text, int width, ptrdiff_t at, ptrdiff_t end,
                                                    FP_STOPS) {
    const ptrdiff_t lanes = 64 / width;
    uint64_t hits;
    while (end - at >= lanes) {
        hits = fp_zeros_avx512(FP_MATCHES_512(at, FP_ALL), width);
        if (hits) return at + fp_lowest_bit(hits);
        for (at += lanes - (ptrdiff_t)((uintptr_t)FP_AT(at) % 64 / width); end - at >= 2 * lanes; at += 2 * lanes) {
            __m512i first = FP_MATCHES_512(at, FP_ALL), both = FP_EITHER_512(first, FP_MATCHES_512(at + lanes, FP_ALL));
            FP_PREFETCH(FP_AT(at)), FP_PREFETCH(FP_AT(at) + 64);
            hits = fp_zeros_avx512(both, width);
            if (hits) {
                uint64_t early = fp_zeros_avx512(first, width);
                return at + (early ? 0 : lanes) + fp_lowest_bit(early ? early : hits);
            }
        }
    }
    if (at >= end) return end;
    hits = FP_ALL << (end - at);
    return at + fp_lowest_bit(fp_zeros_avx512(FP_MATCHES_512(at, ~hits), width) | hits);
}

/* 64 characters as bytes, of which 255 stands for any wider one. */
FP_AVX512_TARGET FP_INLINE __m512i fp_bytes_avx512(const char *at, uint64_t live, int width) {
    __m512i v = FP_LOAD_LIVE(at, live), widest = _mm512_set1_epi16(255);
    if (width == 1) return v;
    if (width == 2) {
        v = _mm512_packus_epi16(_mm512_min_epu16(v, widest),
                                _mm512_min_epu16(FP_LOAD_LIVE(at + 64, live >> 32), widest));
        return _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), v);
    }
    v = _mm512_packus_epi16(_mm512_packs_epi32(v, FP_LOAD_LIVE(at + 64, live >> 16)),
                            _mm512_packs_epi32(FP_LOAD_LIVE(at + 128, live >> 32), FP_LOAD_LIVE(at + 192, live >> 48)));
    return _mm512_permutexvar_epi32(_mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0), v);
}

/* The groups that allow the first three characters of each window. */
#define FP_LATER(v, place) _mm512_permutexvar_epi8(v, FP_LOAD_512(sieve->later[place - 1]))
#define FP_GROUPS(v, second, third)                                                                          \
    _mm512_and_si512(_mm512_permutex2var_epi8(FP_LOAD_512(sieve->first), v, FP_LOAD_512(sieve->first + 64)), \
                     _mm512_and_si512(FP_LATER(second, 1), FP_LATER(third, 2)))
#define FP_GROUPS_AT(at) FP_GROUPS(FP_LOAD_512(at), FP_LOAD_512(at + 1), FP_LOAD_512(at + 2))
#define FP_WINDOWS 61 /* that lie whole in 64 characters */
FP_AVX512_TARGET FP_INLINE uint64_t fp_sifted_avx512(__m512i v, const fp_sieve *sieve) {
    const __m512i next = _mm512_alignr_epi64(v, v, 2);
    const uint64_t whole = FP_ALL >> (64 - FP_WINDOWS);
    __m512i groups = FP_GROUPS(v, _mm512_alignr_epi8(next, v, 1), _mm512_alignr_epi8(next, v, 2));
    if (!_mm512_mask_test_epi8_mask(whole, groups, groups)) return 0;
    return _mm512_mask_test_epi8_mask(whole, groups, FP_LATER(_mm512_alignr_epi8(next, v, 3), 3));
}
FP_AVX512_TARGET FP_INLINE int fp_stride_passes_avx512(const char *at, const fp_sieve *sieve) {
    __m512i one = FP_GROUPS_AT(at), other = FP_GROUPS_AT(at + 64), either = _mm512_or_si512(one, other);
    FP_PREFETCH(at), FP_PREFETCH(at + 64);
    if (FP_LIKELY(!_mm512_test_epi8_mask(either, either))) return 0;
    return _mm512_test_epi8_mask(one, FP_LATER(FP_LOAD_512(at + 3), 3)) ||
           _mm512_test_epi8_mask(other, FP_LATER(FP_LOAD_512(at + 67), 3));
}
/* No window before the result passes. Narrow text that goes on for long is taken in aligned strides. */
FP_AVX512_TARGET FP_INLINE ptrdiff_t fp_sift_avx512(const void *text, int width, ptrdiff_t at, ptrdiff_t end,
                                                    const fp_sieve *sieve) {
    uint64_t hits;
    while (end - at >= 64) {
        for (int line = 0; line < width; line++) FP_PREFETCH(FP_AT(at) + 64 * line);
        hits = fp_sifted_avx512(fp_bytes_avx512(FP_AT(at), FP_ALL, width), sieve);
        if (hits) return at + fp_lowest_bit(hits);
        at += FP_WINDOWS;
        if (width == 1 && at >= 64 && end - at > 256) {
            ptrdiff_t stride = at - (ptrdiff_t)((uintptr_t)FP_AT(at) % 64);
            while (end - stride > 128 + 3 && !fp_stride_passes_avx512(FP_AT(stride), sieve)) stride += 128;
            if (stride > at) at = stride;
        }
    }
    hits = fp_sifted_avx512(fp_bytes_avx512(FP_AT(at), ~(FP_ALL << (end - at)), width), sieve);
    return at + fp_lowest_bit(hits | FP_ALL << (end - at < FP_WINDOWS ? end - at : FP_WINDOWS));
}
#define FP_DEFINE_SIFT(target, level, width)                                                                \
    target static inline ptrdiff_t fp_sift_##level##_##width(const void *text, ptrdiff_t at, ptrdiff_t end, \
                                                             const fp_sieve *sieve) {                       \
        return fp_sift_##level(text, width, at, end, sieve);                                                \
    }
#define FP_DEFINE_SIFTS(target, level) \
    FP_DEFINE_SIFT(target, level, 1) FP_DEFINE_SIFT(target, level, 2) FP_DEFINE_SIFT(target, level, 4)
FP_DEFINE_SIFTS(FP_AVX2_TARGET, avx2)
FP_DEFINE_SIFTS(FP_AVX512_TARGET, avx512)

/* Which of a block's backslashes start an escape: the first of each run, the third, and so on. A subtraction borrows
 * through each run, and leaves a pattern that depends on whether the run starts at an even place (simdjson's idea). */
FP_INLINE uint64_t fp_escape_starts(uint64_t backslashes) {
    const uint64_t odd_places = 0xaaaaaaaaaaaaaaaau;
    return (((backslashes << 1 | odd_places) - backslashes) ^ odd_places) & backslashes;
}
FP_AVX512_TARGET static inline ptrdiff_t fp_unescape_avx512(char **to, const uint8_t *s, ptrdiff_t at, ptrdiff_t end,
                                                            const char *meanings, uint64_t *high_bits) {
    char *out = *to;
    const __m512i low = FP_LOAD_512(meanings), high = FP_LOAD_512(meanings + 64);
    __m512i seen = _mm512_setzero_si512();
    uint64_t carry = 0; /* the last block ended with the start of an escape */
    for (;; at += 64) {
        __m512i v = end - at >= 64 ? FP_LOAD_512(s + at) : _mm512_maskz_loadu_epi8(FP_FIRST_BITS(end - at), s + at);
        __m512i meant = _mm512_permutex2var_epi8(low, _mm512_min_epu8(v, _mm512_set1_epi8(127)), high);
        uint64_t starts = fp_escape_starts(_mm512_cmpeq_epi8_mask(v, _mm512_set1_epi8('\\')) & ~carry);
        uint64_t escaped = starts << 1 | carry, kept = ~starts, stops;
        /* Every stop becomes 0: a quote, a control character, what lies past the end, and an unknown escape. */
        __m512i plain = _mm512_min_epu8(_mm512_xor_si512(v, _mm512_set1_epi8('"')),
                                        _mm512_subs_epu8(v, _mm512_set1_epi8(0x1f)));
        plain = _mm512_mask_mov_epi8(plain, escaped, meant);
        stops = _mm512_testn_epi8_mask(plain, plain);
        seen = _mm512_or_si512(seen, v);
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, _mm512_mask_mov_epi8(v, escaped, meant)));
        if (stops) {
            *to = out + _mm_popcnt_u64(kept & ~stops & (stops - 1));
            *high_bits |= _mm512_movepi8_mask(seen);
            return at + fp_lowest_bit(stops) - (ptrdiff_t)(escaped >> fp_lowest_bit(stops) & 1);
        }
        out += _mm_popcnt_u64(kept);
        carry = starts >> 63;
    }
}

/* Every character gets a backslash before it, and those that are not needed are squeezed out. */
FP_AVX512_TARGET static inline ptrdiff_t fp_escape_avx512(char **to, const void *text, int width, ptrdiff_t at,
                                                          ptrdiff_t end, const char *spellings) {
    char *out = *to;
    const __m512i low = FP_LOAD_512(spellings), high = FP_LOAD_512(spellings + 64);
    for (;; at += 32) {
        __m512i v = fp_bytes_avx512(FP_AT(at), (uint32_t)FP_FIRST_BITS(end - at), width);
        __m512i spelled = _mm512_permutex2var_epi8(low, v, high);
        __m512i pairs = _mm512_slli_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(spelled)), 8);
        uint32_t stops = (uint32_t)(_mm512_testn_epi8_mask(spelled, spelled) | _mm512_movepi8_mask(v));
        uint64_t kept = _mm512_movepi8_mask(pairs) >> 1 | 0xaaaaaaaaaaaaaaaau;
        pairs = _mm512_and_si512(_mm512_or_si512(pairs, _mm512_set1_epi16('\\')), _mm512_set1_epi8(127));
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, pairs));
        if (stops) {
            *to = out + _mm_popcnt_u64(_bzhi_u64(kept, 2 * (unsigned)fp_lowest_bit(stops)));
            return at + fp_lowest_bit(stops);
        }
        out += _mm_popcnt_u64(kept);
    }
}

FP_AVX512_TARGET static inline ptrdiff_t fp_unindent_avx512(char **to, const void *text, int width, ptrdiff_t at,
                                                            ptrdiff_t end) {
    char *out = *to;
    uint64_t in_gap = 0, after_comma = 0;
    for (;; at += 64) {
        uint64_t live = FP_FIRST_BITS(end - at), controls, blanks, gaps, commas, kept, stops;
        __m512i v = fp_bytes_avx512(FP_AT(at), live, width);
        controls = _mm512_cmplt_epu8_mask(v, _mm512_set1_epi8(0x20));
        blanks = _mm512_cmple_epu8_mask(v, _mm512_set1_epi8(0x20));
        commas = _mm512_cmpeq_epi8_mask(v, _mm512_set1_epi8(','));
        /* Adding a control character's bit sends a carry through the blanks after it. */
        gaps = (((blanks + (controls | (in_gap & blanks))) ^ blanks) | controls) & blanks;
        kept = ~gaps | (controls & (commas << 1 | after_comma));
        stops = _mm512_movepi8_mask(v) | ~live;
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, _mm512_max_epu8(v, _mm512_set1_epi8(0x20))));
        if (stops) {
            *to = out + _mm_popcnt_u64(kept & ~stops & (stops - 1));
            return at + fp_lowest_bit(stops);
        }
        out += _mm_popcnt_u64(kept);
        in_gap = gaps >> 63, after_comma = commas >> 63;
    }
}

static inline int fp_best_level(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    int info[4];
    __cpuidex(info, 1, 0);
    if (!(info[2] & (1 << 27)) || (_xgetbv(0) & 6) != 6) return FP_LEVEL_BASELINE;
    __cpuidex(info, 7, 0);
    if (!(info[1] >> 5 & 1)) return FP_LEVEL_BASELINE;
    if ((_xgetbv(0) & 0xe0) != 0xe0 || (info[1] & 0xc0000100) != 0xc0000100 || (info[2] & 0x42) != 0x42)
        return FP_LEVEL_AVX2;
    return FP_LEVEL_AVX512;
#else
    if (!__builtin_cpu_supports("avx2")) return FP_LEVEL_BASELINE;
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
           __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("bmi2") ? FP_LEVEL_AVX512 : FP_LEVEL_AVX2;
#endif
}

#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#include <arm_neon.h>
#define FP_BASELINE "neon"
#define fp_best_level() FP_LEVEL_BASELINE
#define FP_BITS_PER_BYTE 4 /* NEON has no movemask: narrowing leaves four bits for each byte */

FP_INLINE uint8x16_t fp_equal(uint8x16_t v, int width, uint32_t ch) {
    if (width == 1) return vceqq_u8(v, vdupq_n_u8((uint8_t)ch));
    if (width == 2) return vreinterpretq_u8_u16(vceqq_u16(vreinterpretq_u16_u8(v), vdupq_n_u16((uint16_t)ch)));
    return vreinterpretq_u8_u32(vceqq_u32(vreinterpretq_u32_u8(v), vdupq_n_u32(ch)));
}
#define FP_LOAD(at) vld1q_u8((const uint8_t *)(at))
#define FP_EQUAL(v, ch) fp_equal(v, width, ch)
#define FP_WITHOUT(v, bits) vbicq_u8(v, vreinterpretq_u8_u32(vdupq_n_u32(bits)))

FP_INLINE uint8x16_t fp_matches(const char *at, int width, FP_STOPS) {
    FP_MATCHES(uint8x16_t, FP_LOAD, FP_EQUAL, vorrq_u8, vandq_u8, FP_WITHOUT)
}
FP_INLINE uint64_t fp_hits(const char *at, int width, FP_STOPS) {
    uint8x8_t narrowed = vshrn_n_u16(vreinterpretq_u16_u8(fp_matches(at, width, FP_PASS_STOPS)), 4);
    return vget_lane_u64(vreinterpret_u64_u8(narrowed), 0);
}
FP_INLINE uint64_t fp_eight_wide(const char *at, int width) {
    uint16x8_t v = vreinterpretq_u16_u8(FP_LOAD(at));
    if (width == 4)
        v = vcombine_u16(vqmovn_u32(vreinterpretq_u32_u16(v)), vqmovn_u32(vreinterpretq_u32_u8(FP_LOAD(at + 16))));
    return vget_lane_u64(vreinterpret_u64_u8(vqmovn_u16(v)), 0);
}
#endif

/* Each module has its own copy, written once at import. */
static int fp_level = FP_LEVEL_SCALAR;

/* Choose the best level that the machine has, or the lower one named by FASTPARSE_SIMD; return its name. */
static inline const char *fp_choose_level(void) {
#ifdef FP_BASELINE
    static const char *const names[] = {"scalar", FP_BASELINE, "avx2", "avx512"};
    const char *wanted = getenv("FASTPARSE_SIMD");
    for (fp_level = FP_LEVEL_SCALAR; fp_level < fp_best_level(); fp_level++)
        if (wanted && !strcmp(wanted, names[fp_level])) break;
    return names[fp_level];
#else
    return "scalar";
#endif
}

/* Each mode and width gets a function of its own, and is never inlined: the scanners' code stays small enough for the
 * processor's caches, and AVX2 code could not be inlined into them in any case. */
#define FP_ARGUMENTS const void *text, ptrdiff_t at, ptrdiff_t end, uint32_t a, uint32_t b, uint32_t c, uint32_t d
#define FP_DEFINE_SEARCH(target, level, fixed_mode, fixed_width, body)        \
    target FP_OUT_OF_LINE ptrdiff_t fixed_mode##_##level##_##fixed_width(FP_ARGUMENTS) { \
        const int width = fixed_width, mode = fixed_mode;                     \
        body()                                                                \
    }
#define FP_DEFINE_WIDTHS(target, level, mode, body)                                             \
    FP_DEFINE_SEARCH(target, level, mode, 1, body) FP_DEFINE_SEARCH(target, level, mode, 2, body) \
    FP_DEFINE_SEARCH(target, level, mode, 4, body)
#define FP_DEFINE_SEARCHES(target, level, body)                                                          \
    FP_DEFINE_WIDTHS(target, level, FP_ONE, body) FP_DEFINE_WIDTHS(target, level, FP_TWO, body)          \
    FP_DEFINE_WIDTHS(target, level, FP_STRING, body) FP_DEFINE_WIDTHS(target, level, FP_FOUR, body)      \
    FP_DEFINE_WIDTHS(target, level, FP_CONTROLS, body) FP_DEFINE_WIDTHS(target, level, FP_PAIR, body)
#define FP_CALL(level, fixed_mode)                                                                       \
    if (mode == fixed_mode)                                                                              \
        return FP_BY_WIDTH(fixed_mode##_##level##_1, fixed_mode##_##level##_2, fixed_mode##_##level##_4)( \
            text, at, end, a, b, c, d);
#define FP_CALL_SEARCH(level)                                                \
    FP_CALL(level, FP_ONE) FP_CALL(level, FP_TWO) FP_CALL(level, FP_STRING) \
    FP_CALL(level, FP_FOUR) FP_CALL(level, FP_CONTROLS) FP_CALL(level, FP_PAIR)

FP_INLINE ptrdiff_t fp_find_baseline(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
#ifdef FP_BASELINE
    if (fp_level != FP_LEVEL_SCALAR && at < end && end * width >= 16) {
        FP_VECTOR_LOOP(FP_HITS, FP_HAS_HIT, 16, FP_BITS_PER_BYTE)
    }
#endif
    return fp_find_scalar(text, width, at, end, FP_PASS_STOPS);
}
#define FP_BASELINE_BODY() return fp_find_baseline(text, width, at, end, FP_PASS_STOPS);
FP_DEFINE_SEARCHES(, baseline, FP_BASELINE_BODY)
#ifdef FP_X86
#define FP_AVX2_BODY() FP_VECTOR_LOOP(FP_HITS_AVX2, FP_HAS_HIT_AVX2, 64, 1)
FP_DEFINE_SEARCHES(FP_AVX2_TARGET, avx2, FP_AVX2_BODY)
#define FP_AVX512_BODY() return fp_find_avx512(text, width, at, end, FP_PASS_STOPS);
FP_DEFINE_SEARCHES(FP_AVX512_TARGET, avx512, FP_AVX512_BODY)
#endif

/* The first stop in text[at, end), or `end`. `a` must fit the width. Another that does not is taken as `a`. */
FP_INLINE ptrdiff_t fp_search(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
    uint32_t widest = FP_BY_WIDTH(0xffu, 0xffffu, 0xffffffffu);
    if (b > widest) b = a;
    if (c > widest) c = a;
    if (d > widest) d = a;
#ifdef FP_X86
    if (FP_LIKELY(fp_level == FP_LEVEL_AVX512)) {
        FP_CALL_SEARCH(avx512)
    }
    if (fp_level == FP_LEVEL_AVX2 && at < end && end * width >= 64) {
        FP_CALL_SEARCH(avx2)
    }
#endif
    FP_CALL_SEARCH(baseline)
    return end;
}

/* The same where the stop is probably near: one vector is tested without a call. */
FP_INLINE ptrdiff_t fp_search_near(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
#ifdef FP_BASELINE
    if (fp_level != FP_LEVEL_SCALAR && at + 32 / width <= end) {
        uint64_t hits = FP_HITS(FP_AT(at));
        if (FP_BITS_PER_BYTE == 1 && width > 1) hits |= FP_HITS(FP_AT(at) + 16) << 16;
        if (hits) return at + FP_OFFSET(hits, FP_BITS_PER_BYTE);
    }
#endif
    return fp_search(text, width, at, end, FP_PASS_STOPS);
}

/* Move `at` past text that holds the anchor of no whole word. This may give up anywhere, and does so at once at a level
 * with no byte look-up: the caller searches on from the result. */
#define FP_CALL_SIFT(level) \
    FP_BY_WIDTH(fp_sift_##level##_1, fp_sift_##level##_2, fp_sift_##level##_4)(text, at < 2 ? 0 : at - 2, end, sieve)
FP_INLINE ptrdiff_t fp_sift(const void *text, int width, ptrdiff_t at, ptrdiff_t end, const fp_sieve *sieve) {
#ifdef FP_X86
    if (fp_level >= FP_LEVEL_AVX2 && at < end) {
        ptrdiff_t found = fp_level == FP_LEVEL_AVX512 ? FP_CALL_SIFT(avx512) : FP_CALL_SIFT(avx2);
        return found == end ? end : found - FP_SIEVE_REACH > at ? found - FP_SIEVE_REACH : at;
    }
#endif
    return at;
}

/* The eight characters from text[at], the first in the lowest byte. 255 stands for any wider one, and 0 for those from
 * `end` on. It needs at < end. */
FP_INLINE uint64_t fp_eight(const void *text, int width, ptrdiff_t at, ptrdiff_t end) {
    uint64_t bytes = 0;
#ifdef FP_BASELINE
    if (FP_LIKELY(end >= 8)) {
        ptrdiff_t from = at < end - 8 ? at : end - 8;
        if (width == 1) memcpy(&bytes, FP_AT(from), 8);
        else bytes = fp_eight_wide(FP_AT(from), width);
        return bytes >> 8 * (at - from);
    }
#endif
    for (end = end < at + 8 ? end : at + 8; end > at; end--)
        bytes = bytes << 8 | (FP_CHAR(end - 1) < 255 ? FP_CHAR(end - 1) : 255);
    return bytes;
}

/* Copy the inside of a JSON string from s[at], with each escape that `meanings` has undone, and return how far that
 * came. This too may give up anywhere. It may write 64 bytes more than it says. If it sees a byte beyond ASCII, it
 * sets some of `high_bits`. */
FP_INLINE ptrdiff_t fp_unescape(char **to, const uint8_t *s, ptrdiff_t at, ptrdiff_t end, const char *meanings,
                                uint64_t *high_bits) {
#ifdef FP_X86
    if (fp_level == FP_LEVEL_AVX512) return fp_unescape_avx512(to, s, at, end, meanings, high_bits);
#endif
    return at;
}

/* Likewise copy ASCII into a JSON string. `spellings` has each character, plus 128 if it follows a backslash, or 0. */
FP_INLINE ptrdiff_t fp_escape(char **to, const void *text, int width, ptrdiff_t at, ptrdiff_t end,
                              const char *spellings) {
#ifdef FP_X86
    if (fp_level == FP_LEVEL_AVX512) return fp_escape_avx512(to, text, width, at, end, spellings);
#endif
    return at;
}

/* Likewise copy the ASCII of JSON text, without its line breaks and indentation. After a comma one space stays. */
FP_INLINE ptrdiff_t fp_unindent(char **to, const void *text, int width, ptrdiff_t at, ptrdiff_t end) {
#ifdef FP_X86
    if (fp_level == FP_LEVEL_AVX512) return fp_unindent_avx512(to, text, width, at, end);
#endif
    return at;
}

#define fp_find(text, width, at, end, a, b, c, d, controls) \
    fp_search(text, width, at, end, (controls) ? FP_CONTROLS : FP_FOUR, a, b, c, d)

/* Slicing: plain loops, which the compiler vectorizes once for each level. Only masks make a short slice quick. */
#define FP_SHORT_SLICE (fp_level == FP_LEVEL_AVX512 ? 2 : 64)
#define FP_CONVERT(to_t, from_t) for (at = 0; at < length; at++) ((to_t *)to)[at] = (to_t)((const from_t *)text)[at]
#define FP_COMBINE(from_t)                                                               \
    from_t combined = 0;                                                                 \
    for (at = 0; at < length; at++) combined |= ((const from_t *)text)[at];              \
    return combined;
#define FP_DEFINE_SLICING(target, level)                                                                        \
    target static inline uint32_t fp_bits_##level(const void *text, int width, ptrdiff_t length) {              \
        ptrdiff_t at;                                                                                           \
        if (width == 2) { FP_COMBINE(uint16_t) } else { FP_COMBINE(uint32_t) }                                  \
    }                                                                                                           \
    target static inline void fp_narrow_##level(void *to, int to_width, const void *text, int width,            \
                                                ptrdiff_t length) {                                             \
        ptrdiff_t at;                                                                                           \
        if (width == 2) FP_CONVERT(uint8_t, uint16_t);                                                          \
        else if (to_width == 1) FP_CONVERT(uint8_t, uint32_t);                                                  \
        else FP_CONVERT(uint16_t, uint32_t);                                                                    \
    }
FP_DEFINE_SLICING(, baseline)
#ifdef FP_X86
FP_DEFINE_SLICING(FP_AVX2_TARGET, avx2)
FP_AVX512_TARGET static inline uint32_t fp_bits_avx512(const void *text, int width, ptrdiff_t length) {
    const ptrdiff_t size = length * width;
    __m512i all = _mm512_maskz_loadu_epi8(~(FP_ALL << size % 64), (const char *)text + size / 64 * 64);
    ptrdiff_t at;
    uint32_t bits;
    for (at = 0; at + 64 <= size; at += 64) all = _mm512_or_si512(all, FP_LOAD_512((const char *)text + at));
    bits = (uint32_t)_mm512_reduce_or_epi32(all);
    return width == 2 ? (bits | bits >> 16) & 0xffff : bits;
}
FP_AVX512_TARGET static inline void fp_narrow_avx512(void *to, int to_width, const void *text, int width,
                                                     ptrdiff_t length) {
    ptrdiff_t at;
    for (at = 0; at < length; at += 64 / width) {
        uint64_t live = FP_FIRST_BITS(length - at);
        __m512i v = FP_LOAD_LIVE(FP_AT(at), live);
        if (width == 2) _mm256_mask_storeu_epi8((uint8_t *)to + at, (__mmask32)live, _mm512_cvtepi16_epi8(v));
        else if (to_width == 1) _mm_mask_storeu_epi8((uint8_t *)to + at, (__mmask16)live, _mm512_cvtepi32_epi8(v));
        else _mm256_mask_storeu_epi16((uint16_t *)to + at, (__mmask16)live, _mm512_cvtepi32_epi16(v));
    }
}
#define FP_AT_LEVEL(name) \
    (fp_level == FP_LEVEL_AVX512 ? name##_avx512 : fp_level == FP_LEVEL_AVX2 ? name##_avx2 : name##_baseline)
#else
#define FP_AT_LEVEL(name) name##_baseline
#endif
#define fp_bits FP_AT_LEVEL(fp_bits)     /* every bit that a character of a wide text has */
#define fp_narrow FP_AT_LEVEL(fp_narrow) /* copy a wide text to a lesser width */

/* Copying for batch's reader and writer: sixteen bytes at a time with SSE2, and the rest by the scalar loop.
 * A store may write 16 bytes past what was copied. */
#ifdef FP_X86
/* Store a vector; return a bit for each byte that is not plain. The signed comparison also catches 0x80 and above. */
FP_INLINE int fp_store_plain(char *to, __m128i v, int quoted) {
    const int width = 1;
    __m128i stops = _mm_cmplt_epi8(v, _mm_set1_epi8(0x20));
    _mm_storeu_si128((__m128i *)to, v);
    if (quoted) stops = _mm_or_si128(stops, _mm_or_si128(FP_EQUAL_128(v, '"'), FP_EQUAL_128(v, '\\')));
    return _mm_movemask_epi8(stops);
}
#define FP_COPY_VECTORS(load)                                  \
    for (; count + 16 <= end; count += 16) {                   \
        const __m128i *from = (const __m128i *)(s + count);    \
        int stops = fp_store_plain(to + count, load, quoted);  \
        if (stops) return count + fp_lowest_bit(stops);        \
    }
/* Packing is signed: it would turn 0x8000 and above into 0, which is not plain either. */
#define FP_LOAD_NARROWED _mm_packus_epi16(_mm_loadu_si128(from), _mm_loadu_si128(from + 1))
#else
#define FP_COPY_VECTORS(load)
#endif

/* Copy the run of printable ASCII at s[at], which in a string ends at a quote or backslash; return its length. */
#define FP_DEFINE_COPY_PLAIN(name, char_t, load)                                                   \
    FP_INLINE ptrdiff_t name(char *to, const char_t *s, ptrdiff_t at, ptrdiff_t end, int quoted) { \
        ptrdiff_t count = 0;                                                                       \
        s += at, end -= at;                                                                        \
        FP_COPY_VECTORS(load)                                                                      \
        for (; count < end; count++) {                                                             \
            char_t ch = s[count];                                                                  \
            if (ch < 0x20 || ch >= 0x80 || (quoted && (ch == '"' || ch == '\\'))) break;           \
            to[count] = (char)ch;                                                                  \
        }                                                                                          \
        return count;                                                                              \
    }
FP_DEFINE_COPY_PLAIN(fp_copy_plain_1, uint8_t, _mm_loadu_si128(from))
FP_DEFINE_COPY_PLAIN(fp_copy_plain_2, uint16_t, FP_LOAD_NARROWED)

#endif
