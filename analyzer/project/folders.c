// The cache of folders. An import is looked up in listings, so that a name which is not there, as
// most are not, costs neither a system call nor memory.

#include "base/path.h"
#include "project/state.h"
#include "source/installed.h"

Folder *folder_at(Project *project, const char *path) {
  Folder *folder = map_get(&project->folders, name_of(path));
  if (folder) return folder;
  Arena *arena = &project->folder_arena;
  const char *parent = path_parent(arena, path);
  folder = arena_new(arena, Folder);
  folder->path = arena_text(arena, path);
  folder->parent = parent ? folder_at(project, parent) : NULL;
  folder->stamp = file_stamp(path);
  folder->marks = landmarks_below(arena, parent ? folder->parent->marks : NULL, folder->path);
  map_put(arena, &project->folders, name_of(folder->path), folder);
  array_push(arena, &project->folder_list, folder);
  return folder;
}

static void add_entry(Arena *arena, Folder *folder, Name name, bool is_folder) {
  // A new configuration may be one that a program is run with.
  if (!is_folder && (name_ends_with(name, ".yaml") || name_ends_with(name, ".yml")))
    folder->listing_hash += hash_bytes(HASH_SEED, name.data, name.length);
  if (is_folder ? name.data[0] == '.' || name_is(name, "__pycache__")
                : !name_ends_with(name, ".py") && !name_ends_with(name, ".ipynb"))
    return;
  Name key = name_of(name_text(arena, name));
  if (!is_folder && name_ends_with(name, ".py")) key = name_parent(key);
  Map *names = is_folder ? &folder->folders : &folder->files;
  if (map_get(names, key)) return;
  map_put(arena, names, key, key.data);
  // A sum does not depend on the order of the listing.
  folder->listing_hash += hash_bytes(HASH_SEED + is_folder, name.data, name.length);
}

static void list_into(const Project *project, Arena *arena, Folder *folder) {
  Arena scratch = {0};
  FolderEntries entries = {0};
  (void)folder_list(folder->path, &scratch, &entries);
  folder->has_records = has_installation_record(&entries);
  array_each (entry, &entries) {
    if (entry->kind != FILE_MISSING)
      add_entry(arena, folder, name_of(entry->name), entry->kind == FILE_FOLDER);
  }
  arena_free(&scratch);
  array_each (state, &project->unsaved) {
    const char *inside = path_below(folder->path, (*state)->module.path);
    if (!inside || !*inside) continue;
    size_t length = strcspn(inside, "/");
    add_entry(arena, folder, name_of_bytes(inside, length), inside[length] == '/');
  }
  folder->is_listed = true;
}

void folder_ensure_listed(Project *project, Folder *folder) {
  if (!folder->is_listed) list_into(project, &project->folder_arena, folder);
}

bool folder_has_module(Project *project, Folder *folder, Name name) {
  folder_ensure_listed(project, folder);
  return map_get(&folder->files, name) != NULL;
}

bool folder_is_package(Project *project, Folder *folder) {
  return folder_has_module(project, folder, name_of("__init__"));
}

Folder *folder_child(Project *project, Folder *folder, Name name) {
  folder_ensure_listed(project, folder);
  const char *listed = map_get(&folder->folders, name);
  if (!listed) return NULL;
  Buffer path = {0};
  buffer_printf(&path, "%s/%s", folder->path[1] ? folder->path : "", listed);
  Folder *child = folder_at(project, path.data);
  buffer_free(&path);
  return child;
}

static bool same_landmarks(const Landmarks *a, const Landmarks *b) {
  return a->repository == b->repository && a->project == b->project &&
         a->package_top == b->package_top && a->installed == b->installed;
}

// Editors and training runs touch folders all the time, so only a change of names counts.
static bool folder_changed(const Project *project, Folder *folder) {
  FileStamp stamp = file_stamp(folder->path);
  if (stamp.hash == folder->stamp.hash && !folder->stamp.is_recent) return false;
  folder->stamp = stamp;
  Arena arena = {0};
  Folder fresh = {.path = folder->path};
  if (folder->is_listed) list_into(project, &arena, &fresh);
  bool changed =
      fresh.listing_hash != folder->listing_hash ||
      !same_landmarks(folder->marks, landmarks_below(&arena, folder->marks->parent, folder->path));
  arena_free(&arena);
  return changed;
}

bool folders_changed(Project *project) {
  array_each (folder, &project->folder_list) {
    if (folder_changed(project, *folder)) return true;
  }
  return false;
}

void folders_forget(Project *project) {
  arena_free(&project->folder_arena);
  project->folders = (Map){0};
  project->folder_list = (Folders){0};
}
