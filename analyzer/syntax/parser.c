// The outline lets only Python through, so a tree with an error is rare. When it happens, the line
// is made a hole and the text is parsed again: lowering never meets tree-sitter's repairs.

#include "syntax/parser.h"

enum {
  MAX_ATTEMPTS = 7,
  STEPS_PER_REPORT = 100, // how often tree-sitter reports its progress
  MAX_REPORTS_IN_ERROR = 20,
  SPARE_BYTES = 1000, // so that short texts have steps enough
};

static const char unreadable[] = "the parser cannot read this statement";
static const char too_slow_to_parse[] =
    "parsing takes more than the limit of " LIMIT_TEXT(MAX_PARSE_STEPS) " steps for each byte";
static const char too_slow_to_match[] =
    "the queries take more than the limit of " LIMIT_TEXT(MAX_QUERY_STEPS) " steps for each byte";
static const char too_many_matches[] =
    "the queries keep more than the limit of " LIMIT_TEXT(MAX_OPEN_MATCHES) " matches open";

#define CONSTRUCT_NAME(name) [IS_##name] = #name,
static const char *const construct_names[CONSTRUCT_COUNT] = {CONSTRUCTS(CONSTRUCT_NAME)};

static uint8_t *constructs_by_symbol(const TSLanguage *language) {
  uint32_t count = ts_language_symbol_count(language);
  uint8_t *constructs = must_allocate(count);
  for (uint32_t symbol = 0; symbol < count; symbol++) {
    bool is_named = ts_language_symbol_type(language, (TSSymbol)symbol) == TSSymbolTypeRegular;
    constructs[symbol] = is_named ? IS_OTHER : IS_PUNCTUATION;
  }
  for (int construct = IS_OTHER + 1; construct < CONSTRUCT_COUNT; construct++) {
    const char *name = construct_names[construct];
    constructs[ts_language_symbol_for_name(language, name, (uint32_t)strlen(name), true)] =
        (uint8_t)construct;
  }
  return constructs;
}

Parser *parser_new(const RuleSet *rules) {
  Parser *parser = must_allocate_zeroed(1, sizeof(Parser));
  parser->compiled = rules->compiled;
  parser->parser = ts_parser_new();
  ts_parser_set_language(parser->parser, tree_sitter_python());
  parser->constructs = constructs_by_symbol(tree_sitter_python());
  return parser;
}

void parser_delete(Parser *parser) {
  if (!parser) return;
  ts_parser_delete(parser->parser);
  if (parser->query_cursor) ts_query_cursor_delete(parser->query_cursor);
  ts_tree_cursor_delete(&parser->cursor);
  free(parser->constructs);
  digest_free(&parser->digest);
  tree_cache_free(&parser->trees);
  buffer_free(&parser->text);
  array_free(&parser->kids);
  array_free(&parser->matches);
  array_free(&parser->captures);
  free(parser);
}

typedef struct {
  int64_t steps_left;
  uint32_t reports_in_error;
  uint32_t error_byte;
} ParseProgress;

static bool parse_must_stop(TSParseState *state) {
  ParseProgress *progress = state->payload;
  if (!progress->reports_in_error) progress->error_byte = state->current_byte_offset;
  if (state->has_error) progress->reports_in_error++;
  progress->steps_left -= STEPS_PER_REPORT;
  return progress->steps_left < 0 || progress->reports_in_error > MAX_REPORTS_IN_ERROR;
}

static const char *read_digest(void *payload, uint32_t byte, TSPoint point, uint32_t *length) {
  (void)point;
  const Digest *digest = payload;
  *length = byte < digest->length ? digest->length - byte : 0;
  return *length ? digest->text + byte : "";
}

static uint32_t first_error_byte(TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  TSNode found = root;
  for (bool moved = ts_tree_cursor_goto_first_child(&cursor); moved;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    bool has_error = ts_node_has_error(node);
    if (has_error) found = node;
    moved = has_error ? ts_tree_cursor_goto_first_child(&cursor)
                      : ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return ts_node_start_byte(found);
}

// NULL on failure, with the place to blame in `progress`.
static TSTree *parse_once(Parser *parser, ParseProgress *progress) {
  *progress = (ParseProgress){((int64_t)parser->digest.length + SPARE_BYTES) * MAX_PARSE_STEPS};
  TSInput input = {&parser->digest, read_digest, TSInputEncodingUTF8};
  TSTree *tree = ts_parser_parse_with_options(parser->parser, NULL, input,
                                              (TSParseOptions){progress, parse_must_stop});
  if (!tree) {
    ts_parser_reset(parser->parser);
    return NULL;
  }
  if (!ts_node_has_error(ts_tree_root_node(tree))) return tree;
  progress->error_byte = first_error_byte(ts_tree_root_node(tree));
  ts_tree_delete(tree);
  return NULL;
}

TSTree *parser_parse(Parser *parser, DigestRequest request, Faults *faults) {
  uint32_t refused[MAX_ATTEMPTS];
  request.refused = refused;
  for (request.refused_count = 0; request.refused_count < MAX_ATTEMPTS; request.refused_count++) {
    digest_write(&parser->digest, &request);
    Name digest = name_of_bytes(parser->digest.text, parser->digest.length);
    TSTree *tree = tree_cache_get(&parser->trees, digest);
    if (tree) return tree;
    ParseProgress progress;
    tree = parse_once(parser, &progress);
    if (tree) {
      tree_cache_offer(&parser->trees, digest, tree);
      return tree;
    }
    uint32_t offset = digest_span(&parser->digest, progress.error_byte, 0).start;
    const Outline *outline = request.outline;
    offset = outline->lines.items[INDEX_AT(&outline->lines, OutlinedLine, span.start, offset)]
                 .span.start;
    refused[request.refused_count] = offset;
    bool is_slow = progress.steps_left < 0;
    if (is_slow || times_refused(&request, offset) || request.refused_count + 1 == MAX_ATTEMPTS)
      array_push(NULL, faults, (Fault){offset, is_slow ? too_slow_to_parse : unreadable});
    if (is_slow) break;
  }
  return NULL;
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
    return regexec(test->regex, buffer_text(copy), 0, NULL, 0) == 0;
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

const char *parser_query(Parser *parser, const Source *source, TSNode root) {
  parser->matches.count = parser->captures.count = 0;
  if (!parser->compiled->query) return NULL;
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
