// Holds what each save puts into its file against the loads that allow only weights.

#include "check/files/files.h"
#include "check/statement.h"
#include "check/wording.h"
#include "checkpoint/weights_only.h"

enum { MAX_OTHER_READERS = 5 };

typedef struct {
  const Checkpoint *load;
  Likeness likeness;
  Nearness nearness;
} Reader;

typedef Array(Reader) Readers;

// Experiments in separate folders often use one file name, and each reads its own.
static bool has_own_writer(const Traffic *traffic, const Checkpoint *load, Likeness least) {
  array_each (save, &traffic->saves) {
    if (nearness(*save, load) >= IN_ONE_FOLDER && likeness(traffic, *save, load) >= least)
      return true;
  }
  return false;
}

// A load that cannot use the file for other reasons is most likely meant for another.
static bool can_use(const Checkpoint *save, const Checkpoint *load) {
  Overlap keys = overlap_of(save, load);
  if (load->demand->entries.count) return keys.shared > 0;
  return load->demand->form & save->content->forms;
}

static Readers readers_of(const Traffic *traffic, const Checkpoint *save) {
  Readers readers = {0};
  array_each (load, &traffic->loads) {
    if (!(*load)->is_strict) continue;
    bool is_by_hand = reads_framework_file(save, *load);
    if (!is_by_hand && are_named_apart(save, *load)) continue;
    Reader reader = {*load, likeness(traffic, save, *load), nearness(save, *load)};
    if (is_by_hand && reader.likeness < LIKELY) reader.likeness = LIKELY;
    if (reader.likeness < LIKELY ||
        (path_likeness(save, *load) == POSSIBLE && !can_use(save, *load)) ||
        (reader.nearness < IN_ONE_FOLDER &&
         has_own_writer(traffic, *load, reader.nearness ? SAME : reader.likeness)))
      continue;
    array_push(traffic->conclusion->arena, &readers, reader);
  }
  return readers;
}

static bool is_better(Reader a, Reader b) {
  if (a.likeness != b.likeness) return a.likeness > b.likeness;
  if (a.load->is_explicit != b.load->is_explicit) return a.load->is_explicit;
  return a.nearness > b.nearness;
}

// The modules that importing one brings in, itself included.
static const IdMap *imports_of(const Conclusion *conclusion, IdMap *known, const Module *module) {
  IdMap *closure = id_map_get(known, id_of(module));
  if (closure) return closure;
  Arena *arena = conclusion->arena;
  closure = arena_new(arena, IdMap);
  id_map_put(arena, known, id_of(module), closure);
  Modules due = {0};
  array_push(arena, &due, module);
  while (due.count) {
    const Module *next = due.items[--due.count];
    if (!next || next->is_installed || id_map_get(closure, id_of(next))) continue;
    id_map_put(arena, closure, id_of(next), next);
    Project *project = conclusion->project;
    array_push(arena, &due, project_import(project, next, 1 + next->is_package, (Name){0}));
    array_each (outlined, &project_unit(project, next)->imports) {
      const Import *import = &outlined->import;
      const Module *found = project_import(project, next, import->level, import->module);
      array_push(arena, &due, found);
      if (found && import->member.length)
        array_push(arena, &due, project_submodule(project, found, import->member));
    }
  }
  return closure;
}

// An allow list holds in the programs that run both it and the load.
static bool is_in_one_program(const Traffic *traffic, IdMap *imports, const FileUse *setter,
                              const Allowance *allowance, const Checkpoint *load) {
  const Module *mains[] = {setter->root.module, load->root->root.module};
  for (size_t i = 0; i < COUNT_OF(mains); i++) {
    const IdMap *closure = imports_of(traffic->conclusion, imports, mains[i]);
    if (id_map_get(closure, id_of(i ? allowance->module : load->place.module))) return true;
  }
  // A script may import the two, and call only functions that we do not follow.
  array_each (result, traffic->conclusion->results) {
    const Module *script = (*result)->root.module;
    if ((*result)->root.piece || script->is_test) continue;
    const IdMap *closure = imports_of(traffic->conclusion, imports, script);
    if (id_map_get(closure, id_of(allowance->module)) &&
        id_map_get(closure, id_of(load->place.module)))
      return true;
  }
  return false;
}

// All that the loader has been told at this load.
static Allowance allowance_at(const Traffic *traffic, IdMap *imports, const Checkpoint *load) {
  Allowance all = {0};
  array_each (root, &traffic->roots) {
    array_each (allowance, &(*root)->allowances) {
      if (!is_in_one_program(traffic, imports, *root, allowance, load)) continue;
      all.is_open |= allowance->is_open;
      array_each (name, &allowance->names)
        array_push(traffic->conclusion->arena, &all.names, *name);
    }
  }
  return all;
}

static bool is_allowed(const Allowance *allowance, const Refusal *refusal, VersionRange torch) {
  if (torch.newest >= refusal->hopeless_from && refusal->hopeless_from != ANY_FUTURE_TORCH)
    return false;
  if (allowance->is_open) return true;
  array_each (need, &refusal->needs) {
    bool is_met = false;
    array_each (name, &allowance->names) is_met |= name_in_list(name_of(*name), *need);
    if (!is_met) return false;
  }
  return allowance->names.count > 0;
}

static VersionRange torch_of(const Traffic *traffic, const Checkpoint *load) {
  return project_versions(traffic->conclusion->project, load->place.module).torch;
}

// Whoever mends only one load would meet the next, so the trace names several.
static void report(const Traffic *traffic, const Refusal *refusal, const Readers *readers) {
  Arena *arena = traffic->conclusion->arena;
  Reader best = readers->items[0];
  array_each (reader, readers) {
    if (is_better(*reader, best)) best = *reader;
  }
  Fault fault = refusal->fault;
  Finding *finding = &fault.finding;
  VersionRange strict = {WEIGHTS_ONLY_BY_DEFAULT, ANY_FUTURE_TORCH};
  if (best.likeness == LIKELY && finding->level == LEVEL_ERROR) finding->level = LEVEL_WARNING;
  if (!best.load->is_explicit && !versions_overlap(strict, torch_of(traffic, best.load))) {
    finding->level = LEVEL_NOTE;
    fault.condition = versions_text(arena, strict);
  }
  finding->use = best.load->place;
  append_trace_step(arena, &fault, finding->use, "loaded here, where only weights are allowed");
  uint32_t limit = finding->trace.count + MAX_OTHER_READERS;
  array_each (reader, readers) {
    if (finding->trace.count < limit && reader->load->is_explicit == best.load->is_explicit)
      append_trace_step(arena, &fault, reader->load->place, "also loaded here");
  }
  array_push(arena, &traffic->conclusion->sightings, (Sighting){fault});
}

// A caller's real argument says more than the annotation of the parameter.
static bool is_seen_for_real(const Traffic *traffic, const Checkpoint *save,
                             const Refusal *refusal) {
  const char *location = refusal->fault.location;
  array_each (other, &traffic->saves) {
    if (!same_place((*other)->place, save->place)) continue;
    array_each (real, &(*other)->refused) {
      const char *there = real->fault.location;
      if (!real->is_annotated && real->fault.finding.level >= refusal->fault.finding.level &&
          strcmp(there ? there : "", location ? location : "") == 0)
        return true;
    }
  }
  return false;
}

void conclude_loads(const Traffic *traffic) {
  Arena *arena = traffic->conclusion->arena;
  IdMap imports = {0};
  array_each (save, &traffic->saves) {
    if (!(*save)->refused.count) continue;
    Readers readers = readers_of(traffic, *save);
    Allowance *allowances = arena_new_array(arena, Allowance, readers.count);
    for (uint32_t i = 0; i < readers.count; i++)
      allowances[i] = allowance_at(traffic, &imports, readers.items[i].load);
    array_each (refusal, &(*save)->refused) {
      if (refusal->is_annotated && is_seen_for_real(traffic, *save, refusal)) continue;
      Readers refusing = {0};
      for (uint32_t i = 0; i < readers.count; i++)
        if (!is_allowed(&allowances[i], refusal, torch_of(traffic, readers.items[i].load)))
          array_push(arena, &refusing, readers.items[i]);
      if (refusing.count) report(traffic, refusal, &refusing);
    }
  }
}
