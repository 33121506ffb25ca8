// Lowers a string, or several in a row, to one value or one list of parts. The tree gives only the
// quotes and the fields: the text between them is decoded from the source.

#include "syntax/literal.h"
#include "syntax/lower.h"

typedef struct {
  Lowering *l;
  Nodes parts;    // on the heap
  Buffer decoded; // the text since the last field
  Span text_span;
  bool is_formatted, is_bytes;
} Joiner;

static void add_text(Joiner *joiner, Span span, Quoting quoting) {
  if (span.end <= span.start) return;
  if (!joiner->decoded.length) joiner->text_span.start = span.start;
  joiner->text_span.end = span.end;
  decode_text(joiner->l->unit->source->text, span, quoting, &joiner->decoded);
}

static Node *take_text(Joiner *joiner, NodeKind kind, Span span) {
  Node *node = new_node(joiner->l, kind, span, 0);
  Name value = name_of_bytes(buffer_text(&joiner->decoded), joiner->decoded.length);
  const char *written = joiner->l->unit->source->text + joiner->text_span.start;
  // Most strings have no escapes, and need no copy.
  bool is_as_written = memcmp(value.data, written, value.length) == 0;
  value.data = is_as_written ? written : name_text(joiner->l->arena, value);
  node->name = value;
  buffer_truncate(&joiner->decoded, 0);
  return node;
}

static void end_text(Joiner *joiner) {
  if (!joiner->decoded.length) return;
  const Node *text = take_text(joiner, NODE_STRING, joiner->text_span);
  array_push(NULL, &joiner->parts, text);
}

// '{' expression '='? conversion? format? '}'. A template keeps its values, so none is plain text.
static void add_field(Joiner *joiner, Kid field, Quoting quoting) {
  Lowering *l = joiner->l;
  end_text(joiner);
  Kids kids = kids_of(l, field);
  bool is_plain = kids.count == 1 && kids.separators == 2 && !quoting.is_template;
  Node *part = lower_below(l, kid_at(l, kids, 0), !is_plain);
  if (!is_plain) {
    Node *formatted = new_node(l, NODE_FORMATTED, field.span, 1);
    formatted->children[0] = part;
    part = formatted;
  }
  array_push(NULL, &joiner->parts, stand_for(l, field, part));
}

static void add_string(Joiner *joiner, Kid string) {
  Quoting quoting = quoting_at(joiner->l->unit->source->text + string.span.start);
  joiner->is_formatted |= quoting.is_formatted;
  joiner->is_bytes |= quoting.is_bytes;
  uint32_t at = string.span.start + quoting.prefix_length + quoting.quote_length;
  Kids kids = quoting.is_formatted ? kids_of(joiner->l, string) : (Kids){0};
  for (uint32_t i = 0; i < kids.count; i++) {
    Kid field = kid_at(joiner->l, kids, i);
    if (field.construct != IS_interpolation) continue;
    add_text(joiner, (Span){at, field.span.start}, quoting);
    add_field(joiner, field, quoting);
    at = field.span.end;
  }
  add_text(joiner, (Span){at, string.span.end - quoting.quote_length}, quoting);
}

static Node *finish(Joiner *joiner, Span span) {
  if (!joiner->is_formatted)
    return take_text(joiner, joiner->is_bytes ? NODE_BYTES : NODE_STRING, span);
  end_text(joiner);
  Node *node = new_node(joiner->l, NODE_FSTRING, span, joiner->parts.count);
  for (uint32_t i = 0; i < node->count; i++) node->children[i] = joiner->parts.items[i];
  return node;
}

Node *lower_string(Lowering *l, Kid kid, NodeKind kind) {
  (void)kind;
  Joiner joiner = {.l = l};
  Kids strings = kid.construct == IS_string ? (Kids){0} : kids_of(l, kid);
  if (!strings.count) add_string(&joiner, kid);
  for (uint32_t i = 0; i < strings.count; i++) add_string(&joiner, kid_at(l, strings, i));
  Node *node = finish(&joiner, kid.span);
  for (uint32_t i = 0; i < strings.count; i++) stand_for(l, kid_at(l, strings, i), node);
  array_free(&joiner.parts);
  buffer_free(&joiner.decoded);
  return node;
}
