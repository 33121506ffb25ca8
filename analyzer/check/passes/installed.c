// Faults inside installed packages. A user cannot change those, so one is an alarm only if the
// project does what it breaks, and the advice is a way round it. anchor.c has put it on the
// project's own line.

#include "check/pass.h"

enum { WHOLE_OBJECT = OPERATION_DEEPCOPY | OPERATION_ALIAS | OPERATION_PICKLE | OPERATION_SEND };

static const char *way_round(const Fault *fault) {
  Operations operations = fault->performed ? fault->performed : fault->finding.breaks;
  if (operations & OPERATION_MOVE)
    return "Move that tensor to the device yourself, after you move the model.";
  if (operations & OPERATION_LOAD) return "Save plain values in its place.";
  if (!fault->is_in_model)
    return "Make the object where it is needed, or leave it out in your class's `__getstate__`.";
  if (operations & OPERATION_PICKLE)
    return "Save `state_dict()`, and build the model again to load it.";
  if (operations & (OPERATION_DEEPCOPY | OPERATION_ALIAS))
    return "Build a second model, and load the first one's `state_dict()` into it.";
  return "Build the model in the process that needs it, and send its `state_dict()`.";
}

// A package's own options are too many to tell of. Without a use, only what is certain is worth a
// note.
static bool is_worth_telling(const Fault *fault) {
  const Finding *finding = &fault->finding;
  if (!fault->rests_on_own_code) return false;
  if (finding->breaks & (WHOLE_OBJECT | OPERATION_LOAD))
    return finding->use.module || (finding->level > LEVEL_NOTE && !fault->condition);
  return (finding->breaks & OPERATION_MOVE) && finding->level == LEVEL_ERROR;
}

static void settle(Conclusion *conclusion) {
  array_each (sighting, &conclusion->sightings) {
    Fault *fault = &sighting->fault;
    Finding *finding = &fault->finding;
    const Module *home = finding->origin.module;
    bool is_inside = home && home->is_installed;
    sighting->is_withdrawn |= !finding->anchor.module || finding->anchor.module->is_installed ||
                              (is_inside && !is_worth_telling(fault));
    if (!is_inside) continue;
    fault->package = name_text(conclusion->arena, module_package(home));
    fault->help = way_round(fault);
    if (finding->use.module) continue;
    finding->level = LEVEL_NOTE;
    fault->condition = arena_printf(
        conclusion->arena, "inside `%s`; the project is not seen to do that", fault->package);
  }
}

static void record_unread(Inspection *in) {
  const Map *unread = &in->ev.packages.unread;
  RootResult *result = in->result;
  for (uint32_t i = 0; i < unread->capacity; i++) {
    if (unread->entries[i].value)
      array_push(&result->arena, &result->unread_packages,
                 name_text(&result->arena, unread->entries[i].key));
  }
}

const Pass installed_pass = {.finish_root = record_unread, .conclude = settle};
