// The standard streams and other open files, by number. Bytes pass unchanged. Errors are errno
// values, and 0 is success.

#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

// Waits for at least one byte. `*count` is 0 at the end of the input.
int descriptor_read(int descriptor, void *bytes, size_t room, size_t *count);
// Whether a read would return at once, or comes to within that time.
bool descriptor_has_input(int descriptor, int milliseconds);
// Writes all of it.
int descriptor_write(int descriptor, const void *bytes, size_t length);

bool descriptor_is_terminal(int descriptor);
// Whether it is a terminal that acts on the escape sequences for colour and the cursor.
bool descriptor_takes_escapes(int descriptor);
// In columns; 0 if it is no terminal.
unsigned descriptor_width(int descriptor);
