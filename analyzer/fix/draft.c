// Collects the edits of one fix.

#include "fix/draft.h"

bool draft_title(FixDraft *draft, const char *format, ...) {
  Buffer title = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&title, format, arguments);
  va_end(arguments);
  draft->fix.title = buffer_finish(&title, draft->arena);
  return true;
}

static bool comes_after(Span a, Span b) {
  return a.start != b.start ? a.start > b.start : a.end > b.end;
}

void draft_edit(FixDraft *draft, File *file, Span span, const char *text) {
  draft->is_void |= draft->file && draft->file != file;
  draft->file = file;
  Fix *fix = &draft->fix;
  SourceEdit edit = {span, text};
  array_each (other, &fix->edits) {
    if (edits_are_same(other, &edit)) return;
    draft->is_void |= edits_overlap(other, &edit);
  }
  array_push(draft->arena, &fix->edits, edit);
  uint32_t at = fix->edits.count - 1;
  for (; at && comes_after(fix->edits.items[at - 1].span, span); at--)
    fix->edits.items[at] = fix->edits.items[at - 1];
  fix->edits.items[at] = edit;
}

void draft_replace(FixDraft *draft, const Spot *spot, const char *text) {
  draft_edit(draft, spot->file, spot->node->span, text);
}
