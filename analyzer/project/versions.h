// The versions of PyTorch and Python that code is judged by.

#pragma once

#include "syntax/rules.h"

#define PYTHON_VERSION(major, minor) TORCH_VERSION(major, minor)
enum { OLDEST_KNOWN_PYTHON = PYTHON_VERSION(3, 8), NEWEST_KNOWN_PYTHON = PYTHON_VERSION(3, 14) };
// Python 3.14 breaks code that all earlier ones run, so it takes a word from the project.
enum { ASSUMED_PYTHON = PYTHON_VERSION(3, 13) };

// A fault of any of these versions counts.
typedef struct {
  VersionRange torch, python;
  bool has_old_transformers; // the pins or the environment rule out version 5 and later
} Versions;
