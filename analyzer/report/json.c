// The JSON report. Its fields are a contract: see docs/reports.md.

#include "report/json.h"

#include <stdio.h>

#include "base/utf8.h"
#include "report/terminal.h"

enum { FORMAT_VERSION = 1 };

void json_add_text(cJSON *object, const char *key, const char *text) {
  cJSON_AddItemToObjectCS(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_number(cJSON *object, const char *key, size_t number) {
  cJSON_AddItemToObjectCS(object, key, cJSON_CreateNumber((double)number));
}

cJSON *json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

// cJSON passes invalid UTF-8 and most disruptive characters through. They can only stand within
// strings, and a raw tab or line end only outside them, so one pass over the text mends both.
void json_emit(cJSON *tree, Buffer *out) {
  char *printed = cJSON_Print(tree);
  if (!printed) abort(); // out of memory
  cJSON_Delete(tree);
  for (const char *at = printed; *at;) {
    uint32_t code_point = 0;
    size_t size = utf8_decode_text(at, &code_point);
    if (!size)
      buffer_printf(out, "\\u%04x", REPLACEMENT_CHARACTER);
    else if (code_point == '\t')
      buffer_add(out, at[-1] == ':' ? " " : "  ");
    else if (code_point != '\n' && is_disruptive(code_point))
      buffer_printf(out, "\\u%04x", code_point);
    else
      buffer_append(out, at, size);
    at += size ? size : 1;
  }
  buffer_add_char(out, '\n');
  cJSON_free(printed);
}

static void add_start(cJSON *object, const PickleproofLocation *location) {
  json_add_text(object, "path", location->relative_path);
  if (location->cell) json_add_number(object, "cell", location->cell);
  json_add_number(object, "line", location->line);
  json_add_number(object, "column", location->column);
}

static void add_range(cJSON *object, const PickleproofLocation *location) {
  add_start(object, location);
  json_add_number(object, "end_line", location->end_line);
  json_add_number(object, "end_column", location->end_column);
}

static void add_fix(cJSON *finding, const PickleproofFix *fix) {
  cJSON *object = cJSON_AddObjectToObject(finding, "fix");
  json_add_text(object, "title", fix->title);
  cJSON_AddBoolToObject(object, "safe", fix->is_safe);
  cJSON *edits = cJSON_AddArrayToObject(object, "edits");
  for (size_t i = 0; i < fix->edit_count; i++) {
    cJSON *edit = json_append_object(edits);
    add_range(edit, fix->edits[i]->location);
    json_add_text(edit, "text", fix->edits[i]->text);
  }
}

static void add_finding(cJSON *list, const PickleproofFinding *finding) {
  cJSON *object = json_append_object(list);
  json_add_text(object, "rule", finding->rule->name);
  json_add_text(object, "level", pickleproof_level_name(finding->level));
  json_add_text(object, "message", finding->message);
  add_range(object, finding->location);
  json_add_text(object, "class", finding->class_name);
  json_add_text(object, "attribute", finding->attribute);
  cJSON *breaks = cJSON_AddArrayToObject(object, "breaks");
  for (size_t i = 0; i < finding->break_count; i++)
    cJSON_AddItemToArray(breaks, cJSON_CreateString(finding->breaks[i]));
  json_add_text(object, "raises", finding->raises);
  json_add_text(object, "help", finding->help);
  cJSON *trace = cJSON_AddArrayToObject(object, "trace");
  for (size_t i = 0; i < finding->step_count; i++) {
    cJSON *step = json_append_object(trace);
    add_start(step, finding->trace[i]->location);
    json_add_text(step, "message", finding->trace[i]->message);
  }
  json_add_text(object, "fingerprint", finding->fingerprint);
  if (finding->remark) json_add_text(object, "remark", finding->remark);
  if (finding->fix) add_fix(object, finding->fix);
}

static void add_problem(cJSON *list, const PickleproofProblem *problem) {
  cJSON *object = json_append_object(list);
  json_add_text(object, "path", problem->relative_path);
  if (problem->cell) json_add_number(object, "cell", problem->cell);
  if (problem->line)
    json_add_number(object, "line", problem->line);
  else
    json_add_text(object, "line", NULL);
  json_add_text(object, "message", problem->message);
}

static void add_region(cJSON *list, const PickleproofRegion *region) {
  cJSON *object = json_append_object(list);
  json_add_number(object, "files", region->files);
  json_add_text(object, "torch_version", region->torch_version);
  json_add_text(object, "torch_version_source", region->torch_source);
  json_add_text(object, "python_version", region->python_version);
  json_add_text(object, "python_version_source", region->python_source);
  json_add_text(object, "environment", region->environment);
}

void render_json(const Results *results, const Style *style, Rendering *out) {
  (void)style;
  cJSON *report = cJSON_CreateObject();
  json_add_number(report, "version", FORMAT_VERSION);
  json_add_text(report, "torch_version", results->torch_version);
  json_add_text(report, "torch_version_source", results->torch_source);
  json_add_text(report, "python_version", results->python_version);
  json_add_text(report, "python_version_source", results->python_source);
  json_add_number(report, "files_checked", results->summary.files);
  cJSON *regions = cJSON_AddArrayToObject(report, "regions");
  array_each (region, &results->regions) add_region(regions, *region);
  cJSON *unread = cJSON_AddArrayToObject(report, "unread_packages");
  array_each (name, &results->unread_packages)
    cJSON_AddItemToArray(unread, cJSON_CreateString(*name));
  cJSON *findings = cJSON_AddArrayToObject(report, "findings");
  array_each (finding, &results->findings) add_finding(findings, *finding);
  cJSON *problems = cJSON_AddArrayToObject(report, "problems");
  array_each (problem, &results->problems) add_problem(problems, *problem);
  json_emit(report, &out->text);
}
