// Sixteen bytes at a time, through the vector types of GCC and Clang, for the few loops that read
// every byte of a project.

#pragma once

#include <stdint.h>
#include <string.h>

enum { LANE_COUNT = 16 };

typedef unsigned char Lanes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes lanes_at(const char *bytes) {
  Lanes lanes;
  memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

// Eight bytes as a number whose lowest byte is the first.
static inline uint64_t eight_at(const void *bytes) {
  uint64_t number;
  memcpy(&number, bytes, sizeof number);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  number = __builtin_bswap64(number);
#endif
  return number;
}

// Bit i tells whether lane i of a comparison is true.
static inline uint32_t true_lanes(Lanes comparison) {
#ifdef __SSE2__
  typedef char Bytes __attribute__((vector_size(LANE_COUNT)));
  return (uint32_t)__builtin_ia32_pmovmskb128((Bytes)comparison);
#else
  const uint64_t tops = UINT64_C(0x8080808080808080);
  const uint64_t gather = UINT64_C(0x0002040810204081);
  uint64_t low = (eight_at(&comparison) & tops) * gather >> 56;
  uint64_t high = (eight_at((const char *)&comparison + 8) & tops) * gather >> 56;
  return (uint32_t)(low | high << 8);
#endif
}

// The ASCII letters, digits and underscores.
static inline uint32_t name_lanes(Lanes lanes) {
  Lanes letters = (lanes | 0x20) - 'a';
  Lanes digits = lanes - '0';
  return true_lanes((Lanes)((letters < 26) | (digits < 10) | (lanes == '_')));
}
