// Lowering, piece by piece and as a whole file. The integration tests compare far more code with
// CPython's own trees; here is what that cannot show, and each cure for tree-sitter's misreadings.

#include "base/parallel.h"
#include "syntax_support.h"

// A user's rule that makes files be parsed whole, and matches nothing.
static const char whole_files[] = "((exec_statement) @finding (#set! message \"m\"))";

static void expect_lowered_at(const char *code, const char *nodes, const char *problems, int line) {
  for (int is_whole = 0; is_whole < 2; is_whole++) {
    Sample sample = open_sample(code, is_whole ? whole_files : NULL, is_whole);
    expect_text_at(problems_in(sample), problems, __FILE__, line);
    const char *actual = nodes_of(sample);
    if (nodes) expect_text_at(actual, nodes, __FILE__, line);
    expect_text_at(problems_in(sample), problems, __FILE__, line);
    close_sample(sample);
  }
}

#define LOWERS(code, nodes) expect_lowered_at(code, nodes, "", __LINE__)
#define RECOVERS(code, nodes, problems) expect_lowered_at(code, nodes, problems, __LINE__)
#define TEXT(...) arena_printf(&scratch, __VA_ARGS__)

static void literals(void) {
  LOWERS("x = 0x1F, 1_000, 0b11, 2.5e1, .5, 1j, 99999999999999999999",
         "(assign (tuple 31 1000 3 25f 0.5f ? ?) x)");
  LOWERS("x = 'a\\n\\x41\\101\\u00e9' r'\\n' \"\"\"b\\\nc\"\"\", b'\\xff\\u00e9'",
         "(assign (tuple \"a\\x0aAA\\xc3\\xa9\\x5cnbc\" b\"\\xff\\x5cu00e9\") x)");
  LOWERS("f'a{{{b}' 'c' f\"{d!r:>{w}}{e[\"k\"]}{g=}\"",
         "(fstring \"a{\" b \"c\" (formatted d) (subscript e \"k\") (formatted g))");
}

static void expressions(void) {
  LOWERS("a < b not in c", "(and (compare < a b) (compare not-in b c))");
  LOWERS("a[1:, ::2]", "(subscript a (tuple (slice 1 _ _) (slice _ _ 2)))");
  LOWERS("f(a, *b, k=1, **c)", "(call f a (star b) (keyword k 1) (double-star c))");
  LOWERS("{k: v for k in a if k}", "(comprehension dict (pair k v) (for k a) (if k))");
  LOWERS("(a) if (not b) else -c", "(conditional (not b) a (unary - c))");
}

// Each is cut into phrases, and must come out as it does from a whole file.
static void phrases_grow_back_together(void) {
  LOWERS("f(g(a, k=h(b,),), *c)(d)[e](i)",
         "(call (subscript (call (call f (call g a (keyword k (call h b))) (star c)) d) e) i)");
  LOWERS("f(a for a, b in c)", "(call f (comprehension generator a (for (tuple a b) c)))");
  LOWERS("f([a, b], {c: d, e: g}, f'{h, i}')",
         "(call f (list a b) (dict (pair c d) (pair e g)) (fstring (tuple h i)))");
  LOWERS("f(a) - g(b) not in h(c)", "(compare not-in (binary - (call f a) (call g b)) (call h c))");
}

static void statements(void) {
  LOWERS("a = (b) = c; d: List[int]; e //= 2",
         "(assign c a b) (annotated \"List[int]\" _ d) (augmented // 2 e)");
  LOWERS("try: a\nexcept E as e: b\nelse: c\nfinally: d",
         "(try (block a) (block c) (block d) (except E e (block b)))");
  LOWERS("match a:\n case 1 | B.c: pass\n case [x, *y] if z: pass\n case _: pass",
         "(match a (case (tuple 1 (attribute c B)) (tuple) _ (block))"
         " (case _ (tuple x y) z (block)) (case (tuple) (tuple) _ (block)))");
  LOWERS("@d\nasync def f(a, /, b: T = 1, *c, e, **g):\n 'doc'\n yield from a",
         "(def f async generator @d [/a b:\"T\"=1 *c =e **g] (block (yield (star a))))");
  LOWERS("def f():\n class A(B):\n  def g(self): yield",
         "(def f [] (block (class A B (def g generator [self] (block (yield _))))))");
}

static void what_tree_sitter_misreads(void) {
  LOWERS("type(self).x = type[0] = v",
         "(assign v (attribute x (call type self)) (subscript type 0))");
  LOWERS("print >> f, x", "(tuple (binary >> print f) x)");
  LOWERS("if a:\n    x = (1 +  # c\n2)", "(if a (block (assign (binary + 1 2) x)) _)");
  LOWERS("class A:\n  @d\n# c\n  def f(): pass", "(class A (def f @d [] (block)))");
  LOWERS("def f():\n a = b,\n c = d", "(def f [] (block (assign (tuple b) a) (assign d c)))");
  LOWERS("x = *[a], *(b), *c.d",
         "(assign (tuple (star (list a)) (star b) (star (attribute d c))) x)");
  LOWERS("*a.b, c = d[*e]",
         "(assign (subscript d (tuple (star e))) (tuple (star (attribute b a)) c))");
  LOWERS("(x := a if b else c)", "(walrus x (conditional b a c))");
  LOWERS("a ^ b & c", "(binary ^ a (binary & b c))");
  LOWERS("with (a if b else c as d,): pass", "(with (block) (item (conditional b a c) d))");
  LOWERS("with (a,): ('doc')", "(with (block) (item a _))");
  LOWERS("def f() -> a[b:c].d(e): pass", "(def f [] (block))");
}

static void recent_syntax(void) {
  LOWERS("class A[T = int, *U = *V](B): pass", "(class A B)");
  LOWERS("type X[T] = list[T]", "(assign ? X)");
  LOWERS("x = t'a{b}'", "(assign (fstring \"a\" (formatted b)) x)");
  LOWERS("try: a\nexcept* A, B: b", "(try (block a) _ _ (except (tuple A B) _ (block b)))");
  LOWERS("größe = 1", "(assign 1 größe)");
}

static void magics_are_no_errors(void) {
  LOWERS("%load_ext it's\n!ls ( \\\n more\n?a\nnp.sum??\nx = !ls\ny = %pwd\nz", //
         "(assign ? x) (assign ? y) z");
  LOWERS("def f():\n  !rm x\n  return (a\n% b)", "(def f [] (block (return (binary % a b))))");
}

static void an_error_costs_its_statement(void) {
  RECOVERS("def f():\n print 'a'\n b", "(def f has-error [] (block ? b))", "2: syntax error");
  RECOVERS("if a = 1:\n b\nelse:\n c\nd", "? d", "1: syntax error");
  RECOVERS("if a: b\nelif: c\nd", "(if a (block b) _) ? d", "2: syntax error");
  RECOVERS("class A:\n def f(self)\n  a\n def g(): b", "(class A ? (def g [] (block b)))",
           "2: syntax error");
  RECOVERS("f(k=1, a)\nf() = 1\nx = “a”\nb", "? ? ? b",
           "1: syntax error\n2: syntax error\n3: syntax error");
  RECOVERS("@d\nx = 1", "? (assign 1 x)", "1: syntax error: a decorator needs a definition");
  RECOVERS("def f():\nx", "? x", "1: syntax error: an indented block must follow");
  RECOVERS("a\n  b\nc", "a ? c", "2: syntax error: the indentation matches no block");
  RECOVERS("try: a\nb", "(try (block a) _ _) b",
           "1: syntax error: `try` needs `except` or `finally`");
  RECOVERS("a\nelse: b", "a ?", "2: syntax error: this clause continues no statement");
  RECOVERS("match a:\n b\n case 1: c",
           "(match a (case _ (tuple) _ (block ?)) (case (tuple 1) (tuple) _ (block c)))",
           "2: syntax error");
}

static void nothing_swallows_the_next_definition(void) {
  const char *rest = "(def f has-error [] (block ?)) (class A)";
  RECOVERS("def f():\n x = g(1,\nclass A: pass", rest,
           "2: syntax error: a bracket is never closed");
  RECOVERS("def f():\n x = 'a\nclass A: pass", rest, "2: syntax error: a string is never closed");
  RECOVERS("def f():\n '''a\n b\nclass A: pass", rest, "2: syntax error: a string is never closed");
  RECOVERS("def f():\n '''a\nclass A:\n '''\n b\n '''", rest,
           "2: syntax error: a string is never closed");
  RECOVERS("x = [1,\ny = 2", "? (assign 2 y)", "1: syntax error: a bracket is never closed");
  RECOVERS("class A:\n    def f(): a\n   def g():\n        b\n    def h(): c",
           "(class A (def f [] (block a)) (def g [] (block b)) (def h [] (block c)))",
           "3: syntax error: the indentation matches no block");
}

static void limits_are_named(void) {
  RECOVERS(TEXT("%sa%s\nb", repeated("(", 201), repeated(")", 201)), "? b",
           "1: brackets are nested beyond the limit of 200");
  LOWERS(TEXT("%sa%s", repeated("(", 200), repeated(")", 200)), "a");
  RECOVERS(TEXT("%sa%s\nb", repeated("f'{", 51), repeated("}'", 51)), "? b",
           "1: f-strings are nested beyond the limit of 50");
  RECOVERS(TEXT("a%s\nb", repeated(".a", 2001)), "? b",
           "1: an expression is chained beyond the limit of 2000 operations");
  RECOVERS(TEXT("b\na%s", repeated(".a", 500)), NULL,
           "2: the code is nested beyond the limit of 400 levels of syntax");
  RECOVERS(TEXT("[%s]\nb", repeated("a,", 250000)), "? b",
           "1: a statement is longer than the limit of 500000 tokens");
  Buffer deep = {0};
  for (int level = 0; level < 600; level++) buffer_printf(&deep, "%*sif a:\n", level, "");
  buffer_printf(&deep, "%*s's'\n", 600, "");
  RECOVERS(buffer_finish(&deep, &scratch), NULL, "101: blocks are nested beyond the limit of 100");
}

static void a_file_has_limits_too(void) {
  Sample sample = open_sample(repeated(TEXT("[%s]\n", repeated("a,", 100000)), 6), NULL, false);
  EXPECT_TEXT(problems_in(sample), "6: the file is longer than the limit of 1000000 tokens");
  EXPECT_NUMBER(sample.unit->body.pieces.count, 5);
  close_sample(sample);
  sample = open_sample(repeated("a b\n", 100), NULL, false);
  Problems problems = {0};
  unit_problems(sample.unit, sample.parser, &scratch, &problems);
  EXPECT_NUMBER(problems.count, 21);
  EXPECT_TEXT(array_last(&problems).message,
              "syntax error; errors past the limit of 20 are not listed");
  close_sample(sample);
}

static void only_the_piece_is_lowered(void) {
  Sample sample = open_sample("class A(B):\n def f(): pass\nx = (y)", NULL, false);
  const Piece *pieces = sample.unit->body.pieces.items;
  const Node *node = unit_lower(sample.unit, &pieces[0], sample.parser);
  EXPECT_TEXT(text_at(sample, node->span), "class A(B):\n def f(): pass");
  EXPECT_TEXT(problems_in(sample), "");
  EXPECT(!pieces[0].body->pieces.items[0].node && !pieces[1].node);
  node = unit_lower(sample.unit, &pieces[1], sample.parser);
  EXPECT_TEXT(text_at(sample, node->children[0]->span), "y");
  close_sample(sample);
}

enum { THREADS = 4 };

static void lower_on_thread(void *context, size_t index, unsigned worker) {
  (void)index, (void)worker;
  const Sample *sample = context;
  Parser *parser = parser_new(sample->rules);
  unit_lower_all(sample->unit, parser);
  parser_delete(parser);
}

static void threads_agree(void) {
  const char *code = repeated("class A:\n def f(self): g(self.x)\n", 200);
  const char *query = "(call function: (_) @f) @origin";
  Sample sample = open_sample(code, query, false);
  parallel_for(THREADS, THREADS, lower_on_thread, &sample);
  EXPECT_TEXT(nodes_of(sample), matched(code, query, false));
  close_sample(sample);
}

int main(void) {
  RUN(literals);
  RUN(expressions);
  RUN(phrases_grow_back_together);
  RUN(statements);
  RUN(what_tree_sitter_misreads);
  RUN(recent_syntax);
  RUN(magics_are_no_errors);
  RUN(an_error_costs_its_statement);
  RUN(nothing_swallows_the_next_definition);
  RUN(limits_are_named);
  RUN(a_file_has_limits_too);
  RUN(only_the_piece_is_lowered);
  RUN(threads_agree);
  return finish_syntax_tests();
}
