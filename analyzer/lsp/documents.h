// What the editor has open. A Document is one text: a whole file, or a cell of a notebook. An
// OpenFile is what the analysis sees of them.

#pragma once

#include "lsp/message.h"
#include "lsp/text.h"
#include "pickleproof.h"

typedef struct Home Home;

typedef struct {
  char *path; // made up, if the URI is not that of a file
  char *key;  // as a Document's
  bool is_notebook;
  Array(char *) cells; // the keys of its Documents, in order; a plain file has one
  bool is_edited;      // since the projects were last told
  Home *home;          // the project that checks it, or NULL; see workspace.h
  bool is_excluded;
} OpenFile;

typedef struct {
  char *uri; // as the editor spells it
  char *key; // the path of a file URI, else the URI
  OpenFile *file;
  Text text;
  int32_t version;
  bool is_python;
  bool is_unpublished; // no diagnostics were sent for this text yet
  bool is_lost;        // an edit could not be applied, so the editor has another text
} Document;

typedef struct {
  Array(OpenFile *) files;
  Array(Document *) texts;
  Units units;
} Documents;

// These two give NULL if it is not open, or `uri` is NULL.
OpenFile *find_file(const Documents *documents, const char *uri);
Document *find_document(const Documents *documents, const char *uri);
OpenFile *file_at_path(const Documents *documents, const char *path);
// The open text that holds the location, or NULL.
Document *document_at(const Documents *documents, const PickleproofLocation *location);

// A file without a path of its own is taken to lie in `folder`.
OpenFile *open_file(Documents *documents, const char *uri, bool is_notebook, const char *folder);
// Closes its Documents too.
void close_file(Documents *documents, OpenFile *file);
// `item` is a TextDocumentItem. False if it is malformed.
bool open_document(Documents *documents, OpenFile *file, const cJSON *item);
void close_document(Documents *documents, Document *document);
void documents_free(Documents *documents);

// Applies a list of TextDocumentContentChangeEvent. After a malformed one, the Document is lost
// until a whole text comes.
void change_document(const Documents *documents, Document *document, const cJSON *changes);
// `text` is the whole text, which mends whatever edits were lost, or NULL.
void save_document(Document *document, const char *text);
// Replaces `count` cells by a list of NotebookCell. False if there are no such cells.
bool splice_cells(OpenFile *file, int32_t start, int32_t count, const cJSON *cells);

// What the file would hold if it were saved, as far as the analysis reads it.
void file_content(const Documents *documents, const OpenFile *file, Buffer *content);

bool read_point(const cJSON *position, Point *point);
bool read_range(const cJSON *json, Range *range);
cJSON *range_json(Range range);
// Where the editor sees a location, whether or not its file is open.
Range location_range(const Documents *documents, const PickleproofLocation *location);
// To be freed.
char *location_uri(const Documents *documents, const PickleproofLocation *location);
