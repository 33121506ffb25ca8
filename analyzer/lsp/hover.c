// Hover shows a rule's page: over a finding, and over the rule's name in a suppression comment.

#include <ctype.h>

#include "lsp/state.h"

static const char COMMENT_MARK[] = "pickleproof:";

static bool is_name_letter(char c) { return isalnum((unsigned char)c) || c == '-' || c == '_'; }

static const PickleproofRule *rule_in_comment(const Document *document, Point point, Units units) {
  const Text *text = &document->text;
  const char *bytes = buffer_text(&text->bytes);
  size_t line = text_offset(text, (Point){point.line, 0}, units);
  size_t start = text_offset(text, point, units);
  size_t end = start;
  while (start > line && is_name_letter(bytes[start - 1])) start--;
  while (is_name_letter(bytes[end])) end++;
  const Home *home = document->file->home;
  if (!home || !name_contains(name_of_bytes(bytes + line, start - line), COMMENT_MARK)) return NULL;
  Buffer name = {0};
  buffer_append(&name, bytes + start, end - start);
  const PickleproofRule *rule = pickleproof_project_find_rule(home->project, name.data);
  buffer_free(&name);
  return rule;
}

static void add_page(Buffer *out, const PickleproofRule *rule) {
  buffer_printf(out, "%s%s", out->length ? "\n\n---\n\n" : "", rule->page);
}

static void add_pages(Buffer *out, const FindingList *findings) {
  array_each (finding, findings) {
    const PickleproofFinding **first = findings->items;
    while (strcmp((*first)->rule->name, (*finding)->rule->name) != 0) first++;
    if (first == finding) add_page(out, (*finding)->rule);
  }
}

bool on_hover(Server *server, const cJSON *params, cJSON **result) {
  const Documents *documents = &server->documents;
  const char *uri = text_field(params, "textDocument.uri");
  Point point;
  if (!uri || !read_point(field(params, "position"), &point)) return false;
  const Document *document = find_document(documents, uri);
  if (!document) return true;

  Buffer pages = {0};
  FindingList findings = findings_in(server, document, &(Range){point, point});
  add_pages(&pages, &findings);
  const PickleproofRule *named = rule_in_comment(document, point, documents->units);
  if (named) add_page(&pages, named);
  if (pages.length) {
    *result = cJSON_CreateObject();
    cJSON *contents = cJSON_AddObjectToObject(*result, "contents");
    cJSON_AddStringToObject(contents, "kind",
                            server->abilities.markdown ? "markdown" : "plaintext");
    cJSON_AddStringToObject(contents, "value", pages.data);
    if (findings.count)
      cJSON_AddItemToObject(*result, "range",
                            range_json(location_range(documents, findings.items[0]->location)));
  }
  array_free(&findings);
  buffer_free(&pages);
  return true;
}
