// Holds what each load asks of its file against what the project saves.
//
// A load is at fault only if the project is likely to have written its file, and none of the saves
// that it may mean would do.

#include "check/files/restore.h"

#include "check/statement.h"

static Likeness likeness_for_keys(const Traffic *traffic, const Checkpoint *save,
                                  const Checkpoint *load) {
  Nearness near = nearness(save, load);
  // A test writes the files that it reads, often wrong on purpose.
  if (near != IN_ONE_FILE && (save->place.module->is_test || load->place.module->is_test))
    return DIFFERENT;
  Likeness like = likeness(traffic, save, load);
  bool is_literal = like == SAME && (save->identity || (save->is_exact && load->is_exact));
  if (like < LIKELY || (is_literal && near)) return like;
  Answer is_same_model = have_same_model(save, load);
  bool is_apart = !near && is_same_model != YES && overlap_of(save, load).shared < 2;
  return is_apart || is_same_model == NO || load->purpose == PURPOSE_FOREIGN ? POSSIBLE : like;
}

// A program that saves and resumes must read its own files, whatever other programs write.
static bool is_beside_the_point(const Checkpoint *other, const Checkpoint *best,
                                const Checkpoint *load) {
  return load->purpose == PURPOSE_RESUME && nearness(best, load) == IN_ONE_FILE &&
         nearness(other, load) != IN_ONE_FILE && other->root->root.module != load->place.module &&
         source_contains(other->place.unit->source, name_of("__main__"));
}

static Candidates sources_of(const Traffic *traffic, const Checkpoint *load) {
  Arena *arena = traffic->conclusion->arena;
  Candidates all = {0};
  Candidate best = {0};
  array_each (save, &traffic->saves) {
    if (are_named_apart(*save, load)) continue;
    Candidate source = {*save, (*save)->content, likeness_for_keys(traffic, *save, load)};
    if (!source.likeness) continue;
    array_push(arena, &all, source);
    if (source.likeness > best.likeness ||
        (source.likeness == best.likeness && nearness(*save, load) > nearness(best.save, load)))
      best = source;
  }
  Candidates sources = {0};
  if (best.likeness < LIKELY) return sources;
  array_push(arena, &sources, best);
  Nearness reach = nearness(best.save, load) < IN_ONE_TREE ? ELSEWHERE : IN_ONE_TREE;
  array_each (source, &all) {
    bool is_rival = source->likeness >= best.likeness ||
                    (best.likeness != SAME && nearness(source->save, load) >= reach);
    if (source->save != best.save && is_rival &&
        !is_beside_the_point(source->save, best.save, load))
      array_push(arena, &sources, *source);
  }
  return sources;
}

static bool has_one_form(const Content *content) {
  return content && content->forms && !(content->forms & (content->forms - 1)) &&
         content->forms != FORM_UNKNOWN;
}

Candidates informative(const Pairing *pairing, Knowledge *is_known) {
  Candidates known = {0};
  array_each (source, &pairing->sources) {
    if (is_known(source->content)) array_push(pairing->arena, &known, *source);
  }
  array_each (source, &pairing->sources) {
    bool is_shown = false;
    array_each (other, &known) is_shown |= same_place(other->save->place, source->save->place);
    if (!is_shown) return (Candidates){0};
  }
  return known.count && known.items[0].likeness >= LIKELY ? known : (Candidates){0};
}

Fault *add_fault(const Pairing *pairing, const Candidate *source, Check check, Place anchor,
                 const char *subject, const char *statement) {
  const FileUse *root = pairing->load->root;
  Fault fault = stated_fault(root->index, check, anchor, subject, statement);
  if (!fault.finding.pattern || !anchor.module) return NULL;
  fault.root = root->root;
  Level level = source->likeness == SAME ? LEVEL_ERROR : LEVEL_WARNING;
  fault.finding.level = level < fault.finding.pattern->level ? level : fault.finding.pattern->level;
  fault.finding.origin = source->content->place;
  fault.finding.use = anchor;
  fault.finding.performed = OPERATION_RESTORE;
  Sightings *sightings = &pairing->traffic->conclusion->sightings;
  array_push(pairing->arena, sightings, (Sighting){fault});
  return &array_last(sightings).fault;
}

void add_way(const Pairing *pairing, const Candidate *source, Fault *fault, const char *made) {
  append_trace_step(pairing->arena, fault, source->content->place, made);
  append_trace_step(pairing->arena, fault, source->save->place, "saved here");
  append_trace_step(pairing->arena, fault, pairing->load->place, "loaded here");
}

static const char *keys_text(Arena *arena, const Strings *keys, const char *last_joint) {
  enum { MAX_LISTED = 6 };
  Buffer text = {0};
  for (uint32_t i = 0; i < keys->count && i < MAX_LISTED; i++) {
    const char *joint = i + 1 == keys->count ? last_joint : ", ";
    buffer_printf(&text, "%s`\"%s\"`", i ? joint : "", keys->items[i]);
  }
  if (keys->count > MAX_LISTED) buffer_add(&text, " and more");
  return buffer_finish(&text, arena);
}

static const char *form_text(Arena *arena, const Content *content) {
  Strings keys = {0};
  array_each (entry, &content->entries) array_push(arena, &keys, (*entry)->key);
  switch (content->forms) {
  case FORM_WEIGHTS: return "a model's state dict";
  case FORM_OPTIMIZER: return "an optimizer's state";
  case FORM_SCHEDULER: return "a scheduler's state";
  case FORM_MODEL: return "a whole model";
  default: return arena_printf(arena, "a dictionary of %s", keys_text(arena, &keys, " and "));
  }
}

static const char *holder_text(const Pairing *pairing) {
  const char *key = pairing->demand->key;
  return key ? arena_printf(pairing->arena, "The entry `\"%s\"`", key) : "The file";
}

static bool is_used_as_state(const Demand *demand) {
  return demand->form && demand->form != FORM_MODEL;
}

// checkpoint["epoch"]
static bool lacks_key(const Content *content, const Demand *entry) {
  if (content->forms == FORM_DICT)
    return content->entries.count && !content->has_more_entries && !entry_of(content, entry->key);
  // A state dict may have any name of a parameter, and a whole model may be a container.
  return is_used_as_state(entry) && !strchr(entry->key, '.') &&
         (content->forms != FORM_WEIGHTS || !content->naming.has_unknown);
}

static void check_keys(const Pairing *pairing) {
  Candidates sources = informative(pairing, has_one_form);
  if (!sources.count || (pairing->demand->form && pairing->demand->is_one_way)) return;
  Array(const Demand *) missing = {0};
  Strings keys = {0};
  array_each (entry, &pairing->demand->entries) {
    bool is_missing = !(*entry)->is_optional;
    array_each (source, &sources) is_missing &= lacks_key(source->content, *entry);
    if (!is_missing) continue;
    array_push(pairing->arena, &missing, *entry);
    array_push(pairing->arena, &keys, (*entry)->key);
  }
  if (!missing.count) return;
  const char *statement =
      arena_printf(pairing->arena, "%s is saved as %s, so it has no %s", holder_text(pairing),
                   form_text(pairing->arena, sources.items[0].content),
                   keys_text(pairing->arena, &keys, " or "));
  Fault *fault = add_fault(pairing, sources.items, CHECK_MISSING_KEY, missing.items[0]->place,
                           keys.items[0], statement);
  if (!fault) return;
  add_way(pairing, sources.items, fault, "what is saved");
  array_each (entry, &missing)
    append_trace_step(pairing->arena, fault, (*entry)->place,
                      arena_printf(pairing->arena, "`\"%s\"` is read here", (*entry)->key));
}

// The entry that was most likely meant, or NULL.
static const Content *weights_in(const Content *content, const Demand *demand) {
  const Content *first = NULL;
  array_each (entry, &content->entries) {
    if (!((*entry)->forms & FORM_WEIGHTS)) continue;
    if (demand->naming.class && (*entry)->naming.class == demand->naming.class) return *entry;
    if (!first) first = *entry;
  }
  return first;
}

bool may_have_own_format(const Pairing *pairing) {
  array_each (root, &pairing->traffic->roots) {
    if ((*root)->has_own_state_format) return pairing->demand->is_for_unknown;
  }
  return false;
}

static bool misfits(const Pairing *pairing, const Content *content) {
  const Demand *demand = pairing->demand;
  if (content->forms == demand->form) return false;
  if (demand->form == FORM_MODEL) return true;
  // The state dict of an unknown object may be an optimizer's, and the other way round.
  if (content->forms == FORM_WEIGHTS) return !content->naming.has_unknown;
  if (content->forms == FORM_DICT)
    return demand->form == FORM_WEIGHTS && weights_in(content, demand) &&
           !may_have_own_format(pairing);
  return !demand->is_for_unknown || (content->forms == FORM_MODEL && !may_have_own_format(pairing));
}

// model.load_state_dict(checkpoint), torch.load(weights).eval()
static void check_form(const Pairing *pairing) {
  const Demand *demand = pairing->demand;
  if (!demand->form || demand->is_tested || (demand->is_one_way && demand->entries.count)) return;
  Candidates sources = informative(pairing, has_one_form);
  array_each (source, &sources) {
    if (!misfits(pairing, source->content)) return;
  }
  if (!sources.count) return;
  const Content *content = sources.items[0].content;
  Check check = CHECK_WRONG_STATE;
  const char *subject = NULL;
  const char *wanted =
      demand->form == FORM_WEIGHTS ? "a model's state dict" : "an optimizer's state";
  if (demand->form == FORM_SCHEDULER) wanted = "a scheduler's state";
  if (demand->form == FORM_MODEL) {
    check = CHECK_NO_MODEL;
    wanted = "a model";
  } else if (content->forms == FORM_DICT) {
    check = CHECK_WHOLE_CHECKPOINT;
    subject = weights_in(content, demand)->key;
  }
  bool is_silent =
      demand->form == FORM_SCHEDULER || (demand->is_lenient && content->forms != FORM_MODEL);
  const char *statement =
      arena_printf(pairing->arena, "%s is saved as %s, and is used here as %s%s",
                   holder_text(pairing), form_text(pairing->arena, content), wanted,
                   is_silent ? ", which silently restores nothing" : "");
  Fault *fault = add_fault(pairing, sources.items, check, demand->use, subject, statement);
  if (!fault) return;
  fault->is_silent = is_silent;
  add_way(pairing, sources.items, fault, "what is saved");
  append_trace_step(pairing->arena, fault, demand->use, "used here");
}

static void check_demand(const Pairing *pairing) {
  if (pairing->demand->is_edited || !pairing->sources.count) return;
  check_keys(pairing);
  check_form(pairing);
  check_prefixes(pairing);
  array_each (entry, &pairing->demand->entries) {
    Pairing inner = {pairing->traffic, pairing->arena, pairing->load, *entry};
    array_each (source, &pairing->sources) {
      const Content *outer = has_one_form(source->content) ? source->content : NULL;
      Candidate below = {source->save, outer ? entry_of(outer, (*entry)->key) : NULL,
                         source->likeness};
      // A save that cannot have the entry is not the one that is meant.
      if (below.content || !outer || outer->has_more_entries)
        array_push(pairing->arena, &inner.sources, below);
    }
    check_demand(&inner);
  }
}

void conclude_restores(const Traffic *traffic) {
  array_each (load, &traffic->loads) {
    const Demand *demand = (*load)->demand;
    if (!demand->form && !demand->entries.count) continue;
    check_demand(
        &(Pairing){traffic, traffic->conclusion->arena, *load, demand, sources_of(traffic, *load)});
  }
}
