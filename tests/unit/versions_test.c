// Where the versions of PyTorch and Python come from.

#include "expect.h"
#include "scratch.h"

#include "project/regions.h"

// Of src/a.py. `flag` is a value for --torch-version.
static const char *described(Scratch *scratch, const char *flag, bool wants_python) {
  GivenOption given = {"torch-version", flag};
  Regions *regions = regions_new(scratch->root, &(GivenOptions){&given, flag != NULL, 1}, NULL);
  Source *source = source_read(scratch_path(scratch, "src/a.py"));
  const Region *region = region_of_file(regions, source);
  const KnownVersion *version = wants_python ? &region->python : &region->torch;
  const char *text = arena_printf(&scratch->arena, "%s %s", version->text, version->explanation);
  source_delete(source);
  regions_delete(regions);
  return text;
}

static const char *version_in(Scratch *scratch, const char *flag) {
  return described(scratch, flag, false);
}

static void expect_python(const char *name, const char *text, const char *wanted) {
  Scratch scratch = scratch_new();
  scratch_write(&scratch, name, text);
  EXPECT_TEXT(described(&scratch, NULL, true),
              arena_printf(&scratch.arena, "%s from %s", wanted, name));
  scratch_delete(&scratch);
}

// `wanted` is NULL if the file says nothing.
static void expect_pin(const char *name, const char *text, const char *wanted) {
  Scratch scratch = scratch_new();
  scratch_write(&scratch, name, text);
  const char *found = version_in(&scratch, NULL);
  if (wanted)
    EXPECT_TEXT(found, arena_printf(&scratch.arena, "%s from %s", wanted, name));
  else
    EXPECT_TEXT(strchr(found, ' '), " the newest known");
  scratch_delete(&scratch);
}

static void requirements_give_ranges(void) {
  static const char *const CASES[][2] = {
      {"Torch==2.10.0+cu128", "2.10"},
      {"torch[extra] >= 2.1, <2.6 ; python_version > '3.9' # why", "2.1-2.5"},
      {"torch>2.3,\\\n  <2.4.1 \\\n  --hash=sha256:00", "2.3-2.4"},
      {"torch>=1.7,!=1.9,<2", "1.7-1.13"},
      {"torch~=1.8", "1.8-1.13"},
      {"torch~=2.1.0", "2.1"},
      {"torch==1.*", "1.0-1.13"},
      {"torch<=2.2", "1.13-2.2"},
      {"torch>=30.1", "30.1"},
      {"torch==2.2.2; os_name == 'a'\r\ntorch==2.5; os_name != 'a'", "2.2-2.5"},
      {"torch @ file:///w/torch-2.3.0%2Bcpu-cp311.whl#sha256=0", "2.3"},
      {"torch\ntorchvision==0.9\ntorch-geometric==2.1\n# torch==2.0", NULL},
      {"torch>=2.6\ntorch<2.9", "2.6-2.8"},
      {"torch>=1.8\rtorch==2.7.1\r", "2.7"},
      {"torch>=1.8\ntorch<2", "1.8-1.13"},
      {"torch>=2.3,!=2.3.*,<2.6", "2.4-2.5"},
      {"torch>=2.1,<2.6\ntorch<2.3; sys_platform == 'darwin'", "2.1-2.5"},
      {"torch==2.2.2; sys_platform == 'darwin'\ntorch; sys_platform != 'darwin'", NULL},
      {"pytorch=2.3.1=py3.10_cuda12.1_cudnn8_0\npytorch-cuda=12.1=0", "2.3"},
      {"# Name Version Build\npytorch    2.3.1    py3.10_0    pytorch", "2.3"},
      {"@EXPLICIT\nhttps://a.example/linux-64/pytorch-2.3.1-py3.10_0.conda#00", "2.3"},
      {"torch @ git+https://a.example/pytorch.git@v2.3.1", "2.3"},
      {"./torch-2.3.1-cp311-none-any.whl ; os_name == 'a/b'", "2.3"},
      {"torch>=2.5,<2.1", NULL},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++)
    expect_pin("requirements.txt", CASES[i][0], CASES[i][1]);
}

static void each_kind_of_file_is_read(void) {
  const char *lock =
      "[[package]]\nname = \"a\"\nversion = \"9.0\"\ndependencies = [{ name = \"torch\" }]\n"
      "[[package]]\nname = \"torch\"\nversion = \"2.3.1+cpu\"\n"
      "[[package]]\nname = \"torchvision\"\nversion = \"0.18.1\"\n";
  expect_pin("uv.lock", lock, "2.3");
  expect_pin("pylock.dev.toml", lock, "2.3");
  expect_pin("Pipfile.lock", "{\"torch\": {\"hashes\": [],\n \"version\": \"==2.1.0\"}}", "2.1");
  expect_pin("Pipfile", "[packages]\ntorch = \"==2.2\"", "2.2");
  expect_pin(
      "pyproject.toml",
      "[build-system]\nrequires = ['torch==1.0']\n[project]\ndependencies = ['torch (>=2.1,<2.3)']",
      "2.1-2.2");
  expect_pin("pyproject.toml", "[project.optional-dependencies]\ncpu = ['torch==2.4']", "2.4");
  expect_pin("pyproject.toml", "[tool.poetry.dependencies]\ntorch = {version = '^1.9'}",
             "1.9-1.13");
  expect_pin("setup.cfg", "[options]\ninstall_requires =\n  torch==2.0.1", "2.0");
  expect_pin("setup.py", "print('torch 1.0')\nsetup(install_requires=['a', \"torch==1.9\"])",
             "1.9");
  expect_pin("environment.yml",
             "dependencies:\n- pytorch-cuda=11.8\n- pytorch::pytorch=2.1.0=py3.10_0", "2.1");
  expect_pin("environment.yaml", "dependencies:\n  - pip:\n    - torch==1.12.1", "1.12");
  expect_pin("requirements/base.txt", "torch==2.5.1", "2.5");
}

static void conda_has_many_spellings(void) {
  static const char *const DEPENDENCIES[] = {
      "\n- conda-forge::pytorch-cpu==2.3.1",
      "\n  - pytorch-gpu=2.3.1 # why",
      "\n  - pytorch >=2.3,<2.4 *cuda*",
      "\n  - pytorch >= 2.3 , < 2.4",
      "\n  - 'pytorch 2.3.* *cpu*'",
      "\n  - pytorch 2.3.1 0",
      "\n  - conda-forge/linux-64::pytorch=2.3.*=*cuda*",
      "\n  - pytorch[version='>=2.3,<2.4', build=cuda*]",
      "\n  - pytorch=2.3[build=cuda*]",
      "\n  - pytorch>=2.1\n  - pytorch=2.3",
      " [python=3.10, pytorch=2.3.1]",
      " [\n  numpy,\n  \"pytorch>=2.3,<2.4\",\n]",
      "\n  [numpy, {pip: [torch==2.3.1]}]",
      "\n  - pip: [\"torch[opt]==2.3.1\"]",
  };
  for (size_t i = 0; i < COUNT_OF(DEPENDENCIES); i++) {
    Arena arena = {0};
    const char *text =
        arena_printf(&arena, "channels:\n- pytorch\ndependencies:%s\n", DEPENDENCIES[i]);
    expect_pin("environment.yml", text, "2.3");
    arena_free(&arena);
  }
  expect_pin("pixi.lock",
             "- conda: https://a.example/pytorch-2.3.1-cpu_0.conda\n"
             "- conda: https://a.example/pytorch-lightning-1.9.0-0.conda\n",
             "2.3");
}

static void toml_has_many_spellings(void) {
  expect_pin("pixi.toml", "[dependencies]\npytorch='>=2.3.1,<2.4'", "2.3");
  expect_pin("pixi.toml", "[feature.gpu.dependencies]\npytorch-gpu = {version = '2.3.*'}", "2.3");
  expect_pin("pixi.toml", "[dependencies]\npython = '*'\n[pypi-dependencies]\ntorch = '==2.3'",
             "2.3");
  expect_pin("pylock.toml", "[[packages]]\n  version='2.3.1'\n  name='torch'", "2.3");
  expect_pin("pyproject.toml", "[project]\ndependencies = ['torch>=2.6', 'torch<2.9']", "2.6-2.8");
  expect_pin("pyproject.toml",
             "[project]\ndependencies = ['torch>=2.1']\n"
             "[tool.uv]\nconstraint-dependencies = ['torch<2.4']",
             "2.1-2.3");
  expect_pin("pyproject.toml",
             "[project]\ndependencies = ['torch']\n[project.optional-dependencies]\n"
             "torch = ['torch==2.4']\nnew = ['torch>=2.6', 'torch<2.7']",
             "2.4-2.6");
  expect_pin("src/a.py",
             "#!/usr/bin/env python\n# /// script\n# dependencies = [\n#   'torch==2.3.1',\n"
             "# ]\n# ///\nimport torch",
             "2.3");
}

static void python_is_found_alike(void) {
  expect_python("pyproject.toml", "[project]\nrequires-python = '>=3.10,<3.13'", "3.10-3.12");
  expect_python("pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.9'", "3.9-3.14");
  expect_python("pyproject.toml",
                "[project]\nrequires-python = '>=3.10'\ndependencies = ['torch==2.3']",
                "3.10-3.12");
  expect_python(".python-version", "3.12.4\n3.11\n", "3.12");
  expect_python(".python-version", "cpython-3.13t", "3.13");
  expect_python(".tool-versions", "ruby 3.1.0\npython 3.11.2", "3.11");
  expect_python("environment.yml", "dependencies:\n- python=3.10\n- python-dateutil=2.8", "3.10");
  expect_python("setup.py", "setup(python_requires='>=3.9, <3.12')", "3.9-3.11");
  expect_python("setup.cfg", "[options]\npython_requires = ==3.9.*", "3.9");
  expect_python("Pipfile", "[requires]\npython_version = '3.9'", "3.9");
  expect_python("src/a.py", "# /// script\n# requires-python = '==3.11.*'\n# ///\n", "3.11");

  Scratch scratch = scratch_new();
  EXPECT_TEXT(described(&scratch, NULL, true), "3.13 assumed");
  EXPECT_TEXT(described(&scratch, "2.3", true), "3.12 the newest known");
  scratch_touch(&scratch, ".venv/Lib/site-packages/a.py");
  scratch_write(&scratch, ".venv/pyvenv.cfg", "home = x\r\nversion = 3.11.9\r\n");
  EXPECT_TEXT(described(&scratch, NULL, true), "3.11 from the environment .venv");
  scratch_delete(&scratch);
}

static void the_nearest_pin_wins_unless_one_above_narrows_it(void) {
  Scratch scratch = scratch_new();
  scratch_write(&scratch, "uv.lock", "[[package]]\nname = \"torch\"\nversion = \"2.6.0\"\n");
  scratch_write(&scratch, "src/requirements.txt", "torch>=2.1");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.6 from uv.lock");
  scratch_write(&scratch, "src/requirements.txt", "torch>=2.1,<2.4");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.1-2.3 from src/requirements.txt");
  scratch_delete(&scratch);
}

static void the_most_deliberate_source_wins(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "conda/lib/python3.9/site-packages/torch-1.12.1-py3.9.egg-info/PKG-INFO "
                          "active/lib/python3.12/site-packages/torch-2.1.0+cpu.dist-info/RECORD");
  set_variable("CONDA_PREFIX", scratch_path(&scratch, "conda"));
  EXPECT_TEXT(version_in(&scratch, NULL), "1.12 from the environment conda");
  scratch_touch(&scratch, ".venv/lib/python3.12/site-packages/torch-2.0.0.dist-info/RECORD");
  set_variable("VIRTUAL_ENV", scratch_path(&scratch, "active"));
  EXPECT_TEXT(version_in(&scratch, NULL), "2.1 from the environment active");
  set_variable("PRE_COMMIT", "1");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.0 from the environment .venv");
  scratch_write(&scratch, "requirements.txt", "torch>=2.2,<2.5\n-c pins/a.txt\n");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.2-2.4 from requirements.txt");
  scratch_write(&scratch, "pins/a.txt", "-r ../requirements.txt\ntorch==2.3.0\n");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.3 from pins/a.txt");
  scratch_write(&scratch, "poetry.lock",
                "[[package]]\r\nname = \"torch\"\r\nversion = \"2.4.0\"\r\n");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.4 from poetry.lock");
  scratch_write(&scratch, "pickleproof.toml", "torch-version = '>=2.5,<2.7'");
  EXPECT_TEXT(version_in(&scratch, NULL), "2.5-2.6 from pickleproof.toml");
  EXPECT_TEXT(version_in(&scratch, "2.7"), "2.7 from --torch-version");
  scratch_delete(&scratch);
}

int main(void) {
  set_variable("VIRTUAL_ENV", NULL);
  set_variable("CONDA_PREFIX", NULL);
  set_variable("PRE_COMMIT", NULL);
  RUN(requirements_give_ranges);
  RUN(each_kind_of_file_is_read);
  RUN(conda_has_many_spellings);
  RUN(toml_has_many_spellings);
  RUN(python_is_found_alike);
  RUN(the_nearest_pin_wins_unless_one_above_narrows_it);
  RUN(the_most_deliberate_source_wins);
  return finish_tests();
}
