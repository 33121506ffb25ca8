// Edit distance, in which swapping two neighbours counts as one edit.

#include "base/nearest.h"

#include <ctype.h>
#include <limits.h>

// Longer names are compared by their beginnings.
enum { MAX_LENGTH = 64 };

static bool same_letter(char a, char b) {
  return tolower((unsigned char)(a == '_' ? '-' : a)) ==
         tolower((unsigned char)(b == '_' ? '-' : b));
}

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

static unsigned distance(const char *a, const char *b) {
  unsigned rows = (unsigned)strnlen(a, MAX_LENGTH);
  unsigned columns = (unsigned)strnlen(b, MAX_LENGTH);
  unsigned char cost[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
  for (unsigned i = 0; i <= rows; i++) cost[i][0] = (unsigned char)i;
  for (unsigned j = 0; j <= columns; j++) cost[0][j] = (unsigned char)j;
  for (unsigned i = 1; i <= rows; i++) {
    for (unsigned j = 1; j <= columns; j++) {
      unsigned best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
      best = least(best, least(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        best = least(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = (unsigned char)best;
    }
  }
  return cost[rows][columns];
}

const char *nearest_name(const char *name, const char *const *candidates, size_t count) {
  const char *nearest = NULL;
  unsigned lowest = UINT_MAX;
  for (size_t i = 0; i < count; i++) {
    // A part of a name, such as "lambda" for "stored-lambda", is as good a hint as a typo.
    bool is_part = strlen(name) > 2 && strstr(candidates[i], name);
    unsigned cost = least(distance(name, candidates[i]), is_part ? 2 : UINT_MAX);
    if (cost >= lowest) continue;
    lowest = cost;
    nearest = candidates[i];
  }
  return nearest;
}
