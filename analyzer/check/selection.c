#include "check/selection.h"

#include "base/parallel.h"

typedef struct {
  Project *project;
  const Modules *modules;
} Loading;

static void load_unit(void *context, size_t index, unsigned thread) {
  const Loading *loading = context;
  (void)thread;
  project_unit(loading->project, loading->modules->items[index]);
}

Roots select_roots(Project *project, const CheckRequest *request, const CheckOptions *options,
                   Arena *arena) {
  Roots roots = {0};
  parallel_for(request->all.count, options->threads, load_unit, &(Loading){project, &request->all});
  array_each (module, &request->all) {
    array_each (piece, &project_unit(project, *module)->body.pieces) {
      if (piece->kind == PIECE_FUNCTION || piece->kind == PIECE_CLASS)
        array_push(arena, &roots, (Root){*module, piece});
    }
    array_push(arena, &roots, (Root){*module, NULL});
  }
  return roots;
}
