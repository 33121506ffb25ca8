// Rules are tree-sitter queries. This is their loaded form; docs/queries.md is the language.
//
// Compiling a pattern takes about a millisecond, and most patterns differ only in the names that
// their predicates list. So each distinct Shape is compiled once, and its patterns share matches.

#pragma once

#include "base/buffer.h"
#include "syntax/node.h"
#include "syntax/operations.h"

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

// PyTorch 2.14 is 2014. Both ends are inclusive.
typedef struct {
  unsigned oldest, newest;
} VersionRange;

#define TORCH_VERSION(major, minor) ((major)*1000 + (minor))
enum {
  OLDEST_KNOWN_TORCH = TORCH_VERSION(1, 13),
  NEWEST_KNOWN_TORCH = TORCH_VERSION(2, 14),
  ANY_FUTURE_TORCH = TORCH_VERSION(999, 999),
};

// The one capture of a pattern that says what a match means.
typedef enum {
  ROLE_ORIGIN,  // @origin: a risky value is made here
  ROLE_USE,     // @use: a value is copied, saved, sent or loaded here
  ROLE_CURE,    // @cure: a mark of this rule is lifted here
  ROLE_FINDING, // @finding: reported as it stands
} Role;

// Predicates on values, which the evaluator tests. The text predicates (#eq?, #any-of?, #match?
// and their #not- forms) are tested while matching, and belong to the shape.
typedef enum {
  TEST_RESOLVES_TO, // (#resolves-to? @x "sys.stdout" ...): the value is that library name
  TEST_CALLS,       // (#calls? @x "threading.Lock" ...): it is a call of that library name
  TEST_IS_KIND,     // (#is-kind? @x "module" ...): the value is of that kind, one of VALUE_KINDS
} TestKind;

#define VALUE_KINDS                                                                                \
  "module function local-function unfindable-method parameter-method class local-class "           \
  "unfindable-class model tensor non-leaf-tensor plain-tensor default-device-tensor "              \
  "fixed-device-tensor device generator container constant object numpy-value"

typedef struct {
  TestKind kind;
  bool negated; // #not-resolves-to? and so on
  uint32_t capture;
  Names names; // any of them will do; each ends in NUL
} ValueTest;

// Which arguments of the matched call are meant: "0 module" is the first, or the one named
// `module`; "1 args, 2 kwargs" names two; a position or a keyword may stand alone.
typedef struct {
  int position; // -1 if it can only be given by keyword
  Name keyword;
} ArgumentRef;

typedef Array(ArgumentRef) ArgumentRefs;
typedef struct Rule Rule;

// The strings are the pattern's `#set!` properties, or NULL. A pattern without `help` or `raises`
// takes that of the first pattern in its file; `(#set! raises "")` says that there is none.
typedef struct {
  const Rule *rule;
  const Shape *shape;
  uint32_t index; // in RuleSet.patterns
  uint32_t line;  // in the rule's file
  Array(ValueTest) tests;
  Operations breaks;     // breaks "deepcopy pickle": what an @origin or @finding breaks
  Operations performs;   // performs "deepcopy": what a @use does to the value
  VersionRange torch;    // torch "<2.4", ">=2.6" or ">=2.3,<2.4"; by default all versions
  VersionRange python;   // python ">=3.14": likewise
  Level level;           // level "note": the level of a @finding, the most that an @origin gets
  ArgumentRefs on;       // on "0 module": the mark, cure or use concerns these arguments
  ArgumentRefs unless;   // unless "2 inplace": the pattern holds only if these are absent or false
  ArgumentRefs given;    // given "num_workers": the pattern holds only if these are there and true
  ArgumentRefs named_by; // named-by "1 name": this argument, if given, replaces `attribute`
  const char *what;      // what "a lock": the value, as messages name it
  const char *message;   // the whole message of a @finding
  const char *raises;    // the exception that users would see
  const char *also_raises; // also-raises: other exceptions of the same cause, for `explain`
  const char *help;        // the cure
  const char *attribute;   // attribute "weight": where in the marked object the fault lies
  const char *conversion;  // conversion "str" or ".tolist": what a fix makes the value plain with
  const char *check;       // check "non-leaf": the C function that completes the rule
} Pattern;

struct Shape {
  Role role;
  uint32_t index; // in RuleSet.shapes
  uint32_t role_capture;
  Array(const Pattern *) patterns;
};

struct Rule {
  const char *name;    // of its file, without ".scm"
  const char *path;    // of a user's file; NULL for a built-in rule
  const char *summary; // the first paragraph of the page, on one line
  const char *page;    // Markdown; made up from the message for a user's rule without one
  // False for a file that has only @use patterns: it serves all rules, and reports nothing itself.
  bool reports;
  Array(const Pattern *) patterns;
};

typedef struct CompiledQuery CompiledQuery;

typedef struct {
  Array(const Rule *) rules; // sorted by name
  Array(const Pattern *) patterns;
  Array(const Shape *) shapes;
  bool has_user_rules;
  bool has_direct_findings; // some pattern has a @finding capture
  CompiledQuery *compiled;  // private to this folder
  Arena arena;
} RuleSet;

// The files of queries/, which the build embeds. The last entry has a NULL name.
typedef struct {
  const char *name; // "stored-module.scm" or "stored-module.md"
  const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_queries[];

// Loads `built_in`, and each NAME.scm (with its NAME.md, if any) of the `folders`. On failure it
// returns NULL and writes "FILE:LINE: reason" to `error`.
RuleSet *rule_set_new(const EmbeddedFile *built_in, const Strings *folders, Buffer *error);
// The same without shortcuts: each file is parsed whole, and tree-sitter matches every pattern.
RuleSet *rule_set_new_reference(const EmbeddedFile *built_in, const Strings *folders,
                                Buffer *error);
void rule_set_delete(RuleSet *rules);
const Rule *rule_set_find(const RuleSet *rules, Name name);
