// The outline lets only Python through, so a tree with an error is rare. When it happens, the line
// is made a hole and the text is parsed again: lowering never meets tree-sitter's repairs.

#include "syntax/parser.h"

enum { MAX_ATTEMPTS = 7, MAX_REPORTS_IN_ERROR = 20 };

static const char unreadable[] = "the parser cannot read this statement";
static const char too_slow_to_parse[] =
    "parsing takes more than the limit of " LIMIT_TEXT(MAX_PARSE_STEPS) " steps for each byte";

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
  ts_tree_delete(parser->queried);
  free(parser->constructs);
  digest_free(&parser->digest);
  tree_free(&parser->tree);
  buffer_free(&parser->text);
  array_free(&parser->phrase);
  array_free(&parser->places);
  array_free(&parser->kids);
  array_free(&parser->matches);
  array_free(&parser->captures);
  free(parser);
}

static bool parse_must_stop(TSParseState *state) {
  ParseProgress *progress = state->payload;
  if (!progress->reports_in_error) progress->error_byte = state->current_byte_offset;
  if (state->has_error) progress->reports_in_error++;
  progress->steps_left -= STEPS_PER_REPORT;
  return progress->steps_left < 0 || progress->reports_in_error > MAX_REPORTS_IN_ERROR;
}

static const char *read_text(void *payload, uint32_t byte, TSPoint point, uint32_t *length) {
  (void)point;
  const Name *text = payload;
  *length = byte < text->length ? text->length - byte : 0;
  return *length ? text->data + byte : "";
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

TSTree *parse_text(Parser *parser, Name text, ParseProgress *progress) {
  TSInput input = {&text, read_text, TSInputEncodingUTF8};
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

static bool parse_whole(Parser *parser, ParseProgress *progress) {
  TSTree *tree = parse_text(parser, (Name){parser->digest.text, parser->digest.length}, progress);
  if (!tree) return false;
  bool is_queried = parser->runs_query;
  tree_clear(&parser->tree);
  tree_copy(&parser->tree, ts_tree_root_node(tree), parser->constructs, is_queried);
  ts_tree_delete(is_queried ? parser->queried : tree);
  if (is_queried) parser->queried = tree;
  return true;
}

bool parser_parse(Parser *parser, DigestRequest request, Faults *faults) {
  uint32_t refused[MAX_ATTEMPTS];
  request.refused = refused;
  parser->runs_query =
      parser->compiled->query && (request.is_complete || !parser->compiled->needs_whole_files);
  for (request.refused_count = 0; request.refused_count < MAX_ATTEMPTS; request.refused_count++) {
    digest_write(&parser->digest, &request);
    ParseProgress progress = {((int64_t)parser->digest.length + SPARE_BYTES) * MAX_PARSE_STEPS};
    bool may_graft = !parser->runs_query && !request.is_complete && !request.refused_count;
    if (may_graft && graft_lines(parser, progress)) return true;
    if (parse_whole(parser, &progress)) return true;
    uint32_t offset = digest_span(&parser->digest, progress.error_byte, 0).start;
    const Outline *outline = request.outline;
    offset = outline->lines.items[INDEX_AT(&outline->lines, OutlinedLine, span.start, offset)]
                 .span.start;
    refused[request.refused_count] = offset;
    bool is_slow = progress.steps_left < 0;
    if (is_slow || times_refused(&request, offset) || request.refused_count + 1 == MAX_ATTEMPTS)
      array_push(NULL, faults, (SyntaxFault){offset, is_slow ? too_slow_to_parse : unreadable});
    if (is_slow) break;
  }
  return false;
}
