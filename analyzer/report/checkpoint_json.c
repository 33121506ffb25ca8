// Checkpoints as JSON. The fields are a contract: see docs/checkpoints.md.

#include "report/checkpoint.h"
#include "report/json.h"

enum { FORMAT_VERSION = 1 };

static void add_texts(cJSON *object, const char *key, const char *const *texts, size_t count) {
  cJSON *array = cJSON_AddArrayToObject(object, key);
  for (size_t i = 0; i < count; i++) cJSON_AddItemToArray(array, cJSON_CreateString(texts[i]));
}

static void add_tensors(cJSON *object, size_t count, uint64_t bytes, const char *prefix) {
  json_add_number(object, "tensors", count);
  cJSON_AddNumberToObject(object, "tensor_bytes", (double)bytes);
  json_add_text(object, "prefix", prefix);
}

static void add_entry(cJSON *object, const PickleproofEntry *entry) {
  json_add_text(object, "key", entry->key);
  json_add_text(object, "summary", entry->summary);
  add_tensors(object, entry->tensor_count, entry->tensor_bytes, entry->prefix);
}

static void add_obstacle(cJSON *object, const PickleproofObstacle *obstacle) {
  json_add_text(object, "kind", obstacle->kind);
  cJSON_AddBoolToObject(object, "blocks", obstacle->blocks);
  json_add_text(object, "name", obstacle->name);
  json_add_text(object, "message", obstacle->message);
  json_add_text(object, "help", obstacle->help);
  add_texts(object, "paths", obstacle->paths, obstacle->path_count);
  json_add_number(object, "more_paths", obstacle->more_paths);
}

static void add_checkpoint(cJSON *object, const PickleproofCheckpoint *checkpoint) {
  json_add_text(object, "path", checkpoint->path);
  json_add_text(object, "format", checkpoint->format);
  json_add_text(object, "description", checkpoint->description);
  cJSON_AddNumberToObject(object, "bytes", (double)checkpoint->size);
  cJSON_AddBoolToObject(object, "loads", checkpoint->loads);
  json_add_text(object, "loader", checkpoint->loader);
  json_add_text(object, "content", checkpoint->content);
  add_tensors(object, checkpoint->tensor_count, checkpoint->tensor_bytes, checkpoint->prefix);
  add_texts(object, "devices", checkpoint->devices, checkpoint->device_count);
  cJSON *entries = cJSON_AddArrayToObject(object, "entries");
  for (size_t i = 0; i < checkpoint->entry_count; i++)
    add_entry(json_append_object(entries), checkpoint->entries[i]);
  json_add_number(object, "more_entries", checkpoint->more_entries);
  cJSON *obstacles = cJSON_AddArrayToObject(object, "obstacles");
  for (size_t i = 0; i < checkpoint->obstacle_count; i++)
    add_obstacle(json_append_object(obstacles), checkpoint->obstacles[i]);
  json_add_text(object, "advice", checkpoint->advice);
  json_add_text(object, "allow_list", checkpoint->allow_list);
}

void render_checkpoints_json(const Inspected *inspected, Buffer *out) {
  cJSON *root = cJSON_CreateObject();
  json_add_number(root, "version", FORMAT_VERSION);
  json_add_text(root, "torch_version", inspected->torch_version);
  cJSON *files = cJSON_AddArrayToObject(root, "files");
  array_each (checkpoint, &inspected->checkpoints)
    add_checkpoint(json_append_object(files), *checkpoint);
  json_emit(root, out);
}
