// Fingerprints, and the project root that their paths start from.

#include "triage/identity.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/path.h"
#include "source/landmarks.h"

// Enough of the reported code to tell it from its neighbours.
enum { MAX_CODE_LETTERS = 256 };

static const char *const PROJECT_FILES[] = {"pickleproof.toml", "pyproject.toml", "setup.py",
                                            "setup.cfg"};

// Formatters change blanks, quotes, commas, parentheses and the case of some letters.
static uint32_t code_digest(const Place *place) {
  const char *text = place->unit->source->text;
  uint64_t hash = HASH_SEED;
  unsigned letters = 0;
  for (uint32_t i = place->span.start; i < place->span.end && letters < MAX_CODE_LETTERS; i++) {
    unsigned char letter = (unsigned char)text[i];
    if (letter < 0x80 && !isalnum(letter)) continue;
    if (letter < 0x80) letter = (unsigned char)tolower(letter);
    hash = hash_bytes(hash, &letter, 1);
    letters++;
  }
  return (uint32_t)(hash ^ hash >> 32);
}

Identity identity_of(const Finding *finding, Level level, Arena *arena) {
  const Place *anchor = &finding->anchor;
  return (Identity){
      .path = arena_text(arena, anchor->module->path),
      .rule = arena_text(arena, finding->rule->name),
      .is_folded = finding->folded != NULL,
      .scope = arena_text(arena, unit_scope_at(anchor->unit, anchor->span.start, arena)),
      .class_name = finding->holder_class ? arena_text(arena, finding->holder_class) : "",
      .attribute = finding->holder_attribute ? arena_text(arena, finding->holder_attribute) : "",
      .code = code_digest(anchor),
      .level = level,
  };
}

uint64_t identity_hash(const Identity *identity, const char *path) {
  const char *names[] = {identity->rule, path, identity->scope, identity->class_name,
                         identity->attribute};
  uint64_t hash = HASH_SEED;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    hash = hash_bytes(hash, names[i], strlen(names[i]) + 1);
  return hash ? hash : 1;
}

static bool describes_project(const char *folder) {
  for (size_t i = 0; i < COUNT_OF(PROJECT_FILES); i++)
    if (folder_has(folder, PROJECT_FILES[i])) return true;
  return false;
}

const char *find_project_root(const Strings *paths, Arena *arena) {
  const char *described = NULL;
  for (const char *folder = common_folder(arena, paths, "/"); folder;
       folder = path_parent(arena, folder)) {
    // A repository of someone's own configuration files is not the project's.
    if (described && is_shared_folder(folder)) break;
    if (folder_has(folder, ".git")) return folder;
    if (!described && describes_project(folder)) described = folder;
  }
  return described;
}

// Without a root, all that does not depend on the working directory is the path in the package.
static const char *short_path(Fingerprinter *fingerprinter, const char *path) {
  Arena *arena = fingerprinter->arena;
  const char *known = map_get(&fingerprinter->short_paths, name_of(path));
  if (known) return known;
  const char *root = fingerprinter->root;
  if (!root) {
    root = path_parent(arena, path);
    while (folder_has(root, "__init__.py") && !path_is_root(root)) root = path_parent(arena, root);
  }
  known = path_relative(arena, root, path);
  map_put(arena, &fingerprinter->short_paths, name_of(path), known);
  return known;
}

const char *next_fingerprint(Fingerprinter *fingerprinter, const Identity *identity) {
  Arena *arena = fingerprinter->arena;
  uint64_t hash = identity_hash(identity, short_path(fingerprinter, identity->path));
  unsigned *count = id_map_get(&fingerprinter->occurrences, hash);
  if (!count)
    id_map_put(arena, &fingerprinter->occurrences, hash, count = arena_new(arena, unsigned));
  const char *occurrence = arena_printf(arena, "%u", ++*count);
  return arena_printf(arena, "%016" PRIx64, hash_bytes(hash, occurrence, strlen(occurrence)));
}
