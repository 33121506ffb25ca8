# `make` builds build/pickleproof. `make help` lists the other targets.
# This file keeps to what GNU make 3.81, the one in macOS, understands.

BUILD ?= build
DEPS ?= .deps
PYTHON ?= python3
CFLAGS ?= -O2 -g

# V=1 shows each command in place of its summary.
Q := $(if $(V),,@)
say = @$(if $(V),:,printf '  %-7s %s\n' '$(1)' '$(2)'); mkdir -p $(@D)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wno-missing-field-initializers
COMMON := -std=c11 -D_GNU_SOURCE -pthread -isystem $(DEPS)/tree-sitter/include -isystem $(DEPS)/cjson
OWN := $(COMMON) $(WARNINGS) -Iinclude -Ianalyzer
LIBS := -pthread -lm

CLIENT_SOURCES := $(wildcard analyzer/cli/*.c analyzer/lsp/*.c analyzer/report/*.c)
LIBRARY_SOURCES := $(filter-out $(CLIENT_SOURCES),$(wildcard analyzer/*/*.c analyzer/*/*/*.c))
DEPENDENCY_SOURCES := tree-sitter/src/lib.c cjson/cJSON.c \
  $(foreach grammar,python toml,tree-sitter-$(grammar)/src/parser.c tree-sitter-$(grammar)/src/scanner.c)
CLIENT_OBJECTS := $(CLIENT_SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(DEPENDENCY_SOURCES:%.c=$(BUILD)/deps/%.o) $(BUILD)/queries.o
QUERIES := $(sort $(wildcard queries/*.scm queries/*.md))

.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

$(BUILD)/pickleproof: $(CLIENT_OBJECTS) $(BUILD)/libpickleproof.a
	$(call say,link,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libpickleproof.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

# Everything but main(), with every name visible, for the tests.
$(BUILD)/internals.a: $(filter-out %/cli/main.o,$(CLIENT_OBJECTS)) $(LIBRARY_OBJECTS)
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	$(call say,cc,$<)
	$(Q)$(CC) $(OWN) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/deps/%.o: $(DEPS)/%.c
	$(call say,cc,$<)
	$(Q)$(CC) $(COMMON) -I$(<D) $(CFLAGS) -c -o $@ $<

$(BUILD)/queries.o: $(QUERIES) analyzer/tools/embed_queries.py
	$(call say,embed,queries)
	$(Q)$(PYTHON) analyzer/tools/embed_queries.py $(BUILD)/queries.c $(QUERIES)
	$(Q)$(CC) $(OWN) $(CFLAGS) -c -o $@ $(BUILD)/queries.c

include tests/tests.mk

-include $(wildcard $(BUILD)/analyzer/*/*.d $(BUILD)/analyzer/*/*/*.d $(BUILD)/tests/*/*.d)
