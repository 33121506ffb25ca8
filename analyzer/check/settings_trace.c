// The lines of configuration files that led to a fault, at the start of its trace.
//
// A setting counts if the code read it in a statement that the faulty value went through, or in the
// test of an `if` around one, or if it names the class of the value's holder. Without such a one,
// that which leads to the use counts.

#include "base/path.h"
#include "check/inspection.h"
#include "flow/config/config.h"

enum { MAX_SETTINGS = 3, MAX_SETTING_STEPS = 5 };

static bool holds(Span outer, Span inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

static bool decides(const Node *node, Span reading, Span step) {
  if (!node || !holds(node->span, reading) || !holds(node->span, step)) return false;
  if (node->kind == NODE_FUNCTION) return decides(node->function->body, reading, step);
  if (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->kind == NODE_MATCH) {
    if (holds(node->children[0]->span, reading)) return true;
  }
  if (node->kind == NODE_SUBSCRIPT) return holds(node->children[1]->span, reading);
  for (uint32_t i = 0; i < node->count; i++)
    if (decides(node->children[i], reading, step)) return true;
  return false;
}

// TABLE[key], where the step is the store of what that gives
static bool picks(const Node *node, Span reading) {
  if (!node || !holds(node->span, reading)) return false;
  return decides(node, reading, node->span);
}

static bool names(const Value *setting, const Object *holder, const Fault *fault) {
  if (setting->kind != VALUE_STRING) return false;
  Name last = name_last_part(setting->text);
  return (holder && holder->class && name_equals(last, holder->class->name)) ||
         (name_contains(setting->text, ".") &&
          name_equals(last, name_last_part(name_of(fault->subject))));
}

static bool is_cause(const Reading *reading, const Hit *hit, const Fault *fault) {
  Span read = reading->site.node->span;
  if (hit->mark.origin.module == reading->site.module && hit->mark.origin.node &&
      decides(reading->function, read, hit->mark.origin.node->span))
    return true;
  for (const Step *step = hit->path->value->steps; step; step = step->previous) {
    if (step->site.module == reading->site.module &&
        (decides(reading->function, read, step->site.node->span) || picks(step->chosen, read)))
      return true;
  }
  if (reading->built && reading->built == object_of(hit->path->value)) return true;
  return names(reading->setting, hit->path->holder, fault) ||
         names(reading->setting, object_of(hit->path->value), fault);
}

static void add_setting(Inspection *in, Fault *start, const Value *setting) {
  for (const Step *step = setting->steps; step; step = step->previous) {
    if (step->kind != STEP_IMPORTED) continue;
    Place place = place_of(&in->ev, step->site);
    bool is_new = start->finding.trace.count < MAX_SETTING_STEPS;
    array_each (listed, &start->finding.trace) is_new &= !same_place(listed->place, place);
    if (!is_new) return;
    add_trace_step(in, start, step->site, SETTING_STEP);
    const Value *includer = id_map_get(&in->ev.config.includers, id_of(step->site.module));
    if (includer && !step->previous) add_setting(in, start, includer);
  }
}

// if settings.average: copy.deepcopy(model)
static void add_switch_of(Inspection *in, Fault *start, Site use) {
  const ConfigState *state = &in->ev.config;
  for (uint32_t i = state->readings.count; use.node && i-- > 0 && !start->finding.trace.count;) {
    const Reading *reading = &state->readings.items[i];
    if (reading->site.module == use.module &&
        decides(reading->function, reading->site.node->span, use.node->span))
      add_setting(in, start, reading->setting);
  }
}

// A class may be built many times. The readings that count are the last before the value's store.
void add_settings(Inspection *in, const Hit *hit, const Use *use, Fault *fault) {
  const ConfigState *state = &in->ev.config;
  const Step *last = hit->path->value->steps;
  Fault start = {0};
  const Node *seen[MAX_SETTINGS];
  uint32_t count = 0;
  in->ev.heap.work += state->readings.count / 8;
  for (uint32_t i = state->readings.count; i-- > 0 && count < MAX_SETTINGS;) {
    const Reading *reading = &state->readings.items[i];
    bool is_out = last && reading->time > last->time;
    for (uint32_t j = 0; j < count; j++) is_out |= seen[j] == reading->site.node;
    if (is_out || !is_cause(reading, hit, fault)) continue;
    seen[count++] = reading->site.node;
    add_setting(in, &start, reading->setting);
  }
  const Object *container = object_of(hit->path->value);
  if (is_settings_object(container) && container->site.node &&
      !path_is_source(container->site.module->path))
    add_trace_step(in, &start, container->site, SETTING_STEP);
  if (!start.finding.trace.count && use) add_switch_of(in, &start, use->call->site);
  if (!start.finding.trace.count) return;
  Finding *finding = &fault->finding;
  Finding old = *finding;
  finding->trace.items = NULL;
  finding->trace.count = finding->trace.capacity = 0;
  for (uint32_t i = start.finding.trace.count; i-- > 0;)
    array_push(&in->result->arena, &finding->trace, start.finding.trace.items[i]);
  array_each (step, &old.trace) array_push(&in->result->arena, &finding->trace, *step);
}
