// Offsets to lines and columns. Few files ever have a position printed, so the table is built on
// first use. It also counts code points by blocks, so that a column costs little on any line.

#include "source/layout.h"

enum { BLOCK_SIZE = 256 };

struct LineTable {
  Array(uint32_t) starts;
  uint32_t *points; // the code points before each block
};

static uint32_t count_points(const char *text, uint32_t start, uint32_t end) {
  uint32_t count = 0;
  for (uint32_t i = start; i < end; i++) count += (text[i] & 0xC0) != 0x80;
  return count;
}

static LineTable *line_table_new(const Source *source) {
  LineTable *table = must_allocate_zeroed(1, sizeof *table);
  array_push(NULL, &table->starts, 0);
  for (const char *end = source->text; (end = strchr(end, '\n')); end++)
    array_push(NULL, &table->starts, (uint32_t)(end - source->text) + 1);
  uint32_t blocks = source->length / BLOCK_SIZE + 1;
  table->points = must_allocate_zeroed(blocks, sizeof *table->points);
  for (uint32_t i = 1; i < blocks; i++)
    table->points[i] =
        table->points[i - 1] + count_points(source->text, (i - 1) * BLOCK_SIZE, i * BLOCK_SIZE);
  return table;
}

void line_table_delete(LineTable *table) {
  if (!table) return;
  array_free(&table->starts);
  free(table->points);
  free(table);
}

static const LineTable *line_table(const Source *source) {
  LineTable *table = atomic_load(&source->layout->lines);
  if (table) return table;
  LineTable *built = line_table_new(source);
  if (atomic_compare_exchange_strong(&source->layout->lines, &table, built)) return built;
  line_table_delete(built); // another thread was first
  return table;
}

static uint32_t points_before(const Source *source, uint32_t offset) {
  return line_table(source)->points[offset / BLOCK_SIZE] +
         count_points(source->text, offset - offset % BLOCK_SIZE, offset);
}

static uint32_t points_between(const Source *source, uint32_t start, uint32_t end) {
  return points_before(source, end) - points_before(source, start);
}

// Of sorted items that each begin with an offset: the index of the last at or before `offset`.
static uint32_t last_at(const void *items, uint32_t count, size_t size, uint32_t offset) {
  uint32_t low = 0;
  while (count > 1) {
    uint32_t half = count / 2;
    const uint32_t *middle = (const void *)((const char *)items + (low + half) * size);
    if (*middle <= offset) low += half;
    count -= half;
  }
  return low;
}

#define LAST_AT(array, offset)                                                                     \
  last_at((array).items, (array).count, sizeof *(array).items, (offset))

const Anchor *source_anchor_at(const Source *source, uint32_t offset) {
  return &source->layout->anchors.items[LAST_AT(source->layout->anchors, offset)];
}

const Cell *source_cell_at(const Source *source, uint32_t offset) {
  return &source->layout->cells.items[LAST_AT(source->layout->cells, offset)];
}

Position source_position(const Source *source, uint32_t offset) {
  if (offset > source->length) offset = source->length;
  const LineTable *table = line_table(source);
  uint32_t line = LAST_AT(table->starts, offset);
  uint32_t column = points_between(source, table->starts.items[line], offset) + 1;
  if (!source->layout->cells.count) return (Position){0, line + 1, column, line + 1, column};

  const Cell *cell = source_cell_at(source, offset);
  const Anchor *anchor = source_anchor_at(source, offset);
  return (Position){
      .cell = cell->number,
      .line = line - LAST_AT(table->starts, cell->offset) + 1,
      .column = column,
      .file_line = anchor->file_line,
      .file_column = anchor->file_column + points_between(source, anchor->offset, offset),
  };
}

Span source_line_at(const Source *source, uint32_t offset) {
  const LineTable *table = line_table(source);
  uint32_t line = LAST_AT(table->starts, offset);
  bool is_last = line + 1 == table->starts.count;
  return (Span){table->starts.items[line],
                is_last ? source->length : table->starts.items[line + 1] - 1};
}
