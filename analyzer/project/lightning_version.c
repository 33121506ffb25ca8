// Which Lightning a project runs under. It decides whether checkpoints are loaded as weights only.

#include "base/file.h"
#include "base/path.h"
#include "project/data.h"
#include "project/specifier.h"

#define PIN_FILES                                                                                  \
  "requirements.txt pyproject.toml setup.py setup.cfg environment.yml environment.yaml"

// lightning-2.5.1.dist-info
static unsigned installed_in(const char *site, Arena *arena) {
  FolderEntries entries = {0};
  (void)folder_list(site, arena, &entries);
  unsigned oldest = 0;
  array_each (entry, &entries) {
    Name package = name_of_bytes(entry->name, strcspn(entry->name, "-"));
    if (!entry->name[package.length] || !name_in_list(package, "lightning pytorch_lightning"))
      continue;
    char *end = NULL;
    unsigned major = (unsigned)strtoul(entry->name + package.length + 1, &end, 10);
    unsigned version = TORCH_VERSION(major, (unsigned)strtoul(end + (*end == '.'), NULL, 10));
    if (!oldest || version < oldest) oldest = version;
  }
  return oldest;
}

// lightning[extra]>=2.1,<2.5
static unsigned pinned_in(const char *path, Arena *arena) {
  Buffer text = {0};
  unsigned newest = 0;
  const char *at = file_read(path, 1, &text, NULL) ? buffer_text(&text) : "";
  while (!newest && (at = strstr(at, "lightning"))) {
    at += strlen("lightning");
    if (*at == '[') at += strcspn(at, "]\n") + (at[strcspn(at, "]\n")] == ']');
    at += strspn(at, " ");
    if (strncmp(at, "= \"", 3) == 0) at += 3;
    Name specifier = name_of_bytes(at, strspn(at, "<>=!~^,.*0123456789 "));
    VersionRange range;
    if (specifier.length && specifier_range(name_text(arena, specifier), &range))
      newest = range.newest;
  }
  buffer_free(&text);
  return newest;
}

unsigned project_lightning_version(Project *project, const Module *user, Arena *arena) {
  const Region *region = project_region(project, user);
  unsigned version = 0;
  for (uint32_t i = 0; region && region->environment && i < region->environment->sites.count; i++)
    if (!version) version = installed_in(region->environment->sites.items[i], arena);
  const char *files = PIN_FILES;
  for (Name file; !version && next_word(&files, &file);) {
    const char *path = project_locate(project, user, name_text(arena, file), arena);
    if (path) version = pinned_in(path, arena);
  }
  return version;
}
