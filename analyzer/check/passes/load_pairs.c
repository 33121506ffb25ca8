// Matches each torch.load under `weights_only` with the torch.save that wrote its file.

#include "check/passes/load.h"
#include "check/wording.h"
#include "checkpoint/weights_only.h"
#include "flow/values/value.h"

enum { KEYS_THAT_IDENTIFY = 2, SHARED_PER_MISSING_KEY = 3, MAX_OTHER_READERS = 5 };

typedef enum { DIFFERENT, LIKELY, SAME } Likeness;

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// Whether the name has more to it than wildcards and an extension.
static bool is_telling(const char *name) {
  const char *extension = strrchr(name, '.');
  size_t stem = extension ? (size_t)(extension - name) : strlen(name);
  return strspn(name, WILDCARD "_-") < stem;
}

static bool fits(const char *pattern, const char *text) {
  const char *after_wildcard = NULL;
  const char *resume = NULL;
  while (*text) {
    if (*pattern == *WILDCARD) {
      after_wildcard = ++pattern;
      resume = text;
    } else if (*pattern == *text) {
      pattern++, text++;
    } else if (after_wildcard) {
      pattern = after_wildcard;
      text = ++resume;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, WILDCARD)];
}

static bool may_be_equal(const char *a, const char *b) { return fits(a, b) || fits(b, a); }

static const char *without_dot(const char *path) {
  return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

// How many of the keys that are read were saved, or 0 if too many that are needed were not. A
// loader may look for a few that only other versions of the file have.
static int shared_keys(const Checkpoint *save, const Checkpoint *load) {
  int shared = 0;
  int missing = 0;
  array_each (wanted, &load->keys) {
    if (strings_contain(&save->keys, *wanted))
      shared++;
    else if (!strings_contain(&load->optional_keys, *wanted))
      missing++;
  }
  return missing * SHARED_PER_MISSING_KEY <= shared ? shared : 0;
}

static Likeness likeness(const Checkpoint *save, const Checkpoint *load, bool in_one_root) {
  if (in_one_root && save->identity && save->identity == load->identity) return SAME;
  const char *saved = file_name(save->path);
  const char *loaded = file_name(load->path);
  if (is_telling(saved) && is_telling(loaded)) {
    bool has_folders = !strpbrk(save->path, WILDCARD) && !strpbrk(load->path, WILDCARD);
    if (has_folders && strcmp(without_dot(save->path), without_dot(load->path)) != 0) {
      bool may_be_redirected = !(save->is_exact && load->is_exact) && strcmp(saved, loaded) == 0;
      return may_be_redirected ? LIKELY : DIFFERENT;
    }
    return may_be_equal(saved, loaded) ? SAME : DIFFERENT;
  }
  // The path comes from outside. What is read from the file can still tell which one it is.
  if (!may_be_equal(saved, loaded)) return DIFFERENT;
  if (save->is_model) return load->is_model ? LIKELY : DIFFERENT;
  int needed = save->place.module == load->place.module ? 1 : KEYS_THAT_IDENTIFY;
  return shared_keys(save, load) >= needed ? LIKELY : DIFFERENT;
}

static Fault refused_by(Arena *arena, Fault fault, const Checkpoint *load, Likeness likeness,
                        VersionRange torch) {
  Finding *finding = &fault.finding;
  VersionRange strict = {WEIGHTS_ONLY_BY_DEFAULT, ANY_FUTURE_TORCH};
  if (likeness == LIKELY && finding->level == LEVEL_ERROR) finding->level = LEVEL_WARNING;
  if (!load->is_explicit && !versions_overlap(strict, torch)) {
    finding->level = LEVEL_NOTE;
    fault.condition = versions_text(arena, strict);
  }
  finding->use = load->place;
  finding->trace.items =
      arena_copy(arena, finding->trace.items, finding->trace.count * sizeof(TraceStep));
  finding->trace.capacity = finding->trace.count;
  array_push(arena, &finding->trace,
             (TraceStep){load->place, "loaded here, where only weights are allowed"});
  return fault;
}

typedef struct {
  Array(const FileUse *) savers, loaders;
  Allowance allowance;
} Traffic;

typedef enum { ELSEWHERE, IN_ONE_FOLDER, IN_ONE_FILE } Nearness;

static Nearness nearness(const Checkpoint *save, const Checkpoint *load) {
  if (save->place.module == load->place.module) return IN_ONE_FILE;
  const char *saver = save->place.module->path;
  const char *loader = load->place.module->path;
  size_t length = (size_t)(file_name(saver) - saver);
  bool has_same_folder = file_name(loader) == loader + length && !strncmp(saver, loader, length);
  return has_same_folder ? IN_ONE_FOLDER : ELSEWHERE;
}

// Experiments in separate folders often use one file name, and each reads its own.
static bool has_own_writer(const Traffic *traffic, const Checkpoint *load) {
  array_each (saver, &traffic->savers) {
    array_each (save, &(*saver)->saves) {
      if (nearness(save, load) && likeness(save, load, false) == SAME) return true;
    }
  }
  return false;
}

static bool may_read(const Traffic *traffic, const Checkpoint *save, const Checkpoint *load) {
  return nearness(save, load) || !has_own_writer(traffic, load);
}

typedef struct {
  const Checkpoint *load;
  Likeness likeness;
  Nearness nearness;
} Reader;

static bool is_better(Reader a, Reader b) {
  if (a.likeness != b.likeness) return a.likeness > b.likeness;
  if (!a.likeness) return false;
  if (a.load->is_explicit != b.load->is_explicit) return a.load->is_explicit;
  return a.nearness > b.nearness;
}

static Reader best_reader(const Traffic *traffic, const FileUse *saver, const Checkpoint *save) {
  Reader best = {0};
  array_each (loader, &traffic->loaders) {
    array_each (load, &(*loader)->loads) {
      Reader reader = {load, likeness(save, load, *loader == saver), nearness(save, load)};
      if (is_better(reader, best) && may_read(traffic, save, load)) best = reader;
    }
  }
  return best;
}

typedef Array(Place) Places;

static bool has_place(const Places *places, Place wanted) {
  array_each (place, places)
    if (same_place(*place, wanted)) return true;
  return false;
}

// The loads of the file, the best one first. Whoever mends only one would meet the next.
static Places all_readers(const Traffic *traffic, const FileUse *saver, const Checkpoint *save,
                          const Checkpoint *best, Arena *arena) {
  Places places = {0};
  array_push(arena, &places, best->place);
  array_each (loader, &traffic->loaders) {
    array_each (load, &(*loader)->loads) {
      if (places.count > MAX_OTHER_READERS) return places;
      if (load->is_explicit != best->is_explicit || has_place(&places, load->place) ||
          !likeness(save, load, *loader == saver))
        continue;
      if (may_read(traffic, save, load)) array_push(arena, &places, load->place);
    }
  }
  return places;
}

static bool is_allowed(const Allowance *allowance, const Refusal *refusal) {
  if (allowance->is_open) return true;
  array_each (family, &allowance->families) {
    if (!refusal->family || strcmp(*family, refusal->family) == 0) return true;
  }
  return false;
}

static Traffic traffic_of(const RootResults *results, Arena *arena) {
  Traffic traffic = {0};
  array_each (result, results) {
    const FileUse *files = record_of(*result, &load_pass);
    if (!files) continue;
    if (files->saves.count) array_push(arena, &traffic.savers, files);
    if (files->loads.count) array_push(arena, &traffic.loaders, files);
    traffic.allowance.is_open |= files->allowance.is_open;
    array_each (family, &files->allowance.families)
      array_push(arena, &traffic.allowance.families, *family);
  }
  return traffic;
}

void pair_loads(Conclusion *conclusion) {
  Arena *arena = conclusion->arena;
  Traffic traffic = traffic_of(conclusion->results, arena);
  array_each (saver, &traffic.savers) {
    array_each (save, &(*saver)->saves) {
      Reader reader = save->refused.count ? best_reader(&traffic, *saver, save) : (Reader){0};
      if (!reader.load) continue;
      VersionRange torch = project_versions(conclusion->project, reader.load->place.module).torch;
      Places readers = all_readers(&traffic, *saver, save, reader.load, arena);
      array_each (refusal, &save->refused) {
        if (is_allowed(&traffic.allowance, refusal)) continue;
        Fault refused = refused_by(arena, refusal->fault, reader.load, reader.likeness, torch);
        for (uint32_t i = 1; i < readers.count; i++)
          array_push(arena, &refused.finding.trace,
                     (TraceStep){readers.items[i], "also loaded here"});
        array_push(arena, &conclusion->sightings, (Sighting){refused});
      }
    }
  }
}
