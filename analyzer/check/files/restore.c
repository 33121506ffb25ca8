// Holds what each load asks of its file against what the project saves.
//
// A load is at fault only if the project is likely to have written its file, and none of the saves
// that it may mean would do.

#include "check/files/files.h"
#include "check/statement.h"

// One save, and what it has where the load is looking.
typedef struct {
  const Checkpoint *save;
  const Content *content; // NULL if we cannot tell
  Likeness likeness;
} Candidate;

typedef Array(Candidate) Candidates;

typedef struct {
  const Traffic *traffic;
  Arena *arena;
  const Checkpoint *load;
  const Demand *demand;
  Candidates sources; // the likeliest first
} Pairing;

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

static Candidates sources_of(const Traffic *traffic, const Checkpoint *load) {
  Arena *arena = traffic->conclusion->arena;
  Candidates all = {0};
  Candidate best = {0};
  array_each (save, &traffic->saves) {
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
    if (source->save != best.save && is_rival) array_push(arena, &sources, *source);
  }
  return sources;
}

static bool has_one_form(const Content *content) {
  return content && content->forms && !(content->forms & (content->forms - 1)) &&
         content->forms != FORM_UNKNOWN;
}

typedef bool Knowledge(const Content *content);

// A helper that saves its argument shows nothing in its own root, and its callers' roots do. The
// result is empty if some save stays unknown.
static Candidates informative(const Pairing *pairing, Knowledge *is_known) {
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

static Fault *add_fault(const Pairing *pairing, const Candidate *source, Check check, Place anchor,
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

static void add_way(const Pairing *pairing, const Candidate *source, Fault *fault,
                    const char *made) {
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

// An unknown receiver may be anything of the project's that has a `load_state_dict`.
static bool may_have_own_format(const Pairing *pairing) {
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

static bool has_prefixes(const Content *content) {
  return content && content->forms == FORM_WEIGHTS && content->naming.prefixes.count;
}

// The prefix as the model gets it, once the program has renamed the keys.
static const char *renamed(const Pairing *pairing, const char *prefix) {
  const Demand *demand = pairing->demand;
  if (!demand->is_renamed) return prefix;
  Buffer text = {0};
  buffer_add(&text, demand->added);
  for (const char *part = prefix; *part;) {
    Name layer = name_of_bytes(part, strcspn(part, ".") + 1);
    if (!name_find(name_of(demand->removed), layer)) buffer_printf(&text, "%.*s", NAME_ARG(layer));
    part += layer.length;
  }
  return buffer_finish(&text, pairing->arena);
}

// The root has taken only the usual arm of the branch that wraps, so it shows only one of the ways.
static bool has_passed_over(const FileUse *root, const Prefix *prefix) {
  return prefix->chooser && id_map_get(&root->passed, prefix->chooser) &&
         !id_map_get(&root->passed, prefix->call);
}

static bool is_taken(const Pairing *pairing, const Prefix *saved) {
  const Naming *naming = &pairing->demand->naming;
  const char *text = renamed(pairing, saved->text);
  if (naming->is_presumed && !naming->prefixes.count) return !*text || saved->is_handed_out;
  array_each (wanted, &naming->prefixes) {
    if (strcmp(wanted->text, text) == 0) return true;
  }
  return naming->has_unknown || has_passed_over(pairing->load->root, saved);
}

static bool is_offered(const Pairing *pairing, const Candidates *sources, const Prefix *wanted) {
  array_each (source, sources) {
    const Naming *naming = &source->content->naming;
    if (naming->has_unknown || has_passed_over(source->save->root, wanted)) return true;
    array_each (saved, &naming->prefixes) {
      if (strcmp(renamed(pairing, saved->text), wanted->text) == 0) return true;
    }
  }
  return false;
}

static const char *prefix_text(Arena *arena, const char *prefix) {
  return *prefix ? arena_printf(arena, "the prefix `%s`", prefix) : "no prefix";
}

// `culprit` is the one of the two that the other side never has.
static void report_prefix(const Pairing *pairing, const Candidate *source, const Prefix *saved,
                          const Prefix *wanted, const Prefix *culprit) {
  Arena *arena = pairing->arena;
  const Demand *demand = pairing->demand;
  const char *text = renamed(pairing, saved->text);
  const char *statement =
      arena_printf(arena, "The saved keys %s %s, and this model's have %s, so %s",
                   strcmp(text, saved->text) ? "arrive with" : "have", prefix_text(arena, text),
                   prefix_text(arena, wanted->text),
                   demand->is_lenient ? "silently no weight is loaded" : "the load fails");
  Fault *fault = add_fault(pairing, source, CHECK_KEY_PREFIX, wanted->use,
                           *text ? text : wanted->text, statement);
  if (!fault) return;
  fault->is_silent = demand->is_lenient;
  fault->condition = culprit->condition;
  if (culprit->condition) fault->finding.level = LEVEL_WARNING;
  append_trace_step(arena, fault, saved->wrapping, "wrapped before it is saved");
  add_way(pairing, source, fault, "the state dict is taken here");
  append_trace_step(arena, fault, wanted->wrapping, "wrapped before it is loaded");
  append_trace_step(arena, fault, wanted->use, "given to the model here");
}

#define COMPILED "_orig_mod"

// A loader that looks at the keys can deal with any prefix that it names.
static bool may_be_removed(const Pairing *pairing, const Prefix *saved) {
  const Demand *demand = pairing->demand;
  if (!strstr(saved->text, COMPILED) || demand->naming.has_unknown) return true;
  array_each (wanted, &demand->naming.prefixes) {
    if (strstr(wanted->text, COMPILED)) return true;
  }
  const Place places[] = {pairing->load->place, demand->use};
  for (size_t i = 0; i < COUNT_OF(places); i++)
    if (!places[i].unit || source_contains(places[i].unit->source, name_of(COMPILED))) return true;
  return false;
}

static bool looks_at_keys(const Demand *demand) {
  return demand->is_renamed ? demand->is_one_way : demand->is_tested;
}

static const Prefix *refused_prefix(const Pairing *pairing, const Candidate *source) {
  array_each (saved, &source->content->naming.prefixes) {
    if (looks_at_keys(pairing->demand) && may_be_removed(pairing, saved)) continue;
    if (!is_taken(pairing, saved)) return saved;
  }
  return NULL;
}

static void check_prefixes(const Pairing *pairing) {
  const Demand *demand = pairing->demand;
  if (demand->form != FORM_WEIGHTS) return;
  Candidates sources = informative(pairing, has_prefixes);
  const Naming *naming = &demand->naming;
  if (!sources.count || may_have_own_format(pairing)) return;
  const Naming *first = &sources.items[0].content->naming;
  if (first->class && naming->class && first->class != naming->class) return;
  bool is_always_refused = true;
  array_each (source, &sources) is_always_refused &= refused_prefix(pairing, source) != NULL;
  if (is_always_refused) {
    const Prefix *saved = refused_prefix(pairing, sources.items);
    const Prefix *wanted =
        naming->prefixes.count ? naming->prefixes.items : &(Prefix){"", .use = demand->use};
    report_prefix(pairing, sources.items, saved, wanted, saved);
    return;
  }
  array_each (wanted, &naming->prefixes) {
    if (naming->has_unknown || looks_at_keys(demand) || is_offered(pairing, &sources, wanted))
      continue;
    report_prefix(pairing, sources.items, first->prefixes.items, wanted, wanted);
    return;
  }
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
