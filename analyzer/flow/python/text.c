// Building strings, as far as they are known. Attribute names and checkpoint paths are made this
// way, and "model_*.pt" is enough to match a save with its load.

#include "flow/evaluator.h"

enum { MAX_TEXT_LENGTH = 400 };

static bool is_path(const Evaluator *ev, const Value *value) {
  return value->kind == VALUE_OBJECT && value->object->type == ev->library->path_type &&
         value->object->inner;
}

Name text_of(Evaluator *ev, const Value *value) {
  if (value->kind == VALUE_INTEGER)
    return name_of(arena_printf(ev->arena, "%lld", (long long)value->integer));
  value = usual_value(value);
  if (is_path(ev, value)) value = usual_value(value->object->inner);
  return is_textual(value) ? value->text : name_of(WILDCARD);
}

typedef struct {
  char bytes[MAX_TEXT_LENGTH];
  uint32_t length;
  bool is_too_long, is_only_usual;
} Text;

static void add_bytes(Text *text, const char *bytes, uint32_t length) {
  for (uint32_t i = 0; i < length && !text->is_too_long; i++) {
    bool repeats_wildcard =
        bytes[i] == *WILDCARD && text->length && text->bytes[text->length - 1] == *WILDCARD;
    if (!repeats_wildcard) text->bytes[text->length++] = bytes[i];
    text->is_too_long = text->length == MAX_TEXT_LENGTH;
  }
}

static void add_value(Evaluator *ev, Text *text, const Value *value) {
  Name part = text_of(ev, value);
  add_bytes(text, part.data, part.length);
  if (is_path(ev, value)) value = value->object->inner;
  text->is_only_usual |= usual_value(value) != value && is_textual(usual_value(value));
}

static const Value *finish_text(Evaluator *ev, const Text *text) {
  if (text->is_too_long) return string_value(ev->arena, name_of(WILDCARD));
  const char *bytes = arena_copy(ev->arena, text->bytes, text->length);
  const Value *value = string_value(ev->arena, name_of_bytes(bytes, text->length));
  return text->is_only_usual ? usually(ev->arena, value) : value;
}

const Value *joined_text(Evaluator *ev, const Values *parts, const char *separator) {
  Text text = {.length = 0};
  array_each (part, parts) {
    if (part != parts->items) add_bytes(&text, separator, (uint32_t)strlen(separator));
    add_value(ev, &text, *part);
  }
  return finish_text(ev, &text);
}

static bool ends_field(char opener, char c) {
  if (opener == '{') return c == '}';
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '%';
}

const Value *filled_template(Evaluator *ev, const Value *template, const Values *fields,
                             char opener) {
  Name form = text_of(ev, template);
  Text text = {.is_only_usual = !is_textual(template)};
  uint32_t next_field = 0;
  for (uint32_t i = 0; i < form.length && !text.is_too_long; i++) {
    if (form.data[i] != opener) {
      add_bytes(&text, form.data + i, 1);
      continue;
    }
    uint32_t start = i++;
    while (i < form.length && !ends_field(opener, form.data[i])) i++;
    bool is_bare = i == start + 1 && next_field < fields->count;
    add_value(ev, &text, is_bare ? fields->items[next_field] : UNKNOWN);
    next_field++;
  }
  return finish_text(ev, &text);
}

const Value *path_with_text(Evaluator *ev, const Value *like, const Value *text, Site site) {
  Value *path = value_new(ev->arena, VALUE_OBJECT);
  path->marks = like->marks;
  path->object = object_new(&ev->heap, OBJECT_INSTANCE, site);
  path->object->type = ev->library->path_type;
  path->object->is_opaque = true;
  path->object->inner = text;
  return path;
}

const Value *child_path(Evaluator *ev, const Value *path, const Value *name, Site site) {
  const Value *text = joined_text(ev, &(Values){(const Value *[]){path, name}, 2, 2}, "/");
  return path_with_text(ev, path, text, site);
}
