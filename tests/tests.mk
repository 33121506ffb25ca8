# Testing, fuzzing and linting. docs/contributing.md shows how to use each target.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%$(EXE),$(wildcard tests/unit/*_test.c))
FUZZ_TARGETS := $(filter-out replay,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_REPLAYS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/%)
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%$(EXE),$(wildcard tests/e2e/*.c tests/integration/*.c))
RUN_TESTS = $(PYTHON) -B tests/run.py --build $(BUILD) $(TEST_FLAGS)

.PHONY: test test-programs test-windows test-under-wine integration

test-programs: all $(EXAMPLE_PROGRAMS) $(UNIT_TESTS) $(FUZZ_REPLAYS) $(TEST_TOOLS)

test: test-programs
	$(Q)$(RUN_TESTS) $(ONLY)

integration: test-programs
	$(Q)$(RUN_TESTS) --integration $(ONLY)

test-windows:
	$(Q)$(MAKE) $(FOR_WINDOWS) test-under-wine

test-under-wine: $(BUILD)/pickleproof.exe $(UNIT_TESTS) $(TEST_TOOLS)
	$(Q)$(RUN_TESTS) --wine $(ONLY)

# Everything but main(), with every name visible.
$(BUILD)/internals.a: $(filter-out %/cli/main.o,$(CLIENT_OBJECTS)) $(LIBRARY_OBJECTS)
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

$(UNIT_TESTS) $(TEST_TOOLS): %$(EXE): %.o $(BUILD)/internals.a
	$(Q)$(call link)

$(FUZZ_REPLAYS): %: %.o $(BUILD)/tests/fuzz/replay.o $(BUILD)/internals.a
	$(Q)$(call link)

# Benchmarks. ONLY picks rows, and QUICK=1 runs each once.

.PHONY: bench

bench: $(BUILD)/pickleproof $(BUILD)/tests/bench/measure
	$(Q)$(PYTHON) -B tests/bench/bench.py --build $(BUILD) $(if $(QUICK),--quick) $(ONLY)

$(BUILD)/tests/bench/measure: %: %.o
	$(Q)$(call link)

# Fuzzing. New inputs gather in the corpus, and those that crash beside it.

SECONDS = 600
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_FLAGS_evaluate := -max_len=4096 -len_control=0
FUZZ_SEEDS_evaluate := tests/cases

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: deps
	$(Q)$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) \
	  CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/$*.fuzzer
	$(Q)mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(Q)$(FUZZ_BUILD)/$*.fuzzer -max_total_time=$(SECONDS) -timeout=10 -rss_limit_mb=2048 \
	  -artifact_prefix=$(FUZZ_BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	  $(FUZZ_FLAGS_$*) $(FUZZ_FLAGS) \
	  $(FUZZ_BUILD)/corpus/$* $(wildcard tests/fuzz/inputs/$*) $(FUZZ_SEEDS_$*)

$(FUZZ_TARGETS:%=$(BUILD)/%.fuzzer): $(BUILD)/%.fuzzer: $(BUILD)/tests/fuzz/%.o $(BUILD)/internals.a
	$(Q)$(call link,-fsanitize=fuzzer)

# Linting. FILES narrows it to some files or folders.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
RUFF ?= ruff
MYPY ?= mypy
FILES = analyzer include tests examples .ci
find_files = $(sort $(shell find $(wildcard $(FILES)) -name '$(1)' ! -path 'tests/fuzz/inputs/*'))
C_FILES = $(call find_files,*.[ch])
PYTHON_FILES = $(call find_files,*.py)

.PHONY: lint lint-format lint-tidy lint-python format

lint: lint-format lint-tidy lint-python

lint-format:
	$(Q)$(if $(C_FILES),$(CLANG_FORMAT) --dry-run --Werror $(C_FILES))

TIDIED = $(addprefix tidy/,$(filter %.c,$(C_FILES)))
TIDIED_FOR_WINDOWS = $(filter tidy/analyzer/base/windows/%,$(TIDIED))
TIDIED_HERE = $(filter-out $(TIDIED_FOR_WINDOWS),$(TIDIED))

lint-tidy: deps
	$(Q)$(if $(TIDIED_HERE),$(MAKE) -k -s $(TIDIED_HERE))
	$(Q)$(if $(TIDIED_FOR_WINDOWS),$(MAKE) -k -s TARGET=windows \
	  CPPFLAGS=--target=x86_64-w64-mingw32 $(TIDIED_FOR_WINDOWS))

# Even when it passes, clang-tidy counts aloud the warnings that it hid.
tidy/%:
	$(Q)said=$$($(CLANG_TIDY) --quiet $* -- $(OWN) 2>&1) || { printf '%s\n' "$$said"; exit 1; }

lint-python:
	$(Q)$(if $(PYTHON_FILES),$(RUFF) check --quiet $(PYTHON_FILES))
	$(Q)$(if $(PYTHON_FILES),$(RUFF) format --quiet --check $(PYTHON_FILES))
	$(Q)$(if $(PYTHON_FILES),$(MYPY) --no-error-summary)

format:
	$(Q)$(if $(C_FILES),$(CLANG_FORMAT) -i $(C_FILES))
	$(Q)$(if $(PYTHON_FILES),$(RUFF) check --quiet --select I --fix $(PYTHON_FILES))
	$(Q)$(if $(PYTHON_FILES),$(RUFF) format --quiet $(PYTHON_FILES))
