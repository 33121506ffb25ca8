// Whether a load reads the file that a save wrote.
//
// Few real pairs share a literal name: one side formats it from the epoch, and the other takes it
// from an option. Then the code has to show it, by the keys, by the class of the model or of its
// trainer, or by being there to resume. A file that may come from elsewhere is no evidence.

#include "check/files/files.h"

enum { KEYS_THAT_IDENTIFY = 2, SHARED_PER_MISSING_KEY = 3 };

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

Name plain_name(const char *path) {
  return strpbrk(file_name(path), WILDCARD) ? (Name){0} : name_of(file_name(path));
}

// Whether the name has more to it than wildcards and an extension.
static bool is_telling(const char *name) {
  const char *extension = strrchr(name, '.');
  size_t stem = extension ? (size_t)(extension - name) : strlen(name);
  return strspn(name, WILDCARD "_-") < stem;
}

static bool fits(const char *pattern, const char *text) {
  const char *after_wildcard = NULL;
  const char *resume = NULL;
  while (*text) {
    if (*pattern == *WILDCARD) {
      after_wildcard = ++pattern;
      resume = text;
    } else if (*pattern == *text) {
      pattern++, text++;
    } else if (after_wildcard) {
      pattern = after_wildcard;
      text = ++resume;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, WILDCARD)];
}

static bool may_be_equal(const char *a, const char *b) { return fits(a, b) || fits(b, a); }

static const char *without_dot(const char *path) {
  return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

Likeness path_likeness(const Checkpoint *save, const Checkpoint *load) {
  if (save->is_pickled != load->is_pickled) return DIFFERENT;
  if (save->root == load->root && save->identity && save->identity == load->identity) return SAME;
  const char *saved = file_name(save->path);
  const char *loaded = file_name(load->path);
  if (!is_telling(saved) || !is_telling(loaded))
    return may_be_equal(saved, loaded) ? POSSIBLE : DIFFERENT;
  bool has_folders = !strpbrk(save->path, WILDCARD) && !strpbrk(load->path, WILDCARD);
  if (has_folders && strcmp(without_dot(save->path), without_dot(load->path)) != 0) {
    bool may_be_redirected = !(save->is_exact && load->is_exact) && strcmp(saved, loaded) == 0;
    return may_be_redirected ? LIKELY : DIFFERENT;
  }
  if (!may_be_equal(saved, loaded)) return DIFFERENT;
  // `model_{epoch}.pth` fits `model_e{i}.pth` by chance, if the two have nothing else in common.
  bool are_two_patterns =
      strpbrk(saved, WILDCARD) && strpbrk(loaded, WILDCARD) && strcmp(saved, loaded) != 0;
  return are_two_patterns && !nearness(save, load) ? POSSIBLE : SAME;
}

Nearness nearness(const Checkpoint *save, const Checkpoint *load) {
  if (save->place.module == load->place.module) return IN_ONE_FILE;
  const char *saver = save->place.module->path;
  const char *loader = load->place.module->path;
  size_t first = (size_t)(file_name(saver) - saver);
  size_t second = (size_t)(file_name(loader) - loader);
  if (strncmp(saver, loader, first < second ? first : second) != 0) return ELSEWHERE;
  return first == second ? IN_ONE_FOLDER : IN_ONE_TREE;
}

Overlap overlap_of(const Checkpoint *save, const Checkpoint *load) {
  Overlap overlap = {0};
  array_each (wanted, &load->demand->entries) {
    if (entry_of(save->content, (*wanted)->key))
      overlap.shared++;
    else if (!(*wanted)->is_optional)
      overlap.missing++;
  }
  return overlap;
}

static Answer either_model(Answer a, Answer b) {
  if (a == YES || b == YES) return YES;
  return a == NO || b == NO ? NO : MAYBE;
}

static Answer saves_class(const Content *content, ClassId class) {
  Answer answer = content->naming.class ? answer_of(content->naming.class == class) : MAYBE;
  array_each (entry, &content->entries) answer = either_model(answer, saves_class(*entry, class));
  return answer;
}

static Answer loads_saved_class(const Content *content, const Demand *demand) {
  Answer answer = demand->naming.class ? saves_class(content, demand->naming.class) : MAYBE;
  array_each (entry, &demand->entries)
    answer = either_model(answer, loads_saved_class(content, *entry));
  return answer;
}

Answer have_same_model(const Checkpoint *save, const Checkpoint *load) {
  return loads_saved_class(save->content, load->demand);
}

static bool holds_weights(const Content *content) {
  array_each (entry, &content->entries) {
    if (holds_weights(*entry)) return true;
  }
  return content->forms & (FORM_WEIGHTS | FORM_MODEL);
}

// Where a file has two ways to load, one may well be for weights from elsewhere.
static bool is_only_load(const Traffic *traffic, const Checkpoint *load) {
  array_each (other, &traffic->loads) {
    Place place = (*other)->place;
    if (place.module == load->place.module && !same_place(place, load->place)) return false;
  }
  return true;
}

static bool belong_together(const Traffic *traffic, const Checkpoint *save, const Checkpoint *load,
                            Overlap keys) {
  if (load->purpose == PURPOSE_FOREIGN || is_telling(file_name(load->path))) return false;
  Answer is_same_model = have_same_model(save, load);
  bool is_same_owner = save->owner && save->owner == load->owner;
  bool is_related = is_same_model == YES || is_same_owner;
  if (keys.shared >= KEYS_THAT_IDENTIFY && keys.shared >= keys.missing &&
      (is_related || nearness(save, load)))
    return true;
  if (is_related && keys.shared && is_same_model != NO) return true;
  if (!holds_weights(save->content) || is_same_model == NO) return false;
  if (load->purpose == PURPOSE_RESUME)
    return is_related || nearness(save, load) >= (keys.shared ? IN_ONE_TREE : IN_ONE_FILE);
  if (keys.shared && !keys.missing && nearness(save, load) >= IN_ONE_FOLDER)
    return is_only_load(traffic, load);
  // One that reads other keys may be for the files that a framework writes.
  return is_related && is_only_load(traffic, load) && (!keys.missing || is_same_owner);
}

// net.load_state_dict(torch.load(args.checkpoint)["state_dict"])
bool reads_framework_file(const Checkpoint *save, const Checkpoint *load) {
  if (!save->kin.count || load->purpose == PURPOSE_FOREIGN || !load->is_pickled) return false;
  const char *name = file_name(load->path);
  const char *extension = strrchr(name, '.');
  if (extension ? strcmp(extension, ".ckpt") != 0 : is_telling(name)) return false;
  if (!overlap_of(save, load).shared) return false;
  array_each (class, &save->kin) {
    if (*class == load->owner || *class == load->restored) return true;
  }
  return false;
}

Likeness likeness(const Traffic *traffic, const Checkpoint *save, const Checkpoint *load) {
  Likeness by_path = path_likeness(save, load);
  if (by_path != POSSIBLE) return by_path;
  if (save->content->forms == FORM_MODEL && load->demand->form == FORM_MODEL) return LIKELY;
  // A loader may look for a few keys that only other versions of the file have.
  Overlap keys = overlap_of(save, load);
  bool is_own = nearness(save, load) == IN_ONE_FILE && load->purpose != PURPOSE_FOREIGN;
  int needed = is_own ? 1 : KEYS_THAT_IDENTIFY;
  if (keys.shared >= needed && keys.missing * SHARED_PER_MISSING_KEY <= keys.shared) return LIKELY;
  return belong_together(traffic, save, load, keys) ? LIKELY : POSSIBLE;
}
