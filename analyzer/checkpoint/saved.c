// The steps of an inspection, in order.

#include "checkpoint/saved.h"

static const struct {
  const char *name, *description;
} FORMATS[] = {
    [FORMAT_OTHER] = {"other", "not a checkpoint"},
    [FORMAT_ZIP] = {"zip", "a PyTorch checkpoint"},
    [FORMAT_LEGACY] = {"legacy", "a PyTorch checkpoint in the format from before 1.6"},
    [FORMAT_TAR] = {"tar", "a PyTorch checkpoint in the earliest format, a tar archive"},
    [FORMAT_TORCHSCRIPT] = {"torchscript", "a TorchScript archive"},
    [FORMAT_PICKLE] = {"pickle", "a plain pickle"},
    [FORMAT_SAFETENSORS] = {"safetensors", "a safetensors file"},
};

unsigned judging_version(const SavedFile *file) {
  bool starts_lax = is_strict(file) && file->torch.oldest < WEIGHTS_ONLY_BY_DEFAULT;
  return starts_lax ? WEIGHTS_ONLY_BY_DEFAULT : file->torch.oldest;
}

Obstacle *add_obstacle(SavedFile *file, const char *kind, bool blocks, const char *message,
                       const char *help) {
  Obstacle *obstacle = arena_new(file->arena, Obstacle);
  obstacle->record =
      (PickleproofObstacle){.kind = kind, .blocks = blocks, .message = message, .help = help};
  array_push(file->arena, &file->obstacles, obstacle);
  return obstacle;
}

void add_damage(SavedFile *file, const char *message) {
  add_obstacle(file, "damaged", true, message,
               "Download or copy it again, and compare the sizes. If saving was interrupted or the "
               "disk was full, go back to an earlier checkpoint.");
}

static void name_globals(SavedFile *file, const OwnCode *code) {
  file->named = arena_new_array(file->arena, Named, file->pickle.globals.count + 1);
  array_each (global, &file->pickle.globals) {
    const char *name = (*global)->full_name;
    // Each tensor of a plain pickle has this, and none would once torch.save had written it.
    bool is_incidental =
        file->format == FORMAT_PICKLE && strcmp(name, "torch.storage._load_from_bytes") == 0;
    bool is_refused = !is_incidental && weights_only_allows_from(name) > judging_version(file);
    file->named[(*global)->index] = (Named){*global, known_kind(*global), .is_refused = is_refused};
  }
  find_whereabouts(file, code);
  for (uint32_t i = 0; i < file->pickle.globals.count; i++)
    file->named[i].trust = trust_in(&file->named[i]);
}

// Code that would run comes first, then the rest of what blocks.
static int rank_of(const Obstacle *obstacle) {
  return strcmp(obstacle->record.kind, "code") == 0 ? 0 : 2 - obstacle->record.blocks;
}

static void fill_record(SavedFile *file) {
  PickleproofCheckpoint *record = &file->record;
  Array(const PickleproofObstacle *) sorted = {0};
  record->loads = true;
  for (int rank = 0; rank <= 2; rank++) {
    array_each (each, &file->obstacles) {
      Obstacle *obstacle = *each;
      if (rank_of(obstacle) != rank) continue;
      obstacle->record.paths = obstacle->paths.items;
      obstacle->record.path_count = obstacle->paths.count;
      record->loads &= !obstacle->record.blocks;
      array_push(file->arena, &sorted, &obstacle->record);
    }
  }
  record->obstacles = sorted.items;
  record->obstacle_count = sorted.count;
  record->entries = file->entries.items;
  record->entry_count = file->entries.count;
  record->format = FORMATS[file->format].name;
  if (!record->description) record->description = FORMATS[file->format].description;
  if (!record->loader) record->loader = "torch.load";
}

void inspect_saved_file(SavedFile *file, Stream *stream, const OwnCode *code) {
  file->record.size = stream->size;
  read_format(file, stream);
  if (file->limit) return;
  // A pickle that breaks off has run up to there, so its names still count.
  name_globals(file, code);
  if (file->pickle.root) describe_layout(file);
  find_refusals(file);
  give_advice(file);
  fill_record(file);
}
