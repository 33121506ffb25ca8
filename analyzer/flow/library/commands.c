// Command lines that are made from a signature: click, typer, fire, tyro and their like. Each
// parameter or field is then a flag, as an option of argparse is.

#include "flow/library/behaviours.h"

static void add_flag(Evaluator *ev, Call *call, Name name, const Value *usual) {
  if (!usual || !is_constant(usual)) return;
  array_push(ev->arena, &call->arguments,
             (Argument){name, decided_by(ev->arena, DOUBT_FLAG, usual), NULL});
}

static void add_parameters(Evaluator *ev, Call *call, Function *function) {
  const FunctionSyntax *syntax = function_syntax(ev, function);
  for (uint32_t i = 0; syntax && i < syntax->parameters.count; i++)
    add_flag(ev, call, syntax->parameters.items[i].name, default_of(ev, function, i));
}

static void add_fields(Evaluator *ev, Call *call, const Class *class) {
  Names fields = record_fields(ev, class);
  array_each (field, &fields) add_flag(ev, call, *field, class_member(ev, class, *field, NULL));
}

// fire.Fire(main), args = tyro.cli(Args)
static const Value *runs_command(Evaluator *ev, const Call *call) {
  const Value *command = first_argument(call);
  Call given = {.site = call->site, .has_more_keywords = true};
  if (command->kind == VALUE_FUNCTION)
    add_parameters(ev, &given, command->function);
  else if (command->kind == VALUE_CLASS && command->class->is_record)
    add_fields(ev, &given, command->class);
  else
    return UNKNOWN;
  return call_value(ev, command, &given);
}

// flags.DEFINE_bool("ema", False, "...")
static const Value *defines_flag(Evaluator *ev, const Call *call) {
  const Value *name = first_argument(call);
  const Value *usual = argument_or(call, 1, "default", UNKNOWN);
  if (name->kind != VALUE_STRING || !is_constant(usual)) return UNKNOWN;
  const Symbol *flags = library_symbol(ev->library, name_of("absl.flags.FLAGS"));
  table_put(&ev->heap, ev->patches, library_member(ev->library, flags, name->text)->name,
            decided_by(ev->arena, DOUBT_FLAG, usual));
  return UNKNOWN;
}

// @click.option("--ema/--no-ema", default=False), def main(ema): ...
static const Value *click_option(Evaluator *ev, const Node *decorator, Name parameter) {
  const Value *usual = NONE;
  bool is_meant = false;
  for (uint32_t i = 1; i < decorator->count; i++) {
    const Node *argument = decorator->children[i];
    const Node *given = argument->kind == NODE_KEYWORD ? argument->children[0] : argument;
    bool is_literal = given->kind >= NODE_NONE && given->kind <= NODE_STRING;
    if (argument->kind == NODE_STRING) {
      char *spelled = name_text(ev->arena, argument->name);
      spelled[strcspn(spelled, "/")] = '\0';
      is_meant |= name_equals(flag_attribute(spelled), parameter);
    } else if (argument->kind == NODE_KEYWORD && name_is(argument->name, "default")) {
      usual = is_literal ? evaluate(ev, given) : NULL;
    }
  }
  return is_meant ? decided_by(ev->arena, DOUBT_FLAG, usual) : NULL;
}

const Value *flag_for(Evaluator *ev, const Function *function, Name parameter) {
  if (function->scope->kind != SCOPE_MODULE) return NULL;
  array_each (each, &function->node->function->decorators) {
    const Node *callee = (*each)->kind == NODE_CALL ? (*each)->children[0] : NULL;
    if (!callee || callee->kind != NODE_ATTRIBUTE || callee->children[0]->kind != NODE_NAME ||
        !name_is(callee->name, "option"))
      continue;
    const Value *owner = scope_get(ev, function->scope, callee->children[0]->name);
    const Value *flag = owner->kind == VALUE_LIBRARY && name_is(owner->symbol->name, "click")
                            ? click_option(ev, *each, parameter)
                            : NULL;
    if (flag) return flag;
  }
  return NULL;
}

const LibraryEntry command_entries[] = {
    {"fire.Fire typer.run tyro.cli jsonargparse.{CLI auto_cli} simple_parsing.parse "
     "{pyrallis draccus}.parse absl.app.run",
     runs_command},
    {"absl.flags.{DEFINE_bool DEFINE_boolean DEFINE_string DEFINE_integer DEFINE_float "
     "DEFINE_enum}",
     defines_flag},
    {0},
};
