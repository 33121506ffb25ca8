// What a program asks of the value that it has loaded.
//
//   checkpoint = torch.load(path)
//   model.load_state_dict(checkpoint["model"])     an entry "model", with weights for this model
//
// The value is unknown, so it is watched, and so is each entry that is read from it.

#include "check/files/files.h"
#include "flow/library/training.h"
#include "flow/torch/wrapper.h"

#define READING_METHODS "get pop keys values items copy"
#define EDITING_METHODS "update setdefault popitem clear move_to_end _metadata"
#define MODEL_MEMBERS "eval train cuda parameters named_parameters state_dict forward module"
#define TESTING_CALLS "isinstance hasattr type len list set sorted iter tuple"
#define HARMLESS_CALLS "print str repr int float torch.save torch.nn.Module.load_state_dict"

// A call that is under way, and the variables that it sees.
typedef struct {
  const Scope *scope;
  const Node *call;
} Mention;

typedef struct Part {
  Demand *demand;
  Object *object;
  const Guards *of_load;
  struct Part *whole; // of the entries that a loop sees: the part that has them
  // While the model that it was given to is unknown: the calls that led there.
  Array(Mention) unknown_model;
} Part;

static Part *new_part(Inspection *in, Demands *demands, Object *object, const Guards *of_load) {
  Evaluator *ev = &in->ev;
  Part part = {arena_new(&in->result->arena, Demand), object, of_load};
  Part *kept = arena_copy(ev->arena, &part, sizeof part);
  object->is_watched = true;
  id_map_put(ev->arena, &demands->parts, id_of(object), kept);
  array_push(ev->arena, &demands->all, kept);
  return kept;
}

Demand *watch_loaded(Inspection *in, Demands *demands, Object *loaded, Site load) {
  Guards guards = guards_around(&in->ev, load);
  return new_part(in, demands, loaded, arena_copy(in->ev.arena, &guards, sizeof guards))->demand;
}

static Part *part_of(const Demands *demands, const Value *value) {
  const Object *object = object_of(value);
  return object && object->is_watched ? id_map_get(&demands->parts, id_of(object)) : NULL;
}

// The conditions that have come up since the load.
static Guards later_guards(Inspection *in, const Part *part, Site site) {
  Guards guards = guards_around(&in->ev, site);
  return guards_beyond(&in->ev, &guards, part->of_load);
}

static bool tests_presence(const Node *condition) {
  return condition->kind == NODE_NAME ||
         (condition->kind == NODE_COMPARE && condition->children[0]->kind == NODE_NAME &&
          condition->children[1]->kind == NODE_NONE);
}

// if checkpoint["version"] > 1: ..., or any condition once the program has looked inside
static bool depends_on_content(Inspection *in, const Part *part, Site site) {
  const Node *base = site.node;
  while (base->kind == NODE_SUBSCRIPT) base = base->children[0];
  Guards guards = later_guards(in, part, site);
  array_each (guard, &guards) {
    const Node *condition = guard->condition.node;
    if (part->demand->is_tested || part->object->items->slots.count ||
        (!tests_presence(condition) && mentions(condition, term_of(base))))
      return true;
  }
  return false;
}

// checkpoint["epoch"], checkpoint.get("epoch")
static void read_entry(Inspection *in, Demands *demands, Part *part, const Event *event) {
  Evaluator *ev = &in->ev;
  Name key = event->key->text;
  Object *object = object_of(opaque_part(ev, part->object, key));
  if (!object) return;
  bool is_optional = event->site.node->kind != NODE_SUBSCRIPT ||
                     depends_on_content(in, part, event->site) ||
                     is_recovered(ev, event->site, "KeyError LookupError");
  Part *entry = id_map_get(&demands->parts, id_of(object));
  if (!entry) {
    entry = new_part(in, demands, object, part->of_load);
    entry->demand->key = name_text(&in->result->arena, key);
    entry->demand->place = place_of(ev, event->site);
    array_push(&in->result->arena, &part->demand->entries, entry->demand);
  }
  entry->demand->is_optional |= is_optional;
}

static void use_as(Inspection *in, const Part *part, Form form, Site site, bool is_choice) {
  Demand *demand = part->demand;
  if (demand->form && demand->form != form) demand->is_tested = true;
  if (!demand->form) demand->use = place_of(&in->ev, site);
  demand->form = form;
  demand->is_one_way |= is_choice || later_guards(in, part, site).count;
}

// loaded.eval(), loaded(batch)
static void read_member(Inspection *in, Demands *demands, Part *part, const Event *event) {
  const Node *node = event->site.node;
  Demand *demand = part->demand;
  bool is_call = node->kind == NODE_CALL;
  if (!is_call && name_in_list(node->name, EDITING_METHODS)) demand->is_edited = true;
  if (!is_call && name_in_list(node->name, READING_METHODS)) {
    demand->is_tested = true;
    Object *entries = object_of(opaque_part(&in->ev, part->object, name_of(WILDCARD)));
    if (entries && !entries->is_watched)
      new_part(in, demands, entries, part->of_load)->whole = part;
  }
  if (!is_call && !name_in_list(node->name, MODEL_MEMBERS)) return;
  if (is_recovered(&in->ev, event->site, "AttributeError TypeError")) demand->is_tested = true;
  use_as(in, part, FORM_MODEL, event->site, false);
}

// weights[new] = weights.pop(old), checkpoint["model"] = stripped
static void write_entry(Inspection *in, Demands *demands, Part *part, const Event *event) {
  if (event->key->kind != VALUE_STRING) {
    part->demand->is_edited = true;
    return;
  }
  part->demand->is_tested = true;
  table_slot(&in->ev.heap, part->object->items, event->key->text);
  const Part *entry = part_of(demands, opaque_part(&in->ev, part->object, event->key->text));
  if (!entry) read_entry(in, demands, part, &(Event){.site = event->site, .key = event->key});
  entry = part_of(demands, opaque_part(&in->ev, part->object, event->key->text));
  if (entry) entry->demand->is_edited = entry->demand->is_optional = true;
}

static void pass_on(Inspection *in, Part *part, const Value *callee) {
  for (uint32_t i = 0; i < alternative_count(callee); i++) {
    const Value *one = alternative_at(callee, i).value;
    if (one->kind == VALUE_METHOD) one = one->callable;
    if (one->kind == VALUE_LIBRARY && name_in_list(one->symbol->name, TESTING_CALLS))
      part->demand->is_tested = true;
    else if (one->kind == VALUE_FUNCTION)
      part->demand->is_edited |= !id_map_get(&in->ev.entered, id_of(one->function->node));
    else if (one->kind == VALUE_LIBRARY)
      part->demand->is_edited |=
          !name_in_list(one->symbol->name, HARMLESS_CALLS) &&
          !name_in_list(name_last_part(one->symbol->name), "get load_state_dict");
    else if (one->kind != VALUE_CLASS)
      part->demand->is_edited = true;
  }
}

// {key.removeprefix("module."): value for key, value in loaded.items()}
//
// The part that the dict was made from, if all its keys were renamed in one known way; or NULL.
static Part *renamed_from(Inspection *in, const Demands *demands, const Value *dict) {
  if (dict->kind != VALUE_OBJECT || dict->object->items->slots.count != 1) return NULL;
  const Slot *slot = dict->object->items->slots.items[0];
  const Part *entries = part_of(demands, when_present(in->ev.arena, slot->value));
  const char *key = name_text(&in->result->arena, slot->name);
  char *rest = strstr(key, ANY_KEY);
  if (!entries || !entries->whole || !rest || entries->whole->demand->form) return NULL;
  Demand *demand = entries->whole->demand;
  *rest = '\0';
  demand->added = key;
  demand->removed = rest + strlen(ANY_KEY);
  demand->is_renamed = true;
  // own.update(what fits); model.load_state_dict(own)
  demand->is_lenient = dict->object->inner != NULL;
  return entries->whole;
}

// `model = build(config)`, in a program that wraps nothing itself.
static bool is_presumed_bare(const Evaluator *ev, const Call *call) {
  const Node *node = call->site.node;
  const Node *callee = node && node->kind == NODE_CALL ? node->children[0] : NULL;
  const Node *model = callee && callee->kind == NODE_ATTRIBUTE ? callee->children[0] : NULL;
  return !ev->has_wrappers && model && model->kind == NODE_NAME && call->receiver == UNKNOWN &&
         ev->frame->scope->module == ev->root_module;
}

static void give_to_model(Inspection *in, Part *part, const Call *call, bool is_choice) {
  Evaluator *ev = &in->ev;
  Demand *demand = part->demand;
  use_as(in, part, FORM_WEIGHTS, call->site, is_choice);
  Guards guards = guards_around(ev, call->site);
  demand->naming.is_presumed = is_presumed_bare(ev, call);
  const Value *model = call->receiver;
  bool is_unknown = model->kind == VALUE_UNKNOWN && !(model->object && model->object->is_bare);
  if (is_unknown && unwraps_receiver(ev, call->site)) {
    demand->naming.is_unwrapped = true;
  } else if (is_unknown) {
    const Node *node = call->site.node;
    for (const Frame *frame = ev->frame; frame; node = frame->called_at.node, frame = frame->caller)
      array_push(ev->arena, &part->unknown_model, (Mention){frame->scope, node});
  } else {
    add_naming(in, &demand->naming, model, call->site, &guards);
  }
  demand->is_lenient |= truth_of(argument_or(call, 1, "strict", bool_value(true))).usual == NO;
  demand->is_for_unknown |= call->receiver->kind != VALUE_OBJECT;
  if (is_recovered(ev, call->site, "RuntimeError")) demand->is_edited = true;
  // The other arm may be there for the other kind of model.
  Guards later = guards_beyond(ev, &guards, part->of_load);
  array_each (guard, &later)
    demand->naming.has_unknown |= mentions(guard->other_arm, name_of("load_state_dict"));
}

// RECEIVER.load_state_dict(STATE)
static void restore_from(Inspection *in, const Demands *demands, const Call *call) {
  const Value *state = argument_or(call, 0, "state_dict", UNKNOWN);
  bool is_choice = state->kind == VALUE_CHOICE;
  Form form = FORM_WEIGHTS;
  if (!name_starts_with(call->symbol->name, "torch.nn."))
    form = is_scheduler(call->receiver) ? FORM_SCHEDULER : FORM_OPTIMIZER;
  for (uint32_t i = 0; i < alternative_count(state); i++) {
    Part *part = part_of(demands, alternative_at(state, i).value);
    if (!part && form == FORM_WEIGHTS) part = renamed_from(in, demands, state);
    if (part && form == FORM_WEIGHTS)
      give_to_model(in, part, call, is_choice);
    else if (part)
      use_as(in, part, form, call->site, is_choice);
  }
}

// model.load_state_dict(weights)
// model = torch.compile(model)
//
// So the model was bare when it got them.
static void learn_from_wrapping(Inspection *in, const Demands *demands, const Event *event) {
  const Node *wrapping = event->site.node;
  const Object *inner = object_of(wrapped_model(&in->ev, event->value));
  if (!wrapping || wrapping->kind != NODE_CALL || wrapping->count < 2 || !inner ||
      !inner->is_bare || inner->wrapping)
    return;
  array_each (each, &demands->all) {
    Part *part = *each;
    bool is_same_model = false;
    array_each (mention, &part->unknown_model)
      is_same_model |= mention->scope == in->ev.frame->scope &&
                       mentions(mention->call, term_of(wrapping->children[1]));
    if (!is_same_model) continue;
    part->unknown_model.count = 0;
    array_push(&in->result->arena, &part->demand->naming.prefixes,
               (Prefix){"", .use = part->demand->use});
  }
}

void observe_demand(Inspection *in, Demands *demands, const Event *event) {
  if (!demands->all.count) return;
  if (event->kind == EVENT_WRAP) learn_from_wrapping(in, demands, event);
  Check check = check_of_use(in, event);
  if (check == CHECK_RESTORE || check == CHECK_RESUME) restore_from(in, demands, event->call);
  if (event->kind != EVENT_READ && event->kind != EVENT_WRITE && event->kind != EVENT_PASS) return;
  for (uint32_t i = 0; i < alternative_count(event->value); i++) {
    Part *part = part_of(demands, alternative_at(event->value, i).value);
    if (!part || part->whole || !event->site.node) continue;
    if (event->kind == EVENT_PASS)
      pass_on(in, part, event->key);
    else if (event->kind == EVENT_WRITE)
      write_entry(in, demands, part, event);
    else if (!event->key)
      read_member(in, demands, part, event);
    else if (event->key->kind == VALUE_STRING)
      read_entry(in, demands, part, event);
  }
}

// "model" in checkpoint, for key in checkpoint
void finish_demands(Inspection *in, const Demands *demands) {
  array_each (each, &demands->all) {
    const Part *part = *each;
    Demand *demand = part->demand;
    demand->naming.has_unknown |= part->unknown_model.count > 0;
    demand->is_edited |= in->ev.cut_short != NULL;
    demand->is_tested |=
        part->object->items->slots.count || table_find(part->object->attributes, name_of(WILDCARD));
    array_each (entry, &demand->entries)
      (*entry)->is_optional |= table_find(part->object->items, name_of((*entry)->key)) != NULL;
  }
}
