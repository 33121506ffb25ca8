// Settings, flags and version pins. The first byte of the input picks the reader.

#include "fuzz.h"

#include "project/pins.h"
#include "project/settings.h"

// By the characters from `0` on.
static PinReader *const PIN_READERS[] = {
    pins_of_toml_lock,  pins_of_pipfile_lock, pins_of_requirements, pins_of_pyproject,
    pins_of_pipfile,    pins_of_setup_py,     pins_of_setup_cfg,    pins_of_conda_environment,
    pins_of_conda_lock, pins_of_pixi,         pins_of_script,       pins_of_python_version,
};

static void read_pin(Arena *arena, PinReader *read, const char *text) {
  PinFile file = {arena};
  read(&file, text);
  VersionRange range;
  if (!entries_range(&file.of[PINNED_TORCH], &range)) return;
  range = range_closed(range, (VersionRange){OLDEST_KNOWN_TORCH, NEWEST_KNOWN_TORCH});
  if (range.oldest > range.newest || !range.oldest) abort();
}

// "name=value"
static bool set_flag(Settings *settings, char *text, Buffer *error) {
  char *equals = strchr(text, '=');
  if (equals) *equals = '\0';
  return settings_set(settings, text, equals ? equals + 1 : "true", error);
}

static void read_settings(char kind, char *text, size_t length) {
  Settings *settings = settings_new("/project");
  Buffer error = {0};
  const char *path = kind == 'p' ? "/project/pyproject.toml" : "/project/pickleproof.toml";
  const char *rules[] = {"stored-module"};
  bool is_valid = (kind == 'f' ? set_flag(settings, text, &error)
                               : settings_parse(settings, path, text, length, &error)) &&
                  settings_check_rules(settings, &(Strings){rules, 1, 1}, &error);
  if (is_valid == (error.length > 0)) abort();
  if (is_valid) (void)settings_enable_rule(settings, rules[0], "/project/tests/a.py");
  buffer_free(&error);
  settings_delete(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size) return 0;
  Arena arena = {0};
  char *text = must_allocate(size);
  memcpy(text, data + 1, size - 1);
  text[size - 1] = '\0';
  size_t digit = (size_t)data[0] - '0';
  if (digit < COUNT_OF(PIN_READERS))
    read_pin(&arena, PIN_READERS[digit], text);
  else
    read_settings((char)data[0], text, size - 1);
  free(text);
  arena_free(&arena);
  return 0;
}
