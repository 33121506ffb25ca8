// Grafts the twigs of a digest's lines together by their levels, into the tree that the whole
// digest would have given. A header comes with an empty block.

#include "syntax/parser.h"

// A block that is still open.
typedef struct {
  uint32_t block;
  uint32_t statement; // its last so far
  uint32_t part;      // what the last line gave: that statement, or the last kid of it
} OpenBlock;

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
    uint32_t twig = plant_line(parser, line, &progress);
    if (!twig || !graft(parser, &levels[depth], line, twig)) return false;
    extend(tree, levels, depth, line->bytes.end);
  }
  return !awaits_definition(parser, &levels[depth]);
}
