// Reads the comments `# pickleproof: ignore[rule, rule] reason` and `# pickleproof:
// ignore-file[...]`.

#pragma once

#include "source/source.h"

typedef struct {
  Name name;
  Span span;
  bool is_used; // it has silenced a finding
} NamedRule;

typedef struct {
  Span span; // from its `#` to the end of the list, or of the word if there is no list
  bool is_for_file;
  const char *flaw;       // why it means nothing, or NULL
  Array(NamedRule) rules; // none means all
  bool is_used;
} Directive;

typedef Array(Directive) Directives;

// Appends the directives in the comment at `comment` of `text`. Each follows a `#` of its own, so
// that they can share a line with the comments of other tools.
void directives_read(const char *text, Span comment, Arena *arena, Directives *directives);
