// The searches that read many bytes at a time, at every place within and across their blocks.

#include "expect.h"

#include "base/name.h"

enum { LENGTH = 200 };

static void a_part_is_found_at_every_place(void) {
  for (size_t at = 0; at + 3 <= LENGTH; at++) {
    char *text = memset(must_allocate(LENGTH), 'a', LENGTH);
    text[at + 1] = 'b';
    EXPECT(name_find((Name){text, LENGTH}, name_of("aba")) == text + at);
    EXPECT(!name_find((Name){text, (uint32_t)at + 2}, name_of("aba")));
    free(text);
  }
}

static void a_dotted_name_has_only_whole_parts(void) {
  Name dotted = name_of("zoo.nets.big");
  EXPECT(name_has_part(dotted, '.', name_of("zoo")) && name_has_part(dotted, '.', name_of("big")));
  EXPECT(!name_has_part(dotted, '.', name_of("net")) && !name_has_part(dotted, '.', name_of("")));
}

int main(void) {
  RUN(a_part_is_found_at_every_place);
  RUN(a_dotted_name_has_only_whole_parts);

  return finish_tests();
}
