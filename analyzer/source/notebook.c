// Reads nbformat 4. The members of an object may come in any order, so a cell's source is first
// skipped, and read only once the cell is known to be Python code.

#include "source/notebook.h"

#include "base/caseless.h"
#include "base/file.h"
#include "source/encoding.h"
#include "source/json.h"

enum { MAX_CODE_BYTES = MAX_CODE_MEBIBYTES * MEBIBYTE, MAX_GAPS = 100, MAX_QUOTED_NAME = 40 };

typedef struct {
  Source *source;
  Json json;
  Buffer *text;
  Buffer cell_text; // of the cell being read
  Anchors cell_anchors;
  Name language, kernel_language;
  bool has_cells, has_worksheets;
} Notebook;

static bool is_python(Name language) {
  static const char *const PREFIXES[] = {"python", "ipython", "pyspark"};
  for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
    size_t length = strlen(PREFIXES[i]);
    if (language.length >= length && caseless_starts_with(language.data, PREFIXES[i])) return true;
  }
  return !language.length;
}

// Reads an object, and gives the string that it has under `wanted`, if any.
static Name string_member(Json *json, const char *wanted) {
  Name found = {0};
  if (!json_enter(json, '{')) return found;
  for (Name key; json_next_member(json, &key);) {
    Name value = json_raw_string(json);
    if (name_is(key, wanted)) found = value;
  }
  return found;
}

static Name cell_language(Json *json) {
  Name language = {0};
  if (!json_enter(json, '{')) return language;
  for (Name key; json_next_member(json, &key);) {
    if (name_is(key, "vscode"))
      language = string_member(json, "languageId");
    else
      json_skip(json);
  }
  return language;
}

static void read_metadata(Notebook *notebook) {
  Json *json = &notebook->json;
  if (!json_enter(json, '{')) return;
  for (Name key; json_next_member(json, &key);) {
    if (name_is(key, "language_info"))
      notebook->language = string_member(json, "name");
    else if (name_is(key, "kernelspec"))
      notebook->kernel_language = string_member(json, "language");
    else
      json_skip(json);
  }
}

static bool read_string(Notebook *notebook, uint32_t number) {
  if (json_peek(&notebook->json) != '"')
    return source_refuse(notebook->source, 0,
                         "not a valid notebook: the source of cell %u is not text", number);
  json_string(&notebook->json, MAX_CODE_BYTES, &notebook->cell_text, &notebook->cell_anchors);
  if (notebook->text->length + notebook->cell_text.length <= MAX_CODE_BYTES) return true;
  return source_refuse(notebook->source, 0, "its code is larger than the limit of %d MiB",
                       MAX_CODE_MEBIBYTES);
}

static bool read_source(Notebook *notebook, Cell *cell) {
  Json *json = &notebook->json;
  buffer_truncate(&notebook->cell_text, 0);
  notebook->cell_anchors.count = 0;
  cell->is_list = json_peek(json) == '[';
  if (!cell->is_list) return read_string(notebook, cell->number);
  json_enter(json, '[');
  while (json_next_item(json))
    if (!read_string(notebook, cell->number)) return false;
  return true;
}

static void cut_open_end(Notebook *notebook, Cell *cell, OpenEnd open) {
  Problem gap = {notebook->source->path, cell->number, 1, open.reason};
  for (size_t i = 0; i < open.opening; i++) gap.line += notebook->cell_text.data[i] == '\n';
  array_push(NULL, &notebook->source->gaps, gap);
  buffer_truncate(&notebook->cell_text, open.statement);
  cell->lacks_last_lf = false;
}

static void add_cell(Notebook *notebook, Cell cell) {
  Buffer *text = &notebook->cell_text;
  if (!text->length || !cell_is_python(text->data)) return;
  cell.lacks_last_lf = text->data[text->length - 1] != '\n';
  if (cell.lacks_last_lf) buffer_add_char(text, '\n');
  OpenEnd open = cell_prepare(text->data);
  if (open.reason) cut_open_end(notebook, &cell, open);
  if (!text->length) return;

  SourceLayout *layout = notebook->source->layout;
  uint32_t end = (uint32_t)text->length - cell.lacks_last_lf;
  cell.offset = (uint32_t)notebook->text->length;
  array_each (anchor, &notebook->cell_anchors) {
    if (anchor->offset > end) break;
    cell.file_end = anchor->file_offset + end - anchor->offset;
    anchor->offset += cell.offset;
    array_push(NULL, &layout->anchors, *anchor);
  }
  array_push(NULL, &layout->cells, cell);
  buffer_append(notebook->text, text->data, text->length);
}

static bool read_cell(Notebook *notebook, uint32_t number) {
  Json *json = &notebook->json;
  if (!json_enter(json, '{'))
    return !json->fault && source_refuse(notebook->source, 0,
                                         "not a valid notebook: cell %u is not an object", number);
  Name type = {0};
  Name language = {0};
  const char *source = NULL;
  for (Name key; json_next_member(json, &key);) {
    if (name_is(key, "source")) source = json->at;
    if (name_is(key, "cell_type"))
      type = json_raw_string(json);
    else if (name_is(key, "metadata"))
      language = cell_language(json);
    else
      json_skip(json);
  }
  if (json->fault || !source || !name_is(type, "code") || !is_python(language)) return !json->fault;

  const char *resume = json->at;
  json->at = source;
  Cell cell = {.number = number};
  if (!read_source(notebook, &cell) || json->fault) return false;
  json->at = resume;
  add_cell(notebook, cell);
  return notebook->source->gaps.count <= MAX_GAPS ||
         source_refuse(notebook->source, 0, "more cells than the limit of %d are left open",
                       MAX_GAPS);
}

static bool read_cells(Notebook *notebook) {
  if (!json_enter(&notebook->json, '[')) return true;
  notebook->has_cells = true;
  for (uint32_t number = 1; json_next_item(&notebook->json); number++)
    if (!read_cell(notebook, number)) return false;
  return true;
}

static void read_notebook(Notebook *notebook) {
  Json *json = &notebook->json;
  json_enter(json, '{');
  for (Name key; json_next_member(json, &key);) {
    notebook->has_worksheets |= name_is(key, "worksheets");
    if (name_is(key, "metadata"))
      read_metadata(notebook);
    else if (!name_is(key, "cells"))
      json_skip(json);
    else if (!read_cells(notebook))
      return;
  }
  json_finish(json);
}

static bool accept_notebook(const Notebook *notebook) {
  Source *source = notebook->source;
  if (source->problem.message) return false;
  if (notebook->json.fault)
    return source_refuse(source, notebook->json.fault_line,
                         "not a valid notebook, as its JSON is broken: %s", notebook->json.fault);
  if (!notebook->has_cells && notebook->has_worksheets)
    return source_refuse(source, 0,
                         "a notebook in the old format 3; convert it with "
                         "`jupyter nbconvert --to notebook --inplace`");
  if (!notebook->has_cells) return source_refuse(source, 0, "not a notebook: it has no `cells`");
  Name language = notebook->language.length ? notebook->language : notebook->kernel_language;
  if (is_python(language)) return true;
  if (language.length > MAX_QUOTED_NAME) language.length = MAX_QUOTED_NAME;
  return source_refuse(source, 0, "skipped: the notebook's language is `%.*s`, not Python",
                       NAME_ARG(language));
}

bool decode_notebook(Source *source, const char *bytes, size_t length, Buffer *text) {
  Notebook notebook = {source, json_open(bytes, length), text};
  if (json_peek(&notebook.json) != '{') {
    if (!require_text(source, bytes, length)) return false;
    return source_refuse(source, 0, "not a notebook: %s",
                         length ? "it does not hold a JSON object" : "the file is empty");
  }
  read_notebook(&notebook);
  buffer_free(&notebook.cell_text);
  array_free(&notebook.cell_anchors);
  if (accept_notebook(&notebook)) return true;
  array_free(&source->gaps);
  return false;
}
