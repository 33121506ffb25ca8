// The whole of the unit test harness. A test is a function without arguments, main() passes each
// to RUN and returns finish_tests(). A failed expectation is printed, and the test goes on.

#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static struct {
  int passed, failed;
  bool failing;
} tally;

static inline bool expect_at(bool holds, const char *file, int line, const char *claim) {
  if (!holds) printf("%s:%d: expected %s\n", file, line, claim);
  tally.failing |= !holds;
  return holds;
}

static inline bool expect_text_at(const char *actual, const char *wanted, const char *file,
                                  int line) {
  bool same = actual && wanted ? strcmp(actual, wanted) == 0 : actual == wanted;
  if (!expect_at(same, file, line, "equal texts"))
    printf("  wanted: %s\n  actual: %s\n", wanted ? wanted : "NULL", actual ? actual : "NULL");
  return same;
}

static inline bool expect_number_at(long long actual, long long wanted, const char *file,
                                    int line) {
  if (!expect_at(actual == wanted, file, line, "equal numbers"))
    printf("  wanted: %lld\n  actual: %lld\n", wanted, actual);
  return actual == wanted;
}

static inline void run_test(void (*test)(void), const char *name) {
  tally.failing = false;
  test();
  if (tally.failing) printf("FAILED %s\n", name);
  *(tally.failing ? &tally.failed : &tally.passed) += 1;
}

static inline int finish_tests(void) {
  printf("%d passed, %d failed\n", tally.passed, tally.failed);
  return tally.failed || !tally.passed;
}

#define EXPECT(claim) expect_at((claim), __FILE__, __LINE__, #claim)
#define EXPECT_TEXT(actual, wanted) expect_text_at((actual), (wanted), __FILE__, __LINE__)
#define EXPECT_NUMBER(actual, wanted)                                                              \
  expect_number_at((long long)(actual), (long long)(wanted), __FILE__, __LINE__)
#define RUN(test) run_test((test), #test)
