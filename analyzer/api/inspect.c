// Inspecting a checkpoint, with the project's PyTorch and the project's code.

#include "api/project.h"
#include "base/path.h"
#include "checkpoint/saved.h"

struct PickleproofInspection {
  SavedFile file;
  Arena arena;
};

typedef struct {
  const PickleproofProject *project;
  const char *path; // of the checkpoint, absolute
} Surroundings;

// The code around the project's directory, and around the checkpoint if that lies below it.
static Strings list_code(void *context, Arena *arena) {
  const Surroundings *around = context;
  const char *directory = around->project->directory;
  Strings places = {0};
  array_push(arena, &places, path_join(arena, directory, "__main__.py"));
  if (path_below(directory, around->path)) array_push(arena, &places, around->path);
  Strings files = {0};
  walk_surroundings(&places, &(Strings){0}, &around->project->engine.setup->settings->walk, arena,
                    &files);
  return files;
}

PickleproofStatus pickleproof_project_inspect(PickleproofProject *project, const char *path,
                                              PickleproofInspection **inspection, char **error) {
  PickleproofInspection *made = must_allocate_zeroed(1, sizeof(PickleproofInspection));
  Arena *arena = &made->arena;
  SavedFile *file = &made->file;
  *file = (SavedFile){arena_text(arena, path), project->engine.setup->region->torch.range, arena};
  file->record.path = file->path;
  Surroundings around = {project, path_absolute(arena, project->directory, path)};
  Buffer message = {0};
  buffer_printf(&message, "%s: ", path);
  Stream stream;
  bool is_open = stream_open(&stream, around.path, &message);
  if (is_open) {
    const Environment *environment = project->engine.setup->region->environment;
    inspect_saved_file(file, &stream,
                       &(OwnCode){project->engine.code, environment, list_code, &around});
    stream_close(&stream);
  }
  if (file->limit) buffer_add(&message, file->limit);
  *inspection = is_open && !file->limit ? made : NULL;
  if (!*inspection) {
    pickleproof_inspection_delete(made);
    return fail_with(PICKLEPROOF_IO_ERROR, &message, error);
  }
  buffer_free(&message);
  return PICKLEPROOF_OK;
}

const PickleproofCheckpoint *
pickleproof_inspection_checkpoint(const PickleproofInspection *inspection) {
  return &inspection->file.record;
}

void pickleproof_inspection_delete(PickleproofInspection *inspection) {
  if (!inspection) return;
  arena_free(&inspection->arena);
  free(inspection);
}
