#include "base/code_page.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>

enum { CHUNK = 4096 };

size_t code_page_convert(const char *name, Direction direction, const char *bytes, size_t length,
                         size_t most, Buffer *out) {
  iconv_t converter = direction == TO_UTF8 ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
  if ((intptr_t)converter == -1) return SIZE_MAX;
  char *input = (char *)bytes;
  char chunk[CHUNK];
  for (bool goes_on = true; goes_on;) {
    char *output = chunk;
    size_t room = most < sizeof chunk ? most : sizeof chunk;
    bool is_done = iconv(converter, &input, &length, &output, &room) != (size_t)-1;
    goes_on = !is_done && errno == E2BIG && output > chunk;
    // Some converters hold back a letter, in case an accent follows.
    if (is_done) iconv(converter, NULL, NULL, &output, &room);
    buffer_append(out, chunk, (size_t)(output - chunk));
    most -= (size_t)(output - chunk);
  }
  iconv_close(converter);
  return (size_t)(input - bytes);
}
