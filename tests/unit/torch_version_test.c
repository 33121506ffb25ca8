// Where the PyTorch version comes from.

#include "expect.h"
#include "scratch.h"

#include "project/torch_version.h"

static const char *version_in(Scratch *scratch, const char *flag) {
  Settings *settings = settings_new(scratch->root);
  Strings paths = scratch_paths(scratch, "src/a.py");
  Buffer text = {0};
  if ((!flag || settings_set(settings, "torch-version", flag, &text)) &&
      settings_load(settings, &paths, &text)) {
    TorchVersion version = torch_version_find(settings, &paths, &scratch->arena);
    buffer_printf(&text, "%s %s", version.text, version.explanation);
  }
  settings_delete(settings);
  return buffer_finish(&text, &scratch->arena);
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
      {"torch\ntorchvision==0.9\ntorch-geometric==2.1\npytorch==1.0\n# torch==2.0", NULL},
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

static void the_most_deliberate_source_wins(void) {
  Scratch scratch = scratch_new();
  scratch_touch(&scratch, "conda/lib/python3.9/site-packages/torch-1.12.1-py3.9.egg-info/PKG-INFO "
                          "active/lib/python3.12/site-packages/torch-2.1.0+cpu.dist-info/RECORD");
  setenv("CONDA_PREFIX", scratch_path(&scratch, "conda"), 1);
  EXPECT_TEXT(version_in(&scratch, NULL), "1.12 from the environment conda");
  scratch_touch(&scratch, ".venv/lib/python3.12/site-packages/torch-2.0.0.dist-info/RECORD");
  setenv("VIRTUAL_ENV", scratch_path(&scratch, "active"), 1);
  EXPECT_TEXT(version_in(&scratch, NULL), "2.1 from the environment active");
  setenv("PRE_COMMIT", "1", 1);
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
  unsetenv("VIRTUAL_ENV");
  unsetenv("CONDA_PREFIX");
  unsetenv("PRE_COMMIT");
  RUN(requirements_give_ranges);
  RUN(each_kind_of_file_is_read);
  RUN(the_most_deliberate_source_wins);
  return finish_tests();
}
