// A pickle holds no class, only its module and its name. This looks whether the project still has
// them. Any file whose path ends as the module's name does may be meant, since what was on sys.path
// is not known.

#include "base/file.h"
#include "base/path.h"
#include "checkpoint/saved.h"
#include "project/stdlib.h"

// Each search reads the whole project.
enum { MAX_SOUGHT_NAMES = 2000, MAX_SEARCHES = 100 };

typedef struct {
  SavedFile *file;
  Project *project;
  const Environment *environment;
  Strings files;
  int searches;
} Search;

static const char *as_path(Arena *arena, Name module, const char *ending) {
  char *path = arena_printf(arena, "/%.*s%s", NAME_ARG(module), ending);
  for (uint32_t i = 1; i <= module.length; i++)
    if (path[i] == '.') path[i] = '/';
  return path;
}

static bool ends_with(const char *path, const char *ending) {
  return name_ends_with((Name){path, (uint32_t)strlen(path)}, ending);
}

static const Unit *unit_at(const Search *search, const char *path) {
  return project_unit(search->project, project_module(search->project, path));
}

static bool mentions(const Search *search, const char *path, Name word) {
  return source_contains(project_source(search->project, project_module(search->project, path)),
                         word);
}

static bool has_piece(const Unit *unit, Name name, PieceKind kind) {
  for (const Binder *binder = body_binders(&unit->body, name); binder; binder = binder->next)
    if (binder->piece->kind == kind) return true;
  return false;
}

static void note_definition(Named *named, const Unit *unit, Name name) {
  // What is also imported could be anything.
  if (has_piece(unit, name, PIECE_IMPORT)) return;
  named->is_own_class |= has_piece(unit, name, PIECE_CLASS);
  named->is_own_function |= has_piece(unit, name, PIECE_FUNCTION);
}

// `from layers import *`, a module's `__getattr__` and `globals()[name] = ...` can make any name.
static bool may_have(const Unit *unit, Name name) {
  return body_binders(&unit->body, name) || body_binders(&unit->body, name_of("*")) ||
         body_binders(&unit->body, name_of("__getattr__")) ||
         source_contains(unit->source, name_of("globals()")) ||
         source_contains(unit->source, name_of("sys.modules["));
}

static Name outer_name(const Global *global) {
  return name_of_bytes(global->name, strcspn(global->name, "."));
}

// Returns whether the project has the module.
static bool look_in_module(const Search *search, Named *named) {
  Arena *arena = search->file->arena;
  const Global *global = named->global;
  const char *as_file = as_path(arena, name_of(global->module), ".py");
  const char *as_package = as_path(arena, name_of(global->module), "/__init__.py");
  bool has_module = false;
  array_each (path, &search->files) {
    if (!ends_with(*path, as_file) && !ends_with(*path, as_package)) continue;
    has_module = true;
    const Unit *unit = unit_at(search, *path);
    if (!may_have(unit, outer_name(global))) continue;
    named->whereabouts = HOME_PROJECT;
    note_definition(named, unit, outer_name(global));
  }
  return has_module;
}

static bool has_package(const Search *search, Name package) {
  const char *marker = as_path(search->file->arena, package, "/");
  // The files are sorted, so the first and the last show which folder holds them all.
  const char *top = search->files.items[0];
  do top = path_parent(search->file->arena, top);
  while (top && !path_below(top, array_last(&search->files)));
  if (!top) return false;
  if (name_is(package, path_name(top))) return true;
  array_each (path, &search->files)
    if (strstr(path_below(top, *path) - 1, marker)) return true;
  return false;
}

static bool has_entry_for(Arena *arena, const Strings *folders, Name package) {
  array_each (folder, folders)
    if (folder_has(*folder, name_text(arena, package)) ||
        folder_has(*folder, arena_printf(arena, "%.*s.py", NAME_ARG(package))))
      return true;
  return false;
}

static bool is_installed(const Search *search, Name package) {
  const Environment *environment = search->environment;
  Arena *arena = search->file->arena;
  return environment && (map_get(&environment->mapped, package) ||
                         has_entry_for(arena, &environment->sites, package) ||
                         has_entry_for(arena, &environment->added, package));
}

static bool is_imported(const Search *search, Name package) {
  array_each (path, &search->files) {
    if (!mentions(search, *path, package)) continue;
    array_each (outlined, &unit_at(search, *path)->imports) {
      Name module = outlined->import.module;
      bool starts_so = module.length >= package.length &&
                       memcmp(module.data, package.data, package.length) == 0 &&
                       (module.length == package.length || module.data[package.length] == '.');
      if (starts_so && !outlined->import.level) return true;
    }
  }
  return false;
}

static void look_for_new_home(const Search *search, Named *named) {
  Name name = outer_name(named->global);
  const char *found = NULL;
  array_each (path, &search->files) {
    if (!mentions(search, *path, name)) continue;
    const Unit *unit = unit_at(search, *path);
    if (!has_piece(unit, name, PIECE_CLASS) && !has_piece(unit, name, PIECE_FUNCTION)) continue;
    if (found) return;
    found = *path;
  }
  if (!found || !ends_with(found, ".py")) return;
  const char *module = name_text(search->file->arena, project_module(search->project, found)->name);
  if (!is_dotted_name(module)) return;
  named->moved_to = module;
  note_definition(named, unit_at(search, found), name);
}

static void lose(const Search *search, Named *named, const char *format, const char *subject) {
  named->whereabouts = HOME_LOST;
  named->why_lost = arena_printf(search->file->arena, "%s `%s`", format, subject);
}

static void look_for(Search *search, Named *named) {
  const char *module = named->global->module;
  Name package = name_of_bytes(module, strcspn(module, "."));
  bool is_main = named->whereabouts == HOME_MAIN;
  bool has_module = !is_main && look_in_module(search, named);
  if (named->whereabouts == HOME_PROJECT || search->searches++ >= MAX_SEARCHES) return;
  // A project's `datasets.py` need not be the `datasets` that is meant.
  if (!is_main && is_installed(search, package)) {
    named->whereabouts = HOME_ELSEWHERE;
    return;
  }
  if (has_module) {
    lose(search, named, "the project no longer has it in", module);
  } else if (!is_main && has_package(search, package)) {
    lose(search, named, "the project no longer has the module", module);
  } else if (!is_main && is_imported(search, package)) {
    named->whereabouts = HOME_ELSEWHERE;
    return;
  }
  look_for_new_home(search, named);
  if (named->whereabouts == HOME_UNSURE && named->moved_to)
    lose(search, named, "the project no longer has the module", module);
  else if (named->whereabouts == HOME_UNSURE && search->environment)
    lose(search, named, "neither the project nor its environment has", module);
}

static Whereabouts first_guess(const SavedFile *file, const Named *named) {
  const char *module = named->global->module;
  Name package = name_of_bytes(module, strcspn(module, "."));
  if (name_in_list(package, "__main__ __mp_main__")) return HOME_MAIN;
  bool is_foreign = named->kind || is_standard_library(package) || is_well_known_library(package) ||
                    file->format == FORMAT_TORCHSCRIPT || !is_dotted_name(named->global->full_name);
  return is_foreign ? HOME_ELSEWHERE : HOME_UNSURE;
}

void find_whereabouts(SavedFile *file, const OwnCode *code) {
  Search search = {file, code ? code->project : NULL, code ? code->environment : NULL};
  bool is_listed = !code;
  for (uint32_t i = 0; i < file->pickle.globals.count && i < MAX_SOUGHT_NAMES; i++) {
    Named *named = &file->named[i];
    named->whereabouts = first_guess(file, named);
    if (named->whereabouts == HOME_ELSEWHERE) continue;
    if (!is_listed) search.files = code->list_files(code->context, file->arena);
    is_listed = true;
    if (search.files.count) look_for(&search, named);
  }
}
