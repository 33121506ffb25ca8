// What imports mean in projects of each layout, and how a Project follows changes.

#include "expect.h"
#include "scratch.h"

#include "project/project.h"
#include "project/stdlib.h"

typedef struct {
  Scratch scratch;
  Project *project;
} Fixture;

// The working directory lies elsewhere, as results must not depend on it.
static Fixture fixture_new(const char *files) {
  Fixture fixture = {scratch_new(), project_new("/", NULL)};
  scratch_touch(&fixture.scratch, files);
  return fixture;
}

static void fixture_delete(Fixture *fixture) {
  project_delete(fixture->project);
  scratch_delete(&fixture->scratch);
}

static const Module *module_of(Fixture *fixture, const char *name) {
  return project_module(fixture->project, scratch_path(&fixture->scratch, name));
}

// `dotted` may start with dots.
static const char *imported(Fixture *fixture, const char *importer, const char *dotted) {
  uint32_t level = (uint32_t)strspn(dotted, ".");
  const Module *module = project_import(fixture->project, module_of(fixture, importer), level,
                                        name_of(dotted + level));
  return module ? path_below(fixture->scratch.root, module->path) : NULL;
}

static void packages_beat_files_which_beat_folders(void) {
  Fixture f = fixture_new("run.py a/__init__.py a.py b.py b/x.py c/d/x.py logs/1.txt");
  EXPECT_TEXT(imported(&f, "run.py", "a"), "a/__init__.py");
  EXPECT_TEXT(imported(&f, "run.py", "b"), "b.py");
  EXPECT_TEXT(imported(&f, "run.py", "b.x"), NULL);
  EXPECT_TEXT(imported(&f, "run.py", "c"), "c");
  EXPECT_TEXT(imported(&f, "run.py", "c.d.x"), "c/d/x.py");
  EXPECT_TEXT(imported(&f, "run.py", "logs"), NULL);
  fixture_delete(&f);
}

static void relative_imports_start_at_the_package(void) {
  Fixture f = fixture_new("p/__init__.py p/a.py p/s/__init__.py p/s/b.py");
  EXPECT_TEXT(imported(&f, "p/s/b.py", "."), "p/s/__init__.py");
  EXPECT_TEXT(imported(&f, "p/s/b.py", "..a"), "p/a.py");
  EXPECT_TEXT(imported(&f, "p/s/b.py", ".a"), NULL);
  EXPECT_TEXT(imported(&f, "p/s/__init__.py", ".b"), "p/s/b.py");
  EXPECT_TEXT(imported(&f, "p/a.py", "..............................a"), NULL);
  EXPECT(name_is(module_of(&f, "p/s/b.py")->name, "p.s.b"));
  EXPECT(name_is(module_of(&f, "p/s/__init__.py")->name, "p.s"));
  EXPECT(!project_submodule(f.project, module_of(&f, "p/a.py"), name_of("s")));
  fixture_delete(&f);
}

static void scripts_import_from_the_nearest_root(void) {
  Fixture f = fixture_new(
      "above.py r/.git/HEAD r/__init__.py r/utils.py r/top.py r/e/x/run.py r/e/x/utils.py "
      "r/e/common.py r/src/k/__init__.py r/libs/j/setup.py r/libs/j/src/j/__init__.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "utils"), "r/e/x/utils.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "common"), "r/e/common.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "top"), "r/top.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "r.top"), "r/top.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "k"), "r/src/k/__init__.py");
  EXPECT_TEXT(imported(&f, "r/src/k/__init__.py", "j"), "r/libs/j/src/j/__init__.py");
  EXPECT_TEXT(imported(&f, "r/e/x/run.py", "above"), NULL);
  fixture_delete(&f);
}

static void a_checkout_does_not_hide_its_package(void) {
  Fixture f = fixture_new(".git/HEAD run.py k/setup.py k/k/__init__.py k/utils.py");
  scratch_write(&f.scratch, "k/train.py", "import k.net\n");
  EXPECT_TEXT(imported(&f, "run.py", "k"), "k/k/__init__.py");
  EXPECT_TEXT(imported(&f, "k/train.py", "utils"), "k/utils.py");
  fixture_delete(&f);
}

static void additions_to_the_search_path_are_followed(void) {
  Fixture f = fixture_new(".git/HEAD t/a.py t/b.py ext/x-y/a.py ext/x-y/c.py more/b.py more/d.py");
  scratch_write(&f.scratch, "t/run.py",
                "import sys\nsys.path.insert(0, join(ROOT, '..', 'ext', \"x-y\"))\n"
                "sys.path.append(f'{here}/../more')");
  EXPECT_TEXT(imported(&f, "t/run.py", "a"), "ext/x-y/a.py");
  EXPECT_TEXT(imported(&f, "t/run.py", "b"), "t/b.py");
  EXPECT_TEXT(imported(&f, "t/run.py", "d"), "more/d.py");
  EXPECT_TEXT(imported(&f, "t/a.py", "c"), NULL);
  fixture_delete(&f);
}

static void only_a_copy_at_the_top_replaces_a_library(void) {
  Fixture f = fixture_new(".git/HEAD ops/torch/__init__.py ops/torch/a.py src/timm/__init__.py");
  EXPECT_TEXT(imported(&f, "ops/torch/a.py", "torch"), NULL);
  EXPECT_TEXT(imported(&f, "ops/torch/a.py", "timm"), "src/timm/__init__.py");
  fixture_delete(&f);
}

static void a_named_folder_is_a_root(void) {
  Fixture f = fixture_new("net.py tools/run.py");
  EXPECT_TEXT(imported(&f, "tools/run.py", "net"), NULL);
  project_add_folder(f.project, f.scratch.root);
  EXPECT_TEXT(imported(&f, "tools/run.py", "net"), "net.py");
  fixture_delete(&f);
}

static void neighbours_shadow_no_library(void) {
  Fixture f =
      fixture_new("p/__init__.py p/types.py p/timm.py p/clip.py p/utils.py p/script.py utils.py "
                  "parser.py wandb/run/code.py run.py");
  scratch_write(&f.scratch, "p/member.py", "from . import utils\n");
  EXPECT_TEXT(imported(&f, "p/script.py", "types"), NULL);
  EXPECT_TEXT(imported(&f, "p/script.py", "timm"), NULL);
  EXPECT_TEXT(imported(&f, "p/script.py", "clip"), "p/clip.py");
  EXPECT_TEXT(imported(&f, "p/script.py", "utils"), "utils.py");
  EXPECT_TEXT(imported(&f, "p/member.py", "clip"), NULL);
  EXPECT_TEXT(imported(&f, "p/clip.py", "clip"), NULL);
  EXPECT_TEXT(imported(&f, "run.py", "wandb"), NULL);
  EXPECT_TEXT(imported(&f, "run.py", "parser"), "parser.py");
  EXPECT(is_standard_library(name_of("zoneinfo")) && !is_standard_library(name_of("type")));
  fixture_delete(&f);
}

static void namespace_packages_span_source_roots(void) {
  Fixture f = fixture_new("one/ns/a.py two/ns/b.py run.py");
  GivenOption roots = {"source-roots", "one,two"};
  Regions *regions = regions_new(f.scratch.root, &(GivenOptions){&roots, 1, 1}, NULL);
  project_delete(f.project);
  f.project = project_new("/", regions);
  EXPECT_TEXT(imported(&f, "run.py", "ns.b"), "two/ns/b.py");
  const Module *package = project_import(f.project, module_of(&f, "run.py"), 0, name_of("ns"));
  EXPECT(project_submodule(f.project, package, name_of("a")) == module_of(&f, "one/ns/a.py"));
  EXPECT(project_submodule(f.project, package, name_of("b")) == module_of(&f, "two/ns/b.py"));
  fixture_delete(&f);
  regions_delete(regions);
}

static void an_installed_package_sees_only_itself(void) {
  Fixture f =
      fixture_new("k-1.dist-info/RECORD k/__init__.py k/m/a.py j/__init__.py six.py ns/b.py");
  EXPECT_TEXT(imported(&f, "ns/b.py", "j"), NULL);
  EXPECT(name_is(module_of(&f, "ns/b.py")->name, "ns.b"));
  EXPECT_TEXT(imported(&f, "k/m/a.py", "k"), "k/__init__.py");
  EXPECT_TEXT(imported(&f, "k/__init__.py", "k.m.a"), "k/m/a.py");
  EXPECT_TEXT(imported(&f, "k/m/a.py", "j"), NULL);
  EXPECT_TEXT(imported(&f, "k/m/a.py", "...j"), NULL);
  EXPECT_TEXT(imported(&f, "six.py", "j"), NULL);
  fixture_delete(&f);
}

static const char *text_of(Fixture *fixture, const char *name) {
  return project_unit(fixture->project, module_of(fixture, name))->source->text;
}

static void unsaved_text_stands_in_for_the_disk(void) {
  Fixture f = fixture_new("run.py");
  const char *path = scratch_path(&f.scratch, "new/a.py");
  EXPECT_TEXT(imported(&f, "run.py", "new.a"), NULL);
  project_set_text(f.project, path, "x", 1);
  EXPECT_TEXT(imported(&f, "run.py", "new.a"), "new/a.py");
  EXPECT_TEXT(text_of(&f, "new/a.py"), "x\n");
  uint32_t layout = project_layout_revision(f.project);
  uint32_t revision = module_revision(module_of(&f, "new/a.py"));
  project_set_text(f.project, path, "x", 1);
  EXPECT_NUMBER(module_revision(module_of(&f, "new/a.py")), revision);
  project_set_text(f.project, path, "y", 1);
  EXPECT(module_revision(module_of(&f, "new/a.py")) > revision);
  EXPECT(!project_refresh(f.project) && project_layout_revision(f.project) == layout);
  EXPECT_TEXT(text_of(&f, "new/a.py"), "y\n");
  project_set_text(f.project, path, NULL, 0);
  EXPECT(project_layout_revision(f.project) > layout);
  EXPECT_TEXT(imported(&f, "run.py", "new.a"), NULL);
  fixture_delete(&f);
}

static void a_refresh_sees_what_matters(void) {
  Fixture f = fixture_new("p/run.py");
  scratch_write(&f.scratch, "p/a.py", "x\n");
  EXPECT_TEXT(text_of(&f, "p/a.py"), "x\n");
  EXPECT_TEXT(imported(&f, "p/run.py", "b"), NULL);
  scratch_touch(&f.scratch, "p/.a.py.swp p/log.txt p/run.py");
  EXPECT(!project_refresh(f.project));
  scratch_write(&f.scratch, "p/a.py", "y\n");
  EXPECT(project_refresh(f.project) && !project_layout_revision(f.project));
  EXPECT_TEXT(text_of(&f, "p/a.py"), "y\n");
  scratch_touch(&f.scratch, "p/b.py p/__init__.py");
  EXPECT(project_refresh(f.project) && project_layout_revision(f.project));
  EXPECT_TEXT(imported(&f, "p/run.py", "b"), "p/b.py");
  EXPECT(name_is(module_of(&f, "p/a.py")->name, "p.a"));
  EXPECT(unlink(scratch_path(&f.scratch, "p/a.py")) == 0 && project_refresh(f.project));
  EXPECT_TEXT(text_of(&f, "p/a.py"), "");
  EXPECT(!project_refresh(f.project));
  fixture_delete(&f);
}

int main(void) {
  RUN(packages_beat_files_which_beat_folders);
  RUN(relative_imports_start_at_the_package);
  RUN(scripts_import_from_the_nearest_root);
  RUN(a_checkout_does_not_hide_its_package);
  RUN(additions_to_the_search_path_are_followed);
  RUN(only_a_copy_at_the_top_replaces_a_library);
  RUN(a_named_folder_is_a_root);
  RUN(neighbours_shadow_no_library);
  RUN(namespace_packages_span_source_roots);
  RUN(an_installed_package_sees_only_itself);
  RUN(unsaved_text_stands_in_for_the_disk);
  RUN(a_refresh_sees_what_matters);
  return finish_tests();
}
