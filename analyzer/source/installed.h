// Tells what `pip install --target` put into a folder from the code that was there already.

#pragma once

#include "base/file.h"

// Whether the entries hold a record of an installed package.
bool has_installation_record(const FolderEntries *entries);
// The names of the folder's entries that belong to installed packages.
Strings installed_names(const char *folder, const FolderEntries *entries, Arena *arena);
