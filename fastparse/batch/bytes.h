/* Copying and counting for batch's reader and writer.
 *
 * Each function takes sixteen bytes at a time where SSE2 is baseline; the scalar loop after it takes the rest, and
 * everything on other machines. No load reads past `end`. A store may write 16 bytes past what was copied.
 */
#ifndef FASTPARSE_BYTES_H
#define FASTPARSE_BYTES_H

#include "simd.h"

#ifdef FP_X86
#define FP_EQUAL(v, ch) _mm_cmpeq_epi8(v, _mm_set1_epi8(ch))

/* Store a vector; return a bit for each byte that is not plain. The signed comparison also catches 0x80 and above. */
FP_INLINE int fp_store_plain(char *to, __m128i v, int quoted) {
    __m128i stops = _mm_cmplt_epi8(v, _mm_set1_epi8(0x20));
    _mm_storeu_si128((__m128i *)to, v);
    if (quoted) stops = _mm_or_si128(stops, _mm_or_si128(FP_EQUAL(v, '"'), FP_EQUAL(v, '\\')));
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
