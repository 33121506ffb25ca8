// A digest has no names or values, so most of its lines have been seen before: `x.x = x(x,x)`. Each
// distinct line is parsed once, a header without its block, and the twigs of the lines are then
// grafted together by their levels, into the tree that the whole digest would have given.

#include "syntax/parser.h"

// What a line needs around it to be Python, and the way down to its own twig: from the first
// statement, to the last kid so many times.
typedef struct {
  const char *before, *after;
  uint8_t depth;
} Setting;

static const Setting settings[TOKEN_KIND_COUNT] = {
    [TOKEN_ELIF] = {"if x:x\n", "", 1},    [TOKEN_ELSE] = {"if x:x\n", "", 1},
    [TOKEN_EXCEPT] = {"try:x\n", "", 1},   [TOKEN_FINALLY] = {"try:x\n", "", 1},
    [TOKEN_CASE] = {"match x:\n ", "", 2}, [TOKEN_AT] = {"", "class x:x\n", 0},
};

// A block that is still open.
typedef struct {
  uint32_t block;
  uint32_t statement; // its last so far
  uint32_t part;      // what the last line gave: that statement, or the last kid of it
} OpenBlock;

static uint32_t last_twig(const Tree *tree, uint32_t parent) {
  uint32_t last = first_twig(tree, parent);
  while (last && next_twig(tree, last)) last = next_twig(tree, last);
  return last;
}

static Construct construct_at(const Parser *parser, uint32_t twig) {
  return twig ? parser->constructs[twig_at(&parser->tree, twig)->symbol] : IS_OTHER;
}

static void shift_twigs(Tree *tree, uint32_t first, uint32_t distance) {
  for (Twig *twig = twig_at(tree, first); twig < tree->twigs.items + tree->twigs.count; twig++) {
    twig->start += distance;
    twig->end += distance;
  }
}

// Of the twigs from `module` on, keeps only the line's own.
static bool prune_setting(Tree *tree, uint32_t module, Setting setting) {
  uint32_t first = first_twig(tree, module);
  for (uint8_t i = 0; first && i < setting.depth; i++) first = last_twig(tree, first);
  if (!first) return false;
  uint32_t end = tree->twigs.count;
  if (*setting.after) {
    uint32_t decorator = first_twig(tree, first);
    end = next_twig(tree, decorator);
    twig_at(tree, decorator)->next = 0;
  }
  twig_at(tree, first)->gap = twig_at(tree, first)->separators = 0;
  memmove(twig_at(tree, module), twig_at(tree, first), (end - first) * sizeof(Twig));
  tree->twigs.count = module + end - first;
  shift_twigs(tree, module, -(uint32_t)strlen(setting.before));
  return true;
}

static bool parse_line(Parser *parser, Name line, Setting setting, ParseProgress *progress) {
  if (!setting.before) setting = (Setting){"", "", 0};
  Buffer *text = &parser->text;
  buffer_truncate(text, 0);
  buffer_add(text, setting.before);
  buffer_append(text, line.data, line.length);
  buffer_add(text, setting.after);
  TSTree *parsed = parse_text(parser, (Name){text->data, (uint32_t)text->length}, progress);
  if (!parsed) return false;
  uint32_t module = parser->tree.twigs.count;
  tree_copy(&parser->tree, ts_tree_root_node(parsed), parser->constructs, false);
  ts_tree_delete(parsed);
  return prune_setting(&parser->tree, module, setting);
}

// Appends the line's twigs to the tree. Returns the first, or NO_TWIG.
static uint32_t plant(Parser *parser, const DigestLine *line, ParseProgress *progress) {
  Tree *tree = &parser->tree;
  KnownLines *known = parser->compiled->known_lines;
  uint32_t first = tree->twigs.count;
  Span bytes = line->bytes;
  Name text = name_of_bytes(parser->digest.text + bytes.start, bytes.end - bytes.start);
  if (!known_lines_recall(known, text, tree)) {
    if (!parse_line(parser, text, settings[line->keyword], progress)) return NO_TWIG;
    known_lines_keep(known, text, tree, first);
  }
  shift_twigs(tree, first, bytes.start);
  return first;
}

// Opens the empty block of the header that `outer` ends with.
static bool open_block(Parser *parser, const OpenBlock *outer, OpenBlock *inner, uint32_t start) {
  Tree *tree = &parser->tree;
  *inner = (OpenBlock){outer->part ? last_twig(tree, outer->part) : NO_TWIG};
  if (construct_at(parser, inner->block) != IS_block || first_twig(tree, inner->block))
    return false;
  Twig *block = twig_at(tree, inner->block);
  block->gap += start - block->start;
  block->start = start;
  return true;
}

static bool awaits_definition(const Parser *parser, const OpenBlock *level) {
  return construct_at(parser, level->part) == IS_decorator;
}

static bool may_be_decorated(Construct construct) {
  return construct == IS_decorator || construct == IS_function_definition ||
         construct == IS_class_definition;
}

// Puts a clause, a further decorator or what is decorated at the end of the last statement.
static void continue_statement(Parser *parser, OpenBlock *level, uint32_t part) {
  Tree *tree = &parser->tree;
  bool is_second = level->part == level->statement;
  link_twig(tree, level->statement, is_second ? last_twig(tree, level->part) : level->part, part);
  level->part = part;
}

static bool graft(Parser *parser, OpenBlock *level, const DigestLine *line, uint32_t twig) {
  Tree *tree = &parser->tree;
  uint32_t part = line->keyword == TOKEN_AT ? first_twig(tree, twig) : twig;
  bool is_decorated = awaits_definition(parser, level);
  if (starts_clause(line->keyword) || is_decorated) {
    if (!level->statement || is_decorated != may_be_decorated(construct_at(parser, part)))
      return false;
    continue_statement(parser, level, part);
    twig_at(tree, level->statement)->end = twig_at(tree, part)->end;
    return true;
  }
  link_twig(tree, level->block, level->statement, twig);
  level->statement = twig;
  level->part = part;
  while (next_twig(tree, level->statement))
    level->statement = level->part = next_twig(tree, level->statement);
  return true;
}

static void extend(Tree *tree, const OpenBlock *levels, uint32_t depth, uint32_t end) {
  twig_at(tree, levels[depth].block)->end = end;
  for (const OpenBlock *level = levels; level < levels + depth; level++) {
    twig_at(tree, level->block)->end = end;
    twig_at(tree, level->statement)->end = twig_at(tree, level->part)->end = end;
  }
}

bool graft_lines(Parser *parser, ParseProgress progress) {
  Tree *tree = &parser->tree;
  tree_clear(tree);
  array_push(NULL, &tree->twigs, (Twig){0});
  OpenBlock levels[MAX_INDENTATION + 2];
  levels[0] = (OpenBlock){ROOT_TWIG};
  uint32_t depth = 0;
  array_each (line, &parser->digest.lines) {
    if (line->level > depth + 1 || line->level >= COUNT_OF(levels)) return false;
    if (line->level > depth &&
        !open_block(parser, &levels[depth], &levels[line->level], line->bytes.start))
      return false;
    if (line->level < depth && awaits_definition(parser, &levels[depth])) return false;
    depth = line->level;
    uint32_t twig = plant(parser, line, &progress);
    if (!twig || !graft(parser, &levels[depth], line, twig)) return false;
    extend(tree, levels, depth, line->bytes.end);
  }
  return !awaits_definition(parser, &levels[depth]);
}
