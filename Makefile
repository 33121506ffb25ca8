# `make` builds build/pickleproof. `make help` lists the other targets, and docs/install.md the
# variables. This file keeps to what GNU make 3.81, the one in macOS, understands.

include analyzer/sources.mk

# These four ignore the environment, where conda, for one, sets BUILD to something else.
BUILD = build
DEPS = .deps
SYSTEM =
TARGET := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
CFLAGS ?= -O2 -g
DEPENDENCY_CFLAGS ?= $(CFLAGS)
PYTHON ?= python3
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

.PHONY: all help deps windows example install uninstall clean distclean FORCE
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(BUILD)/pickleproof $(BUILD)/libpickleproof.a

help:
	@printf 'make %-12s %s\n' \
	  ''          'build $(BUILD)/pickleproof and $(BUILD)/libpickleproof.a' \
	  example     'build, then check the faulty example and its cured twin' \
	  windows     'build $(BUILD)/windows/pickleproof.exe, with MinGW-w64 or Zig' \
	  install     'install under PREFIX ($(PREFIX)); uninstall undoes it' \
	  deps        'only fetch the dependencies, into $(DEPS)' \
	  test        'run the tests; ONLY=PART picks some by name' \
	  integration 'run the tests that install real tools and PyTorch' \
	  test-windows 'run the tests on the Windows program, under wine' \
	  bench       'measure speed and memory; ONLY=ROW picks rows, QUICK=1 is brief' \
	  lint        'run the linters; FILES=... picks files or folders' \
	  format      'format the C and Python sources' \
	  fuzz-TARGET 'fuzz tests/fuzz/TARGET.c for SECONDS ($(SECONDS))' \
	  clean       'remove $(BUILD); distclean removes $(DEPS) too'

# V=1 shows each command in place of its summary.
Q := $(if $(V),,@)
step = @mkdir -p $(@D)$(if $(V),,; printf '  %-7s %s\n' '$(1)' '$(2)')
# Rewrites the target only if its text changes, so that what depends on that text is rebuilt.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
  [ "$$(cat $@ 2>/dev/null)" = "$$text" ] || printf '%s\n' "$$text" >$@

EXE := $(if $(filter windows,$(TARGET)),.exe)
VERSION := $(shell sed -n 's/.*define PICKLEPROOF_VERSION "\(.*\)"/\1/p' include/pickleproof.h)

# Dependencies. Those named in SYSTEM come from pkg-config, and the rest are fetched.

ALL_DEPENDENCIES := $(sort $(foreach file,$(DEPENDENCY_FILES),$(firstword $(subst /, ,$(file)))))
DEPENDENCIES := $(filter-out $(OTHER_DEPENDENCIES_$(TARGET)),$(ALL_DEPENDENCIES))
FETCHED := $(if $(filter all,$(SYSTEM)),,$(filter-out $(SYSTEM),$(DEPENDENCIES)))
PACKAGES := $(filter-out $(FETCHED),$(DEPENDENCIES))
PACKAGES := $(patsubst cjson,libcjson,$(patsubst utf8proc,libutf8proc,$(PACKAGES)))
PACKAGES := $(patsubst libyaml,yaml-0.1,$(PACKAGES))
ifneq ($(filter-out all $(DEPENDENCIES),$(SYSTEM)),)
  $(error SYSTEM takes all, or some of: $(DEPENDENCIES))
endif
ifneq ($(PACKAGES),)
  ifneq ($(shell $(PKG_CONFIG) --print-errors --exists $(PACKAGES) && echo found),found)
    $(error $(PKG_CONFIG) does not find all of: $(PACKAGES))
  endif
  PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
  PACKAGE_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES))
endif

DEPENDENCY_SOURCES := $(filter $(FETCHED:=/%),$(DEPENDENCY_FILES))
DEPENDENCY_HEADERS := $(filter $(FETCHED) $(FETCHED:=/%),$(DEPENDENCY_INCLUDES))
DEPENDENCY_OBJECTS := $(DEPENDENCY_SOURCES:%.c=$(BUILD)/deps/%.o)
LICENCES := $(FETCHED:=/LICENSE) $(filter $(FETCHED:=/%),$(FURTHER_LICENCES))
CHECKED := $(FETCHED:%=$(DEPS)/%/.checked)

deps: $(CHECKED)

$(CHECKED): $(DEPS)/%/.checked: analyzer/tools/fetch_dependencies.py
	$(Q)$(PYTHON) $< $(DEPS) $*
	@touch $@

# Compiling.

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wno-missing-field-initializers $(if $(WERROR),-Werror)
COMMON := $(COMMON_FLAGS) $(FLAGS_$(TARGET)) $(CPPFLAGS) \
  $(DEPENDENCY_HEADERS:%=-isystem $(DEPS)/%) $(PACKAGE_FLAGS)
OWN := $(COMMON) $(WARNINGS) $(OWN_FLAGS)
FOREIGN := $(COMMON) $(DEPENDENCY_FLAGS)
SYSTEM_LIBS := $(LIBS_$(TARGET))
link = $(CC) $(1) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c %.o %.a,$^) \
  $(PACKAGE_LIBS) $(SYSTEM_LIBS) $(LDLIBS)

CLIENT_SOURCES := $(sort $(wildcard analyzer/cli/*.c analyzer/lsp/*.c analyzer/report/*.c))
SOURCES := $(filter-out $(OTHER_FOLDER_$(TARGET))/%,$(sort $(wildcard $(SOURCE_PATTERNS))))
QUERIES := $(sort $(wildcard $(QUERY_PATTERNS)))
CLIENT_OBJECTS := $(CLIENT_SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(filter-out $(CLIENT_OBJECTS),$(SOURCES:%.c=$(BUILD)/%.o)) \
  $(BUILD)/queries.o $(DEPENDENCY_OBJECTS)

$(BUILD)/flags.txt: FORCE
	$(call remember,$(CC) $(FOREIGN) $(CFLAGS) $(DEPENDENCY_CFLAGS))

# No date shows that a file is gone.
$(BUILD)/inputs.txt: FORCE
	$(call remember,$(SOURCES) $(QUERIES) $(LDFLAGS) $(LDLIBS))

$(BUILD)/%.o: %.c $(BUILD)/flags.txt $(CHECKED)
	$(call step,cc,$<)
	$(Q)$(CC) $(OWN) $(CFLAGS) -MMD -MP -c -o $@ $<

$(DEPENDENCY_OBJECTS): $(BUILD)/deps/%.o: $(BUILD)/flags.txt $(CHECKED)
	$(call step,cc,$(DEPS)/$*.c)
	$(Q)$(CC) $(FOREIGN) -I$(DEPS)/$(*D) $(DEPENDENCY_CFLAGS) -c -o $@ $(DEPS)/$*.c

$(BUILD)/queries.o: $(QUERIES) analyzer/tools/embed_queries.py $(BUILD)/flags.txt \
  $(BUILD)/inputs.txt $(CHECKED)
	$(call step,embed,queries)
	$(Q)$(PYTHON) analyzer/tools/embed_queries.py $(BUILD)/queries.c $(QUERIES)
	$(Q)$(CC) $(OWN) $(CFLAGS) -MMD -MP -c -o $@ $(BUILD)/queries.c

$(BUILD)/pickleproof$(EXE): $(CLIENT_OBJECTS) $(LIBRARY_OBJECTS)
	$(call step,link,$@)
	$(Q)$(call link)

# The library is merged into one object, in which only the public names stay global. So they cannot
# clash with a program's own, or with its own copy of tree-sitter or cJSON.
$(BUILD)/libpickleproof.a: $(LIBRARY_OBJECTS)
	$(call step,ar,$@)
ifeq ($(TARGET),macos)
	$(Q)$(CC) -r -nostdlib '-Wl,-exported_symbol,_pickleproof_*' -o $(BUILD)/pickleproof.o $^
else
	$(Q)$(CC) -r -nostdlib -o $(BUILD)/pickleproof.o $^
	$(Q)$(OBJCOPY) --wildcard '--keep-global-symbol=pickleproof_*' $(BUILD)/pickleproof.o
endif
	@rm -f $@
	$(Q)$(AR) rcs $@ $(BUILD)/pickleproof.o

-include $(wildcard $(addprefix $(BUILD)/,*.d */*.d */*/*.d */*/*/*.d))

# Windows. This is the same build for another target.

MINGW := x86_64-w64-mingw32-gcc
WINDOWS_CC ?= $(strip $(if $(shell command -v $(MINGW)),$(MINGW), \
  $(if $(shell $(PYTHON) -m ziglang version 2>/dev/null), \
  $(PYTHON) -m ziglang cc -target x86_64-windows-gnu, \
  $(error building for Windows needs $(MINGW), or Zig: `pip install ziglang`))))
FOR_WINDOWS = --no-print-directory TARGET=windows BUILD=$(BUILD)/windows SYSTEM= CC='$(WINDOWS_CC)'

windows:
	$(Q)$(MAKE) $(FOR_WINDOWS) $(BUILD)/windows/pickleproof.exe

# Examples. The C programs see only what an installation has.

EXAMPLE_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c examples/*/*.c))

$(EXAMPLE_PROGRAMS): $(BUILD)/%: %.c include/pickleproof.h $(BUILD)/libpickleproof.a
	$(call step,cc,$<)
	$(Q)$(call link,-std=c11 $(WARNINGS) -Iinclude)

example: $(BUILD)/pickleproof
	@printf '\n$$ %s\n' '$< check examples/faulty'
	@$< check examples/faulty; test $$? = 1
	@printf '\n$$ %s\n' '$< check examples/cured'
	@$< check examples/cured

# Installing.

NOTICES = $(DATADIR)/doc/pickleproof/THIRD-PARTY-NOTICES.txt
COMPLETIONS := bash:bash-completion/completions/pickleproof zsh:zsh/site-functions/_pickleproof \
  fish:fish/vendor_completions.d/pickleproof.fish

$(BUILD)/pickleproof.pc: FORCE
	@mkdir -p $(@D); rm -f $@
	$(Q)printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR))' \
	  'includedir=$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR))' '' 'Name: pickleproof' \
	  'Description: Finds what stops a PyTorch model from being copied, saved or moved' \
	  'Version: $(VERSION)' 'Requires: $(PACKAGES)' 'Cflags: -I"$${includedir}"' \
	  'Libs: -L"$${libdir}" -lpickleproof $(SYSTEM_LIBS)' >$@

# The licences of the code that is linked in.
$(BUILD)/THIRD-PARTY-NOTICES.txt: $(BUILD)/flags.txt $(CHECKED)
	$(Q)licences='$(LICENCES)'; for file in $$licences; do \
	  printf '==== %s\n\n' $$file && cat $(DEPS)/$$file && echo || exit; \
	done >$@

# $(call place,MODE,FILE,DESTINATION). BSD's install has no -D.
place = mkdir -p "$$(dirname "$(DESTDIR)$(3)")" && install -m $(1) $(2) "$(DESTDIR)$(3)" && \
  printf '  %-7s %s\n' install "$(DESTDIR)$(3)"

install: all $(BUILD)/pickleproof.pc $(BUILD)/THIRD-PARTY-NOTICES.txt
	$(Q)$(call place,755,$(BUILD)/pickleproof,$(BINDIR)/pickleproof)
	$(Q)$(call place,644,include/pickleproof.h,$(INCLUDEDIR)/pickleproof.h)
	$(Q)$(call place,644,$(BUILD)/libpickleproof.a,$(LIBDIR)/libpickleproof.a)
	$(Q)$(call place,644,$(BUILD)/pickleproof.pc,$(LIBDIR)/pkgconfig/pickleproof.pc)
	$(Q)$(call place,644,$(BUILD)/THIRD-PARTY-NOTICES.txt,$(NOTICES))
	$(Q)for pair in $(COMPLETIONS); do \
	  $(BUILD)/pickleproof completions $${pair%:*} >$(BUILD)/completion && \
	  $(call place,644,$(BUILD)/completion,$(DATADIR)/$${pair#*:}) || exit; \
	done; rm $(BUILD)/completion

uninstall:
	$(Q)rm -f "$(DESTDIR)$(BINDIR)/pickleproof" "$(DESTDIR)$(INCLUDEDIR)/pickleproof.h" \
	  "$(DESTDIR)$(LIBDIR)/libpickleproof.a" "$(DESTDIR)$(LIBDIR)/pkgconfig/pickleproof.pc" \
	  "$(DESTDIR)$(NOTICES)"
	$(Q)for pair in $(COMPLETIONS); do rm -f "$(DESTDIR)$(DATADIR)/$${pair#*:}"; done

clean:
	$(Q)rm -rf $(BUILD)

distclean: clean
	$(Q)rm -rf $(DEPS)

include tests/tests.mk
