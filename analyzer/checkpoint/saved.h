// Looks into a saved checkpoint, and runs none of it.
//
//   formats.c      tells what kind of file it is, and reads its pickle (zip.c, safetensors.c)
//   layout.c       sums up what it holds
//   whereabouts.c  looks for each name of the pickle in the project
//   refusals.c     finds the entries that keep it from loading
//   advice.c       writes the allow list, if one would help and is safe to give

#pragma once

#include "checkpoint/pickle.h"
#include "checkpoint/weights_only.h"
#include "pickleproof.h"
#include "project/project.h"

typedef enum {
  FORMAT_OTHER,
  FORMAT_ZIP,
  FORMAT_LEGACY,
  FORMAT_TAR,
  FORMAT_TORCHSCRIPT,
  FORMAT_PICKLE,
  FORMAT_SAFETENSORS,
} SavedFormat;

// Whether a name may be allowed: it is known, or is a class; it may do anything; it runs code.
typedef enum { TRUST_DATA, TRUST_UNKNOWN, TRUST_NEVER } Trust;

typedef enum {
  HOME_ELSEWHERE, // in a library
  HOME_PROJECT,
  HOME_UNSURE, // not in the project, and perhaps not installed either
  HOME_MAIN,
  HOME_LOST,
} Whereabouts;

// What is known of a kind of value that the loader refuses.
typedef struct {
  const char *names; // see fits_patterns
  const char *what, *cure;
  bool holds_entries;     // of the user's, which are judged on their own
  const char *write_as;   // in an allow list, where the saved name does not import everywhere
  const char *also_needs; // the classes of what a function makes
} KnownKind;

typedef struct {
  PickleproofObstacle record;
  Strings paths;
} Obstacle;

// One for each Global.
typedef struct {
  const Global *global;
  const KnownKind *kind; // or NULL
  Trust trust;
  bool is_refused;
  Whereabouts whereabouts;
  const char *why_lost;
  const char *moved_to; // the one module of the project that now defines it, or NULL
  bool is_own_class, is_own_function;
  bool is_met; // by the walk through the entries
  Obstacle *refusal, *absence;
} Named;

// The code that the pickled names should lead to. It is looked at only if there are such names.
typedef struct {
  Project *project;
  const Environment *environment; // or NULL
  Strings (*list_files)(void *context, Arena *arena);
  void *context;
} OwnCode;

typedef struct {
  const char *path;
  VersionRange torch;
  Arena *arena;

  SavedFormat format;
  Pickle pickle;
  const char *limit; // the one that kept the file from being read, or NULL
  Named *named;
  Array(Obstacle *) obstacles;
  Array(const PickleproofEntry *) entries;
  bool defies_allow_lists; // no `safe_globals` would make it load
  PickleproofCheckpoint record;
} SavedFile;

// Fills in `record`, unless it sets `limit`. `code` may be NULL.
void inspect_saved_file(SavedFile *file, Stream *stream, const OwnCode *code);

// Whether the file starts as a checkpoint does. Reads a few bytes.
bool looks_like_checkpoint(const char *path);

/* Between the files of this folder */

static inline bool is_strict(const SavedFile *file) {
  return file->torch.newest >= WEIGHTS_ONLY_BY_DEFAULT;
}

// The oldest version that loads with `weights_only` unasked, else the oldest. Later ones take more.
unsigned judging_version(const SavedFile *file);

Obstacle *add_obstacle(SavedFile *file, const char *kind, bool blocks, const char *message,
                       const char *help);
// The file is cut short or corrupt.
void add_damage(SavedFile *file, const char *message);

void read_format(SavedFile *file, Stream *stream);
void read_zip(SavedFile *file, Stream *stream);
void read_safetensors(SavedFile *file, Stream *stream);
// Reads the file's pickle. False, with an obstacle or a limit, unless it is whole.
bool read_pickle(SavedFile *file, Stream *stream);

// The data of one or more tensors.
typedef struct {
  const char *key, *device;
  uint64_t bytes;
  unsigned element_size;
} Storage;

// False if the item is something else.
bool storage_of(const Item *item, Storage *storage);
// The storages of the pickle, each once.
typedef Array(Storage) Storages;
Storages storages_of(const SavedFile *file);
// The size of the tensor's elements; false if the item is no tensor.
bool tensor_size(const Item *item, uint64_t *bytes);
bool is_model(const Item *item);

typedef struct {
  const char *key;
  uint64_t bytes;
} KeyedTensor;

typedef Array(KeyedTensor) KeyedTensors;

void describe_layout(SavedFile *file);
// For a file that holds only weights.
void describe_weights(SavedFile *file, const KeyedTensors *tensors);
// `a.b`, `a[0]` or `a['b.c']`.
void add_key_to_path(Buffer *path, const Item *key);
bool is_dotted_name(const char *text);

const KnownKind *known_kind(const Global *global);
Trust trust_in(const Named *named);
// Whether it is a class, as far as the pickle, the project or the custom of capitals tells.
bool is_class(const Named *named);

void find_whereabouts(SavedFile *file, const OwnCode *code);
void find_refusals(SavedFile *file);
void give_advice(SavedFile *file);
