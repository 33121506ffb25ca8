BUILD ?= build
DEPS ?= .deps
PYTHON ?= python3
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
COMMON := -std=c11 -D_GNU_SOURCE -pthread -isystem $(DEPS)/tree-sitter/include -isystem $(DEPS)/cjson
OWN := $(COMMON) $(WARNINGS) -Iinclude -Ianalyzer -MMD -MP

CLIENT_SOURCES := $(wildcard analyzer/cli/*.c analyzer/lsp/*.c analyzer/report/*.c)
LIBRARY_SOURCES := $(filter-out $(CLIENT_SOURCES),$(wildcard analyzer/*/*.c analyzer/*/*/*.c))
DEPENDENCY_SOURCES := tree-sitter/src/lib.c cjson/cJSON.c \
  $(foreach grammar,python toml,tree-sitter-$(grammar)/src/parser.c tree-sitter-$(grammar)/src/scanner.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(DEPENDENCY_SOURCES:%.c=$(BUILD)/deps/%.o) $(BUILD)/queries.o
QUERIES := $(sort $(wildcard queries/*.scm queries/*.md))

$(BUILD)/pickleproof: $(CLIENT_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libpickleproof.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -lm

$(BUILD)/libpickleproof.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/unit/%: tests/unit/%.c $(BUILD)/libpickleproof.a
	@mkdir -p $(@D)
	$(CC) $(OWN) $(CFLAGS) $(LDFLAGS) -o $@ $< $(BUILD)/libpickleproof.a -lm

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(OWN) $(CFLAGS) -c -o $@ $<

$(BUILD)/deps/%.o: $(DEPS)/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON) -I$(<D) $(CFLAGS) -c -o $@ $<

$(BUILD)/queries.o: $(QUERIES) analyzer/tools/embed_queries.py
	@mkdir -p $(@D)
	$(PYTHON) analyzer/tools/embed_queries.py $(BUILD)/queries.c $(QUERIES)
	$(CC) $(OWN) $(CFLAGS) -c -o $@ $(BUILD)/queries.c

-include $(wildcard $(BUILD)/analyzer/*/*.d $(BUILD)/analyzer/*/*/*.d $(BUILD)/tests/unit/*.d)
