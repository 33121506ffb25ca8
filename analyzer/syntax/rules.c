// Gathers the rule files, built in and the user's, and makes a Rule of each.

#include "syntax/rules.h"

#include "base/file.h"
#include "base/path.h"
#include "syntax/loader.h"

enum { MAX_RULE_FILE_MEBIBYTES = 1 };

static const char query_suffix[] = ".scm";
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

typedef struct {
  const char *name;
  const char *file;  // as messages name it
  const char *query; // lasts as long as the loader
  const char *page;  // lasts as long as the rules; may be NULL
  bool is_built_in;
  uint32_t order;
} RuleFile;

typedef Array(RuleFile) RuleFiles;

// NULL unless it is the name of a query file.
static const char *rule_name(Arena *arena, const char *file) {
  Name name = name_of(file);
  if (!name_ends_with(name, query_suffix) || file[0] == '.') return NULL;
  return name_text(arena, name_of_bytes(file, name.length - (sizeof query_suffix - 1)));
}

static void add_built_in(Loader *loader, const EmbeddedFile *built_in, RuleFiles *files) {
  for (const EmbeddedFile *query = built_in; query && query->name; query++) {
    RuleFile file = {rule_name(&loader->rules->arena, query->name), query->name, query->text};
    if (!file.name) continue;
    file.is_built_in = true;
    const char *page_name = arena_printf(&loader->scratch, "%s.md", file.name);
    for (const EmbeddedFile *page = built_in; page->name; page++)
      if (strcmp(page->name, page_name) == 0) file.page = page->text;
    array_push(&loader->scratch, files, file);
  }
}

static const char *fail_to_read(Loader *loader, const char *path, const char *reason) {
  buffer_printf(loader->error, "%s: %s", path, reason);
  return NULL;
}

static const char *read_text(Loader *loader, const char *path, Arena *arena) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  Buffer content = {0};
  Buffer reason = {0};
  bool is_read = file_read(path, MAX_RULE_FILE_MEBIBYTES, &content, &reason);
  size_t length = content.length;
  const char *text = buffer_finish(&content, arena);
  if (!is_read) return fail_to_read(loader, path, buffer_finish(&reason, &loader->scratch));
  if (strlen(text) != length) return fail_to_read(loader, path, "not UTF-8 text");
  return name_starts_with(name_of(text), byte_order_mark) ? text + sizeof byte_order_mark - 1
                                                          : text;
}

static bool add_user_file(Loader *loader, const char *folder, const char *entry, RuleFiles *files) {
  Arena *arena = &loader->rules->arena;
  RuleFile file = {.name = rule_name(arena, entry)};
  if (!file.name) return true;
  const char *slash = name_ends_with(name_of(folder), "/") ? "" : "/";
  file.file = arena_printf(arena, "%s%s%s", folder, slash, entry);
  loader->file = file.file;
  if (file.name[strspn(file.name, name_characters)])
    return loader_fail(loader, 1, "a rule's name may have only letters, digits, `-` and `_`");
  file.query = read_text(loader, file.file, &loader->scratch);
  if (!file.query) return false;
  const char *page = arena_printf(&loader->scratch, "%s%s%s.md", folder, slash, file.name);
  if (file_kind(page) != FILE_MISSING) {
    file.page = read_text(loader, page, arena);
    if (!file.page) return false;
  }
  file.order = files->count;
  array_push(&loader->scratch, files, file);
  loader->rules->has_user_rules = true;
  return true;
}

static bool add_folder(Loader *loader, const char *folder, RuleFiles *files) {
  FolderEntries listed = {0};
  int failure = folder_list(folder, &loader->scratch, &listed);
  if (failure) return fail_to_read(loader, folder, strerror(failure)) != NULL;
  Strings entries = {0};
  array_each (entry, &listed) array_push(&loader->scratch, &entries, entry->name);
  paths_sort(&entries);
  array_each (entry, &entries)
    if (!add_user_file(loader, folder, *entry, files)) return false;
  return true;
}

static bool read_pattern(Loader *loader, Draft *draft, Rule *rule) {
  RuleSet *rules = loader->rules;
  Pattern *pattern = arena_new(&rules->arena, Pattern);
  *pattern = (Pattern){.rule = rule, .index = rules->patterns.count, .line = draft->line};
  pattern->torch = pattern->python = (VersionRange){0, ANY_FUTURE_TORCH};
  bool is_finding = capture_number(draft, name_of("finding")) != NO_CAPTURE;
  pattern->level = is_finding ? LEVEL_WARNING : LEVEL_ERROR;
  if (!apply_predicates(loader, draft, pattern) || !assign_shape(loader, draft, pattern))
    return false;
  if (is_finding && !(pattern->message && *pattern->message))
    return loader_fail(loader, draft->line, "a @finding needs (#set! message \"...\")");
  if (rule->patterns.count && !pattern->help) pattern->help = rule->patterns.items[0]->help;
  if (rule->patterns.count && !pattern->raises) pattern->raises = rule->patterns.items[0]->raises;
  if (pattern->raises && !*pattern->raises) pattern->raises = NULL;
  rules->has_direct_findings |= is_finding;
  rule->reports |= pattern->shape->role != ROLE_USE;
  array_push(&rules->arena, &rule->patterns, pattern);
  array_push(&rules->arena, &rules->patterns, pattern);
  return true;
}

static bool read_patterns(Loader *loader, Rule *rule) {
  for (;;) {
    Draft draft = {0};
    if (!read_draft(loader, &draft)) return false;
    if (!draft.structure.count) return true;
    bool is_read = read_pattern(loader, &draft, rule);
    buffer_free(&draft.key);
    if (!is_read) return false;
  }
}

static const char *made_up_page(Arena *arena, const Rule *rule) {
  const Pattern *first = rule->patterns.items[0];
  Buffer page = {0};
  buffer_printf(&page, "# %s\n\n", rule->name);
  if (first->message)
    buffer_printf(&page, "%s\n", first->message);
  else if (first->what)
    buffer_printf(&page, "An object holds %s.\n", first->what);
  else
    buffer_add(&page, "This rule has no page.\n");
  if (first->help) buffer_printf(&page, "\n%s\n", first->help);
  return buffer_finish(&page, arena);
}

// The first paragraph that is no heading, on one line.
static const char *summary_of(Arena *arena, const char *page) {
  Buffer summary = {0};
  for (const char *line = page; *line;) {
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\r\n");
    bool is_prose = length && line[0] != '#';
    if (!is_prose && summary.length) break;
    if (is_prose) buffer_printf(&summary, "%s%.*s", summary.length ? " " : "", (int)length, line);
    line += strcspn(line, "\n");
    if (*line) line++;
  }
  return buffer_finish(&summary, arena);
}

static bool load_rule(Loader *loader, const RuleFile *file) {
  RuleSet *rules = loader->rules;
  loader->file = file->file;
  loader->at = file->query;
  loader->line = 1;
  const Rule *earlier = rules->rules.count ? array_last(&rules->rules) : NULL;
  if (earlier && strcmp(earlier->name, file->name) == 0)
    return loader_fail(loader, 1, "the name `%s` is taken by %s", file->name,
                       earlier->path ? earlier->path : "a built-in rule");
  Rule *rule = arena_new(&rules->arena, Rule);
  *rule = (Rule){.name = file->name, .path = file->is_built_in ? NULL : file->file};
  if (!read_patterns(loader, rule)) return false;
  if (!rule->patterns.count) return loader_fail(loader, 1, "the file has no pattern");
  rule->page = file->page ? file->page : made_up_page(&rules->arena, rule);
  rule->summary = summary_of(&rules->arena, rule->page);
  array_push(&rules->arena, &rules->rules, rule);
  return true;
}

// Of two files with one name, the later one is blamed.
static int by_name(const void *left, const void *right) {
  const RuleFile *a = left;
  const RuleFile *b = right;
  int order = strcmp(a->name, b->name);
  return order ? order : (int)a->order - (int)b->order;
}

static bool load_all(Loader *loader, const EmbeddedFile *built_in, const Strings *folders) {
  RuleFiles files = {0};
  add_built_in(loader, built_in, &files);
  for (uint32_t i = 0; folders && i < folders->count; i++)
    if (!add_folder(loader, folders->items[i], &files)) return false;
  array_sort(&files, by_name);
  array_each (file, &files)
    if (!load_rule(loader, file)) return false;
  return compile_shapes(loader);
}

static RuleSet *load_rule_set(const EmbeddedFile *built_in, const Strings *folders,
                              bool is_reference, Buffer *error) {
  RuleSet *rules = must_allocate_zeroed(1, sizeof(RuleSet));
  rules->compiled = arena_new(&rules->arena, CompiledQuery);
  rules->compiled->known_phrases = known_phrases_new();
  rules->compiled->by_symbol =
      arena_new_array(&rules->arena, const Match *, ts_language_symbol_count(tree_sitter_python()));
  Loader loader = {.rules = rules, .error = error, .is_reference = is_reference};
  bool is_loaded = load_all(&loader, built_in, folders);
  buffer_free(&loader.query);
  arena_free(&loader.scratch);
  if (is_loaded) return rules;
  rule_set_delete(rules);
  return NULL;
}

RuleSet *rule_set_new(const EmbeddedFile *built_in, const Strings *folders, Buffer *error) {
  return load_rule_set(built_in, folders, false, error);
}

RuleSet *rule_set_new_reference(const EmbeddedFile *built_in, const Strings *folders,
                                Buffer *error) {
  return load_rule_set(built_in, folders, true, error);
}

void rule_set_delete(RuleSet *rules) {
  if (!rules) return;
  ts_query_delete(rules->compiled->query);
  known_phrases_delete(rules->compiled->known_phrases);
  array_each (regex, &rules->compiled->regexes) regex_delete(*regex);
  arena_free(&rules->arena);
  free(rules);
}

const Rule *rule_set_find(const RuleSet *rules, Name name) {
  array_each (rule, &rules->rules)
    if (name_is(name, (*rule)->name)) return *rule;
  return NULL;
}
