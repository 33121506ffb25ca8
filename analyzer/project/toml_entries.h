// Cuts TOML into entries: headers, and keys with their values. Private to this folder.
//
// The grammar is then given one entry at a time. So the tables of other tools are never parsed,
// and neither their size nor their syntax concerns us.

#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_TOML_DEPTH = 32 };

typedef struct {
  size_t start, end;
  bool is_open;     // the file ended inside it
  bool is_too_deep; // its brackets nest deeper than the limit
} TomlEntry;

// Steps to the next entry of `text`, which ends in LF; start with a zeroed one. False at the end.
// The grammar knows TOML 1.0, so the line breaks, comments and last comma that 1.1 allows in an
// inline table are overwritten with spaces.
bool toml_next_entry(char *text, TomlEntry *entry);
