// A message names the holder, then the value, then what follows from it.

#include "check/wording.h"

static void add_filled(Buffer *text, const char *template, const char *subject) {
  for (const char *hole; (hole = strstr(template, "{}")); template = hole + 2)
    buffer_printf(text, "%.*s%s", (int)(hole - template), template, subject);
  buffer_add(text, template);
}

static const char *filled(Arena *arena, const char *template, const char *subject) {
  if (!template || !*template) return NULL;
  Buffer text = {0};
  add_filled(&text, template, subject ? subject : "");
  return buffer_finish(&text, arena);
}

const char *described(Arena *arena, const Pattern *pattern, const char *subject) {
  const char *what = filled(arena, pattern->what, subject);
  return what ? what : arena_printf(arena, "a value that `%s` marks", pattern->rule->name);
}

const char *versions_text(Arena *arena, VersionRange versions) {
  unsigned unit = TORCH_VERSION(1, 0);
  if (versions.newest >= NEWEST_KNOWN_TORCH)
    return arena_printf(arena, "from PyTorch %u.%u on", versions.oldest / unit,
                        versions.oldest % unit);
  unsigned cured = versions.newest + 1;
  if (versions.oldest <= OLDEST_KNOWN_TORCH)
    return arena_printf(arena, "before PyTorch %u.%u", cured / unit, cured % unit);
  return arena_printf(arena, "from PyTorch %u.%u and before %u.%u", versions.oldest / unit,
                      versions.oldest % unit, cured / unit, cured % unit);
}

const char *python_versions_text(Arena *arena, VersionRange versions) {
  unsigned unit = PYTHON_VERSION(1, 0);
  unsigned oldest = versions.oldest % unit;
  unsigned cured = versions.newest % unit + 1;
  if (!versions.oldest) return arena_printf(arena, "before Python 3.%u", cured);
  if (versions.newest == ANY_FUTURE_TORCH)
    return arena_printf(arena, "from Python 3.%u on", oldest);
  return arena_printf(arena, "from Python 3.%u and before 3.%u", oldest, cured);
}

static void add_holder(Buffer *text, const Fault *fault) {
  const Finding *finding = &fault->finding;
  if (fault->spelled) {
    buffer_printf(text, "`%s` holds ", fault->spelled);
  } else if (finding->attribute) {
    buffer_printf(text, "`%s%s%s` holds ", finding->class_name,
                  *finding->attribute == '[' ? "" : ".", finding->attribute);
  } else if (finding->class_name) {
    buffer_printf(text, "`%s` holds ", finding->class_name);
  } else if (fault->location && *fault->location == '[') {
    buffer_printf(text, "The entry `%s` is ", fault->location);
  } else if (fault->location) {
    buffer_printf(text, "%s `%s` holds ", fault->is_in_model ? "A layer's" : "The attribute",
                  fault->location);
  } else if (fault->performed && finding->breaks != OPERATION_ALIAS) {
    buffer_printf(text, "%s ", operation_words(fault->performed)->opening);
  } else if (finding->breaks & OPERATION_MOVE) {
    buffer_printf(text, "%s ", operation_words(OPERATION_MOVE)->opening);
  } else {
    buffer_add(text, fault->is_in_model ? "The model is " : "The program keeps ");
  }
}

static const char *failed_operations(Operations breaks) {
  bool copy = breaks & OPERATION_DEEPCOPY;
  if (breaks & OPERATION_PICKLE) return copy ? "deep-copied or saved whole" : "saved whole";
  return copy ? "deep-copied" : "sent to another process";
}

// The project's own `model.to(device)` mostly names that very device, and works.
static bool is_about_fixed_device(const Finding *finding) {
  return name_is(name_of(finding->rule->name), "stored-device");
}

static void add_consequence(Buffer *text, const Fault *fault) {
  const Finding *finding = &fault->finding;
  Operations breaks = finding->breaks;
  const char *object =
      fault->is_in_model && (finding->class_name || fault->location) ? "the model" : "it";
  if (finding->pattern->message && !(breaks & OPERATION_MOVE)) {
    buffer_printf(text, ", %s", finding->pattern->message);
  } else if (breaks & OPERATION_MOVE) {
    if (finding->use.module)
      buffer_printf(text, ", so %s fails after %s", fault->use_name ? fault->use_name : "`forward`",
                    is_about_fixed_device(finding) ? "a move to another device" : "`.to(device)`");
    else
      buffer_add(text, ", which `.to(device)` leaves as it is");
  } else if (breaks & OPERATION_ALIAS) {
    buffer_add(text, ", so a deep copy silently computes with the original's weights");
    if (breaks & OPERATION_PICKLE) buffer_printf(text, ", and %s cannot be saved whole", object);
  } else if (breaks == OPERATION_LOAD) {
    buffer_add(text, ", which `torch.load` refuses under `weights_only`");
  } else if (fault->may_fork) {
    buffer_printf(text, ", so %s fails on macOS, on Windows and from Python 3.14", fault->use_name);
  } else if (fault->use_name) {
    buffer_printf(text, ", so %s fails", fault->use_name);
  } else {
    buffer_printf(text, ", so %s cannot be %s", object, failed_operations(breaks));
  }
}

static const char *remark_on(const Fault *fault) {
  Operations breaks = fault->finding.breaks;
  if (fault->may_fork)
    return "Forked processes, the default on Linux before Python 3.14, pickle nothing and work.";
  bool is_about_saving =
      (breaks & OPERATION_PICKLE) && !(fault->performed & (OPERATION_DEEPCOPY | OPERATION_SEND));
  return fault->is_in_model && is_about_saving ? "Saving `state_dict()` still works." : NULL;
}

static const char *copied(Arena *arena, const char *text) {
  return text ? arena_text(arena, text) : NULL;
}

Finding worded(Arena *arena, const Fault *fault) {
  Finding finding = fault->finding;
  const Pattern *pattern = finding.pattern;
  finding.label = described(arena, pattern, fault->subject);
  Buffer message = {0};
  if (fault->statement) {
    buffer_add(&message, fault->statement);
  } else {
    add_holder(&message, fault);
    buffer_add(&message, finding.label);
    add_consequence(&message, fault);
  }
  if (fault->condition) buffer_printf(&message, " (%s)", fault->condition);
  if (fault->is_outgrown) buffer_printf(&message, " (%s)", versions_text(arena, pattern->torch));
  finding.message = buffer_finish(&message, arena);
  if (pattern->shape->role == ROLE_FINDING) {
    finding.message = pattern->message;
    finding.label = pattern->what;
  }
  finding.raises =
      finding.breaks == OPERATION_ALIAS || fault->is_silent
          ? NULL
          : filled(arena, finding.raises ? finding.raises : pattern->raises, fault->subject);
  finding.raises = raised_under(arena, finding.raises, fault->python);
  finding.help = filled(arena, fault->help ? fault->help : pattern->help, fault->subject);
  finding.remark =
      fault->package
          ? arena_printf(arena, "The installed package `%s` makes this value.", fault->package)
          : remark_on(fault);
  finding.class_name = copied(arena, finding.class_name);
  finding.attribute = copied(arena, finding.attribute);
  finding.holder_class = copied(arena, finding.holder_class);
  finding.holder_attribute = copied(arena, finding.holder_attribute);
  finding.trace.items =
      arena_copy(arena, finding.trace.items, finding.trace.count * sizeof(TraceStep));
  finding.trace.capacity = finding.trace.count;
  array_each (step, &finding.trace) step->message = arena_text(arena, step->message);
  return finding;
}
