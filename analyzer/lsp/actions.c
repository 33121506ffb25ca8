// Code actions: a finding's fix, its suppression comment, and all of a document's fixes at once.
// Each carries its edits, made for the text as it is now.

#include "lsp/state.h"

typedef Array(const PickleproofEdit *) EditList;

typedef struct {
  const Server *server;
  const Document *document;
  const cJSON *only; // the kinds that the editor asks for, or NULL for all
  cJSON *actions;
} Menu;

// "source" and "source.fixAll" both include "source.fixAll.pickleproof".
static bool is_wanted(const Menu *menu, const char *kind) {
  list_each (item, menu->only) {
    const char *asked = cJSON_GetStringValue(item);
    if (asked && name_starts_with(name_of(kind), asked) && strchr(".", kind[strlen(asked)]))
      return true;
  }
  return !menu->only;
}

static bool is_same_text(const PickleproofLocation *a, const PickleproofLocation *b) {
  return a->cell == b->cell && strcmp(a->path, b->path) == 0;
}

static Point start_of(const PickleproofLocation *at) { return (Point){at->line, at->column}; }
static Point end_of(const PickleproofLocation *at) { return (Point){at->end_line, at->end_column}; }

// The analysis sees a line end after the last line, whether or not the editor has one.
static cJSON *text_edit_json(const Documents *documents, const PickleproofEdit *edit) {
  const Document *document = document_at(documents, edit->location);
  const char *line_end = document ? text_line_end(&document->text) : "\n";
  Range range = location_range(documents, edit->location);
  Buffer text = {0};
  if (range.start.line < edit->location->line - 1) buffer_add(&text, line_end);
  for (const char *at = edit->text; *at; at++) {
    if (*at == '\n')
      buffer_add(&text, line_end);
    else
      buffer_add_char(&text, *at);
  }
  cJSON *json = cJSON_CreateObject();
  cJSON_AddItemToObject(json, "range", range_json(range));
  cJSON_AddStringToObject(json, "newText", buffer_text(&text));
  buffer_free(&text);
  return json;
}

// Returns the list for the edits of the location's text. With its version, an editor can refuse
// edits that come too late.
static cJSON *add_text(const Server *server, cJSON *changes, const PickleproofLocation *location) {
  char *uri = location_uri(&server->documents, location);
  cJSON *edits = cJSON_CreateArray();
  if (server->abilities.versioned_edits) {
    const Document *document = document_at(&server->documents, location);
    cJSON *change = list_add_object(changes);
    cJSON *identifier = cJSON_AddObjectToObject(change, "textDocument");
    cJSON_AddStringToObject(identifier, "uri", uri);
    cJSON_AddItemToObject(identifier, "version",
                          document ? cJSON_CreateNumber(document->version) : cJSON_CreateNull());
    cJSON_AddItemToObject(change, "edits", edits);
  } else {
    cJSON_AddItemToObject(changes, uri, edits);
  }
  free(uri);
  return edits;
}

// The edits of one text must be neighbours in the list.
static cJSON *add_action(Menu *menu, const char *title, const char *kind,
                         const PickleproofEdit *const *edits, size_t count) {
  const Server *server = menu->server;
  cJSON *action = list_add_object(menu->actions);
  cJSON_AddStringToObject(action, "title", title);
  cJSON_AddStringToObject(action, "kind", kind);
  cJSON *edit = cJSON_AddObjectToObject(action, "edit");
  cJSON *changes = server->abilities.versioned_edits
                       ? cJSON_AddArrayToObject(edit, "documentChanges")
                       : cJSON_AddObjectToObject(edit, "changes");
  cJSON *list = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!i || !is_same_text(edits[i - 1]->location, edits[i]->location))
      list = add_text(server, changes, edits[i]->location);
    cJSON_AddItemToArray(list, text_edit_json(&server->documents, edits[i]));
  }
  return action;
}

// The text of a closed file may have changed since it was read, and the editor could not tell.
static bool can_apply(const Server *server, const PickleproofFix *fix) {
  for (size_t i = 0; fix && i < fix->edit_count; i++) {
    const Document *document = document_at(&server->documents, fix->edits[i]->location);
    if (!document || document->is_lost) return false;
  }
  return fix != NULL;
}

static cJSON *add_quick_fix(Menu *menu, const PickleproofFinding *finding,
                            const PickleproofLocation *shown_at, Buffer *title,
                            const PickleproofEdit *const *edits, size_t count) {
  cJSON *action = add_action(menu, title->data, QUICK_FIX_KIND, edits, count);
  buffer_free(title);
  cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"),
                       diagnostic_json(menu->server, finding, shown_at));
  return action;
}

static void add_fix(Menu *menu, const PickleproofFinding *finding) {
  const PickleproofFix *fix = finding->fix;
  if (!can_apply(menu->server, fix)) return;
  Buffer title = {0};
  buffer_printf(&title, "%s%s", fix->title, fix->is_safe ? "" : " (may change behaviour)");
  cJSON *action =
      add_quick_fix(menu, finding, finding->location, &title, fix->edits, fix->edit_count);
  cJSON_AddBoolToObject(action, "isPreferred", fix->is_safe);
}

static bool is_same_edit(const PickleproofEdit *a, const PickleproofEdit *b) {
  return is_same_text(a->location, b->location) && strcmp(a->text, b->text) == 0 &&
         !point_compare(start_of(a->location), start_of(b->location)) &&
         !point_compare(end_of(a->location), end_of(b->location));
}

static bool has_edit(const EditList *edits, const PickleproofEdit *edit) {
  array_each (each, edits)
    if (is_same_edit(*each, edit)) return true;
  return false;
}

// One comment may silence several of the findings.
static void add_suppression(Menu *menu, const PickleproofFinding *finding, PickleproofUse place,
                            EditList *offered) {
  if (!place.suppression || has_edit(offered, place.suppression)) return;
  array_push(NULL, offered, place.suppression);
  Buffer title = {0};
  buffer_printf(&title, "Silence `%s` here with a comment", finding->rule->name);
  add_quick_fix(menu, finding, place.location, &title, &place.suppression, 1);
}

static void add_suppressions(Menu *menu, const FindingList *findings, const Range *lines) {
  EditList offered = {0};
  array_each (each, findings)
    add_suppression(menu, *each, (PickleproofUse){(*each)->location, (*each)->suppression},
                    &offered);
  ForeignUses uses = foreign_uses_in(menu->server, menu->document, lines);
  array_each (each, &uses) add_suppression(menu, each->finding, *each->use, &offered);
  array_free(&uses);
  array_free(&offered);
}

static bool overlap(const PickleproofLocation *a, const PickleproofLocation *b) {
  return is_same_text(a, b) && point_compare(start_of(a), end_of(b)) < 0 &&
         point_compare(start_of(b), end_of(a)) < 0;
}

static bool clashes(const EditList *taken, const PickleproofFix *fix) {
  for (size_t i = 0; i < fix->edit_count; i++) {
    array_each (edit, taken)
      if (overlap((*edit)->location, fix->edits[i]->location) &&
          !is_same_edit(*edit, fix->edits[i]))
        return true;
  }
  return false;
}

static bool comes_after(const PickleproofLocation *a, const PickleproofLocation *b) {
  int order = strcmp(a->path, b->path);
  if (!order) order = (a->cell > b->cell) - (a->cell < b->cell);
  if (!order) order = point_compare(start_of(a), start_of(b));
  return (order ? order : point_compare(end_of(a), end_of(b))) > 0;
}

// Keeps the list sorted, and insertions at one place in the order that they came in.
static void merge_edit(EditList *edits, const PickleproofEdit *edit) {
  if (has_edit(edits, edit)) return;
  array_push(NULL, edits, edit);
  uint32_t at = edits->count - 1;
  for (; at && comes_after(edits->items[at - 1]->location, edit->location); at--)
    edits->items[at] = edits->items[at - 1];
  edits->items[at] = edit;
}

// A fix that overlaps an earlier one is left for the next time.
static void add_fix_all(Menu *menu) {
  const Home *home = menu->document->file->home;
  const char *unsafe = home ? pickleproof_project_setting(home->project, "unsafe-fixes") : NULL;
  bool takes_unsafe = unsafe && strcmp(unsafe, "true") == 0;
  FindingList findings = findings_in(menu->server, menu->document, NULL);
  EditList edits = {0};
  array_each (finding, &findings) {
    const PickleproofFix *fix = (*finding)->fix;
    if (!can_apply(menu->server, fix) || !(fix->is_safe || takes_unsafe) || clashes(&edits, fix))
      continue;
    for (size_t i = 0; i < fix->edit_count; i++) merge_edit(&edits, fix->edits[i]);
  }
  if (edits.count)
    add_action(menu, "Apply all of pickleproof's fixes", FIX_ALL_KIND, edits.items, edits.count);
  array_free(&edits);
  array_free(&findings);
}

bool on_code_action(Server *server, const cJSON *params, cJSON **result) {
  const char *uri = text_field(params, "textDocument.uri");
  Range range;
  if (!uri || !read_range(field(params, "range"), &range)) return false;
  const Document *document = find_document(&server->documents, uri);
  *result = cJSON_CreateArray();
  if (!document || !server->abilities.code_actions) return true;
  Menu menu = {server, document, list_field(params, "context.only"), *result};
  if (is_wanted(&menu, QUICK_FIX_KIND)) {
    // Whole lines, since the cursor is seldom right on the finding.
    Range lines = {{range.start.line, 0}, {range.end.line, UINT32_MAX}};
    FindingList findings = findings_in(server, document, &lines);
    array_each (finding, &findings) add_fix(&menu, *finding);
    add_suppressions(&menu, &findings, &lines);
    array_free(&findings);
  }
  if (is_wanted(&menu, FIX_ALL_KIND)) add_fix_all(&menu);
  return true;
}
