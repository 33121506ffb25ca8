// Works out sys.path from the files of an environment, as Python's `site` module would.

#include "project/environment.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "project/specifier.h"
#include "source/encoding.h"
#include "source/glob.h"

enum { MAX_FILE_MEBIBYTES = 4 };

// Below a prefix. `%s` is a folder such as "python3.12"; Debian has the last three.
static const char *const SITE_FOLDERS[] = {
    "lib/%s/site-packages",       "lib64/%s/site-packages", "Lib/site-packages",
    "local/lib/%s/dist-packages", "lib/%s/dist-packages",   "lib/python3/dist-packages",
};

static const char PROGRAM_FOLDERS[] = "bin Scripts";

typedef struct {
  Environment *environment;
  Arena *arena;
  Arena scratch;
} SiteReader;

// Sorted. Links are left out, as conda has one from python3.1 to python3.12.
static Strings names_in(Arena *arena, const char *folder, const char *pattern) {
  FolderEntries entries = {0};
  Strings names = {0};
  (void)folder_list(folder, arena, &entries);
  array_each (entry, &entries) {
    bool is_alias = entry->is_link && name_starts_with(name_of(entry->name), "python");
    if (!is_alias && glob_matches(pattern, entry->name)) array_push(arena, &names, entry->name);
  }
  paths_sort(&names);
  return names;
}

// Of the first number in the text, such as "torch-2.3.1+cpu.dist-info". 0 if it has no minor part.
static uint32_t version_in(const char *text, Arena *arena) {
  text += strcspn(text, "0123456789");
  size_t major = strspn(text, "0123456789");
  if (text[major] != '.') return 0;
  Name number = name_of_bytes(text, major + 1 + strspn(text + major + 1, "0123456789"));
  VersionRange range;
  return specifier_range(name_text(arena, number), &range) ? range.oldest : 0;
}

static Strings lines_of(Arena *arena, const char *path) {
  Buffer text = {0};
  Strings lines = {0};
  (void)file_read(path, MAX_FILE_MEBIBYTES, &text, NULL);
  const char *at = buffer_text(&text) + bom_length(buffer_text(&text), text.length);
  while (*(at += strspn(at, " \t\r\n"))) {
    Name line = {at, (uint32_t)strcspn(at, "\r\n")};
    at += line.length;
    while (strchr(" \t", line.data[line.length - 1])) line.length--;
    array_push(arena, &lines, name_text(arena, line));
  }
  buffer_free(&text);
  return lines;
}

// Takes the next string literal off the text, without its doubled backslashes. NULL at the end.
static const char *next_literal(Arena *arena, const char **text) {
  const char *open = strpbrk(*text, "\"'");
  const char *close = open ? strchr(open + 1, *open) : NULL;
  if (!close) return NULL;
  *text = close + 1;
  Buffer literal = {0};
  for (const char *at = open + 1; at < close; at += 1 + (*at == '\\'))
    buffer_add_char(&literal, *at);
  return buffer_finish(&literal, arena);
}

// setuptools writes `MAPPING = {'zoo': '/home/me/zoo/src'}`, and `editables` writes
// `F.map_module('zoo', '/home/me/zoo/__init__.py')`.
static void read_finder(SiteReader *reader, const char *site, const char *import) {
  Arena *arena = reader->arena;
  Name module = {import, (uint32_t)strcspn(import, "; ")};
  const char *file = arena_printf(&reader->scratch, "%s/%.*s.py", site, NAME_ARG(module));
  Strings lines = lines_of(&reader->scratch, file);
  array_each (line, &lines) {
    if (!name_starts_with(name_of(*line), "MAPPING") && !strstr(*line, ".map_module(")) continue;
    const char *rest = *line;
    for (const char *name, *path;
         (name = next_literal(arena, &rest)) && (path = next_literal(arena, &rest));) {
      path = path_absolute(arena, site, path);
      if (strcmp(path_name(path), "__init__.py") == 0) path = path_parent(arena, path);
      map_put(arena, &reader->environment->mapped, name_of(name), path);
    }
  }
}

static void read_path_file(SiteReader *reader, const char *site, const char *name) {
  Strings lines = lines_of(&reader->scratch, path_join(&reader->scratch, site, name));
  array_each (line, &lines) {
    if (name_starts_with(name_of(*line), "import ")) {
      read_finder(reader, site, *line + strlen("import "));
      continue;
    }
    const char *folder = path_absolute(reader->arena, site, *line);
    if (**line != '#' && file_kind(folder) == FILE_FOLDER)
      array_push(reader->arena, &reader->environment->added, folder);
  }
}

static void add_site(SiteReader *reader, const char *site) {
  Environment *environment = reader->environment;
  if (file_kind(site) != FILE_FOLDER || strings_contain(&environment->sites, site)) return;
  array_push(reader->arena, &environment->sites, arena_text(reader->arena, site));
  bool has_torch = environment->torch != 0;
  Strings names = names_in(&reader->scratch, site, "*.*");
  array_each (name, &names) {
    if (name_ends_with(name_of(*name), ".pth")) read_path_file(reader, site, *name);
    if (!has_torch && glob_matches("torch-[0-9]*-info", *name))
      environment->torch = version_in(*name, &reader->scratch);
    if (!environment->transformers && glob_matches("transformers-[0-9]*-info", *name))
      environment->transformers = version_in(*name, &reader->scratch);
  }
}

// `wanted` is the version in the interpreter's name, or 0 for the newest that has packages.
static void add_prefix(SiteReader *reader, const char *prefix, uint32_t wanted) {
  Arena *scratch = &reader->scratch;
  const char *libraries = path_join(scratch, prefix, "lib");
  Strings pythons = names_in(scratch, libraries, "py*[0-9].[0-9]*");
  const char *python = "python3";
  uint32_t version = 0;
  array_each (name, &pythons) {
    uint32_t own = version_in(*name, scratch);
    if (own <= version || (wanted && own != wanted)) continue;
    version = own;
    python = *name;
  }
  if (!reader->environment->python) reader->environment->python = version;
  for (size_t i = 0; i < COUNT_OF(SITE_FOLDERS); i++) {
    const char *form = SITE_FOLDERS[i];
    const char *gap = strstr(form, "%s");
    if (gap) form = arena_printf(scratch, "%.*s%s%s", (int)(gap - form), form, python, gap + 2);
    add_site(reader, path_absolute(scratch, prefix, form));
  }
}

// The top of the environment that has the interpreter in this folder.
static const char *prefix_around(const char *folder, Arena *arena) {
  bool is_inside = name_in_list(name_of(path_name(folder)), PROGRAM_FOLDERS);
  return is_inside ? path_parent(arena, folder) : folder;
}

// The value of `key = value` in pyvenv.cfg, or "".
static const char *configured(const Strings *lines, const char *key) {
  array_each (line, lines) {
    if (!name_is((Name){*line, (uint32_t)strcspn(*line, " =")}, key)) continue;
    return *line + strlen(key) + strspn(*line + strlen(key), " =");
  }
  return "";
}

static void read_prefix(SiteReader *reader, const char *prefix, uint32_t python) {
  Arena *scratch = &reader->scratch;
  Strings lines = lines_of(scratch, path_join(scratch, prefix, "pyvenv.cfg"));
  add_prefix(reader, prefix, python);
  Environment *environment = reader->environment;
  if (name_in_list(name_of(configured(&lines, "include-system-site-packages")), "true True")) {
    const char *home = path_absolute(scratch, prefix, configured(&lines, "home"));
    add_prefix(reader, prefix_around(home, scratch), environment->python);
  }
  if (environment->python) return;
  // On Windows no folder is named after the version.
  Strings records = names_in(scratch, path_join(scratch, prefix, "conda-meta"), "python-[0-9]*");
  const char *version = configured(&lines, "version");
  if (!*version) version = records.count ? records.items[0] : configured(&lines, "version_info");
  environment->python = version_in(version, scratch);
}

const Environment *environment_read(const char *path, Arena *arena) {
  FileKind kind = file_kind(path);
  if (kind == FILE_MISSING) return NULL;
  SiteReader reader = {arena_new(arena, Environment), arena};
  Environment *environment = reader.environment;
  bool is_program = kind != FILE_FOLDER;
  environment->prefix =
      prefix_around(is_program ? path_parent(arena, path) : arena_text(arena, path), arena);
  read_prefix(&reader, environment->prefix,
              is_program ? version_in(path_name(path), &reader.scratch) : 0);
  bool is_site = !environment->sites.count && !is_program &&
                 (name_ends_with(name_of(path), "-packages") ||
                  names_in(&reader.scratch, path, "*.*-info").count);
  if (is_site) {
    add_site(&reader, path);
    const char *above = path_parent(&reader.scratch, path);
    if (above && name_starts_with(name_of(path_name(above)), "python"))
      environment->python = version_in(path_name(above), &reader.scratch);
  }
  arena_free(&reader.scratch);
  return environment->sites.count ? environment : NULL;
}

// pre-commit puts the hook's own environment in VIRTUAL_ENV. The user's is then still on the PATH.
Strings activated_virtual_environments(Arena *arena) {
  Strings prefixes = {0};
  const char *active = process_variable("VIRTUAL_ENV");
  if (!process_variable("PRE_COMMIT")) {
    if (active) array_push(arena, &prefixes, active);
    return prefixes;
  }
  const char *list = process_variable("PATH");
  const char *separator = list && strchr(list, ';') ? ";" : ":";
  for (const char *at = list; at && *(at += strspn(at, separator)); at += strcspn(at, separator)) {
    const char *folder = name_text(arena, name_of_bytes(at, strcspn(at, separator)));
    const char *prefix = prefix_around(path_absolute(arena, "/", folder), arena);
    bool is_hook = active && strcmp(prefix, path_absolute(arena, "/", active)) == 0;
    if (!is_hook && folder_has(prefix, "pyvenv.cfg")) array_push(arena, &prefixes, prefix);
  }
  return prefixes;
}

const char *activated_conda_environment(void) { return process_variable("CONDA_PREFIX"); }
