// Giving a fault its level, and keeping the best sighting of each cause.

#include "check/inspection.h"
#include "check/wording.h"

enum { MAX_QUOTED_LENGTH = 70 };

// The source of a condition, on one line.
static void add_quoted(Buffer *text, Name source) {
  size_t start = text->length;
  for (uint32_t i = 0; i < source.length; i++) {
    char c = source.data[i];
    bool starts_character = ((unsigned char)c & 0xC0) != 0x80;
    if (starts_character && text->length - start >= MAX_QUOTED_LENGTH) {
      buffer_add(text, "...");
      return;
    }
    bool is_space = c == ' ' || c == '\n' || c == '\t' || c == '\\';
    if (!is_space)
      buffer_add_char(text, c);
    else if (text->length && text->data[text->length - 1] != ' ')
      buffer_add_char(text, ' ');
  }
}

const char *quoted_source(Inspection *in, Site site) {
  Place place = place_of(&in->ev, site);
  Buffer text = {0};
  add_quoted(&text, source_slice(place.unit->source, place.span));
  return buffer_finish(&text, &in->result->arena);
}

static const char *doubt_text(Inspection *in, const Doubt *doubt) {
  if (doubt->text) return arena_text(&in->result->arena, doubt->text);
  Place place = place_of(&in->ev, doubt->condition);
  Buffer text = {0};
  buffer_add(&text, "when `");
  add_quoted(&text, source_slice(place.unit->source, place.span));
  buffer_add(&text, doubt->holds ? "` is true" : "` is false");
  return buffer_finish(&text, &in->result->arena);
}

// A file that uses copyreg teaches pickle and deepcopy to handle further types, in code that no
// root need run.
static bool may_be_registered(const Finding *finding) {
  if (!(finding->pattern->breaks & OPERATION_PICKLE) || !finding->anchor.unit) return false;
  array_each (outlined, &finding->anchor.unit->imports) {
    if (name_is(outlined->import.module, "copyreg")) return true;
  }
  return false;
}

// A flag counts where the project goes on to do what breaks. On a machine without an accelerator
// there is nowhere to move to, so what the code does there proves nothing about a move.
static bool is_met_by_someone(const Doubt *doubt, const Finding *finding) {
  if (doubt->kind == DOUBT_FLAG) return finding->use.module;
  if (doubt->kind == DOUBT_HARDWARE) return !(finding->breaks & OPERATION_MOVE);
  return is_within_reach(doubt);
}

void grade(Inspection *in, Fault *fault, Level level, const Doubt *doubt) {
  static const Doubt unregistered = {.text = "unless `copyreg` has been told how to handle it"};
  if (may_be_registered(&fault->finding)) doubt = graver(doubt, &unregistered);
  const Pattern *pattern = fault->finding.pattern;
  doubt = graver(graver(doubt, in->doubt), in->ev.config.doubt);
  fault->rests_on_own_code =
      !doubt || (doubt->condition.module && !doubt->condition.module->is_installed);
  VersionRange python = in->ev.python;
  fault->python = python.newest < pattern->python.newest ? python.newest : pattern->python.newest;
  if (!versions_overlap(pattern->torch, in->torch)) {
    fault->condition = versions_text(&in->result->arena, pattern->torch);
    level = LEVEL_NOTE;
  } else if (!versions_overlap(pattern->python, python)) {
    fault->condition = python_versions_text(&in->result->arena, pattern->python);
    level = LEVEL_NOTE;
  } else if (doubt && level > LEVEL_NOTE) {
    const Doubt *offered = in->ev.config.doubt;
    fault->condition = doubt_text(in, doubt);
    if (offered && offered != doubt)
      fault->condition =
          arena_printf(&in->result->arena, "%s, %s", offered->text, fault->condition);
    level = is_met_by_someone(doubt, &fault->finding) ? LEVEL_WARNING : LEVEL_NOTE;
  }
  fault->finding.level = level < pattern->level ? level : pattern->level;
  // Whoever runs the newest version that the project allows would take it for a false alarm.
  fault->is_outgrown = pattern->torch.newest < in->torch.newest &&
                       pattern->torch.newest < NEWEST_KNOWN_TORCH &&
                       versions_overlap(pattern->torch, in->torch);
}

// The whole path from the outermost model says most, and a use says more than none.
static int compare_sightings(const Fault *a, const Fault *b) {
  int order = compare_numbers(a->finding.level, b->finding.level);
  if (!order) order = compare_numbers(a->finding.use.module != NULL, b->finding.use.module != NULL);
  if (!order && a->finding.level > LEVEL_NOTE)
    order = compare_numbers(!a->condition, !b->condition);
  if (!order) order = compare_numbers(a->is_near, b->is_near);
  if (!order) order = compare_numbers(a->depth, b->depth);
  if (!order) order = compare_numbers(a->is_own_code, b->is_own_code);
  return order ? order : compare_numbers(b->finding.trace.count, a->finding.trace.count);
}

void merge_sightings(Fault *kept, const Fault *other) {
  Fault worse = *other;
  if (compare_sightings(other, kept) > 0) {
    worse = *kept;
    *kept = *other;
  }
  if (worse.finding.level > LEVEL_NOTE || kept->finding.level == LEVEL_NOTE)
    kept->finding.breaks |= worse.finding.breaks;
}

void keep_fault(Inspection *in, const Fault *fault) {
  RootResult *result = in->result;
  const Finding *finding = &fault->finding;
  if (!finding->anchor.module) return;
  if (!finding->use.module && check_of(in->ev.library->index, finding->pattern) == CHECK_IN_PACKAGE)
    return;
  // Whether a start method is fixed is settled later, so such a sighting must stay apart. So must
  // each use, which a comment may silence.
  uint64_t parts[] = {id_of(finding->rule),
                      id_of(finding->anchor.module),
                      finding->anchor.span.start,
                      finding->anchor.span.end,
                      fault->may_fork,
                      id_of(fault->offered),
                      fault->statement != NULL,
                      id_of(finding->use.module),
                      finding->use.span.start};
  unsigned char bytes[sizeof parts];
  memcpy(bytes, parts, sizeof parts);
  uint64_t key = hash_bytes(HASH_SEED, bytes, sizeof bytes) | 1;
  const uint32_t *index = id_map_get(&in->faults_at, key);
  if (index) {
    merge_sightings(&result->faults.items[*index], fault);
    return;
  }
  id_map_put(in->ev.arena, &in->faults_at, key,
             arena_copy(in->ev.arena, &result->faults.count, sizeof(uint32_t)));
  array_push(&result->arena, &result->faults, *fault);
}

// The cure of an unfinished object may lie ahead.
void report_fault(Inspection *in, const Fault *fault) {
  if (!in->ev.cut_short) keep_fault(in, fault);
}

void add_faults(Inspection *in, const Hits *hits, const Doubt *doubt, const Use *use,
                Faults *faults) {
  array_each (hit, hits) {
    if (!take_step(&in->ev)) return;
    Fault fault = fault_from(in, hit, use);
    grade(in, &fault, use && !use->may_fork ? LEVEL_ERROR : LEVEL_WARNING,
          graver(hit->doubt, doubt));
    array_push(in->ev.arena, faults, fault);
  }
}

void report_hits(Inspection *in, const Hits *hits, const Doubt *doubt, const Use *use) {
  Faults faults = {0};
  add_faults(in, hits, doubt, use, &faults);
  array_each (fault, &faults) keep_fault(in, fault);
}
