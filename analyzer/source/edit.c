// Finds each edit's place in the original bytes, and writes its text in the file's own manner. The
// result is then decoded again, and refused unless it gives exactly the edited text.

#include "source/edit.h"

#include "base/file.h"
#include "source/encoding.h"

typedef struct {
  const Source *source;
  Buffer file;
  Buffer *out;
  size_t copied; // how much of the file has been passed on
  // In a Python file, where the latest line that was looked up starts: edits come in order.
  uint32_t line_offset;
  size_t line_file_offset;
} Rewrite;

static bool refuse(Buffer *error, const char *reason) {
  buffer_add(error, reason);
  return false;
}

static size_t line_end_length(const char *at) {
  if (at[0] == '\r') return at[1] == '\n' ? 2 : 1;
  return at[0] == '\n';
}

static size_t place_in_python(Rewrite *rewrite, uint32_t offset) {
  const Source *source = rewrite->source;
  const char *file = rewrite->file.data;
  for (;;) {
    size_t file_length = strcspn(file + rewrite->line_file_offset, "\r\n");
    uint32_t length = (uint32_t)strcspn(source->text + rewrite->line_offset, "\n");
    if (offset <= rewrite->line_offset + length)
      return rewrite->line_file_offset + encoded_length(source->layout->encoding,
                                                        file + rewrite->line_file_offset,
                                                        file_length, offset - rewrite->line_offset);
    rewrite->line_offset += length + 1;
    rewrite->line_file_offset += file_length;
    rewrite->line_file_offset += line_end_length(file + rewrite->line_file_offset);
  }
}

// The end of the line around `place`, or else the first in the file.
static const char *line_end_near(const Rewrite *rewrite, size_t place) {
  const char *end = strpbrk(rewrite->file.data + place, "\r\n");
  if (!end) end = strpbrk(rewrite->file.data, "\r\n");
  if (!end || *end == '\n') return "\n";
  return end[1] == '\n' ? "\r\n" : "\r";
}

static void replace_bytes(Rewrite *rewrite, size_t start, size_t end) {
  if (start > rewrite->copied)
    buffer_append(rewrite->out, rewrite->file.data + rewrite->copied, start - rewrite->copied);
  if (end > rewrite->copied) rewrite->copied = end;
}

static bool edit_python(Rewrite *rewrite, const SourceEdit *edit, Buffer *error) {
  size_t start = place_in_python(rewrite, edit->span.start);
  replace_bytes(rewrite, start, place_in_python(rewrite, edit->span.end));
  const char *line_end = line_end_near(rewrite, start);
  Buffer *out = rewrite->out;
  bool appends = edit->span.start && edit->span.start == rewrite->source->length && *edit->text;
  if (appends && out->length && !line_end_length(out->data + out->length - 1))
    buffer_add(out, line_end);
  for (const char *at = edit->text; *at;) {
    size_t length = strcspn(at, "\n");
    if (!encode_text(rewrite->source->layout->encoding, at, length, out))
      return refuse(error, "the file's encoding cannot hold the new text");
    if (at[length]) buffer_add(out, line_end);
    at += length + (at[length] != '\0');
  }
  return true;
}

static uint32_t cell_end(const Source *source, const Cell *cell) {
  return cell == &array_last(&source->layout->cells) ? source->length : cell[1].offset;
}

static size_t place_in_cell(const Source *source, const Cell *cell, uint32_t offset) {
  if (offset == cell_end(source, cell)) return cell->file_end;
  const Anchor *anchor = source_anchor_at(source, offset);
  return anchor->file_offset + offset - anchor->offset;
}

// Jupyter keeps each line of a cell in a string of its own, on a line of its own.
static void start_next_string(Rewrite *rewrite, size_t place) {
  const char *file = rewrite->file.data;
  size_t line = place;
  while (line && file[line - 1] != '\n') line--;
  int indentation = (int)strspn(file + line, " \t");
  if (file[line + (size_t)indentation] != '"')
    buffer_add(rewrite->out, "\",\"");
  else
    buffer_printf(rewrite->out, "\",%s%.*s\"", line_end_near(rewrite, place), indentation,
                  file + line);
}

static void add_escaped(Buffer *out, char c) {
  if (c == '\n')
    buffer_add(out, "\\n");
  else if (c == '\t')
    buffer_add(out, "\\t");
  else if (c == '"' || c == '\\')
    buffer_printf(out, "\\%c", c);
  else if ((unsigned char)c < ' ')
    buffer_printf(out, "\\u%04x", c);
  else
    buffer_add_char(out, c);
}

static bool edit_notebook(Rewrite *rewrite, const SourceEdit *edit, Buffer *error) {
  const Source *source = rewrite->source;
  if (!source->length) return refuse(error, "the notebook has no code");
  const Cell *cell = source_cell_at(source, edit->span.start);
  if (edit->span.end > cell_end(source, cell)) return refuse(error, "an edit reaches across cells");
  size_t start = place_in_cell(source, cell, edit->span.start);
  size_t end = place_in_cell(source, cell, edit->span.end);
  replace_bytes(rewrite, start, end);
  if (edit->span.start == source->length && cell->lacks_last_lf && *edit->text)
    buffer_add(rewrite->out, "\\n");
  for (const char *at = edit->text; *at; at++) {
    add_escaped(rewrite->out, *at);
    if (*at == '\n' && cell->is_list && (at[1] || rewrite->file.data[end] != '"'))
      start_next_string(rewrite, start);
  }
  return true;
}

static int compare_edits(const void *a, const void *b) {
  const SourceEdit *first = *(const SourceEdit *const *)a;
  const SourceEdit *second = *(const SourceEdit *const *)b;
  if (first->span.start != second->span.start)
    return first->span.start < second->span.start ? -1 : 1;
  if (first->span.end != second->span.end) return first->span.end < second->span.end ? -1 : 1;
  return first < second ? -1 : first > second;
}

static bool is_boundary(const Source *source, uint32_t offset) {
  return offset <= source->length && (source->text[offset] & 0xC0) != 0x80;
}

// Also builds the text that the result must decode to.
static bool apply_sorted(Rewrite *rewrite, const SourceEdit *const *edits, size_t count,
                         Buffer *wanted, Buffer *error) {
  const Source *source = rewrite->source;
  uint32_t done = 0;
  for (size_t i = 0; i < count; i++) {
    Span span = edits[i]->span;
    if (span.start > span.end || !is_boundary(source, span.start) || !is_boundary(source, span.end))
      return refuse(error, "an edit lies outside the text");
    if (span.start < done) return refuse(error, "two edits overlap");
    if (!(source->is_notebook ? edit_notebook : edit_python)(rewrite, edits[i], error))
      return false;
    buffer_append(wanted, source->text + done, span.start - done);
    buffer_add(wanted, edits[i]->text);
    done = span.end;
  }
  replace_bytes(rewrite, rewrite->file.length, rewrite->file.length);
  buffer_add(wanted, source->text + done);
  if (wanted->length && wanted->data[wanted->length - 1] != '\n') buffer_add_char(wanted, '\n');
  return true;
}

static bool decodes_to(const Source *old, const Buffer *bytes, const Buffer *wanted) {
  Source *edited = source_from_bytes(old->path, buffer_text(bytes), bytes->length);
  bool is_same = !edited->problem.message && strcmp(edited->text, buffer_text(wanted)) == 0;
  source_delete(edited);
  return is_same;
}

bool source_apply_edits(const Source *source, const SourceEdit *edits, size_t count, Buffer *bytes,
                        Buffer *error) {
  if (source->problem.message) return refuse(error, source->problem.message);
  Buffer out = {0};
  Buffer wanted = {0};
  Rewrite rewrite = {source, .out = &out};
  Array(const SourceEdit *) sorted = {0};
  for (size_t i = 0; i < count; i++) array_push(NULL, &sorted, &edits[i]);
  array_sort(&sorted, compare_edits);

  bool is_done = source_file_bytes(source, &rewrite.file, error);
  rewrite.line_file_offset = bom_length(rewrite.file.data, rewrite.file.length);
  is_done = is_done && apply_sorted(&rewrite, sorted.items, count, &wanted, error) &&
            (decodes_to(source, &out, &wanted) ||
             refuse(error, "the edits cannot be written without changing more of the file"));
  if (is_done) buffer_append(bytes, out.data, out.length);
  array_free(&sorted);
  buffer_free(&rewrite.file);
  buffer_free(&wanted);
  buffer_free(&out);
  return is_done;
}

bool source_replace_file(const Source *source, const void *bytes, size_t length, Buffer *error) {
  Buffer current = {0};
  bool is_unchanged = source_read_again(source, &current, error);
  buffer_free(&current);
  return is_unchanged && file_write(source->path, bytes, length, error);
}
