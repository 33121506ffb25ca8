// Turns the reports into one list of diagnostics for each URI, and sends those that are news. A
// fault that an open file has a part in may be anchored in a closed one, and is shown there,
// and at each use in another file that is open.

#include "base/map.h"
#include "lsp/state.h"

typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION, SEVERITY_HINT } Severity;

typedef struct {
  const char *uri;
  const Document *document; // NULL if it is not open
  const Home *home;         // the only one that may add to the list
  cJSON *diagnostics;
  const Shown *earlier; // NULL if the editor shows nothing there
} Page;

typedef struct {
  Server *server;
  Arena arena;
  Array(Page *) pages;
  Map by_uri;
} Edition;

static Severity severity_of(PickleproofLevel level) {
  if (level == PICKLEPROOF_ERROR) return SEVERITY_ERROR;
  return level == PICKLEPROOF_WARNING ? SEVERITY_WARNING : SEVERITY_INFORMATION;
}

static cJSON *new_diagnostic(Range range, Severity severity, const char *message) {
  cJSON *diagnostic = cJSON_CreateObject();
  cJSON_AddItemToObject(diagnostic, "range", range_json(range));
  cJSON_AddNumberToObject(diagnostic, "severity", severity);
  cJSON_AddStringToObject(diagnostic, "source", SOURCE_NAME);
  cJSON_AddStringToObject(diagnostic, "message", message);
  return diagnostic;
}

static void add_related(const Documents *documents, const PickleproofStep *step, cJSON *list) {
  cJSON *related = list_add_object(list);
  cJSON *location = cJSON_AddObjectToObject(related, "location");
  char *uri = location_uri(documents, step->location);
  cJSON_AddStringToObject(location, "uri", uri);
  free(uri);
  cJSON_AddItemToObject(location, "range", range_json(location_range(documents, step->location)));
  cJSON_AddStringToObject(related, "message", step->message);
}

cJSON *diagnostic_json(const Server *server, const PickleproofFinding *finding,
                       const PickleproofLocation *location) {
  bool can_relate = server->abilities.related_information;
  Buffer message = {0};
  buffer_add(&message, finding->message);
  if (location != finding->location)
    buffer_printf(&message, " (%s:%u)", finding->location->relative_path, finding->location->line);
  if (finding->help) buffer_printf(&message, "\n%s", finding->help);
  for (size_t i = 0; i < finding->step_count && !can_relate; i++) {
    const PickleproofLocation *place = finding->trace[i]->location;
    buffer_printf(&message, "\n%s:%u: %s", place->relative_path, place->line,
                  finding->trace[i]->message);
  }
  cJSON *diagnostic = new_diagnostic(location_range(&server->documents, location),
                                     severity_of(finding->level), message.data);
  buffer_free(&message);
  cJSON_AddStringToObject(diagnostic, "code", finding->rule->name);
  if (!can_relate || !finding->step_count) return diagnostic;
  cJSON *related = cJSON_AddArrayToObject(diagnostic, "relatedInformation");
  for (size_t i = 0; i < finding->step_count; i++)
    add_related(&server->documents, finding->trace[i], related);
  return diagnostic;
}

// NULL if nothing can be said of the document.
static const Home *home_of(const Document *document) {
  return document->is_lost || document->file->is_excluded ? NULL : document->file->home;
}

static bool touches(Range a, Range b) {
  return point_compare(a.start, b.end) <= 0 && point_compare(b.start, a.end) <= 0;
}

FindingList findings_in(const Server *server, const Document *document, const Range *range) {
  FindingList found = {0};
  const Home *home = home_of(document);
  if (!home || !home->report) return found;
  const Documents *documents = &server->documents;
  const PickleproofFinding *finding;
  for (size_t i = 0; (finding = pickleproof_report_finding(home->report, i)); i++)
    if (document_at(documents, finding->location) == document &&
        (!range || touches(*range, location_range(documents, finding->location))))
      array_push(NULL, &found, finding);
  return found;
}

ForeignUses foreign_uses_in(const Server *server, const Document *document, const Range *range) {
  ForeignUses found = {0};
  const Home *home = home_of(document);
  if (!home || !home->report) return found;
  const Documents *documents = &server->documents;
  const PickleproofFinding *finding;
  for (size_t i = 0; (finding = pickleproof_report_finding(home->report, i)); i++) {
    for (size_t j = 0; j < finding->use_count; j++) {
      const PickleproofLocation *at = finding->uses[j]->location;
      if (strcmp(at->path, finding->location->path) != 0 &&
          document_at(documents, at) == document &&
          (!range || touches(*range, location_range(documents, at))))
        array_push(NULL, &found, (ForeignUse){finding, finding->uses[j]});
    }
  }
  return found;
}

static Page *page_for(Edition *edition, const char *uri, const Home *home) {
  Page *page = map_get(&edition->by_uri, name_of(uri));
  if (page) return page;
  Arena *arena = &edition->arena;
  page = arena_new(arena, Page);
  *page = (Page){arena_text(arena, uri), NULL, home, cJSON_CreateArray()};
  map_put(arena, &edition->by_uri, name_of(page->uri), page);
  array_push(arena, &edition->pages, page);
  return page;
}

static void add_finding(Edition *edition, const Home *home, const PickleproofFinding *finding) {
  char *uri = location_uri(&edition->server->documents, finding->location);
  Page *page = page_for(edition, uri, home);
  free(uri);
  if (page->home == home)
    cJSON_AddItemToArray(page->diagnostics,
                         diagnostic_json(edition->server, finding, finding->location));
}

// Half-typed code is the rule in an editor, so a problem with one line is only a hint.
static void add_problem(Edition *edition, const Home *home, const PickleproofProblem *problem) {
  const Documents *documents = &edition->server->documents;
  const Document *document =
      document_at(documents, &(PickleproofLocation){problem->path, .cell = problem->cell});
  if (!document || home_of(document) != home) return;
  uint32_t line = problem->line ? problem->line - 1 : 0;
  Point end = text_point(&document->text, (Point){line, UINT16_MAX}, documents->units);
  Severity severity = problem->line ? SEVERITY_HINT : SEVERITY_INFORMATION;
  cJSON_AddItemToArray(page_for(edition, document->uri, home)->diagnostics,
                       new_diagnostic((Range){{end.line, 0}, end}, severity, problem->message));
}

static void add_report(Edition *edition, const Home *home) {
  const PickleproofReport *report = home->report;
  for (size_t i = 0; report && pickleproof_report_finding(report, i); i++)
    add_finding(edition, home, pickleproof_report_finding(report, i));
  for (size_t i = 0; report && pickleproof_report_problem(report, i); i++)
    add_problem(edition, home, pickleproof_report_problem(report, i));
}

static void add_foreign_uses(Edition *edition, const Document *document) {
  ForeignUses uses = foreign_uses_in(edition->server, document, NULL);
  array_each (each, &uses)
    cJSON_AddItemToArray(page_for(edition, document->uri, NULL)->diagnostics,
                         diagnostic_json(edition->server, each->finding, each->use->location));
  array_free(&uses);
}

static uint64_t digest_of(const cJSON *diagnostics) {
  Buffer text = {0};
  message_print(diagnostics, &text);
  uint64_t digest = hash_bytes(HASH_SEED, text.data, text.length);
  buffer_free(&text);
  return digest;
}

// An edited text gets its list even if that is the same, since the editor has shifted its copy.
static void publish_page(Server *server, Page *page, ShownLists *shown) {
  bool is_empty = !page->diagnostics->child;
  uint64_t digest = digest_of(page->diagnostics);
  if (!is_empty) array_push(NULL, shown, (Shown){must_duplicate(page->uri), digest});
  bool is_same = page->earlier ? page->earlier->digest == digest : is_empty;
  if (is_same && !(page->document && page->document->is_unpublished)) {
    cJSON_Delete(page->diagnostics);
    return;
  }
  cJSON *params = cJSON_CreateObject();
  cJSON_AddStringToObject(params, "uri", page->uri);
  if (page->document) cJSON_AddNumberToObject(params, "version", page->document->version);
  cJSON_AddItemToObject(params, "diagnostics", page->diagnostics);
  channel_notify(&server->channel, "textDocument/publishDiagnostics", params);
}

void publish_diagnostics(Server *server) {
  Edition edition = {server};
  array_each (document, &server->documents.texts)
    page_for(&edition, (*document)->uri, home_of(*document))->document = *document;
  array_each (home, &server->workspace.homes) add_report(&edition, *home);
  array_each (document, &server->documents.texts) add_foreign_uses(&edition, *document);
  uint32_t current = edition.pages.count;
  array_each (earlier, &server->shown) page_for(&edition, earlier->uri, NULL)->earlier = earlier;

  // Lists that are gone are cleared first: the same file may be back under another spelling.
  ShownLists shown = {0};
  for (uint32_t i = 0; i < edition.pages.count; i++)
    publish_page(server, edition.pages.items[(current + i) % edition.pages.count], &shown);
  array_each (document, &server->documents.texts) (*document)->is_unpublished = false;
  shown_free(&server->shown);
  server->shown = shown;
  arena_free(&edition.arena);
}

void shown_free(ShownLists *shown) {
  array_each (each, shown) free(each->uri);
  array_free(shown);
}
