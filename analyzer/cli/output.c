// Writing, colour and the progress line.

#include "cli/output.h"

#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "report/terminal.h"

enum { DEFAULT_WIDTH = 100, MIN_WIDTH = 60, MAX_WIDTH = 140, BAR_WIDTH = 24 };

static const double PROGRESS_DELAY_SECONDS = 0.5;
static const double PROGRESS_INTERVAL_SECONDS = 0.1;

#define CLEAR_LINE "\r\x1b[K"

void tell(Buffer *text) {
  // There is nowhere left to report a failure.
  descriptor_write(STANDARD_ERROR, text->data, text->length);
  buffer_free(text);
}

int complain(const char *format, ...) {
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&message, format, arguments);
  va_end(arguments);
  Buffer line = {0};
  buffer_add(&line, "pickleproof: ");
  add_visible(&line, buffer_text(&message));
  buffer_add_char(&line, '\n');
  buffer_free(&message);
  tell(&line);
  return EXIT_TROUBLE;
}

int complain_of(char *error) {
  complain("%s", error);
  free(error);
  return EXIT_TROUBLE;
}

int deliver(Buffer *text, const char *path) {
  Buffer reason = {0};
  int status = EXIT_CLEAN;
  int failure = path ? 0 : descriptor_write(STANDARD_OUTPUT, text->data, text->length);
  if (failure) describe_errno(failure, &reason);
  if (failure || (path && !file_write(path, buffer_text(text), text->length, &reason)))
    status = complain("cannot write to %s: %s", path ? path : "standard output", reason.data);
  buffer_free(&reason);
  buffer_free(text);
  return status;
}

static bool is_set(const char *variable) {
  const char *value = process_variable(variable);
  return value && *value;
}

static bool is_smart_terminal(int stream) {
  const char *terminal = process_variable("TERM");
  return descriptor_takes_escapes(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_color(const Invocation *invocation, int stream) {
  const char *choice = invocation->color ? invocation->color : "auto";
  if (strcmp(choice, "auto") != 0) return strcmp(choice, "always") == 0;
  if (stream < 0 || is_set("NO_COLOR")) return false;
  const char *force = process_variable("FORCE_COLOR");
  return force && *force ? strcmp(force, "0") != 0 : is_smart_terminal(stream);
}

Style style_for(const Invocation *invocation, int stream) {
  Style style = {wants_color(invocation, stream), invocation->quiet, DEFAULT_WIDTH};
  unsigned width = stream < 0 ? 0 : descriptor_width(stream);
  if (width) style.width = width;
  if (style.width < MIN_WIDTH) style.width = MIN_WIDTH;
  if (style.width > MAX_WIDTH) style.width = MAX_WIDTH;
  return style;
}

static bool show_progress(void *context, size_t done, size_t total) {
  ProgressLine *line = context;
  double now = clock_seconds();
  if (now < line->next_update || !total || done > total) return true;
  line->next_update = now + PROGRESS_INTERVAL_SECONDS;
  line->is_shown = true;
  size_t filled = done * BAR_WIDTH / total;
  Buffer text = {0};
  buffer_add(&text, CLEAR_LINE "Checking [");
  add_repeated(&text, '=', filled);
  add_repeated(&text, ' ', BAR_WIDTH - filled);
  buffer_printf(&text, "] %zu%%", done * 100 / total);
  tell(&text);
  return true;
}

void progress_start(ProgressLine *line, PickleproofProject *project) {
  *line = (ProgressLine){clock_seconds() + PROGRESS_DELAY_SECONDS};
  if (is_smart_terminal(STANDARD_ERROR))
    pickleproof_project_set_progress(project, show_progress, line);
}

void progress_end(ProgressLine *line) {
  if (!line->is_shown) return;
  Buffer text = {0};
  buffer_add(&text, CLEAR_LINE);
  tell(&text);
}
