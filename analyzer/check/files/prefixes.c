// Whether the keys that are saved and those of the model that loads them have the same prefix.
//
// Each side may have several, as it may or may not be wrapped. We cannot tell which goes with
// which, so the fault is a prefix that the other side never has.

#include "check/files/restore.h"
#include "check/statement.h"

static bool has_prefixes(const Content *content) {
  return content && content->forms == FORM_WEIGHTS && content->naming.prefixes.count;
}

static bool has_clue(const Content *content) {
  return has_prefixes(content) ||
         (content && content->forms == FORM_WEIGHTS && content->naming.is_unwrapped);
}

// Without its wrapper, an unknown model may still be compiled.
static bool fits_unwrapped(const Naming *naming, const char *prefix) {
  return naming->is_unwrapped && !strstr(prefix, "module.");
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
  if (fits_unwrapped(naming, text)) return true;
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
    if (naming->is_unwrapped &&
        (pairing->demand->is_renamed || fits_unwrapped(naming, wanted->text)))
      return true;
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
  if (culprit->condition) fault->finding.level = culprit->needs_option ? LEVEL_NOTE : LEVEL_WARNING;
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

void check_prefixes(const Pairing *pairing) {
  const Demand *demand = pairing->demand;
  if (demand->form != FORM_WEIGHTS) return;
  Candidates sources = informative(pairing, has_prefixes);
  if (!sources.count) sources = informative(pairing, has_clue);
  const Naming *naming = &demand->naming;
  if (!sources.count || may_have_own_format(pairing)) return;
  const Naming *first = &sources.items[0].content->naming;
  if (first->class && naming->class && first->class != naming->class) return;
  bool is_always_refused = true;
  array_each (source, &sources) is_always_refused &= refused_prefix(pairing, source) != NULL;
  if (is_always_refused) {
    const Candidate *source = sources.items;
    array_each (other, &sources) {
      if (other->likeness >= LIKELY && refused_prefix(pairing, source)->needs_option)
        source = other;
    }
    const Prefix *saved = refused_prefix(pairing, source);
    const Prefix *wanted =
        naming->prefixes.count ? naming->prefixes.items : &(Prefix){"", .use = demand->use};
    report_prefix(pairing, source, saved, wanted, saved);
    return;
  }
  array_each (wanted, &naming->prefixes) {
    if (naming->has_unknown || looks_at_keys(demand) || is_offered(pairing, &sources, wanted))
      continue;
    const Prefix *saved = first->prefixes.count
                              ? first->prefixes.items
                              : &(Prefix){"", .use = sources.items[0].content->place};
    report_prefix(pairing, sources.items, saved, wanted, wanted);
    return;
  }
}
