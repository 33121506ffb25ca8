// Captured variables are passed by keyword after the function's own parameters, which reads best.
// If it has defaults, `*args` or `**kwargs`, they go first and by position, so that every call
// still means what it did.

#include "fix/signature.h"

#include "fix/layout.h"

static bool find_header(const Spot *function, Signature *signature) {
  bool is_lambda = spot_is(function, NODE_LAMBDA);
  const FunctionSyntax *syntax = function->node->function;
  Span span = function->node->span;
  span.start = is_lambda ? span.start + (uint32_t)strlen("lambda") : syntax->name_span.end;
  Tokens tokens = tokens_in(function->file, span);
  if (!is_lambda && (!tokens.count || tokens.items[0].kind != TOKEN_OPEN_PAREN)) return false;
  signature->parameters.start = is_lambda ? span.start : tokens.items[0].span.end;
  int depth = 0;
  array_each (token, &tokens) {
    if (token->kind == TOKEN_LAMBDA || (is_lambda && token->kind == TOKEN_COMMENT)) return false;
    depth += token_opens(token->kind) - token_closes(token->kind);
    bool is_colon = !depth && token->kind == TOKEN_COLON;
    if (!signature->parameters.end && (is_lambda ? is_colon : !depth))
      signature->parameters.end = token->span.start;
    signature->colon = token->span.start;
    if (is_colon) return true;
  }
  return false;
}

// Whether the default is the same wherever and however often it is evaluated.
static bool is_fixed_default(const Spot *function, const Spot *value) {
  if (spot_is(value, NODE_NAME) || spot_is(value, NODE_ATTRIBUTE))
    return imported_name_of(value).length && can_evaluate_above(function, value->node->span);
  if (!spot_is(value, NODE_TUPLE) && !spot_is(value, NODE_UNARY))
    return value->node->kind >= NODE_NONE && value->node->kind <= NODE_BYTES;
  for (uint32_t i = 0; i < value->node->count; i++)
    if (!is_fixed_default(function, spot_child(value, i))) return false;
  return true;
}

bool has_moving_default(const Spot *function) {
  array_each (parameter, &function->node->function->parameters) {
    const Spot *value = spot_below(function, parameter->default_value);
    if (value && !is_fixed_default(function, value)) return true;
  }
  return false;
}

static bool has_parameter(const Spot *function, ParameterKind kind) {
  array_each (parameter, &function->node->function->parameters)
    if (parameter->kind == kind) return true;
  return false;
}

// For `lambda x, i=i: ...`: the defaults move into the call of `partial`.
static bool bind_defaults(const Spot *function, Signature *signature, Buffer *text,
                          Buffer *arguments) {
  const File *file = function->file;
  Tokens tokens = tokens_in(file, signature->parameters);
  array_each (token, &tokens)
    if (token->kind == TOKEN_COMMENT) return false;
  array_each (parameter, &function->node->function->parameters) {
    if (parameter->kind != PARAMETER_PLAIN || !can_evaluate_above(function, parameter->annotation))
      return false;
    buffer_printf(text, "%s%.*s", text->length ? ", " : "", NAME_ARG(parameter->name));
    if (parameter->annotation.end)
      buffer_printf(text, ": %s", text_in(file, parameter->annotation));
    signature->required += !parameter->default_value;
    if (parameter->default_value)
      buffer_printf(arguments, ", %.*s=%s", NAME_ARG(parameter->name),
                    text_in(file, parameter->default_value->span));
  }
  return true;
}

static bool takes_keywords_last(const Spot *function, const char *own) {
  array_each (parameter, &function->node->function->parameters)
    if (parameter->default_value || parameter->kind != PARAMETER_PLAIN) return false;
  size_t length = strlen(own);
  return !strchr(own, '\n') && (!length || own[length - 1] != ',');
}

static void add_parameter(Buffer *text, Name parameter) {
  bool starts_line = name_starts_with(parameter, "\n");
  if (text->length && parameter.length) buffer_add(text, starts_line ? "," : ", ");
  buffer_printf(text, "%.*s", NAME_ARG(parameter));
}

static void add_captured(const Closure *closure, Name self, bool by_keyword, Buffer *text,
                         Buffer *arguments) {
  array_each (name, &closure->captured) {
    if (name_equals(*name, self)) continue;
    add_parameter(text, *name);
    buffer_printf(arguments, ", %.*s", NAME_ARG(*name));
    if (by_keyword) buffer_printf(arguments, "=%.*s", NAME_ARG(*name));
  }
}

static bool write_parameters(const Spot *function, const Closure *closure, Name self,
                             const char *own, Signature *signature) {
  Buffer text = {0};
  Buffer arguments = {0};
  bool is_written = true;
  add_parameter(&text, self);
  if (signature->binds_defaults) {
    is_written = bind_defaults(function, signature, &text, &arguments);
    add_captured(closure, self, true, &text, &arguments);
  } else if (takes_keywords_last(function, own)) {
    add_parameter(&text, name_of(own));
    add_captured(closure, self, true, &text, &arguments);
  } else {
    add_captured(closure, self, false, &text, &arguments);
    if (arguments.length && has_parameter(function, PARAMETER_KEYWORDS) &&
        !has_parameter(function, PARAMETER_POSITIONAL_ONLY))
      add_parameter(&text, name_of("/"));
    add_parameter(&text, name_of(own));
  }
  signature->text = buffer_finish(&text, arena_of(function));
  signature->arguments = buffer_finish(&arguments, arena_of(function));
  return is_written;
}

bool signature_of(const Spot *function, const Closure *closure, Name self, const char *indentation,
                  Signature *signature) {
  *signature = (Signature){.binds_defaults = has_moving_default(function)};
  if (!find_header(function, signature)) return false;
  Span evaluated = {signature->binds_defaults ? signature->parameters.end
                                              : signature->parameters.start,
                    signature->colon};
  if (!can_evaluate_above(function, evaluated)) return false;
  const File *file = function->file;
  const char *own = reindented(file, signature->parameters,
                               indentation_at(file, function->node->span.start), indentation);
  return write_parameters(function, closure, self, own + strspn(own, " "), signature);
}
