// Any bytes as a rule's page, and as the line under a finding. Nothing disruptive may get through.

#include <string.h>

#include "base/utf8.h"
#include "fuzz.h"
#include "report/excerpt.h"

static const Style PLAIN = {.width = 60};

static void require_harmless(const char *text) {
  while (*text) {
    uint32_t code_point = 0;
    size_t size = utf8_decode_text(text, &code_point);
    if (!size || (code_point != '\n' && is_disruptive(code_point))) abort();
    text += size;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return 0;
  Arena arena = {0};
  char *text = memcpy(arena_allocate(&arena, size + 1), data, size);
  Buffer out = {0};
  render_markdown(text, &PLAIN, &out);

  PickleproofLocation location = {text,          text,
                                  .line = 1,     .column = 1U + data[0],
                                  .end_line = 1, .end_column = 1U + data[0] + data[1],
                                  .lines = text};
  Underlines underlines = {0};
  array_push(&arena, &underlines, (Underline){&location, text, true});
  Canvas canvas = {&out, &PLAIN, INK_ERROR, 1};
  draw_excerpts(&canvas, &underlines, &arena);
  const PickleproofEdit *edit = &(PickleproofEdit){&location, text};
  draw_fix(&canvas, &(PickleproofFix){text, true, &edit, 1}, &location);

  require_harmless(buffer_text(&out));
  buffer_free(&out);
  arena_free(&arena);
  return 0;
}
