// Unified diffs of the files' own bytes, so that `patch -p1` and `git apply` take them. The changed
// lines are found by Myers' greedy search for the shortest edit script.

#include "base/name.h"
#include "report/terminal.h"

enum {
  CONTEXT_LINES = 3,
  MAX_DISTANCE = 4000, // memory grows with its square; past it, the whole file is shown as changed
};

typedef struct {
  Names lines; // with their ends
  bool *is_changed;
} Side;

typedef struct {
  Side from, to;
  const Style *style;
  Buffer *out;
  Arena arena;
} Comparison;

// A line of each side.
typedef struct {
  int from, to;
} Cursor;

static Side split_lines(const char *bytes, size_t length, Arena *arena) {
  Side side = {0};
  for (const char *at = bytes, *end = bytes + length; at < end;) {
    const char *feed = memchr(at, '\n', (size_t)(end - at));
    const char *next = feed ? feed + 1 : end;
    array_push(arena, &side.lines, name_of_bytes(at, (size_t)(next - at)));
    at = next;
  }
  side.is_changed = arena_new_array(arena, bool, side.lines.count + 1);
  return side;
}

// `reach[d][i]` is the furthest old line that `d` edits lead to, if `i` of them are deletions.
static bool came_by_insertion(int *const *reach, int distance, int deletions) {
  const int *earlier = reach[distance - 1];
  return !deletions || (deletions < distance && earlier[deletions - 1] < earlier[deletions]);
}

static void mark_path(Comparison *c, int *const *reach, int distance, int deletions) {
  for (; distance; distance--) {
    bool inserts = came_by_insertion(reach, distance, deletions);
    deletions -= !inserts;
    int from = reach[distance - 1][deletions];
    if (inserts)
      c->to.is_changed[from - 2 * deletions + distance - 1] = true;
    else
      c->from.is_changed[from] = true;
  }
}

static bool mark_changes(Comparison *c) {
  int **reach = arena_new_array(&c->arena, int *, MAX_DISTANCE);
  Cursor end = {(int)c->from.lines.count, (int)c->to.lines.count};
  for (int distance = 0; distance < MAX_DISTANCE; distance++) {
    reach[distance] = arena_new_array(&c->arena, int, (size_t)distance + 1);
    for (int i = 0; i <= distance; i++) {
      int from = 0;
      if (distance)
        from = came_by_insertion(reach, distance, i) ? reach[distance - 1][i]
                                                     : reach[distance - 1][i - 1] + 1;
      int to = from - 2 * i + distance;
      while (from < end.from && to < end.to &&
             name_equals(c->from.lines.items[from], c->to.lines.items[to]))
        from++, to++;
      reach[distance][i] = from;
      if (from != end.from || to != end.to) continue;
      mark_path(c, reach, distance, i);
      return true;
    }
  }
  return false;
}

static void add_line(Comparison *c, char sign, Name line) {
  bool is_ended = line.data[line.length - 1] == '\n';
  if (sign != ' ') use_ink(c->out, c->style, sign == '-' ? INK_ERROR : INK_GOOD);
  buffer_add_char(c->out, sign);
  line.length -= is_ended;
  if (c->style->color) {
    line.length -= name_ends_with(line, "\r");
    add_visible(c->out, name_text(&c->arena, line));
  } else {
    buffer_append(c->out, line.data, line.length);
  }
  if (sign != ' ') use_ink(c->out, c->style, INK_PLAIN);
  buffer_add(c->out, is_ended ? "\n" : "\n\\ No newline at end of file\n");
}

// Moves past one line, and returns its sign; '\0' at the end.
static char step(const Comparison *c, Cursor *at) {
  if (c->from.is_changed[at->from]) return at->from++, '-';
  if (c->to.is_changed[at->to]) return at->to++, '+';
  if (at->from == (int)c->from.lines.count) return '\0';
  return at->from++, at->to++, ' ';
}

// Where the hunk ends that has a change just before `at`.
static Cursor hunk_end(const Comparison *c, Cursor at) {
  Cursor end = at;
  for (int same = 0; same <= 2 * CONTEXT_LINES;) {
    char sign = step(c, &at);
    if (!sign) break;
    same = sign == ' ' ? same + 1 : 0;
    if (same <= CONTEXT_LINES) end = at;
  }
  return end;
}

static void add_hunk(Comparison *c, Cursor at, Cursor end) {
  paint(c->out, c->style, INK_NOTE, "@@ -%d,%d +%d,%d @@", at.from + 1, end.from - at.from,
        at.to + 1, end.to - at.to);
  buffer_add_char(c->out, '\n');
  while (at.from < end.from || at.to < end.to) {
    char sign = step(c, &at);
    const Name *lines = sign == '+' ? c->to.lines.items : c->from.lines.items;
    if (lines) add_line(c, sign, lines[(sign == '+' ? at.to : at.from) - 1]);
  }
}

static void add_header(Comparison *c, const char *start, const char *path) {
  use_ink(c->out, c->style, INK_STRONG);
  buffer_add(c->out, start);
  add_visible(c->out, path);
  use_ink(c->out, c->style, INK_PLAIN);
  // Without the tab, `patch` takes a space for the end of the name.
  buffer_add(c->out, strchr(path, ' ') ? "\t\n" : "\n");
}

void render_diff(const PickleproofChange *change, const Style *style, Buffer *out) {
  Comparison c = {.style = style, .out = out};
  c.from = split_lines(change->before, change->before_length, &c.arena);
  c.to = split_lines(change->after, change->after_length, &c.arena);
  if (!mark_changes(&c)) {
    memset(c.from.is_changed, true, c.from.lines.count);
    memset(c.to.is_changed, true, c.to.lines.count);
  }
  add_header(&c, "--- a/", change->relative_path);
  add_header(&c, "+++ b/", change->relative_path);
  Cursor at = {0};
  for (Cursor before = at;; before = at) {
    char sign = step(&c, &at);
    if (!sign) break;
    if (sign == ' ') continue;
    int context = before.from < CONTEXT_LINES ? before.from : CONTEXT_LINES;
    at = hunk_end(&c, at);
    add_hunk(&c, (Cursor){before.from - context, before.to - context}, at);
  }
  arena_free(&c.arena);
}
