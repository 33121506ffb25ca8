// `pickleproof completions`: scripts for the shells, made from the tables of commands and flags.
// The scripts ask `pickleproof explain` for the rules, and so know a project's own too.

#include "base/name.h"
#include "cli/output.h"

#define SHELLS "bash zsh fish"
#define LIST_RULES "pickleproof explain --color never 2>/dev/null | grep -o \"^[^ ][^ ]*\""

typedef enum { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_RULES, OFFER_WORDS } OfferKind;

typedef struct {
  OfferKind kind;
  const char *words;
} Offer;

// By the name that help gives to a value or to the operands.
static const struct {
  const char *placeholder;
  Offer offer;
} OFFERS[] = {
    {"FILE", {OFFER_FILES}},     {"PATTERNS", {OFFER_FILES}},      {"[PATH ...]", {OFFER_FILES}},
    {"DIR", {OFFER_FOLDERS}},    {"RULES", {OFFER_RULES}},         {"[RULE | TEXT]", {OFFER_RULES}},
    {"FILE ...", {OFFER_FILES}}, {"SHELL", {OFFER_WORDS, SHELLS}},
};

static Offer offer_for(const char *placeholder, const char *choices) {
  if (choices) return (Offer){OFFER_WORDS, choices};
  for (size_t i = 0; i < COUNT_OF(OFFERS); i++)
    if (strcmp(OFFERS[i].placeholder, placeholder) == 0) return OFFERS[i].offer;
  return (Offer){OFFER_NOTHING};
}

// For use within single quotes, which zsh and fish both close and open again in this way.
static void add_quoted(Buffer *out, const char *text, const char *to_escape) {
  for (; *text; text++) {
    if (*text == '\'')
      buffer_add(out, "'\\'");
    else if (strchr(to_escape, *text))
      buffer_add_char(out, '\\');
    buffer_add_char(out, *text);
  }
}

static void add_bash_offer(Buffer *out, Offer offer) {
  if (offer.kind == OFFER_WORDS)
    buffer_printf(out, "_pickleproof_words '%s'", offer.words);
  else if (offer.kind == OFFER_RULES)
    buffer_add(out, "_pickleproof_words \"$(" LIST_RULES ")\"");
  else if (offer.kind == OFFER_NOTHING)
    buffer_add(out, ":");
  else
    buffer_printf(out, "_pickleproof_paths -%c", offer.kind == OFFER_FILES ? 'f' : 'd');
}

static void add_bash_command(Buffer *out, const Command *command, const Flags *flags) {
  buffer_printf(out, "  %s)\n    case $previous in\n", command->name);
  array_each (flag, flags) {
    if (!flag->option.value_name) continue;
    buffer_printf(out, "    --%s", flag->option.name);
    if (flag->letter) buffer_printf(out, " | -%c", flag->letter);
    buffer_add(out, ") ");
    add_bash_offer(out, offer_for(flag->option.value_name, flag->option.choices));
    buffer_add(out, "; return ;;\n");
  }
  buffer_add(out, "    esac\n    if [[ $current == -* ]]; then _pickleproof_words '");
  array_each (flag, flags) buffer_printf(out, "--%s ", flag->option.name);
  buffer_add(out, "'\n    else ");
  add_bash_offer(out, offer_for(command->operands, NULL));
  buffer_add(out, "; fi ;;\n");
}

// It keeps to bash 3.2, the one in macOS. Bash makes a word of the `=` in `--flag=value`.
static void add_bash(Buffer *out, Invocation *invocation) {
  buffer_add(out,
             "_pickleproof_words() {\n"
             "  local word done=${current%\"${current##*,}\"}\n"
             "  for word in $1; do\n"
             "    [[ $done$word == \"$current\"* ]] && COMPREPLY+=(\"$done$word\")\n"
             "  done\n"
             "}\n"
             "_pickleproof_paths() {\n"
             "  local name\n"
             "  compopt -o filenames 2>/dev/null\n"
             "  while IFS= read -r name; do COMPREPLY+=(\"$name\"); done < <(compgen \"$1\" -- "
             "\"$current\")\n"
             "}\n"
             "_pickleproof() {\n"
             "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
             "  COMPREPLY=()\n"
             "  if [[ $current == = ]]; then current=\n"
             "  elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi\n"
             "  if ((COMP_CWORD == 1)); then _pickleproof_words '");
  for (const Command *command = COMMANDS; command->name; command++)
    buffer_printf(out, "%s ", command->name);
  buffer_add(out, "--help --version'; return; fi\n  case ${COMP_WORDS[1]} in\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    Flags flags = flags_of(command, invocation);
    add_bash_command(out, command, &flags);
  }
  buffer_add(out, "  esac\n}\ncomplete -F _pickleproof pickleproof\n");
}

static void add_zsh_offer(Buffer *out, Offer offer, bool is_list) {
  bool has_words = offer.kind == OFFER_WORDS || offer.kind == OFFER_RULES;
  if (has_words) buffer_add(out, is_list ? "_sequence compadd - " : "compadd - ");
  if (offer.kind == OFFER_WORDS)
    buffer_add(out, offer.words);
  else if (offer.kind == OFFER_RULES)
    buffer_add(out, "$(_pickleproof_rules)");
  else if (offer.kind == OFFER_NOTHING)
    buffer_add(out, " ");
  else
    buffer_add(out, offer.kind == OFFER_FILES ? "_files" : "_files -/");
}

// `spelling` is "--name" or "-n", and `joint` says how zsh may attach the value to it.
static void add_zsh_flag(Buffer *out, const Flag *flag, const char *spelling, const char *joint) {
  const PickleproofOption *option = &flag->option;
  buffer_printf(out, " \\\n      '%s%s%s[", option->is_list ? "*" : "", spelling,
                option->value_name ? joint : "");
  add_quoted(out, option->help, "[]:");
  buffer_add_char(out, ']');
  if (option->value_name) {
    buffer_add_char(out, ':');
    add_quoted(out, option->value_name, ":");
    buffer_add_char(out, ':');
    add_zsh_offer(out, offer_for(option->value_name, option->choices), option->is_list);
  }
  buffer_add_char(out, '\'');
}

static void add_zsh(Buffer *out, Invocation *invocation) {
  Arena *arena = &invocation->arena;
  buffer_add(out, "#compdef pickleproof\n"
                  "_pickleproof_rules() { " LIST_RULES " }\n"
                  "_pickleproof() {\n"
                  "  if ((CURRENT == 2)); then\n"
                  "    local -a subcommands=(\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    buffer_printf(out, "      '%s:", command->name);
    add_quoted(out, command->summary, "");
    buffer_add(out, "'\n");
  }
  buffer_add(out, "      '--help:Show help' '--version:Show the version')\n"
                  "    _describe command subcommands\n"
                  "    return\n"
                  "  fi\n"
                  "  shift words; ((CURRENT--))\n"
                  "  case $words[1] in\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    buffer_printf(out, "  %s)\n    _arguments -S", command->name);
    Flags flags = flags_of(command, invocation);
    array_each (flag, &flags) {
      add_zsh_flag(out, flag, arena_printf(arena, "--%s", flag->option.name), "=");
      if (flag->letter) add_zsh_flag(out, flag, arena_printf(arena, "-%c", flag->letter), "+");
    }
    buffer_add(out, " \\\n      '*:argument:");
    add_zsh_offer(out, offer_for(command->operands, NULL), false);
    buffer_add(out, "' ;;\n");
  }
  buffer_add(out, "  esac\n}\n"
                  "if [[ $funcstack[1] == _pickleproof ]]; then _pickleproof \"$@\"\n"
                  "else compdef _pickleproof pickleproof; fi\n");
}

static void add_fish_offer(Buffer *out, Offer offer) {
  if (offer.kind == OFFER_WORDS)
    buffer_printf(out, " -a '(__pickleproof_words %s)'", offer.words);
  else if (offer.kind == OFFER_RULES)
    buffer_add(out, " -a '(__pickleproof_words (" LIST_RULES "))'");
  else if (offer.kind == OFFER_FOLDERS)
    buffer_add(out, " -a '(__fish_complete_directories)'");
  buffer_add(out, offer.kind == OFFER_FILES ? " -F" : " -f");
}

static void add_fish(Buffer *out, Invocation *invocation) {
  buffer_add(out, "function __pickleproof_words\n"
                  "  set -l token (commandline -ct | string replace -r -- '^--[^=]*=' '')\n"
                  "  set -l done (string replace -r -- '[^,]*$' '' \"$token\")\n"
                  "  printf '%s\\n' \"$done\"$argv\n"
                  "end\n"
                  "complete -c pickleproof -n __fish_use_subcommand -f -l help -l version\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    buffer_printf(out, "complete -c pickleproof -n __fish_use_subcommand -f -a %s -d '",
                  command->name);
    add_quoted(out, command->summary, "\\");
    const char *opening =
        arena_printf(&invocation->arena,
                     "complete -c pickleproof -n '__fish_seen_subcommand_from %s'", command->name);
    buffer_printf(out, "'\n%s", opening);
    add_fish_offer(out, offer_for(command->operands, NULL));
    Flags flags = flags_of(command, invocation);
    array_each (flag, &flags) {
      buffer_printf(out, "\n%s -l %s", opening, flag->option.name);
      if (flag->letter) buffer_printf(out, " -s %c", flag->letter);
      if (flag->option.value_name) {
        buffer_add(out, " -r");
        add_fish_offer(out, offer_for(flag->option.value_name, flag->option.choices));
      }
      buffer_add(out, " -d '");
      add_quoted(out, flag->option.help, "\\");
      buffer_add_char(out, '\'');
    }
    buffer_add_char(out, '\n');
  }
}

int run_completions(Invocation *invocation) {
  static const struct {
    const char *name;
    void (*add_script)(Buffer *out, Invocation *invocation);
  } shells[] = {{"bash", add_bash}, {"zsh", add_zsh}, {"fish", add_fish}};
  for (size_t i = 0; i < COUNT_OF(shells) && invocation->operands.count == 1; i++) {
    if (strcmp(shells[i].name, invocation->operands.items[0]) != 0) continue;
    Buffer script = {0};
    shells[i].add_script(&script, invocation);
    return deliver(&script, NULL);
  }
  return complain("`completions` takes the name of one shell: bash, zsh or fish");
}
