// Decides which file an import means. What sys.path will hold is not written anywhere, so the
// likely folders are tried, the likeliest first, until one has the whole dotted name:
//
//   1. the source roots of the settings;
//   2. from the importer's folder up to the top of its project, each that is not a package, and
//      its `src` and `lib`; before or after these, the folders that it adds to sys.path;
//   3. a folder around the importer that has the name itself;
//   4. if the importer may be run as a script, the packages that step 2 passed over;
//   5. the other projects of the repository;
//   6. the folders of the project that its environment has as an editable install.

#include "base/path.h"
#include "project/state.h"
#include "project/stdlib.h"

enum {
  MAX_EMPTY_DEPTH = 3, // how far below a bare folder its first Python file may lie
  MAX_MEMBER_DEPTH = 3,
  MAX_PROBED_FOLDERS = 500,
  MAX_PATH_CHANGES = 32,
  MAX_PATH_CHANGE_LENGTH = 400,
};

static const char SEARCH_PATH[] = "sys.path.";
static const char *const SOURCE_FOLDERS[] = {"src", "lib"};
static const char NO_MEMBERS_INSIDE[] = "node_modules site-packages venv wandb";

// A project's own file may take one of these names from the standard library and still run. With
// another, such as `types`, the file cannot be on sys.path, as Python or PyTorch would fail.
static const char SELDOM_USED_MODULES[] = "aifc chunk code compression formatter parser profile "
                                          "sched statistics symbol trace turtle wave";

// A file of such a name wraps the library, and is not what `import timm` means. Only a whole
// package at the top of a project, which is a copy of the library, takes its place.
static const char WELL_KNOWN_LIBRARIES[] =
    "accelerate albumentations apex bitsandbytes comet_ml cv2 deepspeed dgl diffusers dill einops "
    "fairscale flash_attn gym gymnasium h5py horovod huggingface_hub hydra jax joblib kornia "
    "librosa lightning lmdb loguru matplotlib mlflow neptune numba numpy omegaconf onnx "
    "onnxruntime open_clip optuna pandas peft PIL pytest pytorch_lightning ray requests "
    "safetensors scipy sentencepiece skimage sklearn tensorboard tensorboardX tensorflow timm "
    "tokenizers torch torch_geometric torchaudio torchmetrics torchvision tqdm transformers triton "
    "visdom wandb xformers yaml";

typedef struct {
  Project *project;
  const ModuleState *importer;
  Name dotted, first;
  bool wants_package;  // the first part must not be a single file
  const Module *bare;  // the first match that is a bare folder: any real module beats it
  const Module *found; // the first real one
} Lookup;

bool is_well_known_library(Name top_level) { return name_in_list(top_level, WELL_KNOWN_LIBRARIES); }

static Name first_part(Name dotted) {
  const char *dot = dotted.length ? memchr(dotted.data, '.', dotted.length) : NULL;
  return dot ? name_of_bytes(dotted.data, (size_t)(dot - dotted.data)) : dotted;
}

static Name after_first_part(Name dotted) {
  uint32_t skipped = first_part(dotted).length + 1;
  return skipped < dotted.length ? name_of_bytes(dotted.data + skipped, dotted.length - skipped)
                                 : (Name){0};
}

ImporterStyle importer_style(const Module *importer, const Unit *unit) {
  ImporterStyle style = {.is_known = true, .is_member = importer->is_package};
  Name package = name_parent(importer->name).length ? first_part(importer->name) : (Name){0};
  const char *slash = path_name(importer->path) - 1;
  const char *folder = slash;
  while (folder > importer->path && folder[-1] != '/') folder--;
  Name folder_name = name_of_bytes(folder, (size_t)(slash - folder));
  bool imports_sys = false;
  array_each (outlined, &unit->imports) {
    Name module = outlined->import.module;
    Name first = first_part(module);
    imports_sys |= name_is(module, "sys");
    style.is_member |= outlined->import.level > 0 ||
                       (first.length && name_equals(first, package)) ||
                       (first.length < module.length && name_equals(first, folder_name));
  }
  style.has_main = source_contains(unit->source, name_of("__main__"));
  if (imports_sys) style.path_changes = strstr(unit->source->text, SEARCH_PATH);
  return style;
}

static const Module *file_module(Project *project, const Folder *folder, Name name) {
  Buffer path = {0};
  buffer_printf(&path, "%s/%.*s.py", folder->path[1] ? folder->path : "", NAME_ARG(name));
  const Module *module = &module_at(project, path.data, false)->module;
  buffer_free(&path);
  return module;
}

static const Module *folder_module(Project *project, Folder *folder) {
  if (folder_is_package(project, folder)) return file_module(project, folder, name_of("__init__"));
  return &module_at(project, folder->path, true)->module;
}

// Whether a bare folder holds code, and not just data or logs that share a library's name.
static bool holds_python(Project *project, Folder *folder, int depth, int *folders_left) {
  folder_ensure_listed(project, folder);
  if (folder->files.count) return true;
  for (uint32_t i = 0; depth && i < folder->folders.capacity; i++) {
    Name name = folder->folders.entries[i].key;
    if (!is_importable(name)) continue;
    if (--*folders_left < 0) return false;
    if (holds_python(project, folder_child(project, folder, name), depth - 1, folders_left))
      return true;
  }
  return false;
}

// In each folder x/__init__.py beats x.py, which beats a bare x/.
const Module *module_below(Project *project, Folder *folder, Name dotted) {
  if (!dotted.length) return folder_module(project, folder);
  for (; dotted.length; dotted = after_first_part(dotted)) {
    Name part = first_part(dotted);
    Folder *child = folder_child(project, folder, part);
    if (!(child && folder_is_package(project, child)) && folder_has_module(project, folder, part))
      return part.length == dotted.length ? file_module(project, folder, part) : NULL;
    if (!child) return NULL;
    folder = child;
  }
  int folders_left = MAX_PROBED_FOLDERS;
  bool has_code = holds_python(project, folder, MAX_EMPTY_DEPTH, &folders_left);
  return has_code ? folder_module(project, folder) : NULL;
}

// Both return true once the lookup is settled.
static bool consider(Lookup *lookup, const Module *module) {
  if (!module) return false;
  bool is_top_level = lookup->first.length == lookup->dotted.length;
  if (is_top_level && lookup->wants_package && !module->is_package) return false;
  if (module->state->is_bare) {
    if (!lookup->bare && !(is_top_level && lookup->wants_package)) lookup->bare = module;
    return false;
  }
  // In clip.py, `import clip` means another.
  if (is_top_level && module->state == lookup->importer && !module->is_package) return false;
  lookup->found = module;
  return true;
}

static bool try_root(Lookup *lookup, Folder *root) {
  return root && consider(lookup, module_below(lookup->project, root, lookup->dotted));
}

static bool try_source_roots(Lookup *lookup, const Folder *start) {
  Regions *regions = lookup->project->regions;
  if (!regions) return false;
  const Settings *settings = regions_settings(regions, start->path);
  array_each (root, &settings->source_roots) {
    if (try_root(lookup, folder_at(lookup->project, *root))) return true;
  }
  return false;
}

static Folder *source_folder(Project *project, Folder *folder, size_t index) {
  return folder_child(project, folder, name_of(SOURCE_FOLDERS[index]));
}

// The highest folder that the files of `start` may import from.
static Folder *project_top(Project *project, Folder *start) {
  const Landmarks *marks = start->marks;
  if (marks->repository) return folder_at(project, marks->repository);
  Folder *top = start;
  while (top->parent && top->marks->package_top) top = top->parent;
  const char *highest = top->path;
  if (marks->project && path_below(marks->project, highest)) highest = marks->project;
  array_each (named, &project->tops) {
    if (path_below(*named, highest) && !path_is_root(*named)) highest = *named;
  }
  return folder_at(project, highest);
}

static bool is_passed_over(Lookup *lookup, Folder *folder, Folder *start, ImporterStyle style) {
  // Code in `src` imports from there, whether or not it has an __init__.py.
  if (strcmp(path_name(folder->path), SOURCE_FOLDERS[0]) == 0) return false;
  if (folder_is_package(lookup->project, folder)) return true;
  // In yolo/train.py, `import yolo.net` may just as well mean yolo/yolo/net.py.
  return folder == start && style.is_member &&
         !folder_child(lookup->project, folder, name_of(path_name(folder->path)));
}

static bool try_with_source_folders(Lookup *lookup, Folder *folder) {
  if (try_root(lookup, folder)) return true;
  for (size_t i = 0; i < COUNT_OF(SOURCE_FOLDERS); i++) {
    Folder *sources = source_folder(lookup->project, folder, i);
    if (sources && lookup->wants_package && folder_is_package(lookup->project, sources)) continue;
    if (try_root(lookup, sources)) return true;
  }
  return false;
}

static bool try_plain_ancestors(Lookup *lookup, Folder *start, Folder *top, ImporterStyle style) {
  for (Folder *folder = start; folder != top->parent; folder = folder->parent) {
    bool is_project = folder == top || folder->marks->project == folder->path;
    if (!is_project && (lookup->wants_package || is_passed_over(lookup, folder, start, style)))
      continue;
    if (try_with_source_folders(lookup, folder)) return true;
  }
  return false;
}

// Goes down from `folder` by each piece of the line's strings that names a folder there. So it does
// not matter how the line joins them, or to what.
static Folder *folder_in_line(Project *project, Folder *folder, const char *line) {
  Folder *found = NULL;
  for (const char *at = line; at - line < MAX_PATH_CHANGE_LENGTH; at++) {
    Name piece = name_of_bytes(at, strcspn(at, "/\\'\"\n"));
    Folder *child = folder_child(project, found ? found : folder, piece);
    if (child) found = child;
    at += piece.length;
    if (*at == '\n') break;
  }
  return found;
}

// `method` is "insert" or "append".
static bool try_path_changes(Lookup *lookup, Folder *start, const Folder *top, const char *at,
                             const char *method) {
  for (int i = 0; at && i < MAX_PATH_CHANGES; i++, at = strstr(at, SEARCH_PATH)) {
    at += strlen(SEARCH_PATH);
    if (lookup->wants_package || strncmp(at, method, strlen(method)) != 0) continue;
    for (Folder *folder = start; folder != top->parent; folder = folder->parent)
      if (try_root(lookup, folder_in_line(lookup->project, folder, at))) return true;
  }
  return false;
}

static bool try_own_name(Lookup *lookup, Folder *folder) {
  return name_is(lookup->first, path_name(folder->path)) &&
         consider(lookup, module_below(lookup->project, folder, after_first_part(lookup->dotted)));
}

// A checkout that is imported by its own name, or a namespace package outside any project.
static bool try_named_ancestors(Lookup *lookup, Folder *top) {
  for (Folder *folder = top; folder; folder = folder->parent) {
    bool has_the_name = name_is(lookup->first, path_name(folder->path));
    if (folder != top && lookup->wants_package) break;
    if (has_the_name && !is_shared_folder(folder->path) && try_own_name(lookup, folder))
      return true;
  }
  return false;
}

static bool try_package_ancestors(Lookup *lookup, Folder *start, const Folder *top) {
  for (Folder *folder = start; folder != top; folder = folder->parent)
    if (try_root(lookup, folder)) return true;
  return false;
}

static int compare_folders(const void *a, const void *b) {
  return strcmp((*(Folder *const *)a)->path, (*(Folder *const *)b)->path);
}

static void add_children(Project *project, Folder *folder, Folders *children) {
  folder_ensure_listed(project, folder);
  // A folder of that many is data.
  if (folder->folders.count + children->count > MAX_PROBED_FOLDERS) return;
  for (uint32_t i = 0; i < folder->folders.capacity; i++) {
    Name name = folder->folders.entries[i].key;
    if (!name.length || name_in_list(name, NO_MEMBERS_INSIDE)) continue;
    Folder *child = folder_child(project, folder, name);
    if (!child->marks->package_top) array_push(&project->folder_arena, children, child);
  }
}

static void find_members(Project *project, Folder *top) {
  Arena *arena = &project->folder_arena;
  Folders level = {0};
  array_push(arena, &level, top);
  for (int depth = 0; depth < MAX_MEMBER_DEPTH; depth++) {
    Folders next = {0};
    array_each (folder, &level) add_children(project, *folder, &next);
    array_sort(&next, compare_folders);
    array_each (folder, &next) {
      if ((*folder)->marks->project != (*folder)->path) continue;
      Folder *sources = source_folder(project, *folder, 0);
      array_push(arena, &top->members, sources ? sources : *folder);
    }
    level = next;
  }
  top->knows_members = true;
}

// Separate experiments each have their `utils`, so only a name that one member alone has counts.
static void try_members(Lookup *lookup, Folder *top) {
  if (!top->knows_members) find_members(lookup->project, top);
  lookup->wants_package = true;
  int matches = 0;
  array_each (member, &top->members) matches += try_root(lookup, *member);
  if (matches > 1) lookup->found = NULL;
}

static void search(Lookup *lookup, ImporterStyle style) {
  Project *project = lookup->project;
  Folder *start = module_folder(project, lookup->importer);
  if (try_source_roots(lookup, start)) return;
  if (start->marks->installed) {
    try_own_name(lookup, folder_at(project, start->marks->installed));
    return;
  }
  if (landmarks_is_site(start->marks)) return;
  Folder *top = project_top(project, start);
  if (try_path_changes(lookup, start, top, style.path_changes, "insert") ||
      try_plain_ancestors(lookup, start, top, style) ||
      try_path_changes(lookup, start, top, style.path_changes, "append"))
    return;
  // A bare folder within reach is what is meant, unless it is the checkout that holds the package.
  const Folder *bare = lookup->bare ? module_folder(project, lookup->bare->state) : NULL;
  bool guesses_on = !lookup->wants_package && (!bare || bare->marks->project == bare->path);
  if (try_named_ancestors(lookup, top) || !guesses_on) return;
  bool may_be_script = !style.is_member || style.has_main;
  if (may_be_script && try_package_ancestors(lookup, start, top)) return;
  if (!is_shared_folder(top->path)) try_members(lookup, top);
}

static void try_editable(Lookup *lookup) {
  Project *project = lookup->project;
  Folder *start = module_folder(project, lookup->importer);
  if (!project->regions || start->marks->installed) return;
  const Environment *environment = region_of_folder(project->regions, start->path)->environment;
  if (!environment || !(environment->added.count || environment->mapped.count)) return;
  const Module *package = module_in_environment(project, environment, lookup->first);
  if (!package || !package->state->is_own) return;
  Name rest = after_first_part(lookup->dotted);
  if (!rest.length)
    lookup->found = package;
  else if (package->is_package)
    lookup->found = module_below(project, module_folder(project, package->state), rest);
}

const Module *resolve_absolute(Project *project, const ModuleState *importer, ImporterStyle style,
                               Name dotted) {
  Lookup lookup = {project, importer, dotted, first_part(dotted)};
  if (!lookup.first.length) return NULL;
  if (is_standard_library(lookup.first)) {
    if (!name_in_list(lookup.first, SELDOM_USED_MODULES)) return NULL;
    style.has_main = false;
  }
  lookup.wants_package = is_well_known_library(lookup.first);
  search(&lookup, style);
  if (!lookup.found) try_editable(&lookup);
  return lookup.found ? lookup.found : lookup.bare;
}

// The folders of a namespace package may lie in several roots.
static const Module *in_other_portion(Project *project, const ModuleState *importer,
                                      const Folder *portion, Name dotted) {
  const char *name = path_name(portion->path);
  Buffer whole = {0};
  buffer_printf(&whole, "%s.%.*s", name, NAME_ARG(dotted));
  ImporterStyle style = {.is_member = true};
  const Module *module = resolve_absolute(project, importer, style, name_of(whole.data));
  buffer_free(&whole);
  return module;
}

const Module *resolve_relative(Project *project, const ModuleState *importer, uint32_t level,
                               Name dotted) {
  Folder *start = module_folder(project, importer);
  Folder *folder = start;
  while (folder && --level) folder = folder->parent;
  if (!folder || (start->marks->installed && !folder->marks->installed)) return NULL;
  const Module *module = module_below(project, folder, dotted);
  if (module || folder_is_package(project, folder)) return module;
  return in_other_portion(project, importer, folder, dotted);
}
