#include "base/name.h"

#include "base/lanes.h"

bool name_ends_with(Name name, const char *suffix) {
  size_t length = strlen(suffix);
  if (!length) return true;
  return name.length >= length && memcmp(name.data + name.length - length, suffix, length) == 0;
}

// Compares only where the first and the last byte fit. The C library takes longer to set up.
const char *name_find(Name name, Name part) {
  if (part.length > name.length) return NULL;
  if (!part.length) return name.data ? name.data : "";
  const char *at = name.data;
  const char *end = at + name.length - part.length + 1;
  unsigned char first = (unsigned char)part.data[0];
  unsigned char last = (unsigned char)part.data[part.length - 1];
  for (; end - at >= LANE_COUNT; at += LANE_COUNT) {
    Lanes fits = (Lanes)((lanes_at(at) == first) & (lanes_at(at + part.length - 1) == last));
    for (uint32_t places = true_lanes(fits); places; places &= places - 1) {
      const char *place = at + __builtin_ctz(places);
      if (memcmp(place, part.data, part.length) == 0) return place;
    }
  }
  for (; at < end; at++)
    if (*at == *part.data && memcmp(at, part.data, part.length) == 0) return at;
  return NULL;
}

bool name_contains_any(Name name, const char *words) {
  for (Name word; next_word(&words, &word);)
    if (name_find(name, word)) return true;
  return false;
}

bool name_has_part(Name whole, char separator, Name part) {
  for (uint32_t start = 0, end = 0; end <= whole.length; end++) {
    if (end < whole.length && whole.data[end] != separator) continue;
    if (part.length && end - start == part.length &&
        memcmp(whole.data + start, part.data, part.length) == 0)
      return true;
    start = end + 1;
  }
  return false;
}

bool name_in_list(Name name, const char *list) {
  while (*list) {
    size_t length = 0;
    while (list[length] && list[length] != ' ') length++;
    if (length && length == name.length && memcmp(list, name.data, length) == 0) return true;
    list += list[length] ? length + 1 : length;
  }
  return false;
}

bool next_word(const char **list, Name *word) {
  static const char separators[] = " \t\r\n,";
  const char *start = *list + strspn(*list, separators);
  size_t length = strcspn(start, separators);
  *list = start + length;
  *word = name_of_bytes(start, length);
  return length > 0;
}

static uint32_t last_part_offset(Name dotted) {
  uint32_t offset = dotted.length;
  while (offset > 0 && dotted.data[offset - 1] != '.') offset--;
  return offset;
}

Name name_last_part(Name dotted) {
  uint32_t offset = last_part_offset(dotted);
  return offset ? name_of_bytes(dotted.data + offset, dotted.length - offset) : dotted;
}

Name name_parent(Name dotted) {
  uint32_t offset = last_part_offset(dotted);
  return name_of_bytes(dotted.data, offset ? offset - 1 : 0);
}

Name name_join(Arena *arena, Name first, Name second) {
  if (!first.length) return second;
  if (!second.length) return first;
  size_t length = (size_t)first.length + 1 + second.length;
  char *text = arena_allocate(arena, length + 1);
  memcpy(text, first.data, first.length);
  text[first.length] = '.';
  memcpy(text + first.length + 1, second.data, second.length);
  return name_of_bytes(text, length);
}

char *name_text(Arena *arena, Name name) {
  char *text = arena_allocate(arena, (size_t)name.length + 1);
  if (name.length) memcpy(text, name.data, name.length);
  return text;
}
