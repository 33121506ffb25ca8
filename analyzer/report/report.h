// The output formats. Each turns the Results of a check into text, and writes nothing itself.

#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "pickleproof.h"

typedef Array(const PickleproofFinding *) FindingList;

// All that a format may show, as plain data.
typedef struct {
  FindingList findings;
  Array(const PickleproofProblem *) problems;
  Array(const PickleproofChange *) changes;
  Array(const PickleproofRule *) rules; // among them that of every finding
  PickleproofSummary summary;
  Array(const PickleproofRegion *) regions;
  Strings unread_packages;
  // Those of the run as a whole, unless no file was judged by them.
  const char *torch_version, *torch_source, *python_version, *python_source;
  const char *repository; // the absolute folder that code hosts count paths from
} Results;

typedef struct {
  bool color;
  bool quiet;     // no closing count
  unsigned width; // in terminal columns
} Style;

typedef struct {
  Buffer text;
  size_t left_out; // findings that did not fit within the limits of the format
} Rendering;

typedef void Renderer(const Results *results, const Style *style, Rendering *out);

Renderer render_text, render_concise, render_json, render_sarif, render_github, render_gitlab;
// A count for each rule, in place of the findings.
Renderer render_statistics, render_statistics_json;

// NULL if there is no such format.
Renderer *renderer_named(const char *format);

// Borrows from the project and the report.
Results results_gather(const PickleproofProject *project, const PickleproofReport *report,
                       Arena *arena);

// Errors, then warnings, then notes, each in the order of the report.
FindingList results_worst_first(const Results *results, Arena *arena);

// The path as a code host knows it: from the top of the repository, and not through a symbolic
// link. A path outside the repository stays absolute.
const char *results_repository_path(const Results *results, const char *path, Arena *arena);

// The message, after the cell if it is in a notebook, for the formats that place a
// finding by its line in the file on disk.
const char *message_with_cell(const PickleproofLocation *location, const char *message,
                              Arena *arena);

// The line of a configuration that is nearest to the fault, for the formats that show no trace; or
// NULL.
const PickleproofLocation *deciding_setting(const PickleproofFinding *finding);

// One line for each problem, and for each file that could not be fixed.
void render_problems(const Results *results, const Style *style, Buffer *out);
// The closing count.
void render_summary(const Results *results, const Style *style, Buffer *out);
// A unified diff of one file.
void render_diff(const PickleproofChange *change, const Style *style, Buffer *out);
// The closing count of the diffs.
void render_diff_summary(const Results *results, const Style *style, Buffer *out);
// A finding on one line.
void render_one_line(const PickleproofFinding *finding, const Style *style, Buffer *out);
// A rule's page.
void render_markdown(const char *text, const Style *style, Buffer *out);
