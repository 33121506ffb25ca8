// Runs the query on a tree, and keeps the matches whose text predicates hold.

#include "syntax/parser.h"

static const char too_slow_to_match[] =
    "the queries take more than the limit of " LIMIT_TEXT(MAX_QUERY_STEPS) " steps for each byte";
static const char too_many_matches[] =
    "the queries keep more than the limit of " LIMIT_TEXT(MAX_OPEN_MATCHES) " matches open";

Span parser_span(const Parser *parser, TSNode node) {
  return digest_span(&parser->digest, ts_node_start_byte(node), ts_node_end_byte(node));
}

typedef struct {
  Parser *parser;
  const Source *source;
  int64_t steps_left;
} Search;

static bool search_must_stop(TSQueryCursorState *state) {
  Search *search = state->payload;
  search->steps_left -= STEPS_PER_REPORT;
  return search->steps_left < 0 ||
         ts_query_cursor_did_exceed_match_limit(search->parser->query_cursor);
}

static Name text_of(Search *search, TSNode node) {
  Span span = parser_span(search->parser, node);
  search->steps_left -= (span.end - span.start) / STEPS_PER_REPORT;
  return source_slice(search->source, span);
}

static bool text_passes(Search *search, const TextTest *test, Name text, const TSNode *captures) {
  if (test->regex) {
    Buffer *copy = &search->parser->text;
    buffer_truncate(copy, 0);
    buffer_append(copy, text.data, text.length);
    return regex_finds(test->regex, buffer_text(copy));
  }
  if (test->other_capture != NO_CAPTURE) {
    TSNode other = captures[test->other_capture];
    return other.id && name_equals(text, text_of(search, other));
  }
  array_each (wanted, &test->texts)
    if (name_equals(text, *wanted)) return true;
  return false;
}

static bool tests_hold(Search *search, const CompiledShape *shape, const TSQueryMatch *match,
                       const TSNode *captures) {
  const uint32_t *numbers = search->parser->compiled->capture_numbers;
  array_each (test, &shape->tests) {
    for (uint16_t i = 0; i < match->capture_count; i++) {
      if (numbers[match->captures[i].index] != test->capture) continue;
      Name text = text_of(search, match->captures[i].node);
      if (text_passes(search, test, text, captures) == test->negated) return false;
    }
  }
  return true;
}

static bool is_stand_in(const Parser *parser, TSNode node) {
  uint32_t start = ts_node_start_byte(node);
  if (start >= parser->digest.length || !ts_node_is_named(node)) return false;
  const Origin *origin = &parser->digest.origins[start];
  return (origin->kind == TOKEN_ERROR || origin->kind == TOKEN_MAGIC) &&
         parser_span(parser, node).end == origin->span.end;
}

static void keep_match(Search *search, const TSQueryMatch *match) {
  Parser *parser = search->parser;
  const CompiledShape *shape = parser->compiled->shapes.items[match->pattern_index];
  uint32_t first = parser->captures.count;
  for (uint32_t i = 0; i < shape->capture_count; i++)
    array_push(NULL, &parser->captures, (TSNode){0});
  TSNode *captures = parser->captures.items + first;
  // Of several nodes with one capture, the first counts.
  for (uint16_t i = match->capture_count; i-- > 0;)
    captures[parser->compiled->capture_numbers[match->captures[i].index]] = match->captures[i].node;
  search->steps_left -= (int64_t)MAX_QUERY_STEPS / 10 + match->capture_count;
  TSNode role = captures[shape->shape.role_capture];
  if (role.id && !is_stand_in(parser, role) && tests_hold(search, shape, match, captures))
    array_push(NULL, &parser->matches, (RawMatch){shape, first});
  else
    parser->captures.count = first;
}

static bool has_some_text(const TextTest *test, const Source *source) {
  array_each (wanted, &test->texts) {
    if (source_contains(source, *wanted)) return true;
  }
  return test->negated || test->regex || !test->texts.count;
}

bool query_may_match(const CompiledQuery *compiled, const Source *source) {
  array_each (shape, &compiled->shapes) {
    bool may_match = true;
    array_each (test, &(*shape)->tests) may_match &= has_some_text(test, source);
    if (may_match || (*shape)->has_optional_parts) return true;
  }
  return false;
}

const char *parser_query(Parser *parser, const Source *source) {
  parser->matches.count = parser->captures.count = 0;
  if (!parser->runs_query) return NULL;
  TSNode root = ts_tree_root_node(parser->queried);
  if (!parser->query_cursor) {
    parser->query_cursor = ts_query_cursor_new();
    ts_query_cursor_set_match_limit(parser->query_cursor, MAX_OPEN_MATCHES);
  }
  Search search = {parser, source,
                   ((int64_t)parser->digest.length + SPARE_BYTES) * MAX_QUERY_STEPS};
  TSQueryCursorOptions options = {&search, search_must_stop};
  ts_query_cursor_exec_with_options(parser->query_cursor, parser->compiled->query, root, &options);
  TSQueryMatch match;
  while (search.steps_left >= 0 && ts_query_cursor_next_match(parser->query_cursor, &match))
    keep_match(&search, &match);
  if (search.steps_left < 0) return too_slow_to_match;
  return ts_query_cursor_did_exceed_match_limit(parser->query_cursor) ? too_many_matches : NULL;
}
