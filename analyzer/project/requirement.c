// One requirement, as pip or conda spell it, and what several come to together.

#include <ctype.h>

#include "base/buffer.h"
#include "project/pins.h"

enum { MAX_SPECIFIER = 200 }; // anything longer is not one

static const char *const NAMES[PINNED_COUNT] = {
    [PINNED_TORCH] = "torch pytorch pytorch-cpu pytorch-gpu pytorch-base",
    [PINNED_PYTHON] = "python",
    [PINNED_TRANSFORMERS] = "transformers",
};

static const char OPERATORS[] = "<>=!~^,|()";

Pinned pinned_named(Name package) {
  char plain[sizeof "pytorch-base"] = {0};
  if (package.length >= sizeof plain) return PINNED_COUNT;
  for (uint32_t i = 0; i < package.length; i++)
    plain[i] = (char)(package.data[i] == '_' ? '-' : tolower((unsigned char)package.data[i]));
  Pinned pinned = PINNED_TORCH;
  while (pinned < PINNED_COUNT && !name_in_list(name_of(plain), NAMES[pinned])) pinned++;
  return pinned;
}

bool pin_add(PinFile *file, Pinned pinned, Name specifier, bool is_choice) {
  VersionRange range;
  if (specifier.length > MAX_SPECIFIER ||
      !specifier_range(name_text(file->arena, specifier), &range))
    return false;
  Entries *entries = &file->of[pinned];
  VersionRange *sum = is_choice ? &entries->chosen : &entries->demanded;
  uint32_t earlier = is_choice ? entries->choices++ : entries->demands++;
  if (!earlier)
    *sum = range;
  else if (is_choice || !range_narrow(sum, range))
    range_widen(sum, range);
  return true;
}

// A single entry for some platform leaves the others to the entries that hold everywhere.
bool entries_range(const Entries *entries, VersionRange *range) {
  if (!entries->demands && !entries->choices) return false;
  *range = entries->demands ? entries->demanded : entries->chosen;
  if (entries->choices > 1 && !range_narrow(range, entries->chosen))
    range_widen(range, entries->chosen);
  return !range_is_all(*range);
}

static const char *after_spaces(const char *at) { return at + strspn(at, " \t"); }

// ".../torch-2.3.0%2Bcu121-cp311-linux_x86_64.whl", ".../pytorch-2.3.1-py3.10_0.conda", or
// ".../pytorch.git@v2.3.1"
static bool add_address(PinFile *file, const char *text, bool is_choice) {
  const char *name = NULL;
  for (const char *at = text; *at && *at != ';' && *at != '#'; at++)
    if (*at == '/' || *at == '\\') name = at + 1;
  if (!name) name = text;
  const char *end = name;
  while (isalpha((unsigned char)*end) || (*end == '-' && isalpha((unsigned char)end[1]))) end++;
  Pinned pinned = pinned_named(name_of_bytes(name, (size_t)(end - name)));
  if (strncmp(end, ".git@", strlen(".git@")) == 0) end += strlen(".git");
  if (pinned == PINNED_COUNT || (*end != '-' && *end != '@')) return false;
  const char *version = end + 1 + (end[1] == 'v');
  Name number = name_of_bytes(version, strspn(version, "0123456789."));
  if (name_ends_with(number, ".")) number.length--;
  return name_contains(number, ".") && pin_add(file, pinned, number, is_choice);
}

// It ends before a marker, an option or conda's build: at a space that no operator bridges.
static Name specifier_at(const char *start) {
  const char *end = start;
  for (const char *at = start; *at && !strchr(";#[]@\"'", *at); at = after_spaces(end)) {
    if (at > start && !strchr(OPERATORS, *at) && (end[-1] == ')' || !strchr(OPERATORS, end[-1])))
      break;
    end = at + strcspn(at, " \t;#[]@\"'");
  }
  return name_of_bytes(start, (size_t)(end - start));
}

// pip's `torch[extra]`, or conda's `pytorch[version='>=2.1', build=*cuda*]`
static const char *after_brackets(const char *at) {
  if (*at != '[') return at;
  const char *end = at + strcspn(at, "]");
  const char *version = strstr(at, "version=");
  if (!version || version > end) return after_spaces(end + (*end == ']'));
  version += strlen("version=");
  return version + strspn(version, "\"'");
}

void pin_add_requirement(PinFile *file, const char *text, bool is_choice) {
  text = after_spaces(text);
  is_choice |= strchr(text, ';') != NULL;
  if (add_address(file, text, is_choice)) return;
  const char *channel_end = strstr(text, "::");
  const char *name = channel_end ? channel_end + strlen("::") : text;
  const char *at = name;
  while (isalnum((unsigned char)*at) || (*at && strchr("-_.", *at))) at++;
  Pinned pinned = pinned_named(name_of_bytes(name, (size_t)(at - name)));
  if (pinned == PINNED_COUNT) return;
  at = after_brackets(after_spaces(at));
  bool has_version = *at && (strchr(OPERATORS, *at) || isdigit((unsigned char)*at));
  if (!pin_add(file, pinned, has_version ? specifier_at(at) : name_of(""), is_choice) &&
      !file->fault)
    file->fault = arena_printf(file->arena, "`%.*s` allows no version", MAX_SPECIFIER, text);
}
