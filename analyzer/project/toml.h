// Reads the wanted part of a TOML file into a tree. Private to this folder.

#pragma once

#include "base/map.h"

typedef enum {
  TOML_TABLE,
  TOML_ARRAY,
  TOML_STRING,
  TOML_INTEGER,
  TOML_FLOAT,
  TOML_BOOLEAN,
  TOML_TIME,
} TomlKind;

typedef struct TomlValue {
  TomlKind kind;
  uint32_t line;
  const char *key;                 // under which a table has it
  const char *text;                // of a string, unescaped; of other plain values, as written
  Array(struct TomlValue *) items; // of an array or a table, in the file's order
  Map by_key;
  bool is_defined, is_closed; // a header may not name it again; nothing may be added to it
} TomlValue;

typedef struct {
  uint32_t line;
  const char *message; // NULL if all is well
} TomlError;

// Reads the table with the dotted name `wanted`, which is "" for the whole file; NULL if it is not
// there. Faults in other tables do not matter. After an error, what came before it is returned.
const TomlValue *toml_read(Arena *arena, const char *text, size_t length, const char *wanted,
                           TomlError *error);

// The value under a dotted name of plain keys, or NULL. `table` may be NULL or of another kind.
const TomlValue *toml_get(const TomlValue *table, const char *dotted);
