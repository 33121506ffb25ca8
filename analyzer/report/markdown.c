// Shows a rule's page on a terminal. It knows the Markdown that pages use: headings, paragraphs,
// lists, fenced code, tables, strong text and links. Anything else is shown as it is written.

#include <string.h>

#include "base/name.h"
#include "report/terminal.h"

enum { CODE_INDENT = 4, MAX_TABLE_COLUMNS = 12, COLUMN_GAP = 3 };

typedef struct {
  const Style *style;
  Buffer *out;
  Strings lines;
  uint32_t next;
  Arena arena;
} Page;

static const char *unindented(const char *line) { return line + strspn(line, " \t"); }

static bool starts_with(const char *line, const char *prefix) {
  return strncmp(unindented(line), prefix, strlen(prefix)) == 0;
}

static bool next_starts_with(const Page *page, const char *prefix) {
  return page->next < page->lines.count && starts_with(page->lines.items[page->next], prefix);
}

// The length of "- " or "12. " with its indentation; 0 if the line starts no item.
static size_t item_marker(const char *line) {
  const char *at = unindented(line);
  const char *end = at + strspn(at, "0123456789");
  bool is_marker = end > at ? *end == '.' : *end == '-' || *end == '*';
  return is_marker && end[1] == ' ' ? (size_t)(end + 2 - line) : 0;
}

static bool continues_paragraph(const char *line) {
  return *unindented(line) && !item_marker(line) && line[0] != '#' && !starts_with(line, "```") &&
         !starts_with(line, "|") && !starts_with(line, "<!--");
}

// Without the marks of strong text, and with "text (address)" for a link.
static const char *plain_inline(const char *text, Arena *arena) {
  Buffer plain = {0};
  bool in_code = false;
  for (const char *at = text; *at; at++) {
    in_code ^= *at == '`';
    const char *close = !in_code && *at == '[' ? strchr(at, ']') : NULL;
    if (close && close[1] == '(') continue;
    if (!in_code && at[0] == '*' && at[1] == '*')
      at++;
    else if (!in_code && at[0] == ']' && at[1] == '(')
      buffer_add_char(&plain, ' ');
    else
      buffer_add_char(&plain, *at);
  }
  return buffer_finish(&plain, arena);
}

static void add_paragraph(Page *page) {
  const char *first = page->lines.items[page->next++];
  size_t marker = item_marker(first);
  Buffer text = {0};
  buffer_add(&text, first + marker);
  while (page->next < page->lines.count && continues_paragraph(page->lines.items[page->next]))
    buffer_printf(&text, " %s", unindented(page->lines.items[page->next++]));
  paint(page->out, page->style, INK_PLAIN, "%.*s", (int)marker, first);
  add_wrapped(page->out, page->style, (unsigned)marker, plain_inline(text.data, &page->arena));
  buffer_free(&text);
}

static void add_code(Page *page) {
  for (page->next++; page->next < page->lines.count && !next_starts_with(page, "```");) {
    const char *line = page->lines.items[page->next++];
    Ink ink = starts_with(line, "#") ? INK_FAINT : INK_CODE;
    if (*line) paint(page->out, page->style, ink, "%*s%s", CODE_INDENT, "", line);
    buffer_add_char(page->out, '\n');
  }
  page->next++;
}

static Strings cells_of(const char *line, Arena *arena) {
  Strings cells = {0};
  for (const char *at = strchr(line, '|'); *at && cells.count < MAX_TABLE_COLUMNS;) {
    Buffer cell = {0};
    for (at = unindented(at + 1); *at && *at != '|'; at++) {
      if (at[0] == '\\' && at[1] == '|') at++;
      buffer_add_char(&cell, *at);
    }
    while (cell.length && cell.data[cell.length - 1] == ' ')
      buffer_truncate(&cell, cell.length - 1);
    if (*at || cell.length) array_push(arena, &cells, plain_inline(buffer_text(&cell), arena));
    buffer_free(&cell);
  }
  return cells;
}

static void add_table(Page *page) {
  Array(Strings) rows = {0};
  unsigned widths[MAX_TABLE_COLUMNS] = {0};
  while (next_starts_with(page, "|")) {
    const char *line = page->lines.items[page->next++];
    if (!line[strspn(line, "|-: ")]) continue;
    Strings cells = cells_of(line, &page->arena);
    array_push(&page->arena, &rows, cells);
    for (uint32_t i = 0; i < cells.count; i++)
      if (visible_width(cells.items[i]) > widths[i]) widths[i] = visible_width(cells.items[i]);
  }
  array_each (row, &rows) {
    for (uint32_t i = 0; i < row->count; i++) {
      paint(page->out, page->style, row == rows.items ? INK_STRONG : INK_PLAIN, "%s",
            row->items[i]);
      if (i + 1 < row->count)
        add_repeated(page->out, ' ', widths[i] - visible_width(row->items[i]) + COLUMN_GAP);
    }
    buffer_add_char(page->out, '\n');
  }
}

static void add_heading(Page *page) {
  const char *line = page->lines.items[page->next++];
  const char *title = unindented(line + strspn(line, "#"));
  paint(page->out, page->style, line[1] == '#' ? INK_STRONG : INK_GOOD, "%s", title);
  buffer_add_char(page->out, '\n');
  if (page->style->color) return;
  add_repeated(page->out, line[1] == '#' ? '-' : '=', visible_width(title));
  buffer_add_char(page->out, '\n');
}

static void add_block(Page *page) {
  const char *line = page->lines.items[page->next];
  if (starts_with(line, "```")) {
    add_code(page);
  } else if (starts_with(line, "|")) {
    add_table(page);
  } else if (starts_with(line, "<!--")) {
    while (page->next < page->lines.count && !strstr(page->lines.items[page->next++], "-->")) {
    }
  } else if (line[0] == '#') {
    add_heading(page);
  } else {
    add_paragraph(page);
  }
}

void render_markdown(const char *text, const Style *style, Buffer *out) {
  Page page = {style, out};
  for (const char *at = text; *at; at += *at == '\n') {
    size_t length = strcspn(at, "\n");
    size_t kept = length && at[length - 1] == '\r' ? length - 1 : length;
    array_push(&page.arena, &page.lines, name_text(&page.arena, name_of_bytes(at, kept)));
    at += length;
  }
  size_t after_gap = out->length;
  while (page.next < page.lines.count) {
    if (*unindented(page.lines.items[page.next])) {
      add_block(&page);
      continue;
    }
    if (out->length > after_gap) buffer_add_char(out, '\n');
    after_gap = out->length;
    page.next++;
  }
  arena_free(&page.arena);
}
