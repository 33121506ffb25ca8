// Asks each source of the version in turn, from the most deliberate to the least.

#include "project/torch_version.h"

#include "base/file.h"
#include "base/path.h"
#include "project/specifier.h"
#include "source/encoding.h"
#include "source/landmarks.h"

enum { MAX_LOCK_MEBIBYTES = 64, MAX_OTHER_MEBIBYTES = 1, MAX_FILES_READ = 100 };

typedef struct {
  const char *pattern;
  PinReader *read;
} PinFile;

static const PinFile LOCK_FILES[] = {
    {"uv.lock", pin_of_toml_lock},
    {"poetry.lock", pin_of_toml_lock},
    {"pdm.lock", pin_of_toml_lock},
    {"pylock.toml", pin_of_toml_lock},
    {"pylock.*.toml", pin_of_toml_lock},
    {"Pipfile.lock", pin_of_pipfile_lock},
    {NULL},
};

static const PinFile REQUIREMENT_FILES[] = {
    {"requirements.txt", pin_of_requirements},
    {"pyproject.toml", pin_of_pyproject},
    {"setup.cfg", pin_of_setup_cfg},
    {"setup.py", pin_of_setup_py},
    {"Pipfile", pin_of_pipfile},
    {"env*.yml", pin_of_conda_environment},
    {"env*.yaml", pin_of_conda_environment},
    {"conda*.yml", pin_of_conda_environment},
    {"conda*.yaml", pin_of_conda_environment},
    {"*requirement*.txt", pin_of_requirements},
    {"requirements*.in", pin_of_requirements},
    {"constraints*.txt", pin_of_requirements},
    {NULL},
};

static const PinFile IN_REQUIREMENTS_FOLDER[] = {{"*.txt", pin_of_requirements}, {NULL}};
static const char *const LOCAL_ENVIRONMENTS[] = {".venv", "venv"};

typedef struct {
  Arena scratch;
  Strings files_read;
  VersionRange range;
  const char *path; // of what gave the range; NULL until something has
} Search;

static bool is_exact(VersionRange range) { return range.oldest == range.newest; }

static bool is_settled(const Search *search) { return search->path && is_exact(search->range); }

// The names in the folder that match, sorted.
static Strings names_in(Search *search, const char *folder, const char *pattern) {
  FolderEntries entries = {0};
  Strings names = {0};
  (void)folder_list(folder, &search->scratch, &entries);
  array_each (entry, &entries) {
    if (glob_matches(pattern, entry->name)) array_push(&search->scratch, &names, entry->name);
  }
  paths_sort(&names);
  return names;
}

// PowerShell writes the output of `pip freeze` as UTF-16, which pip accepts.
static const char *as_narrow_text(Buffer *text) {
  if (strncmp(text->data, "\xFF\xFE", 2) != 0)
    return text->data + bom_length(text->data, text->length);
  for (size_t i = 2; i < text->length; i += 2) text->data[i / 2 - 1] = text->data[i];
  buffer_truncate(text, text->length / 2 - 1);
  return text->data;
}

// The first range stands, unless a later file pins one version within it.
static void read_pin(Search *search, const char *path, PinReader *read) {
  if (is_settled(search) || search->files_read.count >= MAX_FILES_READ) return;
  array_each (known, &search->files_read) {
    if (strcmp(*known, path) == 0) return;
  }
  Arena *arena = &search->scratch;
  array_push(arena, &search->files_read, path);
  Buffer text = {0};
  Pin pin = {0};
  bool is_lock = read == pin_of_toml_lock || read == pin_of_pipfile_lock;
  if (file_read(path, is_lock ? MAX_LOCK_MEBIBYTES : MAX_OTHER_MEBIBYTES, &text, NULL))
    read(arena, as_narrow_text(&text), &pin);
  buffer_free(&text);
  bool narrows =
      is_exact(pin.range) && pin.range.oldest >= search->range.oldest &&
      (pin.range.newest <= search->range.newest || search->range.newest == NEWEST_KNOWN_TORCH);
  if (pin.is_found && (!search->path || narrows)) {
    search->range = pin.range;
    search->path = path;
  }
  array_each (include, &pin.includes)
    read_pin(search, path_absolute(arena, path_parent(arena, path), *include), read);
}

static bool read_pins(Search *search, const char *folder, const PinFile *files) {
  Strings names = names_in(search, folder, "*");
  for (const PinFile *file = files; file->pattern; file++) {
    array_each (name, &names) {
      if (glob_matches(file->pattern, *name))
        read_pin(search, path_join(&search->scratch, folder, *name), file->read);
    }
  }
  return search->path != NULL;
}

static bool read_site(Search *search, const char *site, const char *environment) {
  Strings names = names_in(search, site, "torch-[0-9]*-info");
  if (!names.count) return false;
  const char *version = array_last(&names) + strlen("torch-");
  Name number = name_of_bytes(version, strspn(version, "0123456789."));
  if (name_ends_with(number, ".")) number.length--;
  if (!specifier_range(name_text(&search->scratch, number), &search->range)) return false;
  search->path = environment;
  return true;
}

static bool read_environment(Search *search, const char *prefix) {
  if (!prefix || prefix[0] != '/') return false;
  Arena *arena = &search->scratch;
  prefix = path_absolute(arena, "/", prefix);
  const char *libraries = path_join(arena, prefix, "lib");
  Strings pythons = names_in(search, libraries, "python*");
  array_each (python, &pythons) {
    if (read_site(search, arena_printf(arena, "%s/%s/site-packages", libraries, *python), prefix))
      return true;
  }
  return read_site(search, path_join(arena, prefix, "Lib/site-packages"), prefix);
}

static bool find_environment(Search *search, const Strings *folders) {
  // Under pre-commit, VIRTUAL_ENV is the hook's own environment.
  if (!getenv("PRE_COMMIT") && read_environment(search, getenv("VIRTUAL_ENV"))) return true;
  array_each (folder, folders) {
    for (size_t i = 0; i < COUNT_OF(LOCAL_ENVIRONMENTS); i++)
      if (read_environment(search, path_join(&search->scratch, *folder, LOCAL_ENVIRONMENTS[i])))
        return true;
  }
  return read_environment(search, getenv("CONDA_PREFIX"));
}

// From the folder up to the top of its project.
static Strings project_folders(Search *search, const Settings *settings, const Landmarks *marks) {
  const char *top = marks->repository;
  if (!top) {
    const Landmarks *outside = marks;
    while (outside->parent && outside->package_top) outside = outside->parent;
    top = outside->folder;
    const char *higher[] = {marks->project, settings->walk.root, settings->directory};
    for (size_t i = 0; i < COUNT_OF(higher); i++)
      if (higher[i] && path_below(higher[i], top) && !is_shared_folder(higher[i])) top = higher[i];
  }
  Strings folders = {0};
  for (; marks && path_below(top, marks->folder); marks = marks->parent)
    array_push(&search->scratch, &folders, marks->folder);
  return folders;
}

static TorchOrigin search_around(Search *search, const Settings *settings, const Strings *paths) {
  Arena *arena = &search->scratch;
  const Landmarks *marks = landmarks_of(arena, common_folder(arena, paths, settings->directory));
  Strings folders = project_folders(search, settings, marks);
  array_each (folder, &folders) {
    if (read_pins(search, *folder, LOCK_FILES)) return TORCH_FROM_LOCK_FILE;
  }
  array_each (folder, &folders) {
    if (read_pins(search, *folder, REQUIREMENT_FILES) ||
        read_pins(search, path_join(arena, *folder, "requirements"), IN_REQUIREMENTS_FOLDER))
      return TORCH_FROM_REQUIREMENTS;
  }
  const char *site = marks->installed ? path_parent(arena, marks->installed) : NULL;
  if ((site && read_site(search, site, site)) || find_environment(search, &folders))
    return TORCH_FROM_ENVIRONMENT;
  search->range = (VersionRange){NEWEST_KNOWN_TORCH, NEWEST_KNOWN_TORCH};
  return TORCH_FROM_NOWHERE;
}

static const char *range_text(Arena *arena, VersionRange range) {
  const unsigned minors = TORCH_VERSION(1, 0);
  const char *oldest = arena_printf(arena, "%u.%u", range.oldest / minors, range.oldest % minors);
  if (is_exact(range)) return oldest;
  return arena_printf(arena, "%s-%u.%u", oldest, range.newest / minors, range.newest % minors);
}

static const char *explain(Arena *arena, const char *directory, const TorchVersion *version) {
  if (!version->path)
    return version->origin == TORCH_FROM_FLAG ? "from --torch-version" : "the newest known";
  if (version->origin != TORCH_FROM_ENVIRONMENT)
    return arena_printf(arena, "from %s", path_relative(arena, directory, version->path));
  const char *inside = path_below(directory, version->path);
  return arena_printf(arena, "from the environment %s", inside && *inside ? inside : version->path);
}

TorchVersion torch_version_find(const Settings *settings, const Strings *paths, Arena *arena) {
  Search search = {0};
  TorchVersion version = {.origin = TORCH_FROM_FLAG};
  if (!settings->torch_version || !specifier_range(settings->torch_version, &search.range)) {
    version.origin = search_around(&search, settings, paths);
  } else if (!settings_has_flag(settings, "torch-version")) {
    version.origin = TORCH_FROM_SETTINGS;
    search.path = settings->path;
  }
  version.range = search.range;
  version.text = range_text(arena, search.range);
  version.path = search.path ? arena_text(arena, search.path) : NULL;
  version.explanation = explain(arena, settings->directory, &version);
  arena_free(&search.scratch);
  return version;
}
