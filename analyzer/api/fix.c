// Fixing: check, apply the fixes in memory, and check again until nothing changes. Only then are
// the files written, each once.

#include "api/report.h"
#include "base/file.h"
#include "base/path.h"

// A fix that overlaps another, or that another makes possible, waits for the next round. The limit
// only ends fixes that would go on for ever.
enum { MAX_ROUNDS = 500 };

typedef struct {
  const char *path;
  Buffer before, after;
  size_t fixed;
  const char *refusal; // why it is left as it was, or NULL
} Revision;

typedef struct {
  PickleproofProject *project;
  const char *const *paths;
  size_t path_count;
  Map by_path;
  Array(Revision *) revisions;
  Arena arena;
} Job;

// The folder that a write to `path` must stay in: the project, or else what the user named.
static const char *bounds_of(Job *job, const char *path) {
  const PickleproofProject *project = job->project;
  const char *root = project->engine.setup->root;
  if (root && path_below(root, path)) return root;
  if (path_below(project->directory, path)) return project->directory;
  array_each (named, &project->selection->paths)
    if (file_kind(*named) == FILE_FOLDER && path_below(*named, path)) return *named;
  return path_parent(&job->arena, path);
}

static bool leads_outside(Job *job, const char *path) {
  const char *real = file_real_path(&job->arena, path);
  const char *bounds = file_real_path(&job->arena, bounds_of(job, path));
  return real && bounds && !path_below(bounds, real);
}

static const UnsavedText *unsaved_text(const PickleproofProject *project, const char *path) {
  array_each (unsaved, &project->unsaved)
    if (strcmp(unsaved->path, path) == 0) return unsaved;
  return NULL;
}

static Revision *revision_of(Job *job, const Source *source) {
  Revision *revision = map_get(&job->by_path, name_of(source->path));
  if (revision) return revision;
  revision = arena_new(&job->arena, Revision);
  revision->path = arena_text(&job->arena, source->path);
  map_put(&job->arena, &job->by_path, name_of(revision->path), revision);
  array_push(&job->arena, &job->revisions, revision);
  Buffer error = {0};
  if (!source_file_bytes(source, &revision->before, &error))
    revision->refusal = buffer_finish(&error, &job->arena);
  else if (!unsaved_text(job->project, source->path) && leads_outside(job, source->path))
    revision->refusal = "a link leads out of the project";
  return revision;
}

// Gives the analysis the file as the caller has it.
static void restore_text(PickleproofProject *project, const char *path) {
  const UnsavedText *unsaved = unsaved_text(project, path);
  project_set_text(project->engine.code, path, unsaved ? buffer_text(&unsaved->text) : NULL,
                   unsaved ? unsaved->text.length : 0);
}

static void refuse(Job *job, Revision *revision, Buffer *reason) {
  revision->refusal = buffer_finish(reason, &job->arena);
  revision->fixed = 0;
  restore_text(job->project, revision->path);
}

// Returns whether the text that the analysis sees may have changed.
static bool revise(Job *job, const Fixes *fixes) {
  Revision *revision = revision_of(job, fixes->items[0]->source);
  if (revision->refusal) return false;
  const Engine *engine = &job->project->engine;
  Buffer error = {0};
  buffer_free(&revision->after);
  size_t applied = fixer_apply(engine->fixer, fixes, &revision->after, &error);
  revision->fixed += applied;
  if (applied)
    project_set_text(engine->code, revision->path, revision->after.data, revision->after.length);
  else
    refuse(job, revision, &error);
  return true;
}

static bool apply_round(Job *job, const Fixes *fixes, Arena *scratch) {
  bool takes_unsafe = job->project->engine.setup->settings->unsafe_fixes;
  IdMap by_source = {0};
  Array(Fixes *) groups = {0};
  array_each (fix, fixes) {
    if (!*fix || !((*fix)->is_safe || takes_unsafe)) continue;
    Fixes *group = id_map_get(&by_source, id_of((*fix)->source));
    if (!group) {
      group = arena_new(scratch, Fixes);
      id_map_put(scratch, &by_source, id_of((*fix)->source), group);
      array_push(scratch, &groups, group);
    }
    array_push(scratch, group, *fix);
  }
  bool has_changed = false;
  array_each (group, &groups) has_changed |= revise(job, *group);
  return has_changed;
}

static PickleproofStatus fix_in_memory(Job *job, PickleproofReport **report, char **error) {
  for (unsigned round = 0;; round++) {
    Checked checked = {0};
    PickleproofStatus status =
        check_paths(job->project, job->paths, job->path_count, &checked, error);
    bool goes_on =
        !status && round < MAX_ROUNDS && apply_round(job, &checked.fixes, &checked.arena);
    arena_free(&checked.arena);
    if (!goes_on) {
      *report = checked.report;
      return status;
    }
    pickleproof_report_delete(checked.report);
  }
}

// So it is if the file was fixed under another name, through a link.
static bool is_written(const Revision *revision) {
  const Buffer *after = &revision->after;
  Buffer now = {0};
  bool is_same = file_read(revision->path, (unsigned)(after->length / MEBIBYTE + 1), &now, NULL) &&
                 now.length == after->length &&
                 memcmp(buffer_text(&now), buffer_text(after), now.length) == 0;
  buffer_free(&now);
  return is_same;
}

// Returns whether all could be written.
static bool write_files(Job *job) {
  bool is_complete = true;
  array_each (each, &job->revisions) {
    Revision *revision = *each;
    if (!revision->fixed || unsaved_text(job->project, revision->path) || is_written(revision))
      continue;
    Buffer error = {0};
    Source *old = source_from_bytes(revision->path, revision->before.data, revision->before.length);
    if (!source_replace_file(old, revision->after.data, revision->after.length, &error)) {
      refuse(job, revision, &error);
      is_complete = false;
    }
    source_delete(old);
  }
  return is_complete;
}

static int compare_changes(const void *left, const void *right) {
  return strcmp(((const PickleproofChange *)left)->relative_path,
                ((const PickleproofChange *)right)->relative_path);
}

static void record_revisions(const Job *job, PickleproofReport *report) {
  Arena *arena = &report->arena;
  array_each (each, &job->revisions) {
    const Revision *revision = *each;
    const Buffer *after = revision->refusal ? &revision->before : &revision->after;
    PickleproofChange change = {
        .path = arena_text(arena, revision->path),
        .relative_path = path_relative(arena, report->directory, revision->path),
        .before = arena_copy(arena, buffer_text(&revision->before), revision->before.length + 1),
        .after = arena_copy(arena, buffer_text(after), after->length + 1),
        .before_length = revision->before.length,
        .after_length = after->length,
        .fixed = revision->fixed,
        .refusal = revision->refusal ? arena_text(arena, revision->refusal) : NULL,
    };
    array_push(arena, &report->changes, change);
    report->summary.fixed += revision->fixed;
    report->summary.fixed_files += revision->fixed > 0;
  }
  array_sort(&report->changes, compare_changes);
}

PickleproofStatus pickleproof_project_fix(PickleproofProject *project, const char *const *paths,
                                          size_t path_count, PickleproofFixMode mode,
                                          PickleproofReport **report, char **error) {
  Job job = {project, paths, path_count};
  PickleproofStatus status = fix_in_memory(&job, report, error);
  if (!status && mode == PICKLEPROOF_FIX_WRITE && !write_files(&job)) {
    pickleproof_report_delete(*report);
    status = pickleproof_project_check(project, paths, path_count, report, error);
  }
  if (!status) record_revisions(&job, *report);
  array_each (revision, &job.revisions) {
    restore_text(project, (*revision)->path);
    buffer_free(&(*revision)->before);
    buffer_free(&(*revision)->after);
  }
  arena_free(&job.arena);
  return status;
}

const PickleproofChange *pickleproof_report_change(const PickleproofReport *report, size_t index) {
  return index < report->changes.count ? &report->changes.items[index] : NULL;
}
