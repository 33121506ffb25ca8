// Keeps the editor's texts, and translates between its places and those of the analysis.

#include "lsp/documents.h"

#include "base/path.h"
#include "lsp/uri.h"

static char *key_of(const char *uri) {
  char *path = uri_to_path(uri);
  return path ? path : must_duplicate(uri);
}

OpenFile *find_file(const Documents *documents, const char *uri) {
  if (!uri) return NULL;
  char *key = key_of(uri);
  OpenFile *found = NULL;
  array_each (file, &documents->files)
    if (strcmp((*file)->key, key) == 0) found = *file;
  free(key);
  return found;
}

OpenFile *file_at_path(const Documents *documents, const char *path) {
  array_each (file, &documents->files)
    if (strcmp((*file)->path, path) == 0) return *file;
  return NULL;
}

static Document *document_with_key(const Documents *documents, const char *key) {
  array_each (document, &documents->texts)
    if (strcmp((*document)->key, key) == 0) return *document;
  return NULL;
}

Document *find_document(const Documents *documents, const char *uri) {
  if (!uri) return NULL;
  char *key = key_of(uri);
  Document *found = document_with_key(documents, key);
  free(key);
  return found;
}

Document *document_at(const Documents *documents, const PickleproofLocation *location) {
  const OpenFile *file = file_at_path(documents, location->path);
  uint32_t index = location->cell ? location->cell - 1 : 0;
  if (!file || index >= file->cells.count) return NULL;
  return document_with_key(documents, file->cells.items[index]);
}

// The analysis knows a notebook by its name alone.
static char *path_for(const char *uri, bool is_notebook, const char *folder) {
  char *path = uri_to_path(uri);
  if (path && (!is_notebook || path_is_notebook(path))) return path;
  free(path);
  Buffer made = {0};
  buffer_printf(&made, "%s/untitled-%016llx%s", folder[1] ? folder : "",
                (unsigned long long)hash_bytes(HASH_SEED, uri, strlen(uri)),
                is_notebook ? ".ipynb" : ".py");
  return made.data;
}

static void mark_edited(Document *document) {
  document->is_unpublished = document->file->is_edited = true;
}

OpenFile *open_file(Documents *documents, const char *uri, bool is_notebook, const char *folder) {
  OpenFile *file = must_allocate_zeroed(1, sizeof *file);
  file->path = path_for(uri, is_notebook, folder);
  file->key = key_of(uri);
  // An editor that shows a notebook as a script gives us one long cell.
  file->is_notebook = path_is_notebook(file->path);
  if (!is_notebook) array_push(NULL, &file->cells, key_of(uri));
  file->is_edited = true;
  array_push(NULL, &documents->files, file);
  return file;
}

void close_document(Documents *documents, Document *document) {
  array_remove(&documents->texts, document);
  mark_edited(document);
  text_free(&document->text);
  free(document->key);
  free(document->uri);
  free(document);
}

void close_file(Documents *documents, OpenFile *file) {
  for (uint32_t i = documents->texts.count; i--;)
    if (documents->texts.items[i]->file == file)
      close_document(documents, documents->texts.items[i]);
  array_remove(&documents->files, file);
  array_each (cell, &file->cells) free(*cell);
  array_free(&file->cells);
  free(file->key);
  free(file->path);
  free(file);
}

void documents_free(Documents *documents) {
  while (documents->files.count) close_file(documents, array_last(&documents->files));
  array_free(&documents->files);
  array_free(&documents->texts);
}

bool open_document(Documents *documents, OpenFile *file, const cJSON *item) {
  const char *uri = text_field(item, "uri");
  const char *text = text_field(item, "text");
  const char *language = text_field(item, "languageId");
  if (!uri || !text) return false;
  Document *earlier = find_document(documents, uri);
  if (earlier) close_document(documents, earlier);
  Document *document = must_allocate(sizeof *document);
  *document = (Document){must_duplicate(uri), key_of(uri), file};
  document->is_python = !language || name_starts_with(name_of(language), "python");
  integer_field(item, "version", &document->version);
  text_set(&document->text, text);
  array_push(NULL, &documents->texts, document);
  mark_edited(document);
  return true;
}

void change_document(const Documents *documents, Document *document, const cJSON *changes) {
  document->is_lost |= !changes;
  list_each (change, changes) {
    const char *text = text_field(change, "text");
    const cJSON *where = field(change, "range");
    Range range;
    if (text && (!where || cJSON_IsNull(where))) {
      text_set(&document->text, text);
      document->is_lost = false;
    } else if (!text || !read_range(where, &range) ||
               !text_replace(&document->text, range, documents->units, text)) {
      document->is_lost = true;
    }
  }
  mark_edited(document);
}

void save_document(Document *document, const char *text) {
  if (text) {
    text_set(&document->text, text);
    document->is_lost = false;
  }
  mark_edited(document);
}

bool splice_cells(OpenFile *file, int32_t start, int32_t count, const cJSON *cells) {
  if (start < 0 || count < 0 || (uint32_t)start + (uint32_t)count > file->cells.count) return false;
  __typeof__(file->cells) old = file->cells;
  file->cells = (__typeof__(old)){0};
  uint32_t next = 0;
  while (next < (uint32_t)start) array_push(NULL, &file->cells, old.items[next++]);
  list_each (cell, cells) {
    const char *uri = text_field(cell, "document");
    array_push(NULL, &file->cells, key_of(uri ? uri : ""));
  }
  while (count--) free(old.items[next++]);
  while (next < old.count) array_push(NULL, &file->cells, old.items[next++]);
  array_free(&old);
  file->is_edited = true;
  return true;
}

static const char *cell_text(const Documents *documents, const OpenFile *file, const char *key) {
  const Document *document = document_with_key(documents, key);
  bool is_code = document && (document->is_python || !file->is_notebook);
  return is_code ? buffer_text(&document->text.bytes) : "";
}

void file_content(const Documents *documents, const OpenFile *file, Buffer *content) {
  if (!file->is_notebook) {
    buffer_add(content, file->cells.count ? cell_text(documents, file, file->cells.items[0]) : "");
    return;
  }
  cJSON *notebook = cJSON_CreateObject();
  cJSON *cells = cJSON_AddArrayToObject(notebook, "cells");
  array_each (key, &file->cells) {
    cJSON *cell = list_add_object(cells);
    cJSON_AddStringToObject(cell, "cell_type", "code");
    cJSON_AddStringToObject(cell, "source", cell_text(documents, file, *key));
  }
  message_print(notebook, content);
  cJSON_Delete(notebook);
}

bool read_point(const cJSON *position, Point *point) {
  int32_t line = 0;
  int32_t column = 0;
  bool is_whole =
      integer_field(position, "line", &line) && integer_field(position, "character", &column);
  *point = (Point){(uint32_t)line, (uint32_t)column};
  return is_whole && line >= 0 && column >= 0;
}

bool read_range(const cJSON *json, Range *range) {
  return read_point(field(json, "start"), &range->start) &&
         read_point(field(json, "end"), &range->end);
}

static void add_point(cJSON *object, const char *key, Point point) {
  cJSON *position = cJSON_AddObjectToObject(object, key);
  cJSON_AddNumberToObject(position, "line", point.line);
  cJSON_AddNumberToObject(position, "character", point.column);
}

cJSON *range_json(Range range) {
  cJSON *json = cJSON_CreateObject();
  add_point(json, "start", range.start);
  add_point(json, "end", range.end);
  return json;
}

Range location_range(const Documents *documents, const PickleproofLocation *location) {
  Point start = {location->line - 1, location->column - 1};
  Point end = {location->end_line - 1, location->end_column - 1};
  const Document *document = document_at(documents, location);
  if (document)
    return (Range){text_point(&document->text, start, documents->units),
                   text_point(&document->text, end, documents->units)};
  if (location->cell)
    return (Range){{location->file_line - 1, location->file_column - 1},
                   {location->file_end_line - 1, location->file_end_column - 1}};
  const char *last_break = strrchr(location->lines, '\n');
  start.column = line_units(location->lines, start.column, documents->units);
  end.column =
      line_units(last_break ? last_break + 1 : location->lines, end.column, documents->units);
  return (Range){start, end};
}

char *location_uri(const Documents *documents, const PickleproofLocation *location) {
  const Document *document = document_at(documents, location);
  return document ? must_duplicate(document->uri) : path_to_uri(location->path);
}
