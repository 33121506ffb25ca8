# What the program is made of. The Makefile includes this file, and analyzer/tools/build_program.py
# reads it, so it may hold only comments, `NAME = words` and `NAME += words`.

SOURCE_PATTERNS = analyzer/*/*.c analyzer/*/*/*.c
QUERY_PATTERNS = queries/*.scm queries/*.md
OWN_FLAGS = -Iinclude -Ianalyzer
COMMON_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DUTF8PROC_STATIC
# tree-sitter's arrays are read through pointers of another type.
DEPENDENCY_FLAGS = -w -fno-strict-aliasing -DTREE_SITTER_HIDE_SYMBOLS
# libyaml has these from its own build, for a function that we do not call.
DEPENDENCY_FLAGS += -DYAML_VERSION_STRING=0 -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=0
DEPENDENCY_FLAGS += -DYAML_VERSION_PATCH=0

# By system. Each leaves out the other's half of base/, and only Windows needs TRE.

OTHER_FOLDER_linux = analyzer/base/windows
FLAGS_linux = -pthread -fPIC -fvisibility=hidden
LIBS_linux = -pthread -lm
OTHER_DEPENDENCIES_linux = tre

OTHER_FOLDER_macos = analyzer/base/windows
FLAGS_macos = -pthread -fPIC -fvisibility=hidden
LIBS_macos = -pthread -lm -liconv
OTHER_DEPENDENCIES_macos = tre

OTHER_FOLDER_windows = analyzer/base/posix
FLAGS_windows = -D_WIN32_WINNT=0x0a00 -DCJSON_HIDE_SYMBOLS -DYAML_DECLARE_STATIC
FLAGS_windows += -Ianalyzer/base/windows
LIBS_windows = -static -Wl,--stack,8388608 -ladvapi32

# Below the folder of fetched libraries. The first part of each path names one of them.

DEPENDENCY_FILES = tree-sitter/src/lib.c
DEPENDENCY_FILES += tree-sitter-python/src/parser.c tree-sitter-python/src/scanner.c
DEPENDENCY_FILES += tree-sitter-toml/src/parser.c tree-sitter-toml/src/scanner.c
DEPENDENCY_FILES += cjson/cJSON.c utf8proc/utf8proc.c
DEPENDENCY_FILES += libyaml/src/api.c libyaml/src/parser.c libyaml/src/reader.c
DEPENDENCY_FILES += libyaml/src/scanner.c
DEPENDENCY_FILES += minizip/adler32.c minizip/crc32.c minizip/inffast.c minizip/inflate.c
DEPENDENCY_FILES += minizip/inftrees.c minizip/zutil.c
DEPENDENCY_FILES += minizip/contrib/minizip/ioapi.c minizip/contrib/minizip/unzip.c
DEPENDENCY_FILES += tre/lib/regcomp.c tre/lib/regerror.c tre/lib/regexec.c tre/lib/tre-ast.c
DEPENDENCY_FILES += tre/lib/tre-compile.c tre/lib/tre-match-backtrack.c tre/lib/tre-match-parallel.c
DEPENDENCY_FILES += tre/lib/tre-mem.c tre/lib/tre-parse.c tre/lib/tre-stack.c

DEPENDENCY_INCLUDES = tree-sitter/include cjson utf8proc minizip minizip/contrib/minizip
DEPENDENCY_INCLUDES += tre/local_includes libyaml/include

# Besides the LICENSE at the top of each.
FURTHER_LICENCES = tree-sitter/src/unicode/LICENSE
