// Which files of a folder may pin a version, and which of them is believed.

#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "project/pins.h"
#include "source/encoding.h"
#include "source/glob.h"

enum { MAX_LOCK_MEBIBYTES = 64, MAX_OTHER_MEBIBYTES = 4, MAX_FILES_READ = 100 };

typedef struct {
  const char *patterns; // in lower case
  PinReader *read;
  bool is_lock;
} PinFormat;

// From the most deliberate to the least.
static const PinFormat FORMATS[] = {
    {".python-version", pins_of_python_version, .is_lock = true},
    {"uv.lock poetry.lock pdm.lock pylock.toml pylock.*.toml", pins_of_toml_lock, .is_lock = true},
    {"pipfile.lock", pins_of_pipfile_lock, .is_lock = true},
    {"pixi.lock *conda-lock.yml *conda-lock.yaml conda-*.lock", pins_of_conda_lock,
     .is_lock = true},
    {"requirements.txt", pins_of_requirements},
    {"pyproject.toml", pins_of_pyproject},
    {"pixi.toml", pins_of_pixi},
    {"setup.cfg", pins_of_setup_cfg},
    {"setup.py", pins_of_setup_py},
    {"pipfile", pins_of_pipfile},
    {"env*.yml env*.yaml conda*.yml conda*.yaml *[-_.]env*.yml *[-_.]env*.yaml requirement*.yml "
     "requirement*.yaml",
     pins_of_conda_environment},
    {"*requirement*.txt *requirements*.in requirements*.lock requirements*.pip reqs*.txt "
     "*constraints*.txt conda*.txt env*.txt spec-file.txt package-list.txt",
     pins_of_requirements},
    {".tool-versions runtime.txt", pins_of_python_version},
};

static const PinFormat REQUIREMENTS = {"*.txt *.in", pins_of_requirements};

typedef struct {
  Arena *arena; // of the results
  Arena scratch;
  Strings files_read;
  Problems *problems;
} Reading;

Problem pin_problem(Arena *arena, const char *path, uint32_t line, const char *reason) {
  const char *message = arena_printf(arena, "a version that it pins may be missed: %s", reason);
  return (Problem){arena_text(arena, path), 0, line, message};
}

// PowerShell writes the output of `pip freeze` as UTF-16, which pip accepts.
static const char *text_of(Buffer *bytes, const PinFormat *format, Buffer *reason) {
  if (format->read == pins_of_requirements) decode_if_utf16(bytes);
  const char *text = buffer_text(bytes);
  if (strlen(text) == bytes->length) return text + bom_length(text, bytes->length);
  buffer_add(reason, "it holds NUL bytes, as UTF-16 does; save it as UTF-8");
  return NULL;
}

static PinFile read_file(Reading *reading, const char *path, const PinFormat *format) {
  PinFile file = {&reading->scratch};
  if (reading->files_read.count >= MAX_FILES_READ || strings_contain(&reading->files_read, path))
    return file;
  array_push(file.arena, &reading->files_read, path);
  Buffer bytes = {0};
  Buffer reason = {0};
  unsigned limit = format->is_lock ? MAX_LOCK_MEBIBYTES : MAX_OTHER_MEBIBYTES;
  const char *text =
      file_read(path, limit, &bytes, &reason) ? text_of(&bytes, format, &reason) : NULL;
  if (text) format->read(&file, text);
  const char *fault = text ? file.fault : buffer_text(&reason);
  if (fault)
    array_push(reading->arena, reading->problems,
               pin_problem(reading->arena, path, file.fault_line, fault));
  buffer_free(&bytes);
  buffer_free(&reason);
  return file;
}

// All that a file includes must hold too.
static void read_with_includes(Reading *reading, const char *path, const PinFormat *format,
                               Pin *pins) {
  PinFile file = read_file(reading, path, format);
  for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++) {
    Pin *pin = &pins[pinned];
    VersionRange range;
    if (!entries_range(&file.of[pinned], &range)) continue;
    if (pin->path && (range_is_exact(pin->range) || !range_narrow(&range, pin->range))) continue;
    bool is_news =
        !pin->path || range.oldest != pin->range.oldest || range.newest != pin->range.newest;
    if (is_news) *pin = (Pin){range, arena_text(reading->arena, path), format->is_lock};
  }
  const char *folder = path_parent(file.arena, path);
  array_each (name, &file.includes)
    read_with_includes(reading, path_absolute(file.arena, folder, *name), &REQUIREMENTS, pins);
}

void pin_refine(Pin *pin, Pin other) {
  if (!other.path) return;
  if (!pin->path) {
    *pin = other;
    return;
  }
  bool is_within =
      other.range.oldest >= pin->range.oldest && other.range.newest <= pin->range.newest;
  if (is_within && !range_is_exact(pin->range) && (other.is_locked || range_is_exact(other.range)))
    *pin = other;
}

static bool matches(const PinFormat *format, const char *name, Arena *arena) {
  const char *patterns = format->patterns;
  for (Name pattern; next_word(&patterns, &pattern);)
    if (glob_matches(name_text(arena, pattern), name)) return true;
  return false;
}

// Sorted. Most folders hold only code, for which no pattern need be tried.
static Strings candidates_in(const char *folder, Arena *arena) {
  FolderEntries entries = {0};
  Strings names = {0};
  (void)folder_list(folder, arena, &entries);
  array_each (entry, &entries) {
    Name name = name_of(entry->name);
    bool is_wanted = entry->kind == FILE_FOLDER
                         ? name_is(name, "requirements")
                         : !path_is_source(entry->name) || name_is(name, "setup.py");
    if (is_wanted) array_push(arena, &names, entry->name);
  }
  paths_sort(&names);
  return names;
}

static void read_format(Reading *reading, const char *folder, const Strings *names,
                        const PinFormat *format, Pin *pins) {
  Arena *scratch = &reading->scratch;
  array_each (name, names) {
    char *lower = arena_text(scratch, *name);
    for (char *at = lower; *at; at++) *at = (char)tolower((unsigned char)*at);
    if (!matches(format, lower, scratch)) continue;
    Pin found[PINNED_COUNT] = {0};
    read_with_includes(reading, path_join(scratch, folder, *name), format, found);
    for (Pinned pinned = PINNED_TORCH; pinned < PINNED_COUNT; pinned++)
      pin_refine(&pins[pinned], found[pinned]);
  }
}

void pins_of_folder(const char *folder, Pin *pins, Arena *arena, Problems *problems) {
  Reading reading = {arena, .problems = problems};
  Strings names = candidates_in(folder, &reading.scratch);
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    read_format(&reading, folder, &names, &FORMATS[i], pins);
  if (strings_contain(&names, "requirements")) {
    folder = path_join(&reading.scratch, folder, "requirements");
    names = candidates_in(folder, &reading.scratch);
    read_format(&reading, folder, &names, &REQUIREMENTS, pins);
  }
  arena_free(&reading.scratch);
}
