// The searches that read many bytes at a time, at every place within and across their blocks.

#include "expect.h"
#include "select/vocabulary.h"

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

static bool is_in_vocabulary(const Buffer *text, const char *word) {
  Source *source = source_from_bytes("/a.py", text->data, text->length);
  Vocabulary vocabulary = vocabulary_of(source);
  bool is_there = may_contain(&vocabulary, word_key(name_of(word)));
  vocabulary_free(&vocabulary);
  source_delete(source);
  return is_there;
}

static void a_vocabulary_misses_no_word(void) {
  static const char *const words[] = {"n", "Net_2", "Wav2Vec2", "na\xC3\xAFve_decoder_layer"};
  static const unsigned fillings[] = {0, 480}; // the second nearly fills a batch
  for (size_t i = 0; i < COUNT_OF(words) * COUNT_OF(fillings); i++) {
    for (int margin = 0; margin < LENGTH; margin++) {
      Buffer text = {0};
      for (unsigned left = fillings[i % 2] + (unsigned)margin / 2; left--;) buffer_add(&text, "a.");
      buffer_printf(&text, "%s%s", margin % 2 ? " " : "", words[i / 2]);
      EXPECT(is_in_vocabulary(&text, words[i / 2]));
      EXPECT(!is_in_vocabulary(&text, "Net"));
      buffer_free(&text);
    }
  }
}

int main(void) {
  RUN(a_part_is_found_at_every_place);
  RUN(a_dotted_name_has_only_whole_parts);
  RUN(a_vocabulary_misses_no_word);
  return finish_tests();
}
