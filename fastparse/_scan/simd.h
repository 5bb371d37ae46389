/* Vector search over text of one, two or four bytes a character: fp_search. At the end, vector copies.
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

/* What a search stops at. */
enum {
    FP_ONE,      /* a */
    FP_TWO,      /* a or b */
    FP_STRING,   /* a, b, or anything below U+0020 */
    FP_FOUR,     /* a, b, c or d */
    FP_CONTROLS, /* those four, or anything below U+0020 */
    FP_PAIR      /* a, with b or c as the next character; the caller keeps one character after `end` */
};
#define FP_SIEVE_WINDOW 5
#define FP_STOPS int mode, uint32_t a, uint32_t b, uint32_t c, uint32_t d
#define FP_STOPS_AT_CONTROLS (mode == FP_STRING || mode == FP_CONTROLS)
#define FP_PASS_STOPS mode, a, b, c, d
#define FP_BY_WIDTH(one, two, four) (width == 1 ? (one) : width == 2 ? (two) : (four))
#define FP_CHAR(index)                                                                                 \
    FP_BY_WIDTH((uint32_t)((const uint8_t *)text)[index], (uint32_t)((const uint16_t *)text)[index], \
                ((const uint32_t *)text)[index])

FP_INLINE ptrdiff_t fp_find_scalar(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
    for (; at < end; at++) {
        uint32_t ch = FP_CHAR(at);
        if (mode == FP_PAIR ? ch == a && (FP_CHAR(at + 1) == b || FP_CHAR(at + 1) == c)
                            : ch == a || (mode >= FP_TWO && ch == b) || (mode >= FP_FOUR && (ch == c || ch == d)) ||
                                  (FP_STOPS_AT_CONTROLS && ch < 0x20))
            return at;
    }
    return end;
}

/* The test of one vector, written once over each level's own operations. */
#define FP_MATCHES(vector, load, equal, either, both, without)                                           \
    vector v = load(at), hits = equal(v, a);                                                             \
    if (mode == FP_PAIR) return both(hits, either(equal(load(at + width), b), equal(load(at + width), c))); \
    if (mode >= FP_TWO) hits = either(hits, equal(v, b));                                                \
    if (mode >= FP_FOUR) hits = either(hits, either(equal(v, c), equal(v, d)));                          \
    if (FP_STOPS_AT_CONTROLS) hits = either(hits, equal(without(v, FP_BY_WIDTH(0x1f1f1f1f, 0x001f001f, 0x1f)), 0)); \
    return hits;

/* The loop of every level. It needs at < end and a text of at least one vector: the last load steps back. */
#define FP_OFFSET(hits, bits_per_byte) ((unsigned)fp_lowest_bit(hits) / (unsigned)(bits_per_byte * width))
#define FP_VECTOR_LOOP(hits_at, bytes, bits_per_byte)                                                   \
    ptrdiff_t last = end - bytes / width;                                                               \
    uint64_t hits;                                                                                      \
    for (; at < last; at += bytes / width) {                                                            \
        hits = hits_at((const char *)text + at * width, width, FP_PASS_STOPS);                          \
        if (hits) return at + FP_OFFSET(hits, bits_per_byte);                                           \
    }                                                                                                   \
    hits = hits_at((const char *)text + last * width, width, FP_PASS_STOPS) >> ((at - last) * width * bits_per_byte); \
    return hits ? at + FP_OFFSET(hits, bits_per_byte) : end;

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
FP_AVX2_TARGET FP_INLINE __m256i fp_matches_avx2(const char *at, int width, FP_STOPS) {
    FP_MATCHES(__m256i, FP_LOAD_256, FP_EQUAL_256, _mm256_or_si256, _mm256_and_si256, FP_WITHOUT_256)
}
FP_AVX2_TARGET FP_INLINE uint64_t fp_hits_avx2(const char *at, int width, FP_STOPS) { /* 64 bytes */
    return (uint32_t)_mm256_movemask_epi8(fp_matches_avx2(at, width, FP_PASS_STOPS)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(fp_matches_avx2(at + 32, width, FP_PASS_STOPS)) << 32;
}

/* AVX2 code cannot be inlined into baseline code, so each mode and width gets a function of its own. */
#define FP_DEFINE_AVX2(fixed_mode, fixed_width)                                                              \
    FP_AVX2_TARGET static inline ptrdiff_t fixed_mode##_avx2_##fixed_width(                                  \
        const void *text, ptrdiff_t at, ptrdiff_t end, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {     \
        const int width = fixed_width, mode = fixed_mode;                                                    \
        FP_VECTOR_LOOP(fp_hits_avx2, 64, 1)                                                                  \
    }
#define FP_DEFINE_AVX2_WIDTHS(mode) FP_DEFINE_AVX2(mode, 1) FP_DEFINE_AVX2(mode, 2) FP_DEFINE_AVX2(mode, 4)
FP_DEFINE_AVX2_WIDTHS(FP_ONE)
FP_DEFINE_AVX2_WIDTHS(FP_TWO)
FP_DEFINE_AVX2_WIDTHS(FP_STRING)
FP_DEFINE_AVX2_WIDTHS(FP_FOUR)
FP_DEFINE_AVX2_WIDTHS(FP_CONTROLS)
FP_DEFINE_AVX2_WIDTHS(FP_PAIR)
#define FP_CALL_AVX2(fixed_mode)                                                                             \
    if (mode == fixed_mode)                                                                                  \
        return FP_BY_WIDTH(fixed_mode##_avx2_1, fixed_mode##_avx2_2, fixed_mode##_avx2_4)(text, at, end, a, b, c, d);

/* FP_FOUR, where a stop must also pass a sieve: the low four bits of each character of a window, which starts one
 * before the stop, look up a set of groups, and some group must be in all of them. Needs 0 < at. */
#define FP_DEFINE_SIFT(fixed_width)                                                                          \
    FP_AVX2_TARGET static inline ptrdiff_t fp_sift_avx2_##fixed_width(                                       \
        const void *text, ptrdiff_t at, ptrdiff_t end, const uint32_t *stops, const uint8_t *sieve) {        \
        const int width = fixed_width;                                                                       \
        for (; at + 64 / width + FP_SIEVE_WINDOW <= end; at += 64 / width) {                                 \
            const char *block = (const char *)text + at * width;                                             \
            uint64_t hits = fp_hits_avx2(block, width, FP_FOUR, stops[0], stops[1], stops[2], stops[3]);     \
            if (hits) hits &= fp_sifted(block, width, sieve) | fp_sifted(block + 32, width, sieve) << 32;    \
            if (hits) return at + FP_OFFSET(hits, 1);                                                        \
        }                                                                                                    \
        return at;                                                                                           \
    }
FP_AVX2_TARGET FP_INLINE uint64_t fp_sifted(const char *at, int width, const uint8_t *sieve) {
    __m256i groups = _mm256_set1_epi32(FP_BY_WIDTH(-1, 0x00ff00ff, 0xff));
    int place;
    for (place = 0; place < FP_SIEVE_WINDOW; place++) {
        __m256i bits = _mm256_and_si256(FP_LOAD_256(at + (place - 1) * width), _mm256_set1_epi8(15));
        __m256i table = _mm256_broadcastsi128_si256(FP_LOAD_128(sieve + 16 * place));
        groups = _mm256_and_si256(groups, _mm256_shuffle_epi8(table, bits));
    }
    return (uint32_t)~_mm256_movemask_epi8(_mm256_cmpeq_epi8(groups, _mm256_setzero_si256()));
}
FP_DEFINE_SIFT(1)
FP_DEFINE_SIFT(2)
FP_DEFINE_SIFT(4)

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

/* The first stop in text[at, end), or `end`. `a` must fit the width. Another that does not is taken as `a`. */
FP_INLINE ptrdiff_t fp_search(const void *text, int width, ptrdiff_t at, ptrdiff_t end, FP_STOPS) {
    uint32_t widest = FP_BY_WIDTH(0xffu, 0xffffu, 0xffffffffu);
    if (b > widest) b = a;
    if (c > widest) c = a;
    if (d > widest) d = a;
#ifdef FP_X86
    if (fp_level == FP_LEVEL_AVX2 && at < end && end * width >= 64) {
        FP_CALL_AVX2(FP_ONE)
        FP_CALL_AVX2(FP_TWO)
        FP_CALL_AVX2(FP_STRING)
        FP_CALL_AVX2(FP_FOUR)
        FP_CALL_AVX2(FP_CONTROLS)
        FP_CALL_AVX2(FP_PAIR)
    }
#endif
#ifdef FP_BASELINE
    if (fp_level != FP_LEVEL_SCALAR && at < end && end * width >= 16) {
        FP_VECTOR_LOOP(fp_hits, 16, FP_BITS_PER_BYTE)
    }
#endif
    return fp_find_scalar(text, width, at, end, FP_PASS_STOPS);
}

/* Move `at` past text in which no stop passes the sieve. Only AVX2 has the byte look-up that makes this pay, and it
 * may give up anywhere: the caller searches on from the result. */
FP_INLINE ptrdiff_t fp_sift(const void *text, int width, ptrdiff_t at, ptrdiff_t end, const uint32_t *stops,
                            const uint8_t *sieve) {
#ifdef FP_X86
    if (fp_level == FP_LEVEL_AVX2 && at > 0)
        return FP_BY_WIDTH(fp_sift_avx2_1, fp_sift_avx2_2, fp_sift_avx2_4)(text, at, end, stops, sieve);
#endif
    return at;
}

#define fp_find(text, width, at, end, a, b, c, d, controls) \
    fp_search(text, width, at, end, (controls) ? FP_CONTROLS : FP_FOUR, a, b, c, d)

/* Slicing: plain loops, which the compiler vectorizes once for the baseline and once for AVX2. */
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
#define FP_AT_LEVEL(name) (fp_level == FP_LEVEL_AVX2 ? name##_avx2 : name##_baseline)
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
