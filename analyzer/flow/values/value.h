// What the evaluator knows about a Python value. Values never change; objects do (see heap.h).
//
// Knowledge comes in three grades. A value may be known. It may be unknown but have a `usual`
// value, which it takes unless someone passes an option. Or it may be a choice, whose alternatives
// each carry the doubt that they lie under. The doubt sets the level of a fault; see doubt.h.

#pragma once

#include "flow/values/doubt.h"

typedef struct Value Value;
typedef struct Object Object;
typedef struct Function Function;
typedef struct Class Class;
typedef struct Symbol Symbol;
typedef Array(const Value *) Values;

typedef enum { STEP_IMPORTED, STEP_PASSED, STEP_RETURNED, STEP_ITEM, STEP_STORED } StepKind;

// A place that a value went through. Only values that could end up in a finding record them.
typedef struct Step {
  StepKind kind;
  uint32_t time;
  Site site;          // the argument, the returned expression, or the target of the store
  const Node *chosen; // of a store: the expression that gave the value
  Name name;          // of the callee, or of what the value was put in
  const struct Step *previous;
} Step;

// A risk that a query saw in a value.
typedef struct Mark {
  const Pattern *pattern;
  Site origin;
  Name subject;        // the module, function or callee that the message names
  bool is_dormant;     // the fault appears with the next forward pass
  bool is_on_layer;    // put there by a call such as weight_norm(layer), which is then to blame
  uint32_t is_lifted;  // a Fact: by an in-place change, which all who share the tensor see
  const Object *state; // of an entry of a state dict: that dict
  const struct Mark *next;
} Mark;

// Where a value's contents come from, if a state dict could not bring them back: a random draw, the
// data, a parameter that no model registered, or raw memory. See marks/lineage.c.
typedef struct {
  Mark mark;                   // its pattern's check says which of these it is
  const Doubt *doubt;          // under which that is so
  const struct Weight *weight; // of a parameter
  const Object *maker;         // the outermost model whose code made it, or NULL
  uint32_t seeded_at;          // the clock when a global seed was last set before, or 0
  void *watcher;               // if set, each use of the contents is told as EVENT_CONTENTS
} Lineage;

typedef enum {
  VALUE_UNKNOWN,
  VALUE_ABSENT, // of a slot that was deleted or never written
  VALUE_NONE,
  VALUE_BOOL,
  VALUE_INTEGER,
  VALUE_FLOAT,
  VALUE_STRING,
  VALUE_TEXT, // a string that is known in part: each WILDCARD stands for anything
  VALUE_MODULE,
  VALUE_LIBRARY, // a name outside the project, such as `torch.relu`, or such a method of a value
  VALUE_FUNCTION,
  VALUE_METHOD,
  VALUE_CLASS,
  VALUE_SUPER,
  VALUE_OBJECT,
  VALUE_TENSOR,
  VALUE_DEVICE,
  VALUE_CHOICE,
  VALUE_IMPORT, // an import that nobody has needed yet; only ever in a module's own slots
} ValueKind;

#define WILDCARD "\1"

typedef enum { GRAD_UNKNOWN, GRAD_NONE, GRAD_LEAF, GRAD_COMPUTED } Grad;

// Where a tensor is after `model.to(device)`.
typedef enum {
  PLACEMENT_UNKNOWN,
  PLACEMENT_FOLLOWS, // with the weights and the inputs
  PLACEMENT_DEFAULT, // on the CPU, because no device was given
  PLACEMENT_FIXED,   // on a device that was chosen beforehand
  PLACEMENT_GIVEN,   // on one that the model was told, which is most likely where it will run
} Placement;

// What is made without memory under `with torch.device("meta")` or a like context.
typedef enum { META_NOTHING, META_WEIGHTS, META_ALL } Meta;

// The identity of a parameter, shared by all values that stand for it.
typedef struct Weight {
  Object *owner;               // the model that registered it
  const struct Weight *memory; // the one whose memory it uses, if that is another
} Weight;

// What a tensor was computed from.
typedef enum {
  FROM_INPUT = 1,
  FROM_MODEL = 2,
  FROM_META = 4,
  FROM_BATCH = 8, // an input, with no axis taken away
} Ingredient;

// A buffer that is not persistent stays out of the state dict.
typedef enum { BUFFER_NOT, BUFFER_TRANSIENT, BUFFER_PERSISTENT } BufferKind;

typedef struct {
  uint8_t grad;        // Grad
  uint8_t placement;   // Placement
  bool has_dimensions; // known not to be a scalar, which would mix with any device
  bool is_scalar;
  bool is_input;       // a sample argument of `forward`, as it came in
  bool is_slender;     // it may have only one long axis, and is then contiguous in any order
  uint8_t ingredients; // Ingredient bits
  uint8_t buffer;      // BufferKind, of what nn.Buffer gives

  const Symbol *dtype;   // NULL for the default
  const Doubt *doubt;    // under which it requires gradients
  Weight *weight;        // of a parameter
  const Weight *view_of; // the parameter that it is, detached
} Tensor;

typedef struct {
  const Value *value;
  const Doubt *doubt;
} Alternative;

struct Value {
  ValueKind kind;
  uint8_t reach[2];  // of an unknown value, as in Truth
  const Mark *marks; // newest first
  const Step *steps; // newest first
  const Lineage *lineage;
  union {
    int64_t integer; // also of a bool
    double real;
    Name text;
    const Module *module;
    Function *function;
    Class *class;
    Tensor tensor;
    struct {
      Placement device;
      bool is_cpu;
      uint8_t meta; // Meta
    };
    struct {
      Object *object;          // an unknown value may have one too, to remember what is done to it
      const Value *usual;      // of an unknown value, or NULL
      const Site *compiled_at; // of a model that is seen through torch.compile, or NULL
      Claim claim;             // that it is true, or 0 if its identity says so
    };
    struct {
      const Value *receiver; // of a method, a library method or super()
      const Symbol *symbol;
      union {
        const Value *callable; // of a method
        const Class *after;    // of super()
        bool was_imported;     // by `import a.b`, so this library name is a module
      };
    };
    struct {
      const Alternative *alternatives;
      uint32_t count;
    };
    struct {
      const Node *statement, *imported;
    };
  };
};

extern const Value *const UNKNOWN, *const ABSENT, *const NONE;

Value *value_new(Arena *arena, ValueKind kind);
Value *value_copy(Arena *arena, const Value *value);
const Value *bool_value(bool truth);
const Value *integer_value(Arena *arena, int64_t integer);
const Value *float_value(Arena *arena, double real);
// A VALUE_STRING, or a VALUE_TEXT if there is a wildcard in it.
const Value *string_value(Arena *arena, Name text);
const Value *object_value(Arena *arena, Object *object);
const Value *tensor_value(Arena *arena, Tensor tensor);
const Value *device_value(Arena *arena, Placement placement);
// An unknown value that is usually `usual`; plain UNKNOWN unless that is a constant or a text.
const Value *usually(Arena *arena, const Value *usual);

static inline bool is_constant(const Value *value) {
  return value->kind >= VALUE_NONE && value->kind <= VALUE_STRING;
}

static inline bool is_textual(const Value *value) {
  return value->kind == VALUE_STRING || value->kind == VALUE_TEXT;
}

static inline bool is_number(const Value *value) {
  return value->kind >= VALUE_BOOL && value->kind <= VALUE_FLOAT;
}

// The object of a VALUE_OBJECT or of an unknown value; otherwise NULL.
static inline Object *object_of(const Value *value) {
  return value->kind == VALUE_OBJECT || value->kind == VALUE_UNKNOWN ? value->object : NULL;
}

// The value without options: itself if known, UNKNOWN if there is no telling. Never a choice.
const Value *usual_value(const Value *value);
// The alternative that is most worth following; any other value is returned as it is.
const Value *likeliest(const Value *value);
// A constant or an unknown value that is bare: it can hold no fault.
bool is_plain(const Value *value);
// Whether the two are certainly the same value, leaving marks and steps aside.
bool same_value(const Value *a, const Value *b);

// Lets a loop treat every value as a choice.
static inline uint32_t alternative_count(const Value *value) {
  return value->kind == VALUE_CHOICE ? value->count : 1;
}

static inline Alternative alternative_at(const Value *value, uint32_t index) {
  return value->kind == VALUE_CHOICE ? value->alternatives[index] : (Alternative){value, NULL};
}

enum { MAX_ALTERNATIVES = 8 };

// Collects alternatives. Start from a zeroed one.
typedef struct {
  Alternative items[MAX_ALTERNATIVES];
  const Doubt *outer[MAX_ALTERNATIVES]; // by item: a further doubt that it lies under
  uint32_t merged;                      // a bit for each item that stands for several paths
  uint32_t count;
  const Doubt *overflow; // of an alternative that did not fit
} Choice;

void choice_add(Choice *choice, const Value *value, const Doubt *doubt);
// Adds only the alternatives that a path with these assumptions can meet.
void choice_add_on_path(Choice *choice, const Value *value, const Doubt *doubt,
                        const Premise *assumed);
// The plainest value that covers all that was added; ABSENT if nothing was.
const Value *choice_finish(Arena *arena, Choice *choice);
// Leaves out the alternative that the value is absent.
const Value *when_present(Arena *arena, const Value *value);
// The doubt under which a value that may be absent is there. False if it always is.
bool may_be_absent(const Value *value, const Doubt **doubt);

// `otherwise` takes the place of the alternative that the value is absent.
const Value *replace_absent(Arena *arena, const Value *value, const Value *otherwise);
// The same, for a caller that wants one answer: what a value that may be absent usually is.
const Value *when_absent(const Value *value, const Value *otherwise);
// A value that is usually absent.
const Value *only_under(Arena *arena, const Value *value, const Doubt *doubt);

typedef enum { MAYBE, NO, YES } Answer;

typedef struct {
  Answer known, usual;
  uint8_t reach[2]; // the DoubtKind that can make it false, and true; 0 if none within reach does
  Claim claim;
} Truth;

static inline Answer answer_of(bool truth) { return truth ? YES : NO; }
static inline Answer negated(Answer answer) {
  return answer == MAYBE ? MAYBE : answer_of(answer == NO);
}

Truth truth_of(const Value *value);
const Value *value_of_truth(Arena *arena, Truth truth);
Truth negated_truth(Truth truth);
Truth both_true(Truth left, Truth right);
// Of a test that gives these answers for the value's alternatives.
Truth truth_by_alternative(const Value *value, const Answer *answers, Answer usual);
// The same for a constant or an unknown value each time it is met; otherwise 0.
uint64_t token_of(const Value *value);
// An unknown value that the machine, a flag or the like decides. `usual` may be NULL.
const Value *decided_by(Arena *arena, DoubtKind kind, const Value *usual);
// What decides the value, if that is within reach; otherwise DOUBT_UNKNOWN.
DoubtKind source_of(const Value *value);

static inline const Value *value_of_answer(Answer answer) {
  return answer == MAYBE ? UNKNOWN : bool_value(answer == YES);
}

const Value *with_mark(Arena *arena, const Value *value, Mark mark);
// Records the step on each alternative that is marked or is an object.
const Value *with_step(Arena *arena, const Value *value, Step step);
