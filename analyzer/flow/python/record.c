// The constructors that nobody writes: those of dataclasses and named tuples.

#include "flow/evaluator.h"

static void add_field(Evaluator *ev, Names *fields, Name name) {
  ev->heap.work += fields->count;
  array_each (field, fields) {
    if (name_equals(*field, name)) return;
  }
  array_push(ev->arena, fields, name);
}

static void add_own_fields(Evaluator *ev, const Class *class, Names *fields) {
  array_each (field, &class->fields) add_field(ev, fields, *field);
  array_each (piece, &class->scope->body->pieces) {
    if (piece->kind != PIECE_STATEMENT || !class->is_record) continue;
    const Node *node = lower_piece(ev, class->site.module, piece);
    if (node->kind != NODE_ANNOTATED || node->children[1]->kind != NODE_NAME) continue;
    if (!name_contains(node->name, "ClassVar") && !name_contains(node->name, "KW_ONLY"))
      add_field(ev, fields, node->children[1]->name);
  }
}

static const Value *field_default(Evaluator *ev, const Class *class, Name field, const Call *call) {
  const Value *value = class_member(ev, class, field, NULL);
  const Object *object = object_of(value);
  if (object && has_trait(object->type, TRAIT_FIELD))
    return object->inner ? call_with(ev, object->inner, call->site, NULL, NULL, NULL) : UNKNOWN;
  if (value->kind == VALUE_ABSENT) return UNKNOWN;
  return call->has_more_keywords && is_constant(value) ? usually(ev->arena, value) : value;
}

Names record_fields(Evaluator *ev, const Class *class) {
  Names fields = {0};
  for (uint32_t i = class->ancestors.count; i-- > 0;) {
    const Value *ancestor = class->ancestors.items[i];
    if (ancestor->kind == VALUE_CLASS) add_own_fields(ev, ancestor->class, &fields);
  }
  return fields;
}

void initialize_record(Evaluator *ev, const Value *instance, const Call *call) {
  Object *object = instance->object;
  Names fields = record_fields(ev, object->class);
  for (uint32_t i = 0; i < fields.count && take_step(ev); i++) {
    Name field = fields.items[i];
    const Argument *argument = referenced_argument(call, (ArgumentRef){(int)i, field});
    const Value *value = argument ? when_absent(argument->value, UNKNOWN)
                                  : field_default(ev, object->class, field, call);
    const Node *node = argument ? argument->node : NULL;
    store_attribute(ev, object, field, value, (Store){node, node});
    if (object->kind == OBJECT_TUPLE)
      append_item(ev, object, table_get(object->attributes, field), NULL);
  }
  const Value *finish = own_method(ev, instance, "__post_init__");
  if (!finish) return;
  // A class whose constructor takes further keywords, as a configuration of transformers does,
  // hands them on.
  Call rest = {.site = call->site};
  array_each (argument, &call->arguments) {
    bool is_field = !argument->keyword.length;
    array_each (field, &fields) is_field |= name_equals(*field, argument->keyword);
    if (!is_field) array_push(ev->arena, &rest.arguments, *argument);
  }
  call_value(ev, finish, &rest);
}
