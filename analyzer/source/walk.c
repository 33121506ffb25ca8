// Walks folders. Listings say which entries are folders, so an ordinary file costs no system call.
// Links to folders are not followed, as in git and ruff, which rules out loops.

#include "source/walk.h"

#include <errno.h>

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "source/git_index.h"
#include "source/gitignore.h"
#include "source/installed.h"
#include "source/landmarks.h"

// How many entries a walk may list that nobody asked for: of a marked project, and of a guess.
enum { MAX_PROJECT_ENTRIES = 200000, MAX_GUESSED_ENTRIES = 5000, MAX_SHARED_NEIGHBOURS = 50 };

static const char NEVER_WALKED[] = ".git .ipynb_checkpoints __pycache__";
static const char DEFAULT_EXCLUDES[] =
    ".bzr .direnv .eggs .git-rewrite .hg .mypy_cache .nox .pants.d .pixi .pyenv .pytest_cache "
    ".pytype .ruff_cache .svn .tox .venv .vscode __MACOSX __pypackages__ _build buck-out dist "
    "node_modules site-packages venv";
static const char *const ENVIRONMENT_MARKS[] = {"pyvenv.cfg", "conda-meta"};

// What decides whether the entries of a folder are ignored.
typedef struct {
  const IgnoreFile *untracked; // all ignore files
  const IgnoreFile *tracked;   // only the .ignore files, which git does not know
  const char *repository;      // or NULL
  bool is_ignored;             // the folder is, and was entered for what git tracks in it
} Rules;

typedef struct {
  const WalkOptions *options;
  Arena *arena; // of the results
  Arena scratch;
  Strings *files;
  Problems *problems; // or NULL
  size_t entries_left;
  bool is_flat; // folders inside are left out
  Strings visited;
  Map indexes; // of the repositories in which something was ignored
} Walk;

static bool is_default_exclude(const WalkOptions *options, const char *folder) {
  Name name = name_of(path_name(folder));
  if (name_in_list(name, NEVER_WALKED)) return true;
  // A package named `dist` is about distributed training.
  return !options->replaces_defaults && name_in_list(name, DEFAULT_EXCLUDES) &&
         !folder_has(folder, "__init__.py");
}

static const WalkOptions *options_in(const WalkOptions *options, const char *folder) {
  return options->in_folder && folder ? options->in_folder(options->context, folder) : options;
}

// Those of the folder that holds the path.
static const WalkOptions *options_around(const WalkOptions *options, const char *path) {
  Arena arena = {0};
  options = options_in(options, path_parent(&arena, path));
  arena_free(&arena);
  return options;
}

static bool options_exclude(const WalkOptions *options, const char *path) {
  if (path_patterns_cover(&options->exclude, path) ||
      path_patterns_cover(&options->extend_exclude, path))
    return true;
  const char *top = options->root ? options->root : options->directory;
  Arena arena = {0};
  bool excludes = false;
  for (const char *inside; top && !excludes && (inside = path_below(top, path)) && *inside;) {
    excludes = is_default_exclude(options, path);
    path = path_parent(&arena, path);
  }
  arena_free(&arena);
  return excludes;
}

// A walk from the working directory would not reach a package that the settings above it exclude.
static bool is_kept_out(const WalkOptions *options, const char *path, bool needs_force) {
  options = options_around(options, path);
  if ((options->force_exclude || !needs_force) && options_exclude(options, path)) return true;
  const char *inside =
      options->root && options->directory ? path_below(options->directory, options->root) : NULL;
  return inside && *inside && strcmp(options->root, path) != 0 &&
         is_kept_out(options, options->root, needs_force);
}

bool walk_excludes(const WalkOptions *options, const char *path) {
  return is_kept_out(options, path, false);
}

bool walk_refuses(const WalkOptions *options, const char *path) {
  return is_kept_out(options, path, true);
}

static bool is_excluded(const WalkOptions *options, const char *path, bool is_folder) {
  return (is_folder && is_default_exclude(options, path)) ||
         path_patterns_match(&options->exclude, path) ||
         path_patterns_match(&options->extend_exclude, path);
}

static bool is_tracked(Walk *walk, const char *repository, const char *path, bool is_folder) {
  if (!repository) return false;
  Arena *arena = &walk->scratch;
  TrackedPaths *tracked = map_get(&walk->indexes, name_of(repository));
  if (!tracked) {
    tracked = arena_new(arena, TrackedPaths);
    *tracked = git_index_read(arena, ignore_index_path(arena, repository));
    map_put(arena, &walk->indexes, name_of(repository), tracked);
  }
  return git_index_has(tracked, path_below(repository, path), is_folder);
}

// Moves the rules on to an entry of their folder. False if it is to be skipped.
static bool admit(Walk *walk, Rules *rules, const char *path, bool is_folder) {
  rules->is_ignored = rules->is_ignored || ignore_matches(rules->untracked, path, is_folder);
  return !rules->is_ignored || (!ignore_matches(rules->tracked, path, is_folder) &&
                                is_tracked(walk, rules->repository, path, is_folder));
}

static bool lists(const FolderEntries *entries, const char *name) {
  array_each (entry, entries) {
    if (entry->name[0] == name[0] && strcmp(entry->name, name) == 0) return true;
  }
  return false;
}

static bool is_environment(const FolderEntries *entries) {
  for (size_t i = 0; i < COUNT_OF(ENVIRONMENT_MARKS); i++)
    if (lists(entries, ENVIRONMENT_MARKS[i])) return true;
  return false;
}

// Adds the folder's own ignore files. Without `entries`, it tries to read each.
static Rules rules_inside(Walk *walk, Rules rules, const char *folder,
                          const FolderEntries *entries) {
  if (options_in(walk->options, folder)->skip_gitignore) return (Rules){0};
  Arena *arena = &walk->scratch;
  if (entries ? lists(entries, ".git") : folder_has(folder, ".git"))
    rules = (Rules){.untracked = ignore_of_repository(arena, folder), .repository = folder};
  if (!entries || lists(entries, ".gitignore")) {
    const char *path = path_join(arena, folder, ".gitignore");
    rules.untracked = ignore_read(arena, rules.untracked, folder, path);
  }
  if (!entries || lists(entries, ".ignore")) {
    const char *path = path_join(arena, folder, ".ignore");
    rules.untracked = ignore_read(arena, rules.untracked, folder, path);
    rules.tracked = ignore_read(arena, rules.tracked, folder, path);
  }
  return rules;
}

// The rules that reach a named folder from above. If they ignore it, naming it overrules them.
static Rules rules_above(Walk *walk, const char *folder) {
  Rules rules = {0};
  if (options_in(walk->options, folder)->skip_gitignore) return rules;
  Strings chain = {0};
  array_push(&walk->scratch, &chain, folder);
  while (!folder_has(folder, ".git")) {
    folder = path_parent(&walk->scratch, folder);
    if (!folder) return rules;
    array_push(&walk->scratch, &chain, folder);
  }
  for (uint32_t i = chain.count - 1; i > 0; i--) {
    rules = rules_inside(walk, rules, chain.items[i], NULL);
    if (ignore_matches(rules.untracked, chain.items[i - 1], true))
      return (Rules){.repository = rules.repository};
  }
  return rules;
}

static void report_unlisted(Walk *walk, const char *folder, int failure) {
  if (!walk->problems || failure == ENOENT) return;
  Buffer message = {0};
  buffer_add(&message, "the folder cannot be read: ");
  describe_errno(failure, &message);
  Problem problem = {arena_text(walk->arena, folder), 0, 0, buffer_finish(&message, walk->arena)};
  array_push(walk->arena, walk->problems, problem);
}

static bool is_code(const FolderEntry *entry) {
  return entry->kind == FILE_FOLDER ? is_importable(name_of(entry->name)) && entry->name[0] != '_'
                                    : path_is_source(entry->name);
}

// Whoever names a folder that holds nothing but installed packages wants those checked.
static void drop_installed(const char *folder, bool is_named, FolderEntries *entries,
                           Arena *arena) {
  Strings installed = installed_names(folder, entries, arena);
  FolderEntries own = {0};
  bool has_own_code = false;
  array_each (entry, entries) {
    if (strings_contain(&installed, entry->name)) continue;
    array_push(arena, &own, *entry);
    has_own_code |= is_code(entry);
  }
  if (has_own_code || !is_named) *entries = own;
}

// The depth is bounded by the longest path that the system will open.
static void walk_folder(Walk *walk, const char *folder, Rules rules, bool is_named) {
  Arena arena = {0};
  FolderEntries entries = {0};
  int failure = folder_list(folder, &arena, &entries);
  if (failure) report_unlisted(walk, folder, failure);
  walk->entries_left -= entries.count < walk->entries_left ? entries.count : walk->entries_left;
  if (!is_named && is_environment(&entries))
    entries.count = 0;
  else
    array_push(&walk->scratch, &walk->visited, arena_text(&walk->scratch, folder));
  if (has_installation_record(&entries)) drop_installed(folder, is_named, &entries, &arena);

  const WalkOptions *options = options_in(walk->options, folder);
  rules = rules_inside(walk, rules, array_last(&walk->visited), &entries);
  for (uint32_t i = 0; i < entries.count && walk->entries_left; i++) {
    const FolderEntry *entry = &entries.items[i];
    bool is_folder = entry->kind == FILE_FOLDER;
    if (is_folder ? entry->is_link || walk->is_flat : !path_is_source(entry->name)) continue;
    // Emacs keeps a dangling link beside each file that is being edited.
    if (entry->kind == FILE_MISSING && strncmp(entry->name, ".#", 2) == 0) continue;
    const char *path = path_join(&arena, folder, entry->name);
    Rules inner = rules;
    if (is_excluded(options, path, is_folder) || !admit(walk, &inner, path, is_folder)) continue;
    if (is_folder)
      walk_folder(walk, path, inner, false);
    else
      array_push(walk->arena, walk->files, arena_text(walk->arena, path));
  }
  arena_free(&arena);
}

static int compare_problems(const void *a, const void *b) {
  return strcmp(((const Problem *)a)->path, ((const Problem *)b)->path);
}

static void sort_problems_from(Problems *problems, uint32_t first) {
  if (problems->count <= first) return;
  Problem *added = problems->items + first;
  qsort(added, problems->count - first, sizeof *added, compare_problems);
  uint32_t kept = 1;
  for (uint32_t i = 1; i < problems->count - first; i++)
    if (compare_problems(&added[kept - 1], &added[i])) added[kept++] = added[i];
  problems->count = first + kept;
}

const char *walk_paths(const Strings *paths, const WalkOptions *options, Arena *arena,
                       Strings *files, Problems *problems) {
  Walk walk = {options, arena, .files = files, .problems = problems, .entries_left = SIZE_MAX};
  uint32_t first_problem = problems ? problems->count : 0;
  const char *missing = NULL;
  array_each (path, paths) {
    FileKind kind = file_kind(*path);
    if (kind == FILE_MISSING && errno != EACCES) {
      if (!missing) missing = *path;
      continue;
    }
    if (walk_refuses(options, *path)) continue;
    if (kind == FILE_FOLDER)
      walk_folder(&walk, *path, rules_above(&walk, *path), true);
    else
      array_push(arena, files, arena_text(arena, *path));
  }
  arena_free(&walk.scratch);
  paths_sort(files);
  if (problems) sort_problems_from(problems, first_problem);
  return missing;
}

typedef struct {
  Walk walk;
  const Strings *named;
  Map tried, done; // folders from which a walk started, and all that one went through
} Search;

// Adds the files of a tree, or, if it has more than `most` entries, nothing.
static bool try_walk(Search *search, const char *folder, size_t most, bool is_flat) {
  Walk *walk = &search->walk;
  uint32_t old_count = walk->files->count;
  walk->entries_left = most;
  walk->is_flat = is_flat;
  walk->visited.count = 0;
  walk_folder(walk, folder, rules_above(walk, folder), true);
  if (!walk->entries_left) {
    walk->files->count = old_count;
    return false;
  }
  array_each (visited, &walk->visited)
    map_put(&walk->scratch, &search->done, name_of(*visited), *visited);
  return true;
}

static bool is_named_tree(const Search *search, const char *folder) {
  array_each (named, search->named) {
    if (path_below(*named, folder)) return true;
  }
  return false;
}

// Walks `tree` unless that is settled. True once the files of `start` are known.
static bool add_tree(Search *search, const char *start, const char *tree, size_t most) {
  if (!tree || !path_below(tree, start)) return false;
  if (!map_get(&search->tried, name_of(tree))) {
    map_put(&search->walk.scratch, &search->tried, name_of(tree), tree);
    // A named tree has been walked already.
    if (is_named_tree(search, tree)) return true;
    if (!is_shared_folder(tree)) try_walk(search, tree, most, false);
  }
  return is_named_tree(search, tree) || map_get(&search->done, name_of(start));
}

static void add_neighbours(Search *search, Landmarks *marks) {
  if (!marks || map_get(&search->done, name_of(marks->folder)) || landmarks_is_site(marks)) return;
  Strings *files = search->walk.files;
  uint32_t old_count = files->count;
  try_walk(search, marks->folder, MAX_GUESSED_ENTRIES, true);
  if (files->count - old_count > MAX_SHARED_NEIGHBOURS && is_shared_folder(marks->folder))
    files->count = old_count;
}

static void add_project(Search *search, const char *folder) {
  const WalkOptions *options = search->walk.options;
  Landmarks *marks = landmarks_of(&search->walk.scratch, folder);
  if (marks->installed) {
    add_tree(search, folder, marks->installed, MAX_PROJECT_ENTRIES);
    return;
  }
  if (marks->site == SITE_YES) return;
  const char *root = options->root ? options->root : options_in(options, folder)->root;
  const char *marked[] = {root, marks->repository, marks->project};
  for (size_t i = 0; i < COUNT_OF(marked); i++)
    if (add_tree(search, folder, marked[i], MAX_PROJECT_ENTRIES)) return;
  if (!marks->package_top && landmarks_is_site(marks)) return;
  if (add_tree(search, folder, options->directory, MAX_GUESSED_ENTRIES)) return;
  if (marks->package_top) {
    add_tree(search, folder, marks->package_top, MAX_PROJECT_ENTRIES);
    // The scripts that use a package lie beside it.
    while (marks && marks->package_top) marks = marks->parent;
  } else if (add_tree(search, folder, folder, MAX_GUESSED_ENTRIES)) {
    return;
  }
  add_neighbours(search, marks);
}

void walk_surroundings(const Strings *paths, const Strings *files, const WalkOptions *options,
                       Arena *arena, Strings *all) {
  Search search = {.walk = {options, arena, .files = all}, .named = paths};
  Arena *scratch = &search.walk.scratch;
  array_each (path, paths) {
    const char *folder = file_kind(*path) == FILE_FOLDER ? *path : path_parent(scratch, *path);
    if (!folder || map_get(&search.done, name_of(folder))) continue;
    add_project(&search, folder);
    map_put(scratch, &search.done, name_of(folder), folder);
  }
  array_each (file, files) array_push(arena, all, *file);
  arena_free(scratch);
  paths_sort(all);
}
