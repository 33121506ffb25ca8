// Joins what the walk finds on disk with the files that exist only as unsaved text.

#include "api/selection.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/path.h"
#include "checkpoint/saved.h"

bool same_strings(const Strings *a, const Strings *b) {
  if (a->count != b->count) return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (strcmp(a->items[i], b->items[i]) != 0) return false;
  return true;
}

// Both are sorted.
static bool includes_all(const Strings *whole, const Strings *part) {
  uint32_t found = 0;
  array_each (path, whole)
    if (found < part->count && strcmp(*path, part->items[found]) == 0) found++;
  return found == part->count;
}

static bool lies_below_any(const Strings *folders, const char *path) {
  array_each (folder, folders)
    if (path_below(*folder, path)) return true;
  return false;
}

// The unsaved files that a walk would find, once they were saved.
static Strings unsaved_new_files(const SelectionRequest *request, Arena *arena) {
  Strings files = {0};
  array_each (path, &request->unsaved)
    if (path_is_source(*path) && file_kind(*path) == FILE_MISSING &&
        !walk_excludes(request->options, *path))
      array_push(arena, &files, arena_text(arena, *path));
  return files;
}

static void find_all(Selection *selection, const SelectionRequest *request,
                     const Strings *new_files) {
  Arena *arena = &selection->arena;
  const Selection *earlier = request->earlier;
  if (earlier && includes_all(&earlier->all, &selection->named)) {
    array_each (path, &earlier->all) array_push(arena, &selection->all, arena_text(arena, *path));
    return;
  }
  walk_surroundings(&selection->paths, &selection->named, request->options, arena, &selection->all);
  if (!new_files->count) return;
  array_each (path, new_files) array_push(arena, &selection->all, *path);
  paths_sort(&selection->all);
}

static void add_named(Selection *selection, const char *path) {
  static const char NOT_CODE[] =
      "saved data, not source code; `pickleproof inspect` reads checkpoints";
  Arena *arena = &selection->arena;
  if (!path_is_source(path) && looks_like_checkpoint(path))
    array_push(arena, &selection->problems, (Problem){.path = path, .message = NOT_CODE});
  else
    array_push(arena, &selection->named, arena_text(arena, path));
}

Selection *selection_new(const Strings *paths, const SelectionRequest *request,
                         const char **missing) {
  Selection *selection = must_allocate_zeroed(1, sizeof(Selection));
  Arena *arena = &selection->arena;
  const WalkOptions *options = request->options;
  Strings on_disk = {0};
  Strings in_memory = {0};
  array_each (path, paths) {
    array_push(arena, &selection->paths, arena_text(arena, *path));
    if (!strings_contain(&request->unsaved, *path))
      array_push(arena, &on_disk, *path);
    else if (!walk_refuses(options, *path))
      array_push(arena, &in_memory, array_last(&selection->paths));
  }
  Strings found = {0};
  const char *absent = walk_paths(&on_disk, options, arena, &found, &selection->problems);
  if (absent) {
    array_each (path, paths)
      if (strcmp(*path, absent) == 0) *missing = *path;
    selection_delete(selection);
    return NULL;
  }
  // What the walk returns may point into `paths`.
  array_each (path, &found) add_named(selection, *path);
  array_each (problem, &selection->problems) problem->path = arena_text(arena, problem->path);
  array_each (path, &in_memory) array_push(arena, &selection->named, *path);
  Strings new_files = unsaved_new_files(request, arena);
  array_each (path, &new_files)
    if (lies_below_any(&on_disk, *path)) array_push(arena, &selection->named, *path);
  paths_sort(&selection->named);
  if (request->needs_all) find_all(selection, request, &new_files);
  return selection;
}

void selection_delete(Selection *selection) {
  if (!selection) return;
  arena_free(&selection->arena);
  free(selection);
}
