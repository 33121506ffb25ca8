// What a project's files say of the versions of PyTorch and Python. Private to this folder.

#pragma once

#include "project/specifier.h"
#include "source/source.h"

typedef enum { PINNED_TORCH, PINNED_PYTHON, PINNED_TRANSFORMERS, PINNED_COUNT } Pinned;

// The entries of one file for one of the two.
typedef struct {
  uint32_t demands, choices;
  VersionRange demanded; // what all entries allow that hold everywhere
  VersionRange chosen;   // what any allows that is for some platform, or in a lock file
} Entries;

typedef struct {
  Arena *arena;
  Entries of[PINNED_COUNT];
  Strings includes;  // the files that a requirements file names after -r and -c
  const char *fault; // why some of the file could not be read, or NULL
  uint32_t fault_line;
} PinFile;

// False if the entries allow every version.
bool entries_range(const Entries *entries, VersionRange *range);

// PINNED_COUNT if the package, in pip's or conda's spelling, is neither.
Pinned pinned_named(Name package);
// False if the specifier cannot be read.
bool pin_add(PinFile *file, Pinned pinned, Name specifier, bool is_choice);
// "torch[extra] >= 2.1 ; marker", "channel::pytorch 2.1.* *cuda*", or the address of a package.
void pin_add_requirement(PinFile *file, const char *text, bool is_choice);

// Each takes a file's text, which ends in NUL.
typedef void PinReader(PinFile *file, const char *text);
PinReader pins_of_requirements, pins_of_setup_py, pins_of_setup_cfg, pins_of_conda_environment,
    pins_of_conda_lock, pins_of_pipfile_lock, pins_of_python_version, pins_of_toml_lock,
    pins_of_pyproject, pins_of_pipfile, pins_of_pixi, pins_of_script;

// What the files of a folder say together.
typedef struct {
  VersionRange range; // its ends may be open
  const char *path;   // of the file that gave it; NULL if none did
  bool is_locked;
} Pin;

Problem pin_problem(Arena *arena, const char *path, uint32_t line, const char *reason);
// Fills `pins`, by Pinned. A file that cannot be read becomes a Problem.
void pins_of_folder(const char *folder, Pin *pins, Arena *arena, Problems *problems);
// Takes the place of a range in `pin`, if it is a lock or a single version within that range.
void pin_refine(Pin *pin, Pin other);
