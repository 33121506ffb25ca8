// Runs tree-sitter on a digest: the parse, and then the query. Both count their steps.

#pragma once

#include "syntax/compiled.h"
#include "syntax/digest.h"
#include "syntax/tree_cache.h"

// The types of node that lowering tells apart, by the grammar's names.
// clang-format off
#define CONSTRUCTS(X)                                                                              \
  X(aliased_import) X(argument_list) X(as_pattern) X(as_pattern_target) X(assert_statement)        \
  X(assignment) X(attribute) X(augmented_assignment) X(await) X(binary_operator) X(block)          \
  X(boolean_operator) X(break_statement) X(call) X(case_clause) X(case_pattern)                    \
  X(class_definition) X(class_pattern) X(comment) X(comparison_operator) X(concatenated_string)    \
  X(conditional_expression) X(continue_statement) X(decorated_definition) X(decorator)             \
  X(default_parameter) X(delete_statement) X(dictionary) X(dictionary_comprehension)               \
  X(dictionary_splat) X(dictionary_splat_pattern) X(dotted_name) X(elif_clause) X(ellipsis)        \
  X(else_clause) X(except_clause) X(expression_list) X(expression_statement) X(false)              \
  X(finally_clause) X(float) X(for_in_clause) X(for_statement) X(function_definition)              \
  X(future_import_statement) X(generator_expression) X(global_statement) X(identifier)             \
  X(if_clause) X(if_statement) X(import_from_statement) X(import_statement) X(integer)             \
  X(interpolation) X(keyword_argument) X(keyword_pattern) X(keyword_separator) X(lambda) X(list)   \
  X(list_comprehension) X(list_pattern) X(list_splat) X(list_splat_pattern) X(match_statement)     \
  X(named_expression) X(none) X(nonlocal_statement) X(not_operator) X(pair) X(parameters)          \
  X(parenthesized_expression) X(pass_statement) X(pattern_list) X(positional_separator)            \
  X(raise_statement) X(return_statement) X(set) X(set_comprehension) X(slice) X(splat_pattern)     \
  X(string) X(subscript) X(true) X(try_statement) X(tuple) X(tuple_pattern)                        \
  X(type_alias_statement) X(typed_default_parameter) X(typed_parameter) X(unary_operator)          \
  X(union_pattern) X(while_statement) X(with_item) X(with_statement) X(yield)
// clang-format on

#define CONSTRUCT_CONSTANT(name) IS_##name,
typedef enum { IS_PUNCTUATION, IS_OTHER, CONSTRUCTS(CONSTRUCT_CONSTANT) CONSTRUCT_COUNT } Construct;

// A named node of tree-sitter's, with what lowering asks of it.
typedef struct {
  TSNode node;
  Span span;
  TSSymbol symbol;
  uint8_t construct;  // Construct
  uint8_t first;      // the TokenKind that it begins with
  uint8_t before;     // that of the nearest punctuation before it in its parent, or TOKEN_END
  uint8_t separators; // how much punctuation precedes it there, modulo 256
} Kid;

// A query's match whose text predicates hold. Its captures are in Parser.captures.
typedef struct {
  const CompiledShape *shape;
  uint32_t first_capture;
} RawMatch;

struct Parser {
  const CompiledQuery *compiled;
  TSParser *parser;
  TSQueryCursor *query_cursor;
  TSTreeCursor cursor;
  uint8_t *constructs; // by symbol
  Digest digest;
  TreeCache trees;
  Buffer text; // scratch
  Array(Kid) kids;
  Array(RawMatch) matches;
  Array(TSNode) captures; // by capture number; `id` is NULL where there is none
};

// A tree without errors, or NULL. A line that tree-sitter cannot read becomes a hole. Appends what
// was lost to `faults`, which is on the heap.
TSTree *parser_parse(Parser *parser, DigestRequest request, Faults *faults);
// Fills Parser.matches. Returns the limit that cut the query short, or NULL.
const char *parser_query(Parser *parser, const Source *source, TSNode root);

static inline Span parser_span(const Parser *parser, TSNode node) {
  return digest_span(&parser->digest, ts_node_start_byte(node), ts_node_end_byte(node));
}
