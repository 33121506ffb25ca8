// The Windows API, and the ways between its UTF-16 and error codes and our UTF-8 and errno values.

#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/buffer.h"

// Both end in NUL. What is not valid becomes U+FFFD. `count` may be NULL.
wchar_t *to_wide(Arena *arena, const char *text, size_t length, size_t *count);
char *from_wide(Arena *arena, const wchar_t *text);

// A path in the form that the system takes at any length.
const wchar_t *wide_path(Arena *arena, const char *path);
// The other way: with `/`, and without the prefix for long paths.
char *path_from_wide(Arena *arena, const wchar_t *path);

// GetLastError() as an errno value.
int last_errno(void);

// Makes Ctrl-C wait until no temporary file is left.
void finish_writes_on_interrupt(void);
