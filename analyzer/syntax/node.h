// The lowered syntax tree: Python's statements and expressions without their punctuation.
// Nodes belong to their Unit and never change once they are handed out.

#pragma once

#include "source/source.h"

// Each kind lists its children in brackets; `?` marks a child that may be NULL.
typedef enum {
  NODE_UNKNOWN, // a syntax error, or a construct that means nothing to the analysis

  NODE_NAME, // .name
  NODE_NONE,
  NODE_TRUE,
  NODE_FALSE,
  NODE_ELLIPSIS,
  NODE_INTEGER,        // .integer; one too large, or an imaginary number, is NODE_UNKNOWN
  NODE_FLOAT,          // .real
  NODE_STRING,         // .name is the value: escapes decoded, adjacent literals joined
  NODE_BYTES,          // .name likewise
  NODE_FSTRING,        // [NODE_STRING or expression ...]
  NODE_FORMATTED,      // [expression]: a part of an f-string with a conversion or a format
  NODE_ATTRIBUTE,      // [object] .name
  NODE_SUBSCRIPT,      // [object, index]; several indices are one NODE_TUPLE
  NODE_SLICE,          // [low?, high?, step?]
  NODE_CALL,           // [callee, argument ...]
  NODE_KEYWORD,        // [value] .name
  NODE_STARRED,        // [value]
  NODE_DOUBLE_STARRED, // [value]
  NODE_TUPLE,          // [item ...], also as a target
  NODE_LIST,           // [item ...], also as a target
  NODE_SET,            // [item ...]
  NODE_DICT,           // [NODE_PAIR or NODE_DOUBLE_STARRED ...]
  NODE_PAIR,           // [key, value]
  NODE_COMPREHENSION,  // [element or NODE_PAIR, clause ...] .op is an OP_MAKE_*
  NODE_FOR_CLAUSE,     // [target, iterable]
  NODE_IF_CLAUSE,      // [condition]
  NODE_UNARY,          // [operand] .op
  NODE_BINARY,         // [left, right] .op
  NODE_COMPARE,        // [left, right] .op; `a < b < c` is a NODE_AND of two that share `b`
  NODE_AND,            // [left, right]
  NODE_OR,             // [left, right]
  NODE_NOT,            // [operand]
  NODE_CONDITIONAL,    // [condition, then, otherwise]
  NODE_WALRUS,         // [NODE_NAME, value]
  NODE_AWAIT,          // [value]
  NODE_YIELD,          // [value?]; `yield from v` has a NODE_STARRED
  NODE_LAMBDA,         // .function

  // An expression stands in a block as it is. Docstrings and `pass` are left out.
  NODE_BLOCK,     // [statement ...]
  NODE_ASSIGN,    // [value, target ...]
  NODE_ANNOTATED, // [value?, target] .name is the text of the annotation
  NODE_AUGMENTED, // [value, target] .op
  NODE_DELETE,    // [target ...]
  NODE_RETURN,    // [value?]
  NODE_RAISE,     // [exception?]
  NODE_ASSERT,    // [condition]
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_IF,        // [condition, block, otherwise?]; `elif` is a NODE_IF as `otherwise`
  NODE_WHILE,     // [condition, block, otherwise?]
  NODE_FOR,       // [target, iterable, block, otherwise?]
  NODE_TRY,       // [block, otherwise?, finally?, NODE_HANDLER ...]
  NODE_HANDLER,   // [type?, NODE_NAME?, block]
  NODE_WITH,      // [block, NODE_WITH_ITEM ...]
  NODE_WITH_ITEM, // [manager, target?]
  NODE_MATCH,     // [subject, NODE_CASE ...]
  // [literals?, captures, guard?, block]. `literals` is a NODE_TUPLE of the expressions that the
  // subject is compared with, empty for a pattern that matches anything, and NULL for a structural
  // pattern. `captures` is a NODE_TUPLE of the names that the pattern binds.
  NODE_CASE,
  NODE_IMPORT,   // [NODE_IMPORTED ...]
  NODE_IMPORTED, // .import; spans one name of the statement, with its `as` part
  NODE_GLOBAL,   // [NODE_NAME ...]
  NODE_NONLOCAL, // [NODE_NAME ...]
  NODE_FUNCTION, // .function; spans from `def`, without the decorators
  NODE_CLASS,    // .class_syntax; spans from `class`, without the decorators
} NodeKind;

typedef enum {
  OP_NONE,
  OP_ADD,      // also unary
  OP_SUBTRACT, // also unary
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_FLOOR_DIVIDE,
  OP_MODULO,
  OP_POWER,
  OP_MATMUL,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_BIT_AND,
  OP_BIT_OR,
  OP_BIT_XOR,
  OP_INVERT,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_GREATER,
  OP_GREATER_EQUAL,
  OP_IS,
  OP_IS_NOT,
  OP_IN,
  OP_NOT_IN,
  OP_MAKE_LIST,
  OP_MAKE_SET,
  OP_MAKE_DICT,
  OP_MAKE_GENERATOR,
} Operator;

typedef struct Node Node;
typedef struct Body Body;
typedef struct Shape Shape;
typedef Array(const Node *) Nodes;

// `import a.b as c` is {module "a.b", alias "c"}; `from ..a import b` is {level 2, module "a",
// member "b"}; a star import has the member "*".
typedef struct {
  uint32_t level;
  Name module, member, alias;
} Import;

// The name that the import binds.
Name import_binding(const Import *import);

typedef enum {
  PARAMETER_POSITIONAL_ONLY,
  PARAMETER_PLAIN,
  PARAMETER_KEYWORD_ONLY,
  PARAMETER_REST,     // *args
  PARAMETER_KEYWORDS, // **kwargs
} ParameterKind;

typedef struct {
  ParameterKind kind;
  Name name;
  Span span;                 // of the name
  Span annotation;           // empty if there is none; annotations are not lowered
  const Node *default_value; // or NULL
} Parameter;

typedef struct {
  Name name; // "<lambda>" for a lambda
  Span name_span;
  Array(Parameter) parameters;
  Nodes decorators; // expressions, top one first
  const Node *body; // a NODE_BLOCK, or a lambda's expression
  bool is_generator, is_async;
  bool has_error; // a part was lost to a syntax error or a limit
} FunctionSyntax;

typedef struct {
  Name name;
  Span name_span;
  Nodes decorators;
  Nodes bases;      // as a call's arguments, so `metaclass=M` is a NODE_KEYWORD
  const Body *body; // see unit.h
} ClassSyntax;

// One match of a query. It hangs on the node that its role capture names (see rules.h).
typedef struct Match {
  const Shape *shape;
  const struct Match *next;
  // By the shape's capture number; NULL for a capture that has no node. Where the role is the only
  // capture, the array itself is NULL, so that all such nodes can share one Match.
  const Node *const *captures;
} Match;

struct Node {
  uint8_t kind; // NodeKind
  uint8_t op;   // Operator
  uint32_t count;
  Span span; // without enclosing parentheses, except those of a tuple or a generator
  const Match *matches;
  union {
    Name name;
    int64_t integer;
    double real;
    const Import *import;
    const FunctionSyntax *function;
    const ClassSyntax *class_syntax;
  };
  const Node *children[];
};

// No tree is deeper than this, so that walks may recurse. What lies deeper is NODE_UNKNOWN.
enum { MAX_NODE_DEPTH = 400 };

// Calls `visit` on the node and, where that returns true, on everything below it: children, then
// decorators, defaults and body of a function, or decorators and bases of a class. It does not
// enter the Body of a class.
typedef bool NodeVisitor(void *context, const Node *node);
void node_walk(const Node *node, NodeVisitor *visit, void *context);
