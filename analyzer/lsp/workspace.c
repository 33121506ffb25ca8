// Every project is told of every open file, as it may import those of another. Only a file's own
// Home names it in a check.

#include "lsp/workspace.h"

#include "base/path.h"
#include "lsp/uri.h"

// Editors close one file before they open the next, and a project is dear to read again.
enum { MAX_DORMANT_HOMES = 2 };

void workspace_add_folder(Workspace *workspace, const char *uri) {
  char *path = uri ? uri_to_path(uri) : NULL;
  if (!path) return;
  workspace_remove_folder(workspace, uri);
  array_push(NULL, &workspace->folders, path);
}

void workspace_remove_folder(Workspace *workspace, const char *uri) {
  char *path = uri ? uri_to_path(uri) : NULL;
  for (uint32_t i = workspace->folders.count; path && i--;) {
    char *folder = workspace->folders.items[i];
    if (strcmp(folder, path) != 0) continue;
    array_remove(&workspace->folders, folder);
    free(folder);
  }
  free(path);
}

const char *workspace_main_folder(const Workspace *workspace) {
  return workspace->folders.count ? workspace->folders.items[0] : workspace->working_directory;
}

static const char *directory_for(const Workspace *workspace, const OpenFile *file) {
  const char *innermost = NULL;
  array_each (folder, &workspace->folders)
    if (path_below(*folder, file->path) && (!innermost || path_below(innermost, *folder)))
      innermost = *folder;
  return innermost ? innermost : workspace->working_directory;
}

// The same trouble is met at every refresh, and shown only the first time. Frees `error`.
static void complain(Workspace *workspace, char *error, const char *consequence) {
  uint32_t at = 0;
  while (at < workspace->complaints.count && strcmp(workspace->complaints.items[at], error) != 0)
    at++;
  if (at == workspace->complaints.count) {
    channel_show(workspace->channel, MESSAGE_ERROR, "pickleproof: %s (%s)", error, consequence);
    array_push(NULL, &workspace->complaints, must_duplicate(error));
  }
  free(error);
  if (at < workspace->renewed) return;
  char **complaints = workspace->complaints.items;
  char *renewed = complaints[at];
  complaints[at] = complaints[workspace->renewed];
  complaints[workspace->renewed++] = renewed;
}

static void forget_mended_complaints(Workspace *workspace) {
  while (workspace->complaints.count > workspace->renewed)
    free(workspace->complaints.items[--workspace->complaints.count]);
}

// Only to `only`, unless that is NULL. `content` NULL stands for the disk.
static void tell_homes(Workspace *workspace, const OpenFile *file, const Buffer *content,
                       const Home *only) {
  array_each (home, &workspace->homes) {
    if (only && *home != only) continue;
    pickleproof_project_set_decoded_text((*home)->project, file->path,
                                         content ? buffer_text(content) : NULL,
                                         content ? content->length : 0);
    (*home)->is_stale = true;
  }
}

static void send_text(Workspace *workspace, const OpenFile *file, const Home *only) {
  Buffer content = {0};
  file_content(workspace->documents, file, &content);
  tell_homes(workspace, file, &content, only);
  buffer_free(&content);
}

static void log_setup(Workspace *workspace, const Home *home) {
  const char *source = NULL;
  const char *version = pickleproof_project_torch_version(home->project, &source);
  const char *settings = pickleproof_project_settings_file(home->project);
  channel_log(workspace->channel, MESSAGE_INFO, "checking %s for PyTorch %s (%s), with %s",
              pickleproof_project_root(home->project), version, source,
              settings ? settings : "no settings file");
}

// NULL if the settings are broken.
static Home *home_new(Workspace *workspace, const char *directory, const OpenFile *first) {
  PickleproofOptions *options = pickleproof_options_copy(workspace->options);
  pickleproof_options_add_path(options, first->path);
  PickleproofProject *project = NULL;
  char *error = NULL;
  PickleproofStatus status = pickleproof_project_open(directory, options, &project, &error);
  pickleproof_options_delete(options);
  if (status) {
    complain(workspace, error, "files are not checked until this is mended");
    return NULL;
  }
  Home *home = must_allocate(sizeof *home);
  *home = (Home){must_duplicate(directory), project};
  array_push(NULL, &workspace->homes, home);
  array_each (file, &workspace->documents->files)
    if (!(*file)->is_edited) send_text(workspace, *file, home);
  log_setup(workspace, home);
  return home;
}

static void home_delete(Workspace *workspace, Home *home) {
  array_remove(&workspace->homes, home);
  pickleproof_report_delete(home->report);
  pickleproof_project_delete(home->project);
  free(home->directory);
  free(home);
}

// False if its settings are broken.
static bool refresh_home(Workspace *workspace, Home *home) {
  bool changed = false;
  char *error = NULL;
  PickleproofStatus status = pickleproof_project_refresh(home->project, &changed, &error);
  home->is_stale |= changed;
  if (status) complain(workspace, error, "the earlier settings hold until this is mended");
  return status == PICKLEPROOF_OK;
}

static bool suits(const Workspace *workspace, const Home *home, const OpenFile *file) {
  return strcmp(home->directory, directory_for(workspace, file)) == 0 &&
         pickleproof_project_suits(home->project, file->path);
}

static Home *home_for(Workspace *workspace, const OpenFile *file) {
  array_each (home, &workspace->homes) {
    if (!suits(workspace, *home, file)) continue;
    // The refresh may give a dormant project other settings, from the path that it was opened for.
    if (!(*home)->is_dormant) return *home;
    if (refresh_home(workspace, *home) && suits(workspace, *home, file)) return *home;
  }
  return home_new(workspace, directory_for(workspace, file), file);
}

static void move_file(Workspace *workspace, OpenFile *file, Home *home) {
  bool is_excluded = home && pickleproof_project_excludes(home->project, file->path);
  if (home == file->home && is_excluded == file->is_excluded) return;
  if (is_excluded)
    channel_log(workspace->channel, MESSAGE_INFO, "%s is excluded by the settings", file->path);
  if (file->home) file->home->is_stale = true;
  file->home = home;
  file->is_excluded = is_excluded;
  if (!home) return;
  home->is_stale = true;
  home->is_dormant = false;
}

void workspace_admit(Workspace *workspace, OpenFile *file) {
  move_file(workspace, file, home_for(workspace, file));
}

void workspace_close(Workspace *workspace, OpenFile *file) {
  tell_homes(workspace, file, NULL, NULL);
  close_file(workspace->documents, file);
}

void workspace_refresh(Workspace *workspace) {
  workspace->renewed = 0;
  Array(OpenFile *) strays = {0};
  array_each (home, &workspace->homes) {
    if ((*home)->is_dormant || !refresh_home(workspace, *home)) continue;
    array_each (file, &workspace->documents->files) {
      if ((*file)->home != *home) continue;
      if (suits(workspace, *home, *file))
        move_file(workspace, *file, *home);
      else
        array_push(NULL, &strays, *file);
    }
  }
  array_each (file, &workspace->documents->files)
    if (!(*file)->home) array_push(NULL, &strays, *file);
  array_each (file, &strays) workspace_admit(workspace, *file);
  array_free(&strays);
  forget_mended_complaints(workspace);
}

bool workspace_is_stale(const Workspace *workspace) {
  array_each (file, &workspace->documents->files)
    if ((*file)->is_edited) return true;
  array_each (home, &workspace->homes)
    if ((*home)->is_stale) return true;
  return false;
}

static bool check_home(Workspace *workspace, Home *home) {
  Strings paths = {0};
  home->is_dormant = true;
  array_each (file, &workspace->documents->files) {
    if ((*file)->home != home) continue;
    home->is_dormant = false;
    if (!(*file)->is_excluded) array_push(NULL, &paths, (*file)->path);
  }
  PickleproofReport *report = NULL;
  char *error = NULL;
  PickleproofStatus status = PICKLEPROOF_OK;
  if (paths.count)
    status = pickleproof_project_check(home->project, paths.items, paths.count, &report, &error);
  array_free(&paths);
  if (status && status != PICKLEPROOF_CANCELLED)
    channel_log(workspace->channel, MESSAGE_ERROR, "%s", error);
  free(error);
  if (status == PICKLEPROOF_CANCELLED) return false;
  pickleproof_report_delete(home->report);
  home->report = report;
  home->is_stale = false;
  return true;
}

// The newest stay.
static void drop_dormant_homes(Workspace *workspace) {
  uint32_t dormant = 0;
  for (uint32_t i = workspace->homes.count; i--;) {
    Home *home = workspace->homes.items[i];
    if (home->is_dormant && ++dormant > MAX_DORMANT_HOMES) home_delete(workspace, home);
  }
}

bool workspace_check(Workspace *workspace, PickleproofProgress *progress, void *context) {
  array_each (file, &workspace->documents->files) {
    if ((*file)->is_edited) send_text(workspace, *file, NULL);
    (*file)->is_edited = false;
  }
  array_each (home, &workspace->homes) {
    pickleproof_project_set_progress((*home)->project, progress, context);
    if ((*home)->is_stale && !check_home(workspace, *home)) return false;
  }
  drop_dormant_homes(workspace);
  return true;
}

void workspace_free(Workspace *workspace) {
  while (workspace->homes.count) home_delete(workspace, array_last(&workspace->homes));
  array_free(&workspace->homes);
  array_each (folder, &workspace->folders) free(*folder);
  array_free(&workspace->folders);
  array_each (complaint, &workspace->complaints) free(*complaint);
  array_free(&workspace->complaints);
}
