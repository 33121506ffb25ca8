// Which of a project's files fit where the command line picks one.
//
// A file fits if it has most of the top-level keys that are expected: those of the default file, or
// else those that the code reads. One that is merged into defaults may have no key that they lack.
// Where we lose sight of the settings before a key is read, the program must spell most of its
// keys.

#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "flow/config/config.h"

enum { MAX_FOLDERS_UP = 2, MAX_SPELLED_KEYS = 200 };

static void add_keys(Evaluator *ev, const Module *file, Map *keys) {
  const Unit *unit = read_module(ev, file);
  if (path_is_source(file->path)) {
    array_each (piece, &unit->body.pieces) {
      if (piece->kind == PIECE_FUNCTION || piece->kind == PIECE_CLASS) return;
    }
    *keys = unit->body.binders;
    return;
  }
  const Node *root = project_data(ev->project, file)->root;
  for (uint32_t i = 0; root && root->kind == NODE_DICT && i < root->count; i++) {
    const Node *key = root->children[i]->children[0];
    if (key->kind == NODE_STRING) map_put(ev->arena, keys, key->name, key);
  }
}

static Map expected_keys(Evaluator *ev, const Question *question) {
  Map keys = {0};
  const Table *table = question->probe ? question->probe->attributes : NULL;
  if (question->base) table = question->base;
  if (question->usual && !question->base) add_keys(ev, question->usual, &keys);
  for (uint32_t i = 0; table && (question->base || !question->usual) && i < table->slots.count;
       i++) {
    const Slot *slot = table->slots.items[i];
    if (slot->name.length && !name_is(slot->name, WILDCARD) && (question->base || slot->guess))
      map_put(ev->arena, &keys, slot->name, slot);
  }
  return keys;
}

static bool is_small(const char *path) {
  uint64_t size = 0;
  Buffer error = {0};
  FILE *file = file_open(path, &size, &error);
  buffer_free(&error);
  if (file) (void)fclose(file);
  return file && size <= (uint64_t)MAX_DATA_KIBIBYTES * 1024;
}

static bool is_default(const Evaluator *ev, const char *path) {
  array_each (question, &ev->config.questions) {
    if (question->usual && strcmp(question->usual->path, path) == 0) return true;
  }
  return false;
}

static bool spells(const Source *source, Name word) {
  Name rest = {source->text, source->length};
  for (const char *at; word.length && (at = name_find(rest, word));) {
    const char *end = at + word.length;
    if (at > source->text && strchr(".'\" (", at[-1]) && *end != '_' &&
        !isalnum((unsigned char)*end))
      return true;
    rest = (Name){end, (uint32_t)(source->text + source->length - end)};
  }
  return false;
}

static bool is_spelled(Evaluator *ev, Name key) {
  array_each (module, &ev->modules_read) {
    if (!(*module)->is_installed && path_is_source((*module)->path) &&
        spells(unit_of(ev, *module)->source, key))
      return true;
  }
  return false;
}

// `answers` has for each key that was looked for whether it was found.
static bool has_spelled_keys(Evaluator *ev, const Map *keys, Map *answers) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < keys->capacity && keys->count <= MAX_SPELLED_KEYS; i++) {
    Name key = keys->entries[i].key;
    if (!key.data) continue;
    if (!map_get(answers, key)) map_put(ev->arena, answers, key, bool_value(is_spelled(ev, key)));
    count += map_get(answers, key) == bool_value(true);
  }
  return count * 2 > keys->count;
}

static bool fits(Evaluator *ev, const Question *question, const Map *expected, Map *spelled,
                 const char *path) {
  if (is_default(ev, path) || strstr(path, "/_base_/") || !is_small(path)) return false;
  const Module *file = project_file(ev->project, path);
  Map keys = {0};
  add_keys(ev, file, &keys);
  if (file->is_test || !keys.count) return false;
  if (path_is_source(path) && map_get(&keys, name_of("_base_"))) return true;
  if (!expected->count)
    return question->folder || (!path_is_source(path) && has_spelled_keys(ev, &keys, spelled));
  uint32_t shared = map_get(&keys, name_of("_BASE_")) != NULL;
  for (uint32_t i = 0; i < keys.capacity; i++)
    shared += keys.entries[i].key.data && map_get(expected, keys.entries[i].key);
  return question->base ? shared == keys.count : shared * 2 > expected->count;
}

// Without a folder in the code, the nearest one around the program that has any such file.
static void add_files(Evaluator *ev, uint32_t number, Arena *arena, Offers *offers) {
  const Question *question = &ev->config.questions.items[number - 1];
  if (!question->endings) return;
  Map expected = expected_keys(ev, question);
  Map spelled = {0};
  const char *outer_folder = project_boundary(ev->project, ev->root_module, ev->arena);
  const char *place =
      question->folder ? question->folder : path_parent(ev->arena, ev->root_module->path);
  uint32_t count = offers->count;
  for (int up = 0; up <= MAX_FOLDERS_UP && place && path_below(outer_folder, place); up++) {
    Strings files = files_below(ev->project, place, question->endings, ev->arena);
    array_each (path, &files) {
      if (fits(ev, question, &expected, &spelled, *path))
        array_push(arena, offers, (Offer){number, arena_text(arena, *path)});
    }
    if (question->folder || offers->count > count) return;
    place = path_parent(ev->arena, place);
  }
}

Offers gather_offers(Evaluator *ev, Arena *arena) {
  Offers offers = {0};
  array_each (option, &ev->config.group_options)
    array_push(arena, &offers,
               (Offer){option->question, arena_text(arena, option->path),
                       arena_text(arena, option->override)});
  for (uint32_t i = 0; i < ev->config.questions.count; i++) add_files(ev, i + 1, arena, &offers);
  return offers;
}
