// A digest has no names or values, so it says the same few things again and again. A *phrase* is a
// line, an argument or a parameter, with the brackets of its own calls left empty: `x.x = x.x()`,
// or `x=x[1]`. tree-sitter parses each distinct phrase once, and its twigs are reused.

#include "syntax/parser.h"

// The kinds of phrase are the first tokens of lines, and these two.
enum { ARGUMENT = TOKEN_KIND_COUNT, PARAMETER, PHRASE_KIND_COUNT };

// What a phrase needs around it to be Python, and the way from the first statement down to its own
// twig: to the first, second or last kid.
typedef struct {
  const char *before, *after, *way;
} Surround;

static const Surround SURROUNDS[PHRASE_KIND_COUNT] = {
    [TOKEN_ELIF] = {"if x:x\n", "", "L"},     [TOKEN_ELSE] = {"if x:x\n", "", "L"},
    [TOKEN_EXCEPT] = {"try:x\n", "", "L"},    [TOKEN_FINALLY] = {"try:x\n", "", "L"},
    [TOKEN_CASE] = {"match x:\n ", "", "LL"}, [TOKEN_AT] = {"", "class x:x\n", ""},
    [ARGUMENT] = {"x(", ")\n", "1LL"},        [PARAMETER] = {"def x(", "):x\n", "21"},
};

static Surround surround_of(unsigned kind) {
  return SURROUNDS[kind].way ? SURROUNDS[kind] : (Surround){"", "", ""};
}

static uint32_t follow(const Tree *tree, uint32_t twig, const char *way) {
  for (; twig && *way; way++) {
    twig = *way == 'L' ? last_twig(tree, twig) : first_twig(tree, twig);
    if (twig && *way == '2') twig = next_twig(tree, twig);
  }
  return twig;
}

// Of the twigs from `module` on, keeps only those of the phrase, which is `length` bytes long.
static bool prune_surround(Tree *tree, uint32_t module, Surround surround, uint32_t length) {
  uint32_t first = follow(tree, first_twig(tree, module), surround.way);
  if (!first) return false;
  uint32_t margin = (uint32_t)strlen(surround.before);
  uint32_t end = tree->twigs.count;
  while (*surround.after && twig_at(tree, end - 1)->start >= margin + length) end--;
  twig_at(tree, first)->gap = twig_at(tree, first)->separators = 0;
  for (uint32_t i = first; i < end; i++) {
    Twig twig = *twig_at(tree, i);
    twig.start -= margin;
    twig.end = twig.end - margin < length ? twig.end - margin : length;
    if (i + twig.next >= end) twig.next = 0;
    *twig_at(tree, module + i - first) = twig;
  }
  tree->twigs.count = module + end - first;
  return true;
}

static bool parse_phrase(Parser *parser, Name phrase, Surround surround, ParseProgress *progress) {
  Buffer *text = &parser->text;
  buffer_truncate(text, 0);
  buffer_add(text, surround.before);
  buffer_append(text, phrase.data, phrase.length);
  buffer_add(text, surround.after);
  TSTree *parsed = parse_text(parser, (Name){text->data, (uint32_t)text->length}, progress);
  if (!parsed) return false;
  uint32_t module = parser->tree.twigs.count;
  tree_copy(&parser->tree, ts_tree_root_node(parsed), parser->constructs, false);
  ts_tree_delete(parsed);
  return prune_surround(&parser->tree, module, surround, phrase.length);
}

// The comma or bracket that ends the item at `at`. A short digest has neither inside a string.
static uint32_t item_end(const Digest *digest, uint32_t at) {
  for (uint32_t depth = 0; at < digest->length; at++) {
    char c = digest->text[at];
    bool closes = c == ')' || c == ']' || c == '}';
    if (!depth && (closes || c == ',')) break;
    depth += (c == '(' || c == '[' || c == '{') - closes;
  }
  return at;
}

// The bracket that closes the arguments or parameters which open at `at`, or 0 if none do. Where a
// comma may belong to a lambda or a comprehension, they stay in their phrase.
static uint32_t list_end(const Digest *digest, uint32_t at) {
  if (digest->text[at] != '(' || !at) return 0;
  TokenKind before = digest->origins[at - 1].kind;
  if (before != TOKEN_NAME && before != TOKEN_CLOSE_PAREN && before != TOKEN_CLOSE_BRACKET)
    return 0;
  for (uint32_t depth = 0; at < digest->length; at++) {
    char c = digest->text[at];
    TokenKind kind = digest->origins[at].kind;
    if (depth == 1 && (kind == TOKEN_LAMBDA || kind == TOKEN_FOR)) break;
    depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    if (!depth) return at;
  }
  return 0;
}

// Fills Parser.phrase and Parser.places. Returns how many lists it has emptied.
static uint32_t write_phrase(Parser *parser, Span bytes, unsigned kind) {
  uint32_t lists = 0;
  parser->phrase.count = parser->places.count = 0;
  for (uint32_t at = bytes.start; at < bytes.end;) {
    array_push(NULL, &parser->phrase, parser->digest.text[at]);
    array_push(NULL, &parser->places, at);
    uint32_t end = kind == TOKEN_CASE ? 0 : list_end(&parser->digest, at);
    lists += end > at + 1;
    at = end ? end : at + 1;
  }
  array_push(NULL, &parser->places, bytes.end);
  return lists;
}

// Moves the twigs from `first` on from the phrase's bytes to the digest's.
static void place_twigs(Parser *parser, uint32_t first) {
  const uint32_t *places = parser->places.items;
  for (uint32_t i = first; i < parser->tree.twigs.count; i++) {
    Twig *twig = twig_at(&parser->tree, i);
    uint32_t start = places[twig->start];
    twig->gap = start - places[twig->start - twig->gap];
    twig->end = twig->end > twig->start ? places[twig->end - 1] + 1 : start;
    twig->start = start;
  }
}

static bool is_emptied_list(const Parser *parser, uint32_t index) {
  const Twig *twig = twig_at(&parser->tree, index);
  Construct construct = construct_at(parser, index);
  return (construct == IS_argument_list || construct == IS_parameters) && !twig->first_kid &&
         twig->end > twig->start + 2;
}

static uint32_t plant(Parser *parser, Span bytes, unsigned kind, ParseProgress *progress);

static bool fill_list(Parser *parser, uint32_t list, ParseProgress *progress) {
  unsigned kind = construct_at(parser, list) == IS_parameters ? PARAMETER : ARGUMENT;
  uint32_t end = twig_at(&parser->tree, list)->end - 1;
  uint32_t previous = NO_TWIG;
  for (Span item = {twig_at(&parser->tree, list)->start + 1}; item.start < end;) {
    item.end = item_end(&parser->digest, item.start);
    uint32_t twig = plant(parser, item, kind, progress);
    if (!twig) return false;
    link_twig(&parser->tree, list, previous, twig);
    previous = twig;
    item.start = item.end + 1;
  }
  return true;
}

static uint32_t plant(Parser *parser, Span bytes, unsigned kind, ParseProgress *progress) {
  Tree *tree = &parser->tree;
  KnownPhrases *known = parser->compiled->known_phrases;
  uint32_t first = tree->twigs.count;
  uint32_t lists = write_phrase(parser, bytes, kind);
  Name phrase = name_of_bytes(parser->phrase.items, parser->phrase.count);
  phrase.hash += kind; // `x=x` as an argument is not `x=x` as a parameter
  if (!known_phrases_recall(known, phrase, tree)) {
    if (!parse_phrase(parser, phrase, surround_of(kind), progress)) return NO_TWIG;
    known_phrases_keep(known, phrase, tree, first);
  }
  place_twigs(parser, first);
  for (uint32_t i = first, end = tree->twigs.count; lists && i < end; i++) {
    if (!is_emptied_list(parser, i)) continue;
    if (!fill_list(parser, i, progress)) return NO_TWIG;
    lists--;
  }
  return lists ? NO_TWIG : first;
}

uint32_t plant_line(Parser *parser, const DigestLine *line, ParseProgress *progress) {
  return plant(parser, line->bytes, line->keyword, progress);
}
