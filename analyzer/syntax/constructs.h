// The types of node that lowering tells apart, by the grammar's names.

#pragma once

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
