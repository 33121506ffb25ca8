// Recognizes the kinds of folder by the names that they hold.

#include "source/landmarks.h"

#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

static const char SITE_NAMES[] = "site-packages dist-packages";
static const char *const PROJECT_FILES[] = {
    "pyproject.toml", "pickleproof.toml", "setup.py",
    "setup.cfg",      "requirements.txt", "environment.yml",
};

bool is_importable(Name name) {
  for (uint32_t i = 0; i < name.length; i++) {
    unsigned char c = (unsigned char)name.data[i];
    if (c < 0x80 && c != '_' && !(i ? isalnum(c) : isalpha(c))) return false;
  }
  return name.length > 0;
}

bool is_shared_folder(const char *folder) {
  const char *home = home_folder();
  Arena arena = {0};
  bool holds_home = home && *home && path_below(folder, path_absolute(&arena, "/", home));
  arena_free(&arena);
  return path_is_root(folder) || holds_home || folder_is_public(folder);
}

static bool has_project_file(const char *folder) {
  for (size_t i = 0; i < COUNT_OF(PROJECT_FILES); i++)
    if (folder_has(folder, PROJECT_FILES[i])) return true;
  return false;
}

// `pip install --target` makes such a folder under any name.
static bool has_installed_library(const char *folder) {
  Arena arena = {0};
  FolderEntries entries = {0};
  bool found = false;
  (void)folder_list(folder, &arena, &entries);
  array_each (entry, &entries) found |= name_ends_with(name_of(entry->name), ".dist-info");
  arena_free(&arena);
  return found;
}

bool landmarks_is_site(Landmarks *landmarks) {
  const char *folder = landmarks->folder;
  if (landmarks->site == SITE_UNKNOWN)
    landmarks->site =
        !is_shared_folder(folder) && has_installed_library(folder) ? SITE_YES : SITE_NO;
  return landmarks->site == SITE_YES;
}

Landmarks *landmarks_below(Arena *arena, Landmarks *parent, const char *folder) {
  Landmarks *own = arena_new(arena, Landmarks);
  if (parent) *own = *parent;
  own->folder = folder;
  own->parent = parent;
  Name name = name_of(path_name(folder));
  bool is_repository = !own->installed && folder_has(folder, ".git");
  // An __init__.py at the top of a repository is seldom meant to make a package of it.
  bool is_package = !is_repository && is_importable(name) &&
                    (own->installed || folder_has(folder, "__init__.py"));
  if (is_repository) own->repository = folder;
  if (!is_package && !own->installed && has_project_file(folder)) own->project = folder;
  if (is_repository || own->project == folder || !is_importable(name)) own->package_top = NULL;
  if (is_package && !own->package_top) own->package_top = folder;

  if (parent && is_importable(name) && !is_repository && own->project != folder &&
      landmarks_is_site(parent))
    own->installed = own->package_top = folder;
  bool is_plain = own->repository || own->package_top || own->project == folder;
  own->site = is_plain ? SITE_NO : SITE_UNKNOWN;
  if (name_in_list(name, SITE_NAMES)) own->site = SITE_YES;
  return own;
}

Landmarks *landmarks_of(Arena *arena, const char *folder) {
  const char *parent = path_parent(arena, folder);
  return landmarks_below(arena, parent ? landmarks_of(arena, parent) : NULL,
                         arena_text(arena, folder));
}

const char *common_folder(Arena *arena, const Strings *paths, const char *otherwise) {
  if (!paths || !paths->count) return otherwise;
  const char *folder = paths->items[0];
  if (file_kind(folder) != FILE_FOLDER) folder = path_parent(arena, folder);
  array_each (path, paths) {
    while (folder && !path_below(folder, *path)) folder = path_parent(arena, folder);
  }
  return folder ? folder : otherwise;
}
