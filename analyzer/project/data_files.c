// Finding the configuration files that a program names, and those that its project ships.

#include "base/path.h"
#include "project/data.h"
#include "project/state.h"

enum { MAX_LISTED_ENTRIES = 20000, MAX_FOLDER_DEPTH = 8 };

#define NOT_SHIPPED                                                                                \
  "__pycache__ node_modules site-packages build dist wandb mlruns lightning_logs logs outputs "    \
  "multirun work_dirs"

const char *project_boundary(Project *project, const Module *user, Arena *arena) {
  lock_take(&project->lock);
  const Folder *folder = module_folder(project, user->state);
  const Landmarks *marks = folder->marks;
  const char *top = marks->repository ? marks->repository : marks->project;
  array_each (named, &project->tops) {
    if (!top && path_below(*named, user->path) && !is_shared_folder(*named)) top = *named;
  }
  if (!top && marks->package_top) top = path_parent(arena, marks->package_top);
  top = arena_text(arena, top ? top : folder->path);
  lock_release(&project->lock);
  return top;
}

const char *project_locate(Project *project, const Module *user, const char *path, Arena *arena) {
  const char *top = project_boundary(project, user, arena);
  for (const char *at = path_parent(arena, user->path); at && path_below(top, at);
       at = path_parent(arena, at)) {
    const char *found = path_absolute(arena, at, path);
    if (path_below(top, found) && file_kind(found) != FILE_MISSING) return found;
  }
  return NULL;
}

const Module *project_file(Project *project, const char *path) {
  lock_take(&project->lock);
  const ModuleState *state = module_at(project, path, false);
  lock_release(&project->lock);
  return &state->module;
}

typedef struct {
  Project *project;
  const char *endings;
  Arena *arena;
  Strings files;
  uint32_t entries;
} Listing;

static int by_name(const void *left, const void *right) {
  return strcmp(((const FolderEntry *)left)->name, ((const FolderEntry *)right)->name);
}

static void list_below(Listing *listing, const char *folder, int depth) {
  if (listing->entries > MAX_LISTED_ENTRIES || folder_has(folder, "pyvenv.cfg") ||
      folder_has(folder, "conda-meta"))
    return;
  // So that project_refresh sees files come and go.
  lock_take(&listing->project->lock);
  folder_ensure_listed(listing->project, folder_at(listing->project, folder));
  lock_release(&listing->project->lock);
  Arena scratch = {0};
  FolderEntries entries = {0};
  (void)folder_list(folder, &scratch, &entries);
  listing->entries += entries.count;
  array_sort(&entries, by_name);
  array_each (entry, &entries) {
    const char *ending = strrchr(entry->name, '.');
    if (*entry->name == '.') continue;
    if (entry->kind == FILE_REGULAR && ending && name_in_list(name_of(ending), listing->endings))
      array_push(listing->arena, &listing->files, path_join(listing->arena, folder, entry->name));
    if (entry->kind == FILE_FOLDER && !entry->is_link && depth &&
        !name_in_list(name_of(entry->name), NOT_SHIPPED))
      list_below(listing, path_join(&scratch, folder, entry->name), depth - 1);
  }
  arena_free(&scratch);
}

Strings files_below(Project *project, const char *folder, const char *endings, Arena *arena) {
  Listing listing = {project, endings, arena};
  list_below(&listing, folder, MAX_FOLDER_DEPTH);
  paths_sort(&listing.files);
  return listing.files;
}
