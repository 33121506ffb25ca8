// What the user calls a value that no class of the project holds: `net.fc.weight`, and not
// `create_model.fc.weight`; `callback`, and not the entry `[0]`.

#include "check/inspection.h"

// net, self.net
static bool is_dotted_name(const Node *node) {
  while (node && node->kind == NODE_ATTRIBUTE) node = node->children[0];
  return node && node->kind == NODE_NAME;
}

static Name spelled_at(Inspection *in, const Module *module, const Node *node) {
  if (!is_dotted_name(node) || module->is_installed) return (Name){0};
  Name text = source_slice(unit_of(&in->ev, module)->source, node->span);
  return name_contains(text, "\n") ? (Name){0} : text;
}

// The name by which the link's value was put in a tuple or list, or handed to the call.
static Name name_of_link(Inspection *in, const Path *link, const Use *use) {
  if (!link->parent && use && use->argument)
    return spelled_at(in, use->call->site.module, use->argument->node);
  const Step *step = link->value->steps;
  bool is_listed = link->is_item && link->holder->kind != OBJECT_DICT && !link->holder->is_model;
  if (!is_listed || !step || step->kind != STEP_ITEM) return (Name){0};
  return spelled_at(in, step->site.module, step->chosen);
}

// net.scale = ..., weight_norm(net.fc)
static const char *name_at_store(Inspection *in, const Hit *hit) {
  Arena *arena = &in->result->arena;
  const Step *store = hit->path ? hit->path->value->steps : NULL;
  const Node *node = store && store->kind == STEP_STORED ? store->site.node : NULL;
  if (!node) return NULL;
  bool is_on_layer = hit->mark.is_on_layer && node->kind == NODE_CALL && node->count > 1;
  Name name = spelled_at(in, store->site.module, is_on_layer ? node->children[1] : node);
  if (!name.length || !(is_on_layer || node->kind == NODE_ATTRIBUTE)) return NULL;
  return name_text(arena, is_on_layer ? name_join(arena, name, store->name) : name);
}

const char *users_name(Inspection *in, const Hit *hit, const Use *use) {
  for (const Path *link = hit->path; link; link = link->parent) {
    Name name = name_of_link(in, link, use);
    bool is_dict = object_of(link->value) && link->value->object->kind == OBJECT_DICT;
    if (!name.length || (!link->parent && (is_dict || link == hit->path))) continue;
    const char *rest = path_between(&in->result->arena, link, hit->path);
    return arena_printf(&in->result->arena, "%.*s%s%s", NAME_ARG(name),
                        rest && *rest != '[' ? "." : "", rest ? rest : "");
  }
  return name_at_store(in, hit);
}
