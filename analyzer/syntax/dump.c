// Prints a unit: its imports, and then each piece with its span, the names that it may bind and its
// node as an S-expression. `_` is a missing child, and `@origin` and the like are matches.

#include <inttypes.h>

#include "syntax/unit.h"

static const char *const kind_names[] = {
    [NODE_UNKNOWN] = "?",
    [NODE_NONE] = "None",
    [NODE_TRUE] = "True",
    [NODE_FALSE] = "False",
    [NODE_ELLIPSIS] = "...",
    [NODE_FSTRING] = "fstring",
    [NODE_FORMATTED] = "formatted",
    [NODE_ATTRIBUTE] = "attribute",
    [NODE_SUBSCRIPT] = "subscript",
    [NODE_SLICE] = "slice",
    [NODE_CALL] = "call",
    [NODE_KEYWORD] = "keyword",
    [NODE_STARRED] = "star",
    [NODE_DOUBLE_STARRED] = "double-star",
    [NODE_TUPLE] = "tuple",
    [NODE_LIST] = "list",
    [NODE_SET] = "set",
    [NODE_DICT] = "dict",
    [NODE_PAIR] = "pair",
    [NODE_COMPREHENSION] = "comprehension",
    [NODE_FOR_CLAUSE] = "for",
    [NODE_IF_CLAUSE] = "if",
    [NODE_UNARY] = "unary",
    [NODE_BINARY] = "binary",
    [NODE_COMPARE] = "compare",
    [NODE_AND] = "and",
    [NODE_OR] = "or",
    [NODE_NOT] = "not",
    [NODE_CONDITIONAL] = "conditional",
    [NODE_WALRUS] = "walrus",
    [NODE_AWAIT] = "await",
    [NODE_YIELD] = "yield",
    [NODE_LAMBDA] = "lambda",
    [NODE_BLOCK] = "block",
    [NODE_ASSIGN] = "assign",
    [NODE_ANNOTATED] = "annotated",
    [NODE_AUGMENTED] = "augmented",
    [NODE_DELETE] = "del",
    [NODE_RETURN] = "return",
    [NODE_RAISE] = "raise",
    [NODE_ASSERT] = "assert",
    [NODE_BREAK] = "break",
    [NODE_CONTINUE] = "continue",
    [NODE_IF] = "if",
    [NODE_WHILE] = "while",
    [NODE_FOR] = "for",
    [NODE_TRY] = "try",
    [NODE_HANDLER] = "except",
    [NODE_WITH] = "with",
    [NODE_WITH_ITEM] = "item",
    [NODE_MATCH] = "match",
    [NODE_CASE] = "case",
    [NODE_IMPORT] = "import",
    [NODE_GLOBAL] = "global",
    [NODE_NONLOCAL] = "nonlocal",
    [NODE_FUNCTION] = "def",
    [NODE_CLASS] = "class",
};

// In the order of their enums.
static const char *const operator_names[] = {
    "",   "+",  "-",      "*",  "/",      "//",   "%",   "**",   "@",        "<<",
    ">>", "&",  "|",      "^",  "~",      "==",   "!=",  "<",    "<=",       ">",
    ">=", "is", "is-not", "in", "not-in", "list", "set", "dict", "generator"};
static const char *const piece_names[] = {"function", "class", "import", "statement"};
static const char *const role_names[] = {"origin", "use", "cure", "finding"};
static const char *const parameter_marks[] = {"/", "", "=", "*", "**"};
_Static_assert(COUNT_OF(operator_names) == OP_MAKE_GENERATOR + 1, "an operator has no name");

typedef struct {
  const Unit *unit;
  Parser *parser;
  Buffer *out;
  int level;
} Dump;

static void dump_node(Dump *d, const Node *node);
static void dump_body(Dump *d, const Body *body);

static void dump_text(Buffer *out, Name text) {
  buffer_add_char(out, '"');
  for (uint32_t i = 0; i < text.length; i++) {
    unsigned char c = (unsigned char)text.data[i];
    if (c < ' ' || c > '~' || c == '"' || c == '\\')
      buffer_printf(out, "\\x%02x", c);
    else
      buffer_add_char(out, (char)c);
  }
  buffer_add_char(out, '"');
}

static void dump_import(Buffer *out, const Import *import) {
  for (uint32_t i = 0; i < import->level; i++) buffer_add_char(out, '.');
  buffer_printf(out, "%.*s", NAME_ARG(import->module));
  if (import->member.length) buffer_printf(out, ":%.*s", NAME_ARG(import->member));
  if (import->alias.length) buffer_printf(out, ">%.*s", NAME_ARG(import->alias));
}

static void dump_part(Dump *d, const char *before, const Node *node) {
  buffer_add(d->out, before);
  dump_node(d, node);
}

static void dump_function(Dump *d, const FunctionSyntax *function, bool has_name) {
  if (has_name) buffer_printf(d->out, " %.*s", NAME_ARG(function->name));
  if (function->is_async) buffer_add(d->out, " async");
  if (function->is_generator) buffer_add(d->out, " generator");
  if (function->has_error) buffer_add(d->out, " has-error");
  array_each (decorator, &function->decorators) dump_part(d, " @", *decorator);
  buffer_add(d->out, " [");
  array_each (parameter, &function->parameters) {
    buffer_printf(d->out, "%s%s%.*s", parameter == function->parameters.items ? "" : " ",
                  parameter_marks[parameter->kind], NAME_ARG(parameter->name));
    if (parameter->annotation.end) {
      buffer_add_char(d->out, ':');
      dump_text(d->out, source_slice(d->unit->source, parameter->annotation));
    }
    if (parameter->default_value) dump_part(d, "=", parameter->default_value);
  }
  dump_part(d, "] ", function->body);
}

static void dump_class(Dump *d, const ClassSyntax *syntax) {
  buffer_printf(d->out, " %.*s", NAME_ARG(syntax->name));
  array_each (decorator, &syntax->decorators) dump_part(d, " @", *decorator);
  array_each (base, &syntax->bases) dump_part(d, " ", *base);
  d->level++;
  dump_body(d, syntax->body);
  d->level--;
}

static void dump_compound(Dump *d, const Node *node) {
  buffer_printf(d->out, "(%s", kind_names[node->kind]);
  if (node->op) buffer_printf(d->out, " %s", operator_names[node->op]);
  if (node->kind == NODE_ATTRIBUTE || node->kind == NODE_KEYWORD)
    buffer_printf(d->out, " %.*s", NAME_ARG(node->name));
  if (node->kind == NODE_ANNOTATED) {
    buffer_add_char(d->out, ' ');
    dump_text(d->out, node->name);
  }
  if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
    dump_function(d, node->function, node->kind == NODE_FUNCTION);
  if (node->kind == NODE_CLASS) dump_class(d, node->class_syntax);
  for (uint32_t i = 0; i < node->count; i++) dump_part(d, " ", node->children[i]);
  buffer_add_char(d->out, ')');
}

static void dump_node(Dump *d, const Node *node) {
  if (!node) {
    buffer_add_char(d->out, '_');
    return;
  }
  switch (node->kind) {
  case NODE_NAME: buffer_printf(d->out, "%.*s", NAME_ARG(node->name)); break;
  case NODE_INTEGER: buffer_printf(d->out, "%" PRId64, node->integer); break;
  case NODE_FLOAT: buffer_printf(d->out, "%.17gf", node->real); break;
  case NODE_BYTES:
  case NODE_STRING:
    if (node->kind == NODE_BYTES) buffer_add_char(d->out, 'b');
    dump_text(d->out, node->name);
    break;
  case NODE_IMPORTED: dump_import(d->out, node->import); break;
  default:
    if (node->kind <= NODE_ELLIPSIS)
      buffer_add(d->out, kind_names[node->kind]);
    else
      dump_compound(d, node);
  }
  for (const Match *match = node->matches; match; match = match->next)
    buffer_printf(d->out, "@%s", role_names[match->shape->role]);
}

typedef struct {
  const Piece *piece;
  Name name;
} BoundName;

static int by_piece_and_name(const void *left, const void *right) {
  const BoundName *a = left;
  const BoundName *b = right;
  if (a->piece != b->piece) return a->piece < b->piece ? -1 : 1;
  uint32_t common = a->name.length < b->name.length ? a->name.length : b->name.length;
  int order = memcmp(a->name.data, b->name.data, common);
  return order ? order : (int)a->name.length - (int)b->name.length;
}

static void dump_body(Dump *d, const Body *body) {
  Array(BoundName) bound = {0};
  for (uint32_t i = 0; i < body->binders.capacity; i++) {
    const MapEntry *entry = &body->binders.entries[i];
    for (const Binder *binder = entry->value; binder; binder = binder->next)
      array_push(NULL, &bound, (BoundName){binder->piece, entry->key});
  }
  array_sort(&bound, by_piece_and_name);
  uint32_t next = 0;
  array_each (piece, &body->pieces) {
    if (d->out->length) buffer_add_char(d->out, '\n');
    buffer_printf(d->out, "%*s%s %u-%u", 2 * d->level, "", piece_names[piece->kind],
                  piece->span.start, piece->span.end);
    for (; next < bound.count && bound.items[next].piece == piece; next++)
      buffer_printf(d->out, " %.*s", NAME_ARG(bound.items[next].name));
    dump_part(d, ": ", unit_lower(d->unit, piece, d->parser));
  }
  array_free(&bound);
}

void unit_dump(const Unit *unit, Parser *parser, Buffer *out) {
  Dump d = {.unit = unit, .parser = parser, .out = out};
  array_each (import, &unit->imports) {
    if (out->length) buffer_add_char(out, '\n');
    buffer_printf(out, "%s import at %u: ", import->is_global ? "global" : "local", import->offset);
    dump_import(out, &import->import);
  }
  dump_body(&d, &unit->body);
  if (out->length) buffer_add_char(out, '\n');
}
