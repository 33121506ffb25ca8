// Version specifiers and the files that hold them, read for PyTorch's major and minor numbers.
// Private to this folder.

#pragma once

#include "syntax/rules.h"

// Reads "2.3.1+cu121", ">=2.1,<2.6", Poetry's "^2.1" or conda's "=2.1". An open end stops at the
// oldest or newest known version. False if it is no specifier, or allows all versions or none.
bool specifier_range(const char *text, VersionRange *range);

// What a file says about PyTorch: all versions that any of its entries allows.
typedef struct {
  bool is_found;
  VersionRange range;
  Strings includes; // the files that a requirements file names after -r and -c
} Pin;

// Each takes a file's text, which ends in NUL.
typedef void PinReader(Arena *arena, const char *text, Pin *pin);
PinReader pin_of_toml_lock, pin_of_pipfile_lock, pin_of_requirements, pin_of_pyproject,
    pin_of_pipfile, pin_of_setup_py, pin_of_setup_cfg, pin_of_conda_environment;
