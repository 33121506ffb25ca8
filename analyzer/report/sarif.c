// SARIF 2.1.0, within what GitHub code scanning accepts. Regions are lines of the file on disk, and
// paths start at the top of the repository. Findings that were silenced never get here, as GitHub
// would show a suppressed result as an open alert.

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "report/json.h"
#include "report/line_hash.h"

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

enum {
  MAX_RESULTS = 5000, // GitHub shows no more, and rejects an upload with five times as many
  // It also rejects more than 10 MB after compression. The structure compresses to almost nothing,
  // so only the texts are counted.
  MAX_TEXT_BYTES = 8 * 1000 * 1000,
  MAX_FLOW_STEPS = 1000,
  MAX_NOTIFICATIONS = 1000,
  MAX_DESCRIPTION_BYTES = 1000,
  MAX_MESSAGE_BYTES = 8000,
  MAX_HASHED_MEBIBYTES = 256,
};

// What is worked out once for each file.
typedef struct {
  const char *uri;
  Strings *line_hashes; // by line; NULL until a result needs one
} Artifact;

typedef struct {
  const Results *results;
  Map artifacts; // by absolute path
  size_t text_bytes;
  Arena arena;
} Writer;

static Artifact *artifact_at(Writer *writer, const char *path) {
  Arena *arena = &writer->arena;
  Artifact *artifact = map_get(&writer->artifacts, name_of(path));
  if (artifact) return artifact;
  artifact = arena_new(arena, Artifact);
  artifact->uri = path_as_uri(arena, results_repository_path(writer->results, path, arena));
  map_put(arena, &writer->artifacts, name_of(path), artifact);
  return artifact;
}

// Text that is not on disk, as from standard input, has only its own line to go by.
static const char *line_hash_of(Writer *writer, const PickleproofFinding *finding) {
  const PickleproofLocation *location = finding->location;
  Artifact *artifact = artifact_at(writer, location->path);
  Buffer text = {0};
  if (!artifact->line_hashes) {
    artifact->line_hashes = arena_new(&writer->arena, Strings);
    if (file_read(location->path, MAX_HASHED_MEBIBYTES, &text, NULL))
      *artifact->line_hashes = line_hashes(&text, &writer->arena);
    buffer_free(&text);
  }
  if (location->file_line <= artifact->line_hashes->count)
    return artifact->line_hashes->items[location->file_line - 1];
  return arena_printf(&writer->arena, "%s:1", finding->fingerprint);
}

// In a message, braces mark a placeholder and "[text](1)" is a link. Code such as `fs[0](1)` means
// the same with a space before its parenthesis, and is then no link.
static void add_literal(Buffer *out, const char *text, size_t limit, bool is_link_text) {
  size_t start = out->length;
  for (const char *at = text; *at; at++) {
    bool is_continuation = (*at & 0xC0) == 0x80;
    if (out->length - start >= limit && !is_continuation) {
      buffer_add(out, "...");
      return;
    }
    if (is_link_text && strchr("[]\\", *at)) buffer_add_char(out, '\\');
    if (*at == '{' || *at == '}') buffer_add_char(out, *at);
    buffer_add_char(out, *at);
    if (at[0] == ']' && at[1] == '(') buffer_add_char(out, ' ');
  }
}

// Adds {"text": ...}, and frees the buffer.
static cJSON *add_prepared(Writer *writer, cJSON *object, const char *key, Buffer *text) {
  cJSON *message = cJSON_AddObjectToObject(object, key);
  json_add_text(message, "text", text->length ? text->data : "(no text)");
  writer->text_bytes += text->length;
  buffer_free(text);
  return message;
}

static cJSON *add_message(Writer *writer, cJSON *object, const char *key, const char *text,
                          size_t limit) {
  Buffer literal = {0};
  add_literal(&literal, text, limit, false);
  return add_prepared(writer, object, key, &literal);
}

static void add_artifact(Writer *writer, cJSON *object, const char *path) {
  const char *uri = artifact_at(writer, path)->uri;
  json_add_text(cJSON_AddObjectToObject(object, "artifactLocation"), "uri", uri);
  writer->text_bytes += strlen(uri);
}

static void add_region(cJSON *object, const char *key, const PickleproofLocation *location) {
  cJSON *region = cJSON_AddObjectToObject(object, key);
  json_add_number(region, "startLine", location->file_line);
  json_add_number(region, "startColumn", location->file_column);
  json_add_number(region, "endLine", location->file_end_line);
  json_add_number(region, "endColumn", location->file_end_column);
}

static void fill_location(Writer *writer, cJSON *object, const PickleproofLocation *location) {
  cJSON *physical = cJSON_AddObjectToObject(object, "physicalLocation");
  add_artifact(writer, physical, location->path);
  add_region(physical, "region", location);
}

static void fill_step(Writer *writer, cJSON *object, const PickleproofStep *step) {
  fill_location(writer, object, step->location);
  add_message(writer, object, "message",
              message_with_cell(step->location, step->message, &writer->arena), MAX_MESSAGE_BYTES);
}

static void add_code_flow(Writer *writer, cJSON *result, const PickleproofFinding *finding) {
  if (!finding->step_count) return;
  cJSON *flow = json_append_object(cJSON_AddArrayToObject(result, "codeFlows"));
  cJSON *thread = json_append_object(cJSON_AddArrayToObject(flow, "threadFlows"));
  cJSON *steps = cJSON_AddArrayToObject(thread, "locations");
  for (size_t i = 0; i < finding->step_count && i < MAX_FLOW_STEPS; i++)
    fill_step(writer, cJSON_AddObjectToObject(json_append_object(steps), "location"),
              finding->trace[i]);
}

// The two ends of the trace, where they lie on other lines. GitHub shows a related location only
// if the message links to it.
static void add_related(Writer *writer, cJSON *result, const PickleproofFinding *finding,
                        Buffer *message) {
  cJSON *related = NULL;
  size_t id = 0;
  for (size_t i = 0; i < finding->step_count; i++) {
    const PickleproofStep *step = finding->trace[i];
    if (i != 0 && i != finding->step_count - 1) continue;
    if (step->location->file_line == finding->location->file_line &&
        strcmp(step->location->path, finding->location->path) == 0)
      continue;
    buffer_add(message, related ? "; [" : "\nSee: [");
    add_literal(message, step->message, MAX_DESCRIPTION_BYTES, true);
    buffer_printf(message, "](%zu)", ++id);
    if (!related) related = cJSON_AddArrayToObject(result, "relatedLocations");
    cJSON *location = json_append_object(related);
    json_add_number(location, "id", id);
    fill_step(writer, location, step);
  }
}

static void add_sentence(Buffer *message, const char *opening, const char *text) {
  if (!text) return;
  buffer_add(message, opening);
  add_literal(message, text, MAX_MESSAGE_BYTES, false);
  if (message->length && message->data[message->length - 1] != '.') buffer_add_char(message, '.');
}

static bool edits_notebook(const PickleproofFix *fix) {
  for (size_t i = 0; i < fix->edit_count; i++)
    if (fix->edits[i]->location->cell) return true;
  return false;
}

// The edits of a notebook are to its code, and would ruin the JSON that regions refer to.
static void add_fix(Writer *writer, cJSON *result, const PickleproofFix *fix) {
  if (!fix || !fix->edit_count || edits_notebook(fix)) return;
  cJSON *object = json_append_object(cJSON_AddArrayToObject(result, "fixes"));
  add_message(writer, object, "description", fix->title, MAX_MESSAGE_BYTES);
  cJSON *changes = cJSON_AddArrayToObject(object, "artifactChanges");
  cJSON *replacements = NULL;
  for (size_t i = 0; i < fix->edit_count; i++) {
    const PickleproofEdit *edit = fix->edits[i];
    if (!i || strcmp(edit->location->path, fix->edits[i - 1]->location->path) != 0) {
      cJSON *change = json_append_object(changes);
      add_artifact(writer, change, edit->location->path);
      replacements = cJSON_AddArrayToObject(change, "replacements");
    }
    cJSON *replacement = json_append_object(replacements);
    add_region(replacement, "deletedRegion", edit->location);
    if (!edit->text[0]) continue;
    json_add_text(cJSON_AddObjectToObject(replacement, "insertedContent"), "text", edit->text);
    writer->text_bytes += strlen(edit->text);
  }
  cJSON_AddBoolToObject(cJSON_AddObjectToObject(object, "properties"), "safe", fix->is_safe);
}

static size_t rule_index(const Results *results, const char *name) {
  size_t index = 0;
  while (strcmp(results->rules.items[index]->name, name) != 0) index++;
  return index;
}

static void add_result(Writer *writer, cJSON *list, const PickleproofFinding *finding) {
  cJSON *result = json_append_object(list);
  json_add_text(result, "ruleId", finding->rule->name);
  json_add_number(result, "ruleIndex", rule_index(writer->results, finding->rule->name));
  json_add_text(result, "level", pickleproof_level_name(finding->level));
  fill_location(writer, json_append_object(cJSON_AddArrayToObject(result, "locations")),
                finding->location);
  Buffer message = {0};
  add_sentence(&message, "",
               message_with_cell(finding->location, finding->message, &writer->arena));
  add_sentence(&message, "\nRaises ", finding->raises);
  add_sentence(&message, "\n", finding->remark);
  add_sentence(&message, "\n", finding->help);
  add_related(writer, result, finding, &message);
  add_prepared(writer, result, "message", &message);
  cJSON *fingerprints = cJSON_AddObjectToObject(result, "partialFingerprints");
  json_add_text(fingerprints, "primaryLocationLineHash", line_hash_of(writer, finding));
  json_add_text(fingerprints, "pickleproof/v1", finding->fingerprint);
  add_code_flow(writer, result, finding);
  add_fix(writer, result, finding->fix);
}

static void add_rule(Writer *writer, cJSON *list, const PickleproofRule *rule) {
  static const char *const severities[] = {[PICKLEPROOF_NOTE] = "recommendation",
                                           [PICKLEPROOF_WARNING] = "warning",
                                           [PICKLEPROOF_ERROR] = "error"};
  static const char *const tags[] = {"correctness", "pytorch"};
  cJSON *object = json_append_object(list);
  json_add_text(object, "id", rule->name);
  add_message(writer, object, "shortDescription", rule->summary, MAX_DESCRIPTION_BYTES);
  add_message(writer, object, "fullDescription", rule->summary, MAX_DESCRIPTION_BYTES);
  cJSON *help = add_message(writer, object, "help", rule->page, SIZE_MAX);
  if (rule->page[0]) json_add_text(help, "markdown", rule->page);
  json_add_text(cJSON_AddObjectToObject(object, "defaultConfiguration"), "level",
                pickleproof_level_name(rule->default_level));
  cJSON *properties = cJSON_AddObjectToObject(object, "properties");
  cJSON_AddItemToObject(properties, "tags", cJSON_CreateStringArray(tags, COUNT_OF(tags)));
  json_add_text(properties, "precision", "high");
  json_add_text(properties, "problem.severity", severities[rule->default_level]);
}

static void add_tool(Writer *writer, cJSON *run) {
  cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
  json_add_text(driver, "name", "pickleproof");
  json_add_text(driver, "version", pickleproof_version());
  json_add_text(driver, "semanticVersion", pickleproof_version());
  cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
  array_each (rule, &writer->results->rules) add_rule(writer, rules, *rule);
}

// Never of the level "error", which would say that the run failed.
static cJSON *add_notification(Writer *writer, cJSON *list, const char *text) {
  cJSON *notification = json_append_object(list);
  json_add_text(notification, "level", "warning");
  add_message(writer, notification, "message", text, MAX_DESCRIPTION_BYTES);
  return notification;
}

static void add_problem(Writer *writer, cJSON *list, const PickleproofProblem *problem) {
  PickleproofLocation place = {.cell = problem->cell, .line = problem->line};
  cJSON *notification =
      add_notification(writer, list, message_with_cell(&place, problem->message, &writer->arena));
  cJSON *location = json_append_object(cJSON_AddArrayToObject(notification, "locations"));
  cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
  add_artifact(writer, physical, problem->path);
  if (problem->line && !problem->cell)
    json_add_number(cJSON_AddObjectToObject(physical, "region"), "startLine", problem->line);
}

static void add_invocation(Writer *writer, cJSON *run, size_t left_out) {
  const Results *results = writer->results;
  cJSON *invocation = json_append_object(cJSON_AddArrayToObject(run, "invocations"));
  cJSON_AddTrueToObject(invocation, "executionSuccessful");
  cJSON *list = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
  const char *cut = "The report was cut to stay within the limits of code scanning:";
  if (left_out)
    add_notification(writer, list,
                     arena_printf(&writer->arena, "%s the %zu mildest of %u findings are left out.",
                                  cut, left_out, results->findings.count));
  for (uint32_t i = 0; i < results->problems.count && i < MAX_NOTIFICATIONS; i++)
    add_problem(writer, list, results->problems.items[i]);
  if (results->problems.count > MAX_NOTIFICATIONS)
    add_notification(writer, list,
                     arena_printf(&writer->arena, "%s %u more problems are left out.", cut,
                                  results->problems.count - MAX_NOTIFICATIONS));
}

void render_sarif(const Results *results, const Style *style, Rendering *out) {
  (void)style;
  Writer writer = {.results = results};
  cJSON *log = cJSON_CreateObject();
  json_add_text(log, "$schema", SCHEMA);
  json_add_text(log, "version", "2.1.0");
  cJSON *run = json_append_object(cJSON_AddArrayToObject(log, "runs"));
  add_tool(&writer, run);
  json_add_text(run, "columnKind", "unicodeCodePoints");

  cJSON *list = cJSON_AddArrayToObject(run, "results");
  FindingList findings = results_worst_first(results, &writer.arena);
  uint32_t count = 0;
  while (count < findings.count && count < MAX_RESULTS && writer.text_bytes < MAX_TEXT_BYTES)
    add_result(&writer, list, findings.items[count++]);
  out->left_out = findings.count - count;

  add_invocation(&writer, run, out->left_out);
  cJSON *properties = cJSON_AddObjectToObject(run, "properties");
  json_add_text(properties, "torchVersion", results->torch_version);
  json_add_text(properties, "torchVersionSource", results->torch_source);
  json_emit(log, &out->text);
  arena_free(&writer.arena);
}
