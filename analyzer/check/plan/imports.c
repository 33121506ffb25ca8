#include "check/plan/imports.h"

#include "base/parallel.h"
#include "flow/python/control.h"

typedef struct {
  Project *project;
  Array(File *) files;
} Outdated;

static uint64_t hash_of_names(const Body *body) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < body->binders.capacity; i++) sum += body->binders.entries[i].key.hash;
  return sum;
}

static void resolve_imports(void *context, size_t index, unsigned thread) {
  (void)thread;
  const Outdated *outdated = context;
  Project *project = outdated->project;
  File *file = outdated->files.items[index];
  file->unit = project_unit(project, file->module);
  file->revision = module_revision(file->module);
  file->layout_revision = project_layout_revision(project);
  file->is_main = source_contains(file->unit->source, name_of("__main__"));
  file->imports.count = 0;
  array_each (outlined, &file->unit->imports) {
    const Import *import = &outlined->import;
    const Module *module = imported_module(project, file->module, import->level, import->module);
    bool may_be_module = module && module->is_package && import->member.length;
    const Module *part = may_be_module ? project_submodule(project, module, import->member) : NULL;
    array_push(NULL, &file->imports, (ResolvedImport){import, module, part});
  }
}

File *import_graph_file(const ImportGraph *graph, const Module *module) {
  File *file = module ? id_map_get(&graph->known, id_of(module)) : NULL;
  bool is_present =
      file && file->index < graph->files.count && graph->files.items[file->index] == file;
  return is_present ? file : NULL;
}

static void add_edge(const ImportGraph *graph, const Module *target, Edge edge, Arena *arena) {
  File *file = import_graph_file(graph, target);
  if (file) array_push(arena, &file->importers, edge);
}

bool import_graph_update(ImportGraph *graph, Project *project, const Modules *modules,
                         unsigned threads, Arena *arena) {
  Outdated outdated = {project};
  graph->files.count = 0;
  array_each (module, modules) {
    File *file = id_map_get(&graph->known, id_of(*module));
    if (!file) {
      file = must_allocate_zeroed(1, sizeof(File));
      file->module = *module;
      id_map_put(NULL, &graph->known, id_of(*module), file);
    }
    file->index = graph->files.count;
    file->importers.items = NULL;
    file->importers.count = file->importers.capacity = 0;
    array_push(NULL, &graph->files, file);
    if (!file->unit || file->revision != module_revision(*module) ||
        file->layout_revision != project_layout_revision(project))
      array_push(arena, &outdated.files, file);
  }
  parallel_for(outdated.files.count, threads, resolve_imports, &outdated);
  bool has_other_names = false;
  array_each (file, &outdated.files) {
    uint64_t hash = hash_of_names(&(*file)->unit->body);
    has_other_names |= hash != (*file)->names_hash;
    (*file)->names_hash = hash;
  }
  array_each (file, &graph->files) {
    array_each (each, &(*file)->imports) {
      add_edge(graph, each->module, (Edge){*file, each->import, !each->import->member.length},
               arena);
      add_edge(graph, each->submodule, (Edge){*file, each->import, true}, arena);
    }
  }
  return has_other_names;
}

void import_graph_free(ImportGraph *graph) {
  for (uint32_t i = 0; i < graph->known.capacity; i++) {
    File *file = graph->known.entries[i].value;
    if (file) array_free(&file->imports);
    free(file);
  }
  id_map_free(&graph->known);
  array_free(&graph->files);
}
