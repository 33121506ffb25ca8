// Locations count code points, while a terminal counts columns: a tab takes four, a Chinese
// character two and an accent none. Each line is therefore measured glyph by glyph, and a line
// that is too long is shown through a window that holds its underline.

#include "report/excerpt.h"

#include <limits.h>
#include <string.h>

enum {
  MARGIN_WIDTH = 3,    // " | "
  ELLIPSIS_WIDTH = 3,  // "..."
  CONTEXT_BEFORE = 24, // columns kept before an underline in a clipped line
  MAX_FIX_LINES = 8,   // shown of each side of a change
};

typedef struct {
  unsigned start, end; // in columns from the start of the line
} Extent;

static bool is_line_end(const char *at) { return !*at || *at == '\n'; }

static const char *line_end(const char *line) { return line + strcspn(line, "\n"); }

// Returns the width of what it has passed: up to the 1-based `column`, or until `max_width`.
static unsigned advance(const char **line, uint32_t column, unsigned max_width) {
  const char *at = *line;
  unsigned width = 0;
  for (; column > 1 && width < max_width && !is_line_end(at); column--) {
    if (is_plain(*at)) {
      at++;
      width++;
    } else {
      const char *glyph = at;
      width += next_glyph(&glyph).width;
      at = glyph;
    }
  }
  *line = at;
  return width;
}

// Where the column lies in the line, or the line's end.
static const char *at_column(const char *line, uint32_t column) {
  advance(&line, column, UINT_MAX);
  return line;
}

static unsigned width_before(const char *line, uint32_t column) {
  return advance(&line, column, UINT_MAX);
}

// Of a range of several lines only the first is underlined.
static Extent extent_of(const PickleproofLocation *location) {
  uint32_t end_column = location->end_line > location->line ? UINT32_MAX : location->end_column;
  Extent extent = {width_before(location->lines, location->column),
                   width_before(location->lines, end_column)};
  if (extent.end <= extent.start) extent.end = extent.start + 1;
  return extent;
}

static unsigned room_for_code(const Canvas *canvas) {
  return canvas->style->width - canvas->gutter - MARGIN_WIDTH;
}

// The columns of the line that are shown.
static Extent window_for(const Canvas *canvas, const char *line, Extent underline) {
  unsigned room = room_for_code(canvas);
  unsigned width = advance(&line, UINT32_MAX, underline.end + 2 * room); // more changes nothing
  if (width <= room) return (Extent){0, room + 1};
  unsigned one_cut = room - ELLIPSIS_WIDTH;
  if (underline.end <= one_cut || underline.start <= CONTEXT_BEFORE) return (Extent){0, one_cut};
  unsigned start = underline.start - CONTEXT_BEFORE;
  if (start + one_cut >= width) return (Extent){width - one_cut, width + 1};
  return (Extent){start, start + one_cut - ELLIPSIS_WIDTH};
}

static void draw_margin(const Canvas *canvas, uint32_t line_number) {
  int gutter = (int)canvas->gutter;
  if (line_number)
    paint(canvas->out, canvas->style, INK_FRAME, "%*u |", gutter, line_number);
  else
    paint(canvas->out, canvas->style, INK_FRAME, "%*s |", gutter, "");
}

void draw_empty_row(const Canvas *canvas) {
  draw_margin(canvas, 0);
  buffer_add_char(canvas->out, '\n');
}

static void draw_code(const Canvas *canvas, const char *line, Extent window) {
  Buffer *out = canvas->out;
  if (!is_line_end(line)) buffer_add_char(out, ' ');
  if (window.start) paint(out, canvas->style, INK_FRAME, "...");
  unsigned column = advance(&line, UINT32_MAX, window.start);
  if (column > window.start) add_repeated(out, ' ', column - window.start); // half a wide glyph
  while (!is_line_end(line)) {
    Glyph glyph = next_glyph(&line);
    column += glyph.width;
    if (column > window.end) {
      paint(out, canvas->style, INK_FRAME, "...");
      break;
    }
    buffer_add(out, glyph.text);
  }
}

static void draw_underline(const Canvas *canvas, const Underline *underline, Extent extent,
                           Extent window) {
  Buffer *out = canvas->out;
  Ink ink = underline->is_primary ? canvas->ink : INK_FRAME;
  unsigned indent = extent.start - window.start + (window.start ? ELLIPSIS_WIDTH : 0);
  unsigned length = (extent.end < window.end ? extent.end : window.end) - extent.start;
  draw_margin(canvas, 0);
  add_repeated(out, ' ', 1 + indent);
  use_ink(out, canvas->style, ink);
  add_repeated(out, underline->is_primary ? '^' : '-', length);
  use_ink(out, canvas->style, INK_PLAIN);
  if (underline->label) {
    unsigned room = room_for_code(canvas);
    unsigned width = visible_width(underline->label);
    if (indent + length + 1 + width > room) {
      unsigned latest = width < room ? room - width : 0;
      buffer_add_char(out, '\n');
      draw_margin(canvas, 0);
      add_repeated(out, ' ', indent < latest ? indent : latest);
    }
    buffer_add_char(out, ' ');
    paint(out, canvas->style, ink, "%s", underline->label);
  }
  buffer_add_char(out, '\n');
}

static bool same_file(const PickleproofLocation *a, const PickleproofLocation *b) {
  return a->cell == b->cell && strcmp(a->path, b->path) == 0;
}

// The underlines in the file of `place`, by line; those on one line keep their order.
static Underlines underlines_beside(const PickleproofLocation *place, const Underlines *all,
                                    Arena *arena) {
  Underlines found = {0};
  array_each (underline, all) {
    if (!same_file(underline->location, place)) continue;
    array_push(arena, &found, *underline);
    uint32_t i = found.count - 1;
    for (; i > 0 && found.items[i - 1].location->line > underline->location->line; i--)
      found.items[i] = found.items[i - 1];
    found.items[i] = *underline;
  }
  return found;
}

static void draw_heading(const Canvas *canvas, const char *arrow,
                         const PickleproofLocation *location) {
  paint(canvas->out, canvas->style, INK_FRAME, "%*s%s ", (int)canvas->gutter, "", arrow);
  add_location(canvas->out, location);
  buffer_add_char(canvas->out, '\n');
}

static void draw_file(const Canvas *canvas, const Underlines *underlines) {
  uint32_t shown_line = 0;
  Extent window = {0};
  draw_empty_row(canvas);
  array_each (underline, underlines) {
    const PickleproofLocation *location = underline->location;
    Extent extent = extent_of(location);
    if (shown_line && location->line > shown_line + 1) {
      paint(canvas->out, canvas->style, INK_FRAME, "...");
      buffer_add_char(canvas->out, '\n');
    }
    if (location->line != shown_line || extent.start < window.start || extent.end > window.end) {
      window = window_for(canvas, location->lines, extent);
      shown_line = location->line;
      draw_margin(canvas, shown_line);
      draw_code(canvas, location->lines, window);
      buffer_add_char(canvas->out, '\n');
    }
    draw_underline(canvas, underline, extent, window);
  }
  draw_empty_row(canvas);
}

static bool is_first_in_its_file(const Underlines *all, const Underline *underline) {
  const Underline *first = all->items;
  while (!same_file(first->location, underline->location)) first++;
  return first == underline;
}

void draw_excerpts(const Canvas *canvas, const Underlines *underlines, Arena *arena) {
  const Underline *primary = underlines->items;
  while (!primary->is_primary) primary++;
  Underlines in_file = underlines_beside(primary->location, underlines, arena);
  draw_heading(canvas, "-->", primary->location);
  draw_file(canvas, &in_file);
  array_each (underline, underlines) {
    if (same_file(underline->location, primary->location)) continue;
    if (!is_first_in_its_file(underlines, underline)) continue;
    in_file = underlines_beside(underline->location, underlines, arena);
    draw_heading(canvas, ":::", underline->location);
    draw_file(canvas, &in_file);
  }
}

// `text` holds whole lines, each with its line end. Added lines have no number yet.
static void draw_changed_lines(const Canvas *canvas, const char *text, uint32_t number) {
  Ink ink = number ? INK_ERROR : INK_GOOD;
  for (unsigned count = 0; *text; text = line_end(text) + 1, count++) {
    if (count == MAX_FIX_LINES) {
      paint(canvas->out, canvas->style, INK_FRAME, "...");
      buffer_add_char(canvas->out, '\n');
      return;
    }
    if (number)
      paint(canvas->out, canvas->style, ink, "%*u -", (int)canvas->gutter, number++);
    else
      paint(canvas->out, canvas->style, ink, "%*s +", (int)canvas->gutter, "");
    draw_code(canvas, text, window_for(canvas, text, (Extent){0, 1}));
    buffer_add_char(canvas->out, '\n');
  }
}

static const char *last_line(const char *lines) {
  const char *end = strrchr(lines, '\n');
  return end ? end + 1 : lines;
}

// Lines that an edit leaves as they are, as when it only inserts whole ones, are not shown.
static void draw_change(const Canvas *canvas, Buffer *before, Buffer *after, uint32_t line) {
  while (before->length && after->length) {
    size_t length = 1;
    while (length < before->length && before->data[before->length - length - 1] != '\n') length++;
    if (length > after->length) break;
    size_t kept = after->length - length;
    if (kept && after->data[kept - 1] != '\n') break;
    if (memcmp(before->data + before->length - length, after->data + kept, length) != 0) break;
    buffer_truncate(before, before->length - length);
    buffer_truncate(after, kept);
  }
  draw_changed_lines(canvas, buffer_text(before), line);
  draw_changed_lines(canvas, buffer_text(after), 0);
}

// Draws the first edit together with those that share a line with it, and returns their number.
static size_t draw_adjoining_edits(const Canvas *canvas, const PickleproofEdit *const *edits,
                                   size_t available) {
  Buffer before = {0};
  Buffer after = {0};
  const PickleproofLocation *first = edits[0]->location;
  const PickleproofLocation *previous = NULL;
  size_t count = 0;
  for (; count < available; count++) {
    const PickleproofLocation *range = edits[count]->location;
    if (previous && (!same_file(range, first) || range->line != previous->end_line)) break;
    const char *kept = at_column(range->lines, previous ? previous->end_column : 1);
    const char *kept_end = at_column(range->lines, range->column);
    if (kept < kept_end) buffer_append(&after, kept, (size_t)(kept_end - kept));
    buffer_add(&after, edits[count]->text);
    buffer_add(&before, previous ? line_end(range->lines) : range->lines);
    previous = range;
  }
  if (previous) buffer_add(&after, at_column(last_line(previous->lines), previous->end_column));
  buffer_add_char(&before, '\n');
  buffer_add_char(&after, '\n');
  draw_change(canvas, &before, &after, first->line);
  buffer_free(&before);
  buffer_free(&after);
  return count;
}

void draw_fix(const Canvas *canvas, const PickleproofFix *fix, const PickleproofLocation *finding) {
  const PickleproofLocation *shown = finding;
  for (size_t i = 0; i < fix->edit_count;) {
    if (!same_file(fix->edits[i]->location, shown))
      draw_heading(canvas, ":::", fix->edits[i]->location);
    else
      draw_empty_row(canvas);
    shown = fix->edits[i]->location;
    i += draw_adjoining_edits(canvas, fix->edits + i, fix->edit_count - i);
  }
}
