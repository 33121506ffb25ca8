#include "base/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_ready(int descriptor, short event, int milliseconds) {
  struct pollfd wanted = {descriptor, event};
  return poll(&wanted, 1, milliseconds) > 0;
}

// Some programs hand their children a pipe that does not block.
static bool may_retry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  is_ready(descriptor, event, -1);
  return true;
}

int descriptor_read(int descriptor, void *bytes, size_t room, size_t *count) {
  ssize_t size = 0;
  do size = read(descriptor, bytes, room);
  while (size < 0 && may_retry(descriptor, POLLIN));
  *count = size < 0 ? 0 : (size_t)size;
  return size < 0 ? errno : 0;
}

bool descriptor_has_input(int descriptor, int milliseconds) {
  return is_ready(descriptor, POLLIN, milliseconds);
}

int descriptor_write(int descriptor, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t size = write(descriptor, (const char *)bytes + done, length - done);
    if (size >= 0)
      done += (size_t)size;
    else if (!may_retry(descriptor, POLLOUT))
      return errno;
  }
  return 0;
}

bool descriptor_is_terminal(int descriptor) { return isatty(descriptor); }

bool descriptor_takes_escapes(int descriptor) { return isatty(descriptor); }

unsigned descriptor_width(int descriptor) {
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
