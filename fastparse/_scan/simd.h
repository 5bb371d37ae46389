/* One vector search, fp_find, over text of one, two or four bytes a character.
 *
 * SSE2 and NEON are baseline and chosen at compile time; AVX2 is chosen at import; the scalar twin serves every
 * other machine. No load ever touches memory outside text[0, end).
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
#define FP_AVX2_TARGET
FP_INLINE int fp_lowest_bit(uint64_t bits) {
    unsigned long index;
    if (_BitScanForward(&index, (unsigned long)bits)) return (int)index;
    _BitScanForward(&index, (unsigned long)(bits >> 32));
    return (int)index + 32;
}
#else
#define FP_INLINE static inline __attribute__((always_inline))
#define FP_AVX2_TARGET __attribute__((target("avx2")))
#define fp_lowest_bit(bits) __builtin_ctzll(bits)
#endif

/* What to stop at: any of four characters and, if `controls` is set, anything below U+0020. */
#define FP_STOPS uint32_t a, uint32_t b, uint32_t c, uint32_t d, int controls
#define FP_PASS_STOPS a, b, c, d, controls
#define FP_BY_WIDTH(one, two, four) (width == 1 ? (one) : width == 2 ? (two) : (four))

FP_INLINE ptrdiff_t fp_find_scalar(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
    for (; at < end; at++) {
        uint32_t ch = FP_BY_WIDTH((uint32_t)((const uint8_t *)text)[at], (uint32_t)((const uint16_t *)text)[at],
                                  ((const uint32_t *)text)[at]);
        if (ch == a || ch == b || ch == c || ch == d || (controls && ch < 0x20)) return at;
    }
    return end;
}

/* The loop of every vector level. It needs at < end and a text of at least one vector: the last load steps back. */
#define FP_VECTOR_LOOP(hits_at, bytes, bits_per_byte)                                             \
    const char *base = (const char *)text;                                                        \
    ptrdiff_t last = end - bytes / width;                                                         \
    uint64_t hits;                                                                                \
    for (; at < last; at += bytes / width) {                                                      \
        hits = hits_at(base + at * width, width, FP_PASS_STOPS);                                  \
        if (hits) return at + (unsigned)fp_lowest_bit(hits) / (unsigned)(bits_per_byte * width);  \
    }                                                                                             \
    hits = hits_at(base + last * width, width, FP_PASS_STOPS) >> ((at - last) * width * bits_per_byte); \
    return hits ? at + (unsigned)fp_lowest_bit(hits) / (unsigned)(bits_per_byte * width) : end;

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <immintrin.h>
#define FP_X86
#define FP_BASELINE "sse2"
#define FP_BITS_PER_BYTE 1

#define FP_X86_EQUAL(mm, v, ch)                                                                  \
    FP_BY_WIDTH(mm##_cmpeq_epi8(v, mm##_set1_epi8((char)(ch))), mm##_cmpeq_epi16(v, mm##_set1_epi16((short)(ch))), \
                mm##_cmpeq_epi32(v, mm##_set1_epi32((int)(ch))))
#define FP_X86_HITS(mm, bits)                                                                    \
    __m##bits##i v = mm##_loadu_si##bits((const __m##bits##i *)at);                              \
    __m##bits##i hits = mm##_or_si##bits(mm##_or_si##bits(FP_X86_EQUAL(mm, v, a), FP_X86_EQUAL(mm, v, b)),  \
                                         mm##_or_si##bits(FP_X86_EQUAL(mm, v, c), FP_X86_EQUAL(mm, v, d))); \
    if (controls) {                                                                              \
        v = mm##_andnot_si##bits(mm##_set1_epi32(FP_BY_WIDTH(0x1f1f1f1f, 0x001f001f, 0x1f)), v); \
        hits = mm##_or_si##bits(hits, FP_X86_EQUAL(mm, v, 0));                                   \
    }                                                                                            \
    return (uint32_t)mm##_movemask_epi8(hits);

FP_INLINE uint64_t fp_hits(const char *at, int width, FP_STOPS) { FP_X86_HITS(_mm, 128) }
FP_AVX2_TARGET FP_INLINE uint64_t fp_hits_avx2(const char *at, int width, FP_STOPS) { FP_X86_HITS(_mm256, 256) }

/* AVX2 code cannot be inlined into baseline code, so each width gets a function of its own. */
#define FP_DEFINE_AVX2(name, fixed_width, fixed_controls)                                                   \
    FP_AVX2_TARGET static inline ptrdiff_t name(const void *text, ptrdiff_t at, ptrdiff_t end, uint32_t a, \
                                                uint32_t b, uint32_t c, uint32_t d) {                      \
        const int width = fixed_width, controls = fixed_controls;                                           \
        FP_VECTOR_LOOP(fp_hits_avx2, 32, 1)                                                                 \
    }
FP_DEFINE_AVX2(fp_avx2_1, 1, 0)
FP_DEFINE_AVX2(fp_avx2_2, 2, 0)
FP_DEFINE_AVX2(fp_avx2_4, 4, 0)
FP_DEFINE_AVX2(fp_avx2_controls_1, 1, 1)
FP_DEFINE_AVX2(fp_avx2_controls_2, 2, 1)
FP_DEFINE_AVX2(fp_avx2_controls_4, 4, 1)

static inline int fp_has_avx2(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    int info[4];
    __cpuidex(info, 1, 0);
    if (!(info[2] & (1 << 27)) || (_xgetbv(0) & 6) != 6) return 0;
    __cpuidex(info, 7, 0);
    return (info[1] >> 5) & 1;
#else
    return __builtin_cpu_supports("avx2");
#endif
}

#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#include <arm_neon.h>
#define FP_BASELINE "neon"
#define FP_BITS_PER_BYTE 4 /* NEON has no movemask: narrowing leaves four bits for each byte */

FP_INLINE uint8x16_t fp_equal(uint8x16_t v, int width, uint32_t ch) {
    if (width == 1) return vceqq_u8(v, vdupq_n_u8((uint8_t)ch));
    if (width == 2) return vreinterpretq_u8_u16(vceqq_u16(vreinterpretq_u16_u8(v), vdupq_n_u16((uint16_t)ch)));
    return vreinterpretq_u8_u32(vceqq_u32(vreinterpretq_u32_u8(v), vdupq_n_u32(ch)));
}

FP_INLINE uint64_t fp_hits(const char *at, int width, FP_STOPS) {
    uint8x16_t v = vld1q_u8((const uint8_t *)at);
    uint8x16_t hits = vorrq_u8(vorrq_u8(fp_equal(v, width, a), fp_equal(v, width, b)),
                               vorrq_u8(fp_equal(v, width, c), fp_equal(v, width, d)));
    if (controls) {
        v = vbicq_u8(v, vreinterpretq_u8_u32(vdupq_n_u32(FP_BY_WIDTH(0x1f1f1f1f, 0x001f001f, 0x1f))));
        hits = vorrq_u8(hits, fp_equal(v, width, 0));
    }
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(hits), 4)), 0);
}
#endif

enum { FP_LEVEL_SCALAR, FP_LEVEL_BASELINE, FP_LEVEL_AVX2 };

/* Each module has its own copy, written once at import. */
static int fp_level = FP_LEVEL_SCALAR;

/* Choose the best level that the machine has, or the lower one named by FASTPARSE_SIMD; return its name. */
static inline const char *fp_choose_level(void) {
#ifdef FP_BASELINE
    const char *wanted = getenv("FASTPARSE_SIMD");
    if (wanted && !strcmp(wanted, "scalar")) return "scalar";
#ifdef FP_X86
    if (!(wanted && !strcmp(wanted, FP_BASELINE)) && fp_has_avx2()) {
        fp_level = FP_LEVEL_AVX2;
        return "avx2";
    }
#endif
    fp_level = FP_LEVEL_BASELINE;
    return FP_BASELINE;
#else
    return "scalar";
#endif
}

/* The first stop in text[at, end), or `end`. `a` must fit the width; the others need not. */
FP_INLINE ptrdiff_t fp_find(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
#ifdef FP_BASELINE
    if (fp_level != FP_LEVEL_SCALAR && at < end && end * width >= 16) {
        uint32_t widest = FP_BY_WIDTH(0xffu, 0xffffu, 0xffffffffu);
        if (b > widest) b = a;
        if (c > widest) c = a;
        if (d > widest) d = a;
#ifdef FP_X86
        if (fp_level == FP_LEVEL_AVX2 && (end - at) * width > 64) {
            /* Most stops are near: look at one vector before paying for a call. */
            uint64_t first = fp_hits((const char *)text + at * width, width, FP_PASS_STOPS);
            if (first) return at + (unsigned)fp_lowest_bit(first) / (unsigned)width;
            return (controls ? FP_BY_WIDTH(fp_avx2_controls_1, fp_avx2_controls_2, fp_avx2_controls_4)
                             : FP_BY_WIDTH(fp_avx2_1, fp_avx2_2, fp_avx2_4))(text, at + 16 / width, end, a, b, c, d);
        }
#endif
        FP_VECTOR_LOOP(fp_hits, 16, FP_BITS_PER_BYTE)
    }
#endif
    return fp_find_scalar(text, width, at, end, FP_PASS_STOPS);
}

#endif
