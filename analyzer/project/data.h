// Configuration files. YAML, JSON and TOML are lowered to the nodes of Python's literals, so that a
// setting has a place that a trace can show. Such a file is a Module whose Unit has no code.

#pragma once

#include "project/project.h"

enum {
  MAX_DATA_KIBIBYTES = 512, // a larger file holds data, not settings, and stays unknown
  MAX_DATA_VALUES = 20000,  // likewise; each alias counts as all that it stands for
  MAX_DATA_DEPTH = 64,
};

// What a trace says at the line of a setting.
#define SETTING_STEP "set in the configuration"

typedef struct {
  // A NODE_PAIR spans its key and a value on the same line. YAML's `<<` is a NODE_DOUBLE_STARRED,
  // and a value with a tag is NODE_UNKNOWN. NULL if the file is broken or past a limit.
  const Node *root;
  Problem problem; // `message` is NULL unless it is broken
  Arena arena;
} Data;

// Parses the file on first use. Valid as long as its Unit.
const Data *project_data(Project *project, const Module *file);
// What a scalar without quotes means in YAML 1.1.
Node *plain_scalar(Arena *arena, Name text);

// The file or folder that a program in `user` means by a path, or NULL. A relative path is tried
// from the program's folder upwards. Nothing outside the project is found.
const char *project_locate(Project *project, const Module *user, const char *path, Arena *arena);
// The module of such a file, which unlike project_module leaves what is checked as it is.
const Module *project_file(Project *project, const char *path);
// The folder above which no file belongs to the project of `user`.
const char *project_boundary(Project *project, const Module *user, Arena *arena);
// The files below a folder that have one of these endings, sorted. What training runs write and
// environments are left out.
Strings files_below(Project *project, const char *folder, const char *endings, Arena *arena);

// The project's own files with a decorated definition that has this name, or whose decorators quote
// it. They may register it without anyone importing them by name.
Modules project_definers(Project *project, Name name, Arena *arena);

// The installed Lightning, or else the newest that the project's pins allow; 0 if they do not say.
unsigned project_lightning_version(Project *project, const Module *user, Arena *arena);

// Private to this folder.
Node *data_node(Arena *arena, NodeKind kind, Span span, const Nodes *children);
void read_yaml(const Source *source, Data *data);
