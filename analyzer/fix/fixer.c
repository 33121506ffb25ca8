// Tries the cures of each finding's rule, and applies fixes to a file's bytes.

#include "base/parallel.h"
#include "fix/cures.h"
#include "fix/word_index.h"

// The first cure of a rule that fits is taken.
static const struct {
  const char *rules;
  Cure *cure;
} CURES[] = {
    {"local-function", cure_identity},
    {"local-function unpicklable-hook", cure_function},
    {"local-class", cure_local_class},
    {"misnamed-class", cure_misnamed_class},
    {"stored-module", cure_stored_module},
    {"dict-view", cure_dict_view},
    {"stored-generator", cure_generator},
    {"state-dict-snapshot", cure_snapshot},
    {"uncalled-method", cure_uncalled_method},
    {"weights-only-load", cure_refused_value},
    {"wrapper-attribute missing-wrapper wrapper-assignment", cure_wrapper},
    {"checkpoint-layout", cure_whole_checkpoint},
    {"plain-tensor non-leaf-tensor", cure_demoted},
    {"non-contiguous-tensor", cure_strided},
    {"plain-tensor", cure_plain_tensor},
    {"non-leaf-tensor", cure_non_leaf},
    {"tensor-without-device", cure_default_device},
    {"unregistered-layer", cure_plain_container},
};

struct Fixer {
  Project *project;
  Parser *parser;
  WordIndex *word_index;
};

Fixer *fixer_new(Project *project, const RuleSet *rules, unsigned threads) {
  Fixer *fixer = must_allocate(sizeof *fixer);
  *fixer = (Fixer){project, parser_new(rules), word_index_new(threads)};
  return fixer;
}

void fixer_delete(Fixer *fixer) {
  if (!fixer) return;
  parser_delete(fixer->parser);
  word_index_delete(fixer->word_index);
  free(fixer);
}

typedef struct {
  const FixRequest *request;
  Round round;
  IdMap named;
  Fixes fixes;
} Run;

static const Spot *spot_at(Round *round, Place place) {
  return place.module ? spot_around(file_of(round, place.module), place.span) : NULL;
}

static FixDraft draft_for(Round *round, const Finding *finding) {
  return (FixDraft){
      .finding = finding,
      .anchor = spot_at(round, finding->anchor),
      .origin = spot_at(round, finding->origin),
      .held = spot_at(round, finding->held),
      .use = spot_at(round, finding->use),
      .arena = round->arena,
      .fix = {.is_safe = true},
  };
}

static const Fix *fix_of(Run *run, const Finding *finding) {
  if (finding->rule->path) return NULL;
  for (size_t i = 0; i < COUNT_OF(CURES); i++) {
    if (!name_in_list(name_of(finding->rule->name), CURES[i].rules)) continue;
    FixDraft draft = draft_for(&run->round, finding);
    run->round.looks = 0;
    if (!draft.anchor || !draft.origin || !CURES[i].cure(&draft) || draft.is_void) continue;
    if (run->round.looks > MAX_LOOKS) continue;
    if (!id_map_get(&run->named, id_of(draft.file->module))) continue;
    draft.fix.source = draft.file->unit->source;
    return arena_copy(draft.arena, &draft.fix, sizeof draft.fix);
  }
  return NULL;
}

static void find_fixes(void *context, size_t index, unsigned thread) {
  Run *run = context;
  (void)index, (void)thread;
  Arena *arena = run->round.arena;
  array_each (module, run->request->named) id_map_put(arena, &run->named, id_of(*module), *module);
  array_each (finding, &run->request->findings)
    array_push(arena, &run->fixes, fix_of(run, *finding));
}

Fixes fixer_run(Fixer *fixer, const FixRequest *request, Arena *arena) {
  Run run = {request, {fixer->project, request->all, fixer->parser, fixer->word_index, arena}};
  // For the size of its stack.
  if (request->findings.count) parallel_for(1, 1, find_fixes, &run);
  return run.fixes;
}

typedef Array(SourceEdit) Edits;

static bool has_edit(const Edits *edits, const SourceEdit *edit) {
  array_each (each, edits)
    if (edits_are_same(each, edit)) return true;
  return false;
}

static bool take_fix(Edits *taken, const Fix *fix) {
  array_each (edit, &fix->edits) {
    array_each (other, taken)
      if (edits_overlap(edit, other) && !edits_are_same(edit, other)) return false;
  }
  array_each (edit, &fix->edits)
    if (!has_edit(taken, edit)) array_push(NULL, taken, *edit);
  return true;
}

typedef struct {
  Parser *parser;
  Source *source;
  bool parses;
} Reparse;

static void try_parsing(void *context, size_t index, unsigned thread) {
  Reparse *reparse = context;
  (void)index, (void)thread;
  Arena arena = {0};
  Problems problems = {0};
  Unit *unit = unit_new(reparse->source);
  unit_problems(unit, reparse->parser, &arena, &problems);
  reparse->parses = problems.count == unit->source->gaps.count;
  unit_delete(unit);
  arena_free(&arena);
}

static bool parses(Fixer *fixer, const char *path, const Buffer *bytes, Buffer *error) {
  Reparse reparse = {fixer->parser, source_from_bytes(path, buffer_text(bytes), bytes->length)};
  parallel_for(1, 1, try_parsing, &reparse);
  if (!reparse.parses) buffer_add(error, "the result would not parse");
  return reparse.parses;
}

size_t fixer_apply(Fixer *fixer, const Fixes *fixes, Buffer *bytes, Buffer *error) {
  const Source *source = fixes->items[0]->source;
  Edits edits = {0};
  size_t applied = 0;
  array_each (fix, fixes) applied += take_fix(&edits, *fix);
  bool is_done = source_apply_edits(source, edits.items, edits.count, bytes, error) &&
                 parses(fixer, source->path, bytes, error);
  array_free(&edits);
  return is_done ? applied : 0;
}
