// Last words. If the program dies of a fault of its own, it names the file that it was working on
// and asks for a report.

#pragma once

// Only a program may call this, never the library. A sanitizer's own handlers are left in place.
// The version is borrowed.
void crash_install_handlers(const char *version);

// Says what this thread works on from now on; NULL is nothing. The path is borrowed. Returns the
// earlier one, to be put back when that work is done.
const char *crash_note_file(const char *path);
