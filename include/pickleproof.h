// pickleproof finds what stops a PyTorch model from being copied, saved, loaded, sent or moved.
//
//   options -> project -> check -> report -> findings
//
// Conventions
// - Handles are opaque. Each is released by its `_delete` function, which accepts NULL.
// - Records (the structs below) are made by the library, read-only, and live as long as the handle
//   that they came from. Later releases add fields at the end and values to enums, so reach a
//   record only through the pointer that you were given.
// - Lists are read by index; an index past the end gives NULL.
// - A call that can fail returns a status. Unless `error` is NULL, it then stores one line of
//   explanation there, for the caller to free().
// - Arguments are copied. Text is UTF-8, except that paths are the bytes that the system uses. A
//   path may be absolute, or relative to the directory that the project was opened in.
// - A handle serves one thread at a time; different handles share nothing.
// - The checked code is never run. Running out of memory aborts the process.

#ifndef PICKLEPROOF_H
#define PICKLEPROOF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PICKLEPROOF_VERSION "0.1.0"

// The version of the library, which may be later than that of this header.
const char *pickleproof_version(void);

typedef struct PickleproofOptions PickleproofOptions;
typedef struct PickleproofProject PickleproofProject;
typedef struct PickleproofReport PickleproofReport;
typedef struct PickleproofInspection PickleproofInspection;

typedef enum {
  PICKLEPROOF_OK,
  PICKLEPROOF_INVALID,   // an option, the settings, a query or a baseline is wrong
  PICKLEPROOF_IO_ERROR,  // a named path is missing, or a file cannot be written
  PICKLEPROOF_CANCELLED, // the progress callback asked to stop
} PickleproofStatus;

typedef enum {
  PICKLEPROOF_NOTE,    // a risk only
  PICKLEPROOF_WARNING, // an object that the project builds has the fault
  PICKLEPROOF_ERROR,   // the project itself does the operation that breaks
} PickleproofLevel;

// "note", "warning" or "error".
const char *pickleproof_level_name(PickleproofLevel level);

/* Options */

typedef struct {
  const char *name;       // as in the settings, and as a flag without its dashes: "min-level"
  const char *value_name; // "LEVEL", "FILE", "DIR" ...; NULL for a switch
  const char *choices;    // the valid values with spaces between, or NULL if they are not fixed
  const char *help;       // one line
  bool is_list;           // takes values with commas between, and may be given again
} PickleproofOption;

PickleproofOptions *pickleproof_options_new(void);
// NULL gives new options.
PickleproofOptions *pickleproof_options_copy(const PickleproofOptions *options);
void pickleproof_options_delete(PickleproofOptions *options);

// The options that exist.
const PickleproofOption *pickleproof_options_describe(const PickleproofOptions *options,
                                                      size_t index);

// Sets an option as its flag would, overriding the project's settings file. A switch takes "true"
// or "false".
PickleproofStatus pickleproof_options_set(PickleproofOptions *options, const char *name,
                                          const char *value, char **error);

// Names a path that is going to be checked. The project's own settings and versions are then looked
// for above these paths, and not above the directory that it is opened in. A file that has nearer
// settings or pins is still judged by those: see pickleproof_report_region.
void pickleproof_options_add_path(PickleproofOptions *options, const char *path);

/* Projects */

// Reads the settings, rules, baseline and PyTorch version that hold in `directory` (NULL for the
// working directory). `options` may be NULL. No Python file is read before the first check.
PickleproofStatus pickleproof_project_open(const char *directory, const PickleproofOptions *options,
                                           PickleproofProject **project, char **error);
void pickleproof_project_delete(PickleproofProject *project);

// Replaces a file's content by unsaved text; NULL goes back to the disk. The file need not exist.
void pickleproof_project_set_text(PickleproofProject *project, const char *path, const char *text,
                                  size_t length);

// The same for text that an editor has decoded: it is UTF-8, whatever a `# coding:` comment says.
void pickleproof_project_set_decoded_text(PickleproofProject *project, const char *path,
                                          const char *text, size_t length);

// Catches up with the disk: files that changed, came or went, and the settings, baseline, queries
// and version pins. `changed`, unless NULL, tells whether a check may now give another report. On
// failure the project keeps its earlier settings, and stays usable. Strings and records that came
// from the project are invalid afterwards; reports are not affected.
PickleproofStatus pickleproof_project_refresh(PickleproofProject *project, bool *changed,
                                              char **error);

// The top of the project, absolute: its repository, else the nearest folder with settings or a
// package description, else the directory that it was opened in.
const char *pickleproof_project_root(const PickleproofProject *project);

// The absolute path of the settings file in use, or NULL.
const char *pickleproof_project_settings_file(const PickleproofProject *project);

// The value that an option has in the end, written as its flag would take it. NULL if it has none.
const char *pickleproof_project_setting(const PickleproofProject *project, const char *name);

// The PyTorch that findings are judged by: "2.14", or a range such as "2.1-2.14". `source`,
// unless NULL, is told where that came from, in words for people.
const char *pickleproof_project_torch_version(const PickleproofProject *project,
                                              const char **source);

// The same for Python.
const char *pickleproof_project_python_version(const PickleproofProject *project,
                                               const char **source);

// The absolute path of the environment whose packages the code uses, or NULL if none was found.
const char *pickleproof_project_environment(const PickleproofProject *project);

// Whether a project that was opened for this path alone, as the disk is now, would have the same
// settings, baseline, queries, versions and environment. Much cheaper than opening one.
bool pickleproof_project_suits(const PickleproofProject *project, const char *path);

// Whether `exclude` or `extend-exclude` keeps the path out of a check of the whole project.
bool pickleproof_project_excludes(PickleproofProject *project, const char *path);

/* Rules */

typedef struct {
  const char *name;    // "stored-module"
  const char *summary; // one line
  const char *page;    // Markdown
  const char *path;    // of a user's query; NULL for a built-in rule
  PickleproofLevel default_level;
  bool is_selected; // the settings leave it on
} PickleproofRule;

// The rules, sorted by name.
const PickleproofRule *pickleproof_project_rule(const PickleproofProject *project, size_t index);
// NULL if there is no such rule.
const PickleproofRule *pickleproof_project_find_rule(const PickleproofProject *project,
                                                     const char *name);

// The rules that foretell an exception, the closest first. `text` is its message, a part of that,
// or a whole traceback, from any version of Python and PyTorch.
const PickleproofRule *pickleproof_project_rule_foretelling(const PickleproofProject *project,
                                                            const char *text, size_t index);

/* Checking */

// Called from any thread, but never from two at once. Returning false cancels the check.
typedef bool PickleproofProgress(void *context, size_t done, size_t total);

// Applies to later checks; NULL removes it.
void pickleproof_project_set_progress(PickleproofProject *project, PickleproofProgress *progress,
                                      void *context);

// Reports on the files, notebooks and folders in `paths`; with none, on the directory that the
// project was opened in. The rest of the project is read as far as it bears on them, and a finding
// is reported if its trace runs through one of them. A file that cannot be read or parsed is a
// problem in the report, not a failure.
//
// Later checks repeat only the work that `_set_text` and `_refresh` have made stale.
PickleproofStatus pickleproof_project_check(PickleproofProject *project, const char *const *paths,
                                            size_t path_count, PickleproofReport **report,
                                            char **error);

// As a check, but only finds the files: the report has no findings.
PickleproofStatus pickleproof_project_list_files(PickleproofProject *project,
                                                 const char *const *paths, size_t path_count,
                                                 PickleproofReport **report, char **error);

typedef enum {
  PICKLEPROOF_FIX_PREVIEW, // no file is written
  PICKLEPROOF_FIX_WRITE,   // files are replaced, except those that have unsaved text
} PickleproofFixMode;

// As a check, but applies the safe fixes to the files in `paths`, and with `unsafe-fixes` all,
// until none is left. The report has the changes, and the findings that remain after them. Unsaved
// text stays as it was set.
PickleproofStatus pickleproof_project_fix(PickleproofProject *project, const char *const *paths,
                                          size_t path_count, PickleproofFixMode mode,
                                          PickleproofReport **report, char **error);

/* Reports */

// A range of a file. Lines and columns start at 1, columns count code points, and the end is
// exclusive. A range that is empty marks the place of an insertion.
typedef struct {
  const char *path;          // absolute
  const char *relative_path; // from the directory that the project was opened in
  uint32_t cell;             // of a notebook, from 1, Markdown cells included; otherwise 0
  uint32_t line, column, end_line, end_column; // in a notebook, within the cell
  // The same range in the file on disk. It differs only for a notebook, which is JSON.
  uint32_t file_line, file_column, file_end_line, file_end_column;
  // The whole of the lines from `line` to `end_line`, with "\n" between them.
  const char *lines;
} PickleproofLocation;

typedef struct {
  const PickleproofLocation *location;
  const char *message;
} PickleproofStep;

// Replaces the range by `text`, whose lines end in "\n" whatever the file uses.
typedef struct {
  const PickleproofLocation *location;
  const char *text;
} PickleproofEdit;

typedef struct {
  const char *title; // "Replace the lambda by `nn.Identity()`"
  bool is_safe;      // the model computes the same, and its old checkpoints still load
  // Sorted by path and position. They do not overlap, and all refer to the text before the fix.
  const PickleproofEdit *const *edits;
  size_t edit_count;
} PickleproofFix;

// A place where the project does what the fault breaks.
typedef struct {
  const PickleproofLocation *location;
  // Adds a comment there. The finding is silenced once each of its uses has one.
  const PickleproofEdit *suppression;
} PickleproofUse;

// Code in the texts stands in backticks. They quote the checked code, so escape them for output.
typedef struct {
  const PickleproofRule *rule;
  PickleproofLevel level;
  const PickleproofLocation *location; // where the value was chosen
  const char *message;
  const char *label;      // a few words to put under the location, or NULL
  const char *class_name; // of the object that holds the value, or NULL
  const char *attribute;  // the path from that object, as "decoder.rnn.weight", or NULL
  // What goes wrong: "deepcopy", "pickle", "send", "load", "alias", "move".
  const char *const *breaks;
  size_t break_count;
  const char *raises; // the exception that a run would show, or NULL
  const char *help;   // the cure, or NULL
  const char *remark; // a further fact, or NULL
  // From where the value is made to where it is stored and, if that is seen, copied or saved.
  const PickleproofStep *const *trace;
  size_t step_count;
  // Sixteen hexadecimal digits, unique in the report. They stay the same when lines move.
  const char *fingerprint;
  const PickleproofFix *fix; // or NULL
  // The edit that silences this finding with a comment, or NULL if a comment cannot.
  const PickleproofEdit *suppression;
  const PickleproofUse *const *uses; // all that were seen, where the trace shows one
  size_t use_count;
  bool is_from_tests; // only test code leads to it
} PickleproofFinding;

// Something that kept a file, or a part of it, from being checked.
typedef struct {
  const char *path;          // absolute
  const char *relative_path; // as in PickleproofLocation
  uint32_t cell;             // 0 outside notebooks
  uint32_t line;             // 0 if the whole file is meant
  const char *message;
} PickleproofProblem;

// The files that are judged alike. A repository with several packages may have several.
typedef struct {
  const char *torch_version, *torch_source; // as pickleproof_project_torch_version gives them
  const char *python_version, *python_source;
  const char *environment; // its path, relative if it lies in the project's directory; or NULL
  size_t files;
  bool follows_packages; // the setting
} PickleproofRegion;

// What pickleproof_project_fix made of a file.
typedef struct {
  const char *path;           // absolute
  const char *relative_path;  // as in PickleproofLocation
  const char *before, *after; // all its bytes, in its own encoding
  size_t before_length, after_length;
  size_t fixed;        // findings; 0 if the file was left alone
  const char *refusal; // why it was left alone, or NULL
} PickleproofChange;

typedef struct {
  size_t files;                    // that were reported on
  size_t findings, problems;       // in the report
  size_t errors, warnings, notes;  // the findings, by level
  size_t suppressed;               // findings that comments silenced
  size_t baselined;                // findings that the baseline hid
  size_t below_min_level;          // findings that `min-level` hid
  size_t stale_baseline_entries;   // entries for these files that match no finding any more
  size_t cut_short;                // how often a limit ended a part of the analysis
  bool fails;                      // a finding is at or above `fail-on`
  size_t safe_fixes, unsafe_fixes; // the findings that have one
  size_t fixed, fixed_files;       // by pickleproof_project_fix
} PickleproofSummary;

// A report owns all its data, and may outlive its project.
void pickleproof_report_delete(PickleproofReport *report);

const PickleproofSummary *pickleproof_report_summary(const PickleproofReport *report);
// Sorted by path, cell, line, column and rule.
const PickleproofFinding *pickleproof_report_finding(const PickleproofReport *report, size_t index);
// Sorted by path, cell and line.
const PickleproofProblem *pickleproof_report_problem(const PickleproofReport *report, size_t index);
// Sorted by path.
const PickleproofChange *pickleproof_report_change(const PickleproofReport *report, size_t index);
// The one with the most files comes first.
const PickleproofRegion *pickleproof_report_region(const PickleproofReport *report, size_t index);
// The packages that models are built from or handed to, and whose source was not read; sorted.
const char *pickleproof_report_unread_package(const PickleproofReport *report, size_t index);
// The files that were reported on, sorted, as relative paths.
const char *pickleproof_report_file(const PickleproofReport *report, size_t index);

// Records the report's findings in the baseline at `path`, those that a baseline or `min-level` hid
// included. Entries that the file already has stay, if this check did not cover their file or rule.
// The file is replaced atomically. `entry_count`, unless NULL, is told how many it then holds.
PickleproofStatus pickleproof_report_write_baseline(const PickleproofReport *report,
                                                    const char *path, size_t *entry_count,
                                                    char **error);

/* Checkpoints. Their texts quote the file, so they need not be UTF-8; escape them for output. */

// A top-level key, or in a bare state dict all keys that start alike: "layer1.*".
typedef struct {
  const char *key;
  const char *summary; // "a state dict", "42"; NULL for nothing but tensors
  const char *prefix;  // that the keys of a state dict share, as "module.", or NULL
  size_t tensor_count;
  uint64_t tensor_bytes;
} PickleproofEntry;

// Something that keeps a checkpoint from loading, or could.
typedef struct {
  // "refused", "protocol", "missing", "main", "foreign", "code", "format" or "damaged".
  const char *kind;
  bool blocks;      // under the project's PyTorch, with the defaults of `torch.load`
  const char *name; // of the class or function, or NULL
  const char *message;
  const char *help; // or NULL
  // The entries that have it, as "hyper_parameters.net"; "" is the whole checkpoint.
  const char *const *paths;
  size_t path_count, more_paths; // the latter are past a limit, and not listed
} PickleproofObstacle;

typedef struct {
  const char *path;   // as it was given
  const char *format; // "zip", "legacy", "tar", "torchscript", "pickle", "safetensors", "other"
  const char *description; // "a Lightning checkpoint"
  uint64_t size;
  bool loads;          // no obstacle blocks
  const char *loader;  // the function that this is said of, as "torch.load"
  const char *content; // "a dictionary"; NULL if the file cannot be read that far
  const char *prefix;  // as in an entry
  size_t tensor_count;
  uint64_t tensor_bytes;
  const char *const *devices; // that the tensors were on
  size_t device_count;
  const PickleproofEntry *const *entries;
  size_t entry_count, more_entries;
  const PickleproofObstacle *const *obstacles; // the worst first
  size_t obstacle_count;
  const char *advice;     // on loading the file as it is, or NULL
  const char *allow_list; // lines of Python that do so with `safe_globals`, or NULL
} PickleproofCheckpoint;

// Reads what a saved file holds, and judges it by the project's PyTorch and code. Nothing in it is
// run, and no tensor is read. It fails only if the file cannot be opened or is past a limit: a file
// that is damaged, or is no checkpoint, has an obstacle.
PickleproofStatus pickleproof_project_inspect(PickleproofProject *project, const char *path,
                                              PickleproofInspection **inspection, char **error);
const PickleproofCheckpoint *
pickleproof_inspection_checkpoint(const PickleproofInspection *inspection);
// An inspection owns all its data, and may outlive its project.
void pickleproof_inspection_delete(PickleproofInspection *inspection);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
