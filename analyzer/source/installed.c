// Each installed package has a folder NAME-VERSION.dist-info, whose RECORD lists its files.

#include "source/installed.h"

#include "base/path.h"

enum { MAX_RECORD_MEBIBYTES = 32 };

static bool is_record(const FolderEntry *entry) {
  return entry->kind == FILE_FOLDER && name_ends_with(name_of(entry->name), ".dist-info");
}

bool has_installation_record(const FolderEntries *entries) {
  array_each (entry, entries)
    if (is_record(entry)) return true;
  return false;
}

static void add_recorded(const char *record, Arena *arena, Strings *names) {
  Name last = {0};
  for (const char *line = record; *(line += strspn(line, "\r\n\"")); line += strcspn(line, "\n")) {
    Name top = name_of_bytes(line, strcspn(line, "/\\,\"\r\n"));
    if (name_equals(top, last)) continue;
    last = top;
    // Programs are recorded as ../../bin/NAME, and end up in bin.
    array_push(arena, names, name_is(top, "..") ? "bin" : name_text(arena, top));
  }
}

// Building a wheel leaves such a folder beside the project's own package, with no RECORD in it.
static bool may_be_own_sources(const char *folder) {
  return strcmp(path_name(folder), "src") == 0 || folder_has(folder, "pyproject.toml") ||
         folder_has(folder, "setup.py");
}

Strings installed_names(const char *folder, const FolderEntries *entries, Arena *arena) {
  Strings names = {0};
  array_each (entry, entries) {
    if (!is_record(entry)) continue;
    Buffer record = {0};
    const char *path = path_join(arena, path_join(arena, folder, entry->name), "RECORD");
    (void)file_read(path, MAX_RECORD_MEBIBYTES, &record, NULL);
    add_recorded(buffer_text(&record), arena, &names);
    if (record.length || !may_be_own_sources(folder))
      array_push(arena, &names,
                 name_text(arena, name_of_bytes(entry->name, strcspn(entry->name, "-"))));
    buffer_free(&record);
  }
  return names;
}
