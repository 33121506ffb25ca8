// The files that a project writes with torch.save and reads with torch.load.
//
// The two are usually far apart, so each root only records what it puts into a file and what it
// asks of one. When all roots are done, pairing.c says which saves a load may meet, and two checks
// build on that: `load`, on what the weights-only loader refuses, and `restore`, on the keys.

#pragma once

#include "check/guards.h"
#include "check/pass.h"

// Nodes do not outlive their root. These two stand for them, and are only ever compared.
typedef uint64_t CodeId;
typedef const void *ClassId;

// What a wrapper puts before each key of a state dict.
typedef struct {
  const char *text;      // "module._orig_mod."; empty for a bare model
  Place wrapping;        // the outermost call that adds to it
  CodeId call;           // the same
  CodeId chooser;        // the function that decides whether that call runs, or 0
  const char *condition; // and how it decides, or NULL
  bool needs_option;     // that nobody is seen to pass
  bool is_handed_out;    // some function returns the wrapper
  Place use;             // the call that takes or loads the state dict
} Prefix;

// How a model names its weights, on the paths that lead to one place.
typedef struct {
  Array(Prefix) prefixes;
  bool has_unknown;  // on some path we cannot tell
  bool is_presumed;  // the model is unknown, and nothing in sight wraps it
  bool is_unwrapped; // on some path it is unknown, but the code takes any wrapper off
  ClassId class;     // of the bare model, if the project defines it
} Naming;

typedef enum {
  FORM_UNKNOWN = 1 << 0,
  FORM_DICT = 1 << 1,
  FORM_WEIGHTS = 1 << 2, // a model's state dict
  FORM_OPTIMIZER = 1 << 3,
  FORM_SCHEDULER = 1 << 4,
  FORM_MODEL = 1 << 5, // a whole one
} Form;

// What is saved, or one entry of that.
typedef struct Content {
  const char *key;
  unsigned forms; // Form bits, one for each that it may have
  Place place;
  Array(struct Content *) entries;
  bool has_more_entries;
  Naming naming;
} Content;

// What the program asks of a loaded value, or of one entry of that.
typedef struct Demand {
  const char *key;
  Place place;      // where the key is first read
  bool is_optional; // the program can do without the key
  bool is_tested;   // it looks at what it has got before it goes on
  bool is_edited;   // it changes the value, or gives it to code that we cannot see
  Array(struct Demand *) entries;

  Form form; // what the value is used as, or 0
  Place use;
  bool is_one_way;             // the program has others to use the value
  bool is_lenient;             // keys that do not fit are passed over
  bool is_for_unknown;         // we cannot see whose `load_state_dict` gets it
  bool is_renamed;             // the model gets a dict that was made from it
  const char *removed, *added; // by that renaming
  Naming naming;
} Demand;

// A value that the weights-only loader would refuse.
typedef struct {
  Fault fault;
  Strings needs;          // the names that an allow list must have; each is a list of alternatives
  unsigned hopeless_from; // the version from which no allow list helps
  bool is_annotated;      // only an annotation says what the value is
} Refusal;

typedef enum { PURPOSE_UNKNOWN, PURPOSE_RESUME, PURPOSE_FOREIGN } Purpose;

typedef struct FileUse FileUse;

typedef struct {
  const FileUse *root;
  Place place;
  const char *path;  // with wildcards
  Name plain_name;   // of the file, if it has no wildcard
  bool is_pickled;   // and not in the format of safetensors
  bool is_exact;     // no option can change the path
  uint32_t identity; // within its root, of an unknown path or a buffer; otherwise 0
  ClassId owner;     // the class of the object whose method does it, or NULL

  Content *content; // of a save
  Array(Refusal) refused;
  Array(ClassId) kin; // if a framework writes the file: its model's classes, and those of its parts

  Demand *demand;   // of a load
  ClassId restored; // the class of the next model that is given weights, however they get there
  Purpose purpose;
  bool is_strict;   // only weights are allowed, at least by default, and nothing catches a refusal
  bool is_explicit; // it passes weights_only=True
} Checkpoint;

typedef Array(Checkpoint *) Checkpoints;

// What one call tells the weights-only loader to accept.
typedef struct {
  const Module *module;
  Strings names;
  bool is_open; // it allows something that we cannot name
} Allowance;

// The record of one root.
struct FileUse {
  Root root;
  const PatternIndex *index;
  Checkpoints saves, loads;
  Array(Allowance) allowances;
  IdMap passed;              // the functions that the root has entered, and its calls that wrap
  bool has_own_state_format; // its class defines `load_state_dict`
};

extern const Pass files_pass;

// files.c

FileUse *file_use(Inspection *in);
// Whether the running call of a method takes the wrapper off its receiver first, if there is one.
bool unwraps_receiver(Evaluator *ev, Site call);
// Adds the model as one way to name the weights. `use` is the call that takes or loads them.
void add_naming(Inspection *in, Naming *naming, const Value *model, Site use, const Guards *guards);

// content.c, refusals.c

Content *content_of(Inspection *in, const Value *value, Site save);
const Content *entry_of(const Content *content, const char *key);
void record_refusals(Inspection *in, const Use *use, Checkpoint *save);
void record_allowance(Inspection *in, const Call *call);
bool is_strict_by_default(Evaluator *ev);

// demands.c

// How the code takes a state dict, which may be far from where it is saved.
typedef struct {
  Guards guards;
  bool unwraps;
} Taking;

typedef struct {
  IdMap parts; // each loaded Object, to what is known of it
  Array(struct Part *) all;
  IdMap takings; // by state dict
} Demands;

Demand *watch_loaded(Inspection *in, Demands *demands, Object *loaded, Site load);
void observe_demand(Inspection *in, Demands *demands, const Event *event);
void finish_demands(Inspection *in, const Demands *demands);

// halves.c

bool has_half_in(const RootResult *result, const IdMap *modules);

// pairing.c

typedef struct {
  Conclusion *conclusion;
  Array(const FileUse *) roots;
  Checkpoints saves, loads;
} Traffic;

// Whether a load reads what a save wrote.
typedef enum { DIFFERENT, POSSIBLE, LIKELY, SAME } Likeness;
typedef enum { ELSEWHERE, IN_ONE_TREE, IN_ONE_FOLDER, IN_ONE_FILE } Nearness;

Name plain_name(const char *path);

// A quick way to DIFFERENT, as a project may have thousands of saves and of loads.
static inline bool are_named_apart(const Checkpoint *save, const Checkpoint *load) {
  return save->plain_name.length && load->plain_name.length &&
         save->plain_name.hash != load->plain_name.hash && !save->identity;
}

// POSSIBLE if a path comes from outside.
Likeness path_likeness(const Checkpoint *save, const Checkpoint *load);
Likeness likeness(const Traffic *traffic, const Checkpoint *save, const Checkpoint *load);
// Whether the load reads, by hand, the weights in a file that a framework names and writes.
bool reads_framework_file(const Checkpoint *save, const Checkpoint *load);
Nearness nearness(const Checkpoint *save, const Checkpoint *load);
// YES if weights of one class of the project are saved and loaded, NO if only of different ones.
Answer have_same_model(const Checkpoint *save, const Checkpoint *load);
// How many of the keys that are read were saved, and how many that are needed were not.
typedef struct {
  int shared, missing;
} Overlap;
Overlap overlap_of(const Checkpoint *save, const Checkpoint *load);

// load.c, restore.c

void conclude_loads(const Traffic *traffic);
void conclude_restores(const Traffic *traffic);
