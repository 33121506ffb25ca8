// A comment silences one statement: the one that it is in or ends, or, if it has a line to itself,
// the next. Formatters move a comment within its statement, and that must not change its meaning.

#include "triage/suppression.h"

#include "base/nearest.h"
#include "triage/directive.h"

#define UNUSED_SUMMARY "A `# pickleproof:` comment silences nothing."

const Rule UNUSED_SUPPRESSION = {
    .name = "unused-suppression",
    .summary = UNUSED_SUMMARY,
    .reports = true,
    .page = "# unused-suppression\n\n" UNUSED_SUMMARY "\n\n"
            "Either the fault has been cured, or the comment is misspelt or in the wrong place. A "
            "comment that stays behind would hide the next fault in its statement.\n\n"
            "A comment that names a rule which is turned off is not reported, and neither is one "
            "in a file that could be checked only in part.\n\n"
            "## Example\n\n"
            "```python\n"
            "self.activation = nn.Identity()  # pickleproof: ignore[stored-module]\n"
            "```\n\n"
            "## Cure\n\n"
            "Remove the comment, or correct it. It belongs on a line of the statement that is "
            "reported, or on a line of its own just above.\n\n"
            "To keep a comment that is needed only under other settings, add this rule to it:\n\n"
            "```python\n"
            "self.backend = np  # pickleproof: ignore[stored-module, unused-suppression]\n"
            "```\n",
};

enum { MAX_DECORATORS = 16 }; // that a comment reaches across

typedef Array(Directive *) DirectiveList;

// The directives of one file.
typedef struct {
  const Unit *unit;
  Arena *arena;
  Directives all;
  DirectiveList for_file;
  IdMap silenced_in_file; // Rule to bool, once it has been asked for
  IdMap by_statement;     // see statement_key; to DirectiveList
  uint32_t comments_end;  // of the last run of comment lines that was measured
} Comments;

static uint32_t skip_blanks(const Source *source, uint32_t offset) {
  return offset + (uint32_t)strspn(source->text + offset, " \t\f");
}

// The whole lines of the statement around `offset`.
static Span statement_lines(const Unit *unit, uint32_t offset) {
  Span statement = unit_statement_at(unit, offset);
  if (statement.end <= statement.start) return source_line_at(unit->source, offset);
  return (Span){source_line_at(unit->source, statement.start).start,
                source_line_at(unit->source, statement.end - 1).end};
}

static uint64_t statement_key(const Unit *unit, uint32_t offset) {
  return (uint64_t)statement_lines(unit, offset).start + 1;
}

static void attach(Comments *comments, Directive *directive, uint32_t offset) {
  uint64_t key = statement_key(comments->unit, offset);
  DirectiveList *list = id_map_get(&comments->by_statement, key);
  if (!list) {
    list = arena_new(comments->arena, DirectiveList);
    id_map_put(comments->arena, &comments->by_statement, key, list);
  }
  array_push(comments->arena, list, directive);
}

// The first character of the line after the one that ends at `line_end`; LF if there is none.
static char first_below(const Source *source, uint32_t line_end) {
  return line_end + 1 < source->length ? source->text[skip_blanks(source, line_end + 1)] : '\n';
}

// Other comments and decorators may lie between a comment and the statement below it, but no empty
// line, and no border of a cell.
static void attach_below(Comments *comments, Directive *directive, Span comment) {
  const Source *source = comments->unit->source;
  uint32_t end = comment.end > comments->comments_end ? comment.end : comments->comments_end;
  while (first_below(source, end) == '#') end = source_line_at(source, end + 1).end;
  comments->comments_end = end;
  uint32_t cell = source_position(source, comment.start).cell;
  for (unsigned i = 0; i <= MAX_DECORATORS; i++) {
    char first = first_below(source, end);
    if (first == '\n' || (cell && source_position(source, end + 1).cell != cell)) return;
    attach(comments, directive, end + 1);
    if (first != '@' && first != '#') return;
    end = statement_lines(comments->unit, end + 1).end;
  }
}

static void place_directive(Comments *comments, Directive *directive, Span comment) {
  if (directive->is_for_file) {
    array_push(comments->arena, &comments->for_file, directive);
    return;
  }
  attach(comments, directive, comment.start);
  // In code that was commented out, a directive must not pass to the line below.
  Span lines = statement_lines(comments->unit, comment.start);
  if (directive->span.start == skip_blanks(comments->unit->source, lines.start))
    attach_below(comments, directive, comment);
}

static Comments *comments_of(Suppressions *suppressions, const Unit *unit) {
  Arena *arena = suppressions->arena;
  Comments *comments = id_map_get(&suppressions->by_unit, id_of(unit));
  if (comments) return comments;
  comments = arena_new(arena, Comments);
  *comments = (Comments){unit, arena};
  id_map_put(arena, &suppressions->by_unit, id_of(unit), comments);
  array_each (comment, &unit->directives)
    directives_read(unit->source->text, *comment, arena, &comments->all);
  const Span *comment = unit->directives.items;
  array_each (directive, &comments->all) {
    while (comment->end <= directive->span.start) comment++;
    place_directive(comments, directive, *comment);
  }
  return comments;
}

static DirectiveList directives_at(const Comments *comments, uint32_t offset) {
  const DirectiveList *list =
      id_map_get(&comments->by_statement, statement_key(comments->unit, offset));
  return list ? *list : (DirectiveList){0};
}

static bool silence_by(Directive *directive, const Rule *rule) {
  if (directive->flaw) return false;
  // A comment for all rules would otherwise hide the note about itself.
  bool silences = !directive->rules.count && rule != &UNUSED_SUPPRESSION;
  array_each (named, &directive->rules) {
    if (name_is(named->name, rule->name)) silences = named->is_used = true;
  }
  directive->is_used |= silences;
  return silences;
}

static bool silence_in_file(Comments *comments, const Rule *rule) {
  bool *silenced = id_map_get(&comments->silenced_in_file, id_of(rule));
  if (silenced) return *silenced;
  silenced = arena_new(comments->arena, bool);
  array_each (directive, &comments->for_file) *silenced |= silence_by(*directive, rule);
  id_map_put(comments->arena, &comments->silenced_in_file, id_of(rule), silenced);
  return *silenced;
}

bool suppressions_silence_at(Suppressions *suppressions, const Place *place, const Rule *rule) {
  if (!place->unit || !place->unit->directives.count) return false;
  Comments *comments = comments_of(suppressions, place->unit);
  DirectiveList here = directives_at(comments, place->span.start);
  bool silenced = silence_in_file(comments, rule);
  array_each (directive, &here) silenced |= silence_by(*directive, rule);
  return silenced;
}

bool suppressions_silence(Suppressions *suppressions, const Finding *finding) {
  bool silenced = suppressions_silence_at(suppressions, &finding->anchor, finding->rule);
  silenced |= suppressions_silence_at(suppressions, &finding->origin, finding->rule);
  silenced |= suppressions_silence_at(suppressions, &finding->store, finding->rule);
  if (finding->folded)
    silenced |= suppressions_silence_at(suppressions, &finding->anchor, finding->folded);
  return silenced;
}

static void add_note(Place file, Span span, const char *message, const char *help, Arena *arena,
                     Findings *notes) {
  file.span = span;
  array_push(arena, notes,
             (Finding){.rule = &UNUSED_SUPPRESSION,
                       .level = LEVEL_NOTE,
                       .anchor = file,
                       .message = message,
                       .help = help});
}

static bool is_known(const UnusedQuery *query, Name rule) {
  array_each (name, query->rule_names)
    if (name_is(rule, *name)) return true;
  return false;
}

static bool all_rules_are_on(const UnusedQuery *query, const char *path) {
  array_each (name, query->rule_names)
    if (!settings_enable_rule(query->settings, *name, path)) return false;
  return true;
}

static void report_rule(const NamedRule *named, const char *where, Place file,
                        const UnusedQuery *query, Arena *arena, Findings *notes) {
  const char *name = name_text(arena, named->name);
  if (!is_known(query, named->name)) {
    const char *nearest = nearest_name(name, query->rule_names->items, query->rule_names->count);
    add_note(file, named->span,
             arena_printf(arena, "there is no rule `%s`; did you mean `%s`?", name, nearest),
             "Correct the name. `pickleproof explain` lists the rules.", arena, notes);
    return;
  }
  if (named->is_used || !query->is_complete || name_is(named->name, UNUSED_SUPPRESSION.name))
    return;
  if (!settings_enable_rule(query->settings, name, file.module->path)) return;
  add_note(file, named->span,
           arena_printf(arena, "this comment silences `%s`, which finds nothing %s", name, where),
           "Remove the rule from the comment, or the comment if it names no other.", arena, notes);
}

static void report_directive(const Directive *directive, Place file, const UnusedQuery *query,
                             Arena *arena, Findings *notes) {
  const char *where = directive->is_for_file ? "in this file" : "here";
  if (directive->flaw) {
    add_note(file, directive->span,
             arena_printf(arena, "this comment has no effect: %s", directive->flaw),
             "Write `# pickleproof: ignore[RULE] reason`.", arena, notes);
    return;
  }
  array_each (named, &directive->rules) report_rule(named, where, file, query, arena, notes);
  if (directive->rules.count || directive->is_used) return;
  if (!query->is_complete || !all_rules_are_on(query, file.module->path)) return;
  add_note(
      file, directive->span,
      arena_printf(arena, "this comment silences nothing, as no rule finds anything %s", where),
      "Remove the comment.", arena, notes);
}

void suppressions_report_unused(Suppressions *suppressions, Place file, const UnusedQuery *query,
                                Findings *notes) {
  if (!file.unit->directives.count) return;
  const Comments *comments = comments_of(suppressions, file.unit);
  array_each (directive, &comments->all)
    report_directive(directive, file, query, suppressions->arena, notes);
}

static SourceEdit insertion(uint32_t offset, const char *text) {
  return (SourceEdit){{offset, offset}, text};
}

SourceEdit suppression_edit(Suppressions *suppressions, const Place *place, const Rule *rule) {
  if (rule == &UNUSED_SUPPRESSION) return (SourceEdit){0};
  Arena *arena = suppressions->arena;
  const Unit *unit = place->unit;
  uint32_t offset = place->span.start;
  DirectiveList here = directives_at(comments_of(suppressions, unit), offset);
  array_each (each, &here) {
    const Directive *directive = *each;
    if (directive->flaw || !directive->rules.count) continue;
    return insertion(array_last(&directive->rules).span.end,
                     arena_printf(arena, ", %s", rule->name));
  }
  Span lines = statement_lines(unit, offset);
  const char *first = unit->source->text + lines.start;
  const char *comment = arena_printf(arena, "# pickleproof: ignore[%s]", rule->name);
  // The first line of a longer statement may end within a string, or in a backslash.
  int indent = (int)(skip_blanks(unit->source, lines.start) - lines.start);
  if (memchr(first, '\n', lines.end - lines.start))
    return insertion(lines.start, arena_printf(arena, "%.*s%s\n", indent, first, comment));
  return insertion(lines.end, arena_printf(arena, "  %s", comment));
}
