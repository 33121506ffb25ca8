#include "base/name.h"

bool name_ends_with(Name name, const char *suffix) {
  size_t length = strlen(suffix);
  if (!length) return true;
  return name.length >= length && memcmp(name.data + name.length - length, suffix, length) == 0;
}

bool name_contains(Name name, const char *part) {
  size_t length = strlen(part);
  if (!length) return true;
  for (size_t i = 0; i + length <= name.length; i++)
    if (name.data[i] == part[0] && memcmp(name.data + i, part, length) == 0) return true;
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
