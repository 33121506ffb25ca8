// Checkpoints as text: what each holds, what keeps it from loading, and the way out.

#include "report/checkpoint.h"

#include <ctype.h>
#include <string.h>

#include "report/terminal.h"

enum {
  MAX_SHOWN_ENTRIES = 24,
  MAX_KEY_COLUMN = 32,
  MAX_SHOWN_PATHS = 100,
  MAX_ALIKE_PATHS = 5,
  INDENT = 2,
};

static void add_size(Buffer *out, uint64_t bytes) {
  static const char *const UNITS[] = {"kB", "MB", "GB", "TB"};
  double size = (double)bytes / 1000;
  size_t unit = 0;
  for (; size >= 999.95 && unit + 1 < COUNT_OF(UNITS); unit++) size /= 1000;
  if (bytes < 1000)
    buffer_printf(out, "%u byte%s", (unsigned)bytes, plural(bytes));
  else
    buffer_printf(out, "%.1f %s", size, UNITS[unit]);
}

static void add_contents(Buffer *out, const char *summary, size_t count, uint64_t bytes,
                         const char *prefix) {
  if (summary) add_visible(out, summary);
  if (count) buffer_printf(out, "%s%zu tensor%s", summary ? ", " : "", count, plural(count));
  if (count && bytes) {
    buffer_add(out, " of ");
    add_size(out, bytes);
  }
  if (!prefix) return;
  buffer_add(out, ", keys start with `");
  add_visible(out, prefix);
  buffer_add_char(out, '`');
}

static void add_entries(Buffer *out, const Style *style, const PickleproofCheckpoint *checkpoint) {
  size_t shown = checkpoint->entry_count;
  if (shown > MAX_SHOWN_ENTRIES) shown = MAX_SHOWN_ENTRIES;
  unsigned column = 0;
  for (size_t i = 0; i < shown; i++) {
    unsigned width = visible_width(checkpoint->entries[i]->key);
    if (width > column && width <= MAX_KEY_COLUMN) column = width;
  }
  for (size_t i = 0; i < shown; i++) {
    const PickleproofEntry *entry = checkpoint->entries[i];
    unsigned width = visible_width(entry->key);
    paint(out, style, INK_CODE, "    %s", entry->key);
    add_repeated(out, ' ', INDENT + (width < column ? column - width : 0));
    add_contents(out, entry->summary, entry->tensor_count, entry->tensor_bytes, entry->prefix);
    buffer_add_char(out, '\n');
  }
  size_t left = checkpoint->entry_count - shown + checkpoint->more_entries;
  if (left) buffer_printf(out, "    and %zu more\n", left);
}

static void add_devices(Buffer *out, const Style *style, const PickleproofCheckpoint *checkpoint) {
  Buffer text = {0};
  for (size_t i = 0; i < checkpoint->device_count; i++)
    if (strcmp(checkpoint->devices[i], "cpu") != 0)
      buffer_printf(&text, "%s`%s`", text.length ? ", " : "was saved on ", checkpoint->devices[i]);
  if (!text.length) return;
  buffer_add(&text, "; a machine without that needs `map_location=\"cpu\"`");
  add_repeated(out, ' ', INDENT);
  add_wrapped(out, style, INDENT, text.data);
  buffer_free(&text);
}

static void add_layout(Buffer *out, const Style *style, const PickleproofCheckpoint *checkpoint) {
  use_ink(out, style, INK_STRONG);
  add_place(out, checkpoint->path, 0, 0, 0);
  use_ink(out, style, INK_PLAIN);
  buffer_printf(out, ": %s, ", checkpoint->description);
  add_size(out, checkpoint->size);
  buffer_add_char(out, '\n');
  if (!checkpoint->content) return;
  buffer_add(out, "  holds ");
  add_contents(out, checkpoint->content, checkpoint->tensor_count, checkpoint->tensor_bytes,
               checkpoint->prefix);
  buffer_add_char(out, '\n');
  add_entries(out, style, checkpoint);
  add_devices(out, style, checkpoint);
}

// `losses[7]` and `losses[18]`.
static bool differ_only_in_indices(const char *a, const char *b) {
  for (; *a && *a == *b; a++, b++) {
    if (*a != '[') continue;
    while (isdigit((unsigned char)a[1])) a++;
    while (isdigit((unsigned char)b[1])) b++;
  }
  return *a == *b;
}

static void add_remark(Buffer *out, const Style *style, const char *label, const char *text) {
  paint(out, style, INK_FRAME, "  = ");
  paint(out, style, INK_STRONG, "%s: ", label);
  add_wrapped(out, style, (unsigned)(strlen("  = : ") + strlen(label)), text);
}

static void add_paths(Buffer *out, const Style *style, const PickleproofObstacle *obstacle) {
  size_t shown = 0;
  for (size_t i = 0, alike = 0; i < obstacle->path_count && shown < MAX_SHOWN_PATHS; i++) {
    const char *path = obstacle->paths[i];
    alike = i && differ_only_in_indices(path, obstacle->paths[i - 1]) ? alike + 1 : 0;
    if (alike >= MAX_ALIKE_PATHS) continue;
    paint(out, style, INK_FRAME, "  --> ");
    paint(out, style, *path ? INK_CODE : INK_PLAIN, "%s", *path ? path : "the whole checkpoint");
    buffer_add_char(out, '\n');
    shown++;
  }
  size_t left = obstacle->path_count - shown + obstacle->more_paths;
  if (left) buffer_printf(out, "      and %zu more\n", left);
}

static void add_obstacle(Buffer *out, const Style *style, const PickleproofObstacle *obstacle) {
  PickleproofLevel level = obstacle->blocks ? PICKLEPROOF_ERROR : PICKLEPROOF_NOTE;
  const char *name = pickleproof_level_name(level);
  buffer_add_char(out, '\n');
  paint(out, style, level_ink(level), "%s: ", name);
  add_wrapped(out, style, (unsigned)strlen(name) + 2, obstacle->message);
  add_paths(out, style, obstacle);
  if (obstacle->help) add_remark(out, style, "help", obstacle->help);
}

static void add_code(Buffer *out, const Style *style, const char *code) {
  buffer_add_char(out, '\n');
  for (; *code; code += strcspn(code, "\n") + 1) {
    int length = (int)strcspn(code, "\n");
    if (length) paint(out, style, INK_CODE, "%.*s", length, code);
    buffer_add_char(out, '\n');
  }
}

static void add_verdict(Buffer *out, const Style *style, const Inspected *inspected,
                        const PickleproofCheckpoint *checkpoint) {
  bool runs_code = checkpoint->obstacle_count && !strcmp(checkpoint->obstacles[0]->kind, "code");
  buffer_add_char(out, '\n');
  if (runs_code) {
    paint(out, style, INK_ERROR, "Do not load it.");
  } else {
    paint(out, style, checkpoint->loads ? INK_GOOD : INK_ERROR, "It %s",
          checkpoint->loads ? "loads" : "will not load");
    paint(out, style, INK_PLAIN, " with `%s`", checkpoint->loader);
    if (strcmp(checkpoint->loader, "torch.load") == 0)
      paint(out, style, INK_PLAIN, " under PyTorch %s (%s)", inspected->torch_version,
            inspected->torch_source);
    buffer_add_char(out, '.');
  }
  buffer_add_char(out, '\n');
  if (checkpoint->advice) add_wrapped(out, style, 0, checkpoint->advice);
  if (checkpoint->allow_list) add_code(out, style, checkpoint->allow_list);
}

void render_checkpoints(const Inspected *inspected, const Style *style, Buffer *out) {
  array_each (each, &inspected->checkpoints) {
    const PickleproofCheckpoint *checkpoint = *each;
    add_layout(out, style, checkpoint);
    for (size_t i = 0; i < checkpoint->obstacle_count; i++)
      add_obstacle(out, style, checkpoint->obstacles[i]);
    add_verdict(out, style, inspected, checkpoint);
    buffer_add_char(out, '\n');
  }
  if (!inspected->checkpoints.count) return;
  paint(out, style, INK_FAINT,
        "This is no malware scanner: it tells whether a file loads, not that it is safe.");
  buffer_add_char(out, '\n');
}
