// Reads ignore files, and as much of git's configuration as names the global one.

#include "source/gitignore.h"

#include "base/caseless.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "source/encoding.h"
#include "source/glob.h"

enum { MAX_IGNORE_MEBIBYTES = 4 };

typedef struct {
  const char *pattern;
  char last; // the character that every match ends in, or 0: most rules fail on it
  bool is_negated, is_anchored, wants_folder;
} IgnoreRule;

struct IgnoreFile {
  const char *folder;
  Array(IgnoreRule) rules;
  const IgnoreFile *outer;
};

// Spaces at the end do not count, unless they are escaped.
static size_t trimmed_length(const char *line, size_t length) {
  if (length && line[length - 1] == '\r') length--;
  size_t end = 0;
  for (size_t i = 0; i < length; i++) {
    if (line[i] == ' ') continue;
    if (line[i] == '\\' && i + 1 < length) i++;
    end = i + 1;
  }
  return end;
}

static void add_rule(Arena *arena, IgnoreFile *file, const char *line, size_t length) {
  length = trimmed_length(line, length);
  if (!length || line[0] == '#') return;
  IgnoreRule rule = {.is_negated = line[0] == '!', .wants_folder = line[length - 1] == '/'};
  const char *start = line + rule.is_negated;
  const char *end = line + length - rule.wants_folder;
  rule.is_anchored = start < end && memchr(start, '/', (size_t)(end - start));
  start += rule.is_anchored && *start == '/';
  if (start >= end) return;
  rule.pattern = name_text(arena, name_of_bytes(start, (size_t)(end - start)));
  if (!strchr("*?]/", end[-1])) rule.last = end[-1];
  array_push(arena, &file->rules, rule);
}

const IgnoreFile *ignore_parse(Arena *arena, const IgnoreFile *outer, const char *folder,
                               const char *text) {
  IgnoreFile *file = arena_new(arena, IgnoreFile);
  *file = (IgnoreFile){.folder = folder, .outer = outer};
  text += bom_length(text, strlen(text));
  while (*text) {
    size_t length = strcspn(text, "\n");
    add_rule(arena, file, text, length);
    text += length + (text[length] != '\0');
  }
  return file;
}

// Empty if it cannot be read.
static const char *text_of(Arena *arena, const char *path) {
  Buffer text = {0};
  if (!file_read(path, MAX_IGNORE_MEBIBYTES, &text, NULL)) buffer_truncate(&text, 0);
  return buffer_finish(&text, arena);
}

const IgnoreFile *ignore_read(Arena *arena, const IgnoreFile *outer, const char *folder,
                              const char *path) {
  const char *text = text_of(arena, path);
  return *text ? ignore_parse(arena, outer, folder, text) : outer;
}

bool ignore_matches(const IgnoreFile *chain, const char *path, bool is_folder) {
  if (!chain) return false;
  const char *name = path_name(path);
  char last = path[strlen(path) - 1];
  for (const IgnoreFile *file = chain; file; file = file->outer) {
    const char *inside = path_below(file->folder, path);
    for (uint32_t i = inside ? file->rules.count : 0; i--;) {
      const IgnoreRule *rule = &file->rules.items[i];
      if ((rule->last && rule->last != last) || (rule->wants_folder && !is_folder)) continue;
      if (glob_matches(rule->pattern, rule->is_anchored ? inside : name)) return !rule->is_negated;
    }
  }
  return false;
}

// A value of git's configuration, without its quotes and its comment.
static const char *config_value(Arena *arena, const char *at) {
  Buffer value = {0};
  size_t kept = 0;
  bool is_quoted = false;
  for (at += strspn(at, " \t"); *at && !strchr(is_quoted ? "\r\n" : "\r\n#;", *at); at++) {
    if (*at == '"') {
      is_quoted = !is_quoted;
      continue;
    }
    if (*at == '\\' && at[1]) at++;
    buffer_add_char(&value, *at);
    if (is_quoted || (*at != ' ' && *at != '\t')) kept = value.length;
  }
  buffer_truncate(&value, kept);
  return buffer_finish(&value, arena);
}

// What the configuration file gives core.excludesFile, or else `earlier`.
static const char *configured_excludes(Arena *arena, const char *config, const char *earlier) {
  static const char SECTION[] = "[core]";
  static const char KEY[] = "excludesfile";
  bool in_core = false;
  for (const char *at = text_of(arena, config); *at; at += strcspn(at, "\n")) {
    at += strspn(at, " \t\r\n");
    if (*at == '[') in_core = caseless_starts_with(at, SECTION);
    if (!in_core || !caseless_starts_with(at, KEY)) continue;
    at += strlen(KEY);
    at += strspn(at, " \t");
    if (*at == '=') earlier = config_value(arena, at + 1);
  }
  return earlier;
}

// The folder that the first line of a file names after `prefix`, or else `otherwise`.
static const char *folder_named_in(Arena *arena, const char *folder, const char *name,
                                   const char *prefix, const char *otherwise) {
  const char *text = text_of(arena, path_join(arena, folder, name));
  if (!*text || strncmp(text, prefix, strlen(prefix)) != 0) return otherwise;
  text += strlen(prefix);
  return path_absolute(arena, folder, name_text(arena, name_of_bytes(text, strcspn(text, "\r\n"))));
}

static const char *variable_or(const char *name, const char *otherwise) {
  const char *value = process_variable(name);
  return value && *value ? value : otherwise;
}

static const char *global_excludes(Arena *arena, const char *root, const char *git_folder) {
  const char *home = home_folder() ? path_absolute(arena, "/", home_folder()) : "/";
  const char *configs = variable_or("XDG_CONFIG_HOME", path_join(arena, home, ".config"));
  const char *path = path_join(arena, configs, "git/ignore");
  const char *only_config = variable_or("GIT_CONFIG_GLOBAL", NULL);
  if (only_config) {
    path = configured_excludes(arena, only_config, path);
  } else {
    path = configured_excludes(arena, path_join(arena, configs, "git/config"), path);
    path = configured_excludes(arena, path_join(arena, home, ".gitconfig"), path);
  }
  path = configured_excludes(arena, path_join(arena, git_folder, "config"), path);
  if (strncmp(path, "~/", 2) == 0) return path_join(arena, home, path + 2);
  return path_absolute(arena, root, path);
}

// In a submodule or a further work tree, .git is a file that says where the real one is.
static const char *git_folder_of(Arena *arena, const char *root) {
  return folder_named_in(arena, root, ".git", "gitdir: ", path_join(arena, root, ".git"));
}

const char *ignore_index_path(Arena *arena, const char *root) {
  return path_join(arena, git_folder_of(arena, root), "index");
}

const IgnoreFile *ignore_of_repository(Arena *arena, const char *root) {
  const char *git = git_folder_of(arena, root);
  git = folder_named_in(arena, git, "commondir", "", git);
  const IgnoreFile *global = ignore_read(arena, NULL, root, global_excludes(arena, root, git));
  return ignore_read(arena, global, root, path_join(arena, git, "info/exclude"));
}
