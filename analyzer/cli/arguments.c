// Reads flags and operands. A flag is `--name value`, `--name=value`, or `-o value`; a switch is
// `--name` or `--no-name`. Flags may follow operands, and `--` ends them. A name must be written in
// full, since a short form that works today would clash with a flag of tomorrow.

#include "base/name.h"
#include "base/nearest.h"
#include "cli/output.h"

#define OWN(field) true, offsetof(Invocation, field)

static const Flag OWN_FLAGS[] = {
    {{"output-file", "FILE", NULL, "Write the report to this file"}, 'o', OWN(output_file)},
    {{"write-baseline", "FILE", NULL, "Record the findings in this baseline, and exit with 0"},
     0,
     OWN(write_baseline)},
    {{"stdin-filename", "FILE", NULL, "The file that standard input stands for"},
     0,
     OWN(stdin_filename)},
    {{"diff", NULL, NULL, "Show what --fix would change, and change nothing"}, 0, OWN(diff)},
    {{"statistics", NULL, NULL, "Count the findings of each rule, and do not list them"},
     0,
     OWN(statistics)},
    {{"show-files", NULL, NULL, "List the files that would be checked"}, 0, OWN(show_files)},
    {{"show-settings", NULL, NULL, "List the settings that would be used"}, 0, OWN(show_settings)},
    {{"color", "WHEN", "auto always never", "When to use colour (default: auto)"}, 0, OWN(color)},
    {{"quiet", NULL, NULL, "Print only findings and problems"}, 'q', OWN(quiet)},
    {{"stdio", NULL, NULL, "Accepted for the clients that pass it; there is no other way"},
     0,
     OWN(stdio)},
    {{"help", NULL, NULL, "Show this help"}, 'h', OWN(help)},
};

typedef struct {
  Invocation *invocation;
  Flags flags;
  char **next, **end;
} Reader;

// `inspect` has fewer formats than a check, and ignores the one in the settings.
static const Flag INSPECT_FORMAT = {
    {"output-format", "FORMAT", "text json", "How to print the answer (default: text)"},
    0,
    OWN(inspect_format)};

static bool takes(const Command *command, const char *flag) {
  return command->flags ? name_in_list(name_of(flag), command->flags) : strcmp(flag, "stdio") != 0;
}

Flags flags_of(const Command *command, Invocation *invocation) {
  Flags flags = {0};
  for (size_t i = 0; pickleproof_options_describe(invocation->options, i); i++) {
    const PickleproofOption *option = pickleproof_options_describe(invocation->options, i);
    if (takes(command, option->name)) array_push(&invocation->arena, &flags, (Flag){*option});
  }
  if (command->run == run_inspect) array_push(&invocation->arena, &flags, INSPECT_FORMAT);
  for (size_t i = 0; i < COUNT_OF(OWN_FLAGS); i++)
    if (takes(command, OWN_FLAGS[i].option.name))
      array_push(&invocation->arena, &flags, OWN_FLAGS[i]);
  return flags;
}

static const Flag *find_flag(const Reader *reader, const char *name) {
  array_each (flag, &reader->flags)
    if (strcmp(flag->option.name, name) == 0) return flag;
  return NULL;
}

static bool refuse_flag(const Reader *reader, const char *written) {
  Strings names = {0};
  array_each (flag, &reader->flags)
    array_push(&reader->invocation->arena, &names, flag->option.name);
  complain("`%s` has no option `%s`; did you mean `--%s`?", reader->invocation->command->name,
           written, nearest_name(written + strspn(written, "-"), names.items, names.count));
  return false;
}

static bool refuse_value(const Flag *flag, const char *value, Arena *arena) {
  Strings choices = {0};
  Name choice;
  for (const char *list = flag->option.choices; next_word(&list, &choice);)
    array_push(arena, &choices, name_text(arena, choice));
  complain("`--%s` does not take `%s`; did you mean `%s`?", flag->option.name, value,
           nearest_name(value, choices.items, choices.count));
  return false;
}

static bool set_flag(Invocation *invocation, const Flag *flag, const char *value) {
  if (!flag->is_own) {
    char *error = NULL;
    if (!pickleproof_options_set(invocation->options, flag->option.name, value, &error))
      return true;
    complain_of(error);
    return false;
  }
  if (flag->option.choices && !name_in_list(name_of(value), flag->option.choices))
    return refuse_value(flag, value, &invocation->arena);
  void *field = (char *)invocation + flag->offset;
  if (flag->option.value_name)
    *(const char **)field = value;
  else
    *(bool *)field = strcmp(value, "true") == 0;
  return true;
}

static bool is_flag(const char *argument) { return argument[0] == '-' && argument[1]; }

// `attached` is the value that was written in the same argument, or NULL.
static bool read_value(Reader *reader, const Flag *flag, const char *attached) {
  const char *value = attached;
  if (!value && reader->next < reader->end && !is_flag(*reader->next)) value = *reader->next++;
  // An empty list is one way to clear what the settings file says.
  if (value && (*value || flag->option.is_list)) return set_flag(reader->invocation, flag, value);
  complain("`--%s` needs a value: %s", flag->option.name,
           flag->option.choices ? flag->option.choices : flag->option.value_name);
  return false;
}

static bool read_long_flag(Reader *reader, const char *argument) {
  size_t length = strcspn(argument, "=");
  const char *attached = argument[length] ? argument + length + 1 : NULL;
  const char *written = name_text(&reader->invocation->arena, name_of_bytes(argument, length));
  const Flag *flag = find_flag(reader, written + strlen("--"));
  if (flag && flag->option.value_name) return read_value(reader, flag, attached);
  bool is_negated = !flag && strncmp(written, "--no-", strlen("--no-")) == 0;
  if (is_negated) flag = find_flag(reader, written + strlen("--no-"));
  if (!flag || flag->option.value_name) return refuse_flag(reader, written);
  if (!attached) return set_flag(reader->invocation, flag, is_negated ? "false" : "true");
  complain("`%s` takes no value", written);
  return false;
}

static const Flag *find_letter(const Reader *reader, char letter) {
  array_each (flag, &reader->flags)
    if (flag->letter == letter) return flag;
  return NULL;
}

static bool read_short_flags(Reader *reader, const char *argument) {
  // `-output-format` is a slip, not `-o utput-format`.
  Name name = name_of_bytes(argument + 1, strcspn(argument + 1, "="));
  if (find_flag(reader, name_text(&reader->invocation->arena, name)))
    return refuse_flag(reader, argument);
  for (const char *at = argument + 1; *at; at++) {
    const Flag *flag = find_letter(reader, *at);
    if (!flag) return refuse_flag(reader, argument);
    if (flag->option.value_name)
      return read_value(reader, flag, at[1] ? at + 1 + (at[1] == '=') : NULL);
    set_flag(reader->invocation, flag, "true");
  }
  return true;
}

bool parse_arguments(Invocation *invocation, int count, char **arguments) {
  Reader reader = {invocation, flags_of(invocation->command, invocation), arguments,
                   arguments + count};
  bool only_operands = false;
  while (reader.next < reader.end) {
    const char *argument = *reader.next++;
    if (only_operands || !is_flag(argument)) {
      array_push(&invocation->arena, &invocation->operands, argument);
    } else if (strcmp(argument, "--") == 0) {
      only_operands = true;
    } else if (!(argument[1] == '-' ? read_long_flag : read_short_flags)(&reader, argument)) {
      return false;
    }
  }
  return true;
}
