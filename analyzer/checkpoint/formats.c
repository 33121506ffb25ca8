// Tells the formats apart by their first bytes, and reads those that need no library.

#include <ctype.h>
#include <inttypes.h>

#include "checkpoint/saved.h"

enum {
  HEAD_SIZE = 512,
  TAR_BLOCK = 512,
  TAR_NAME_SIZE = 100,
  TAR_SIZE_AT = 124,
  TAR_SIZE_SIZE = 12,
  TAR_MAGIC_AT = 257,
  MAX_TAR_MEMBERS = 16,
  SAFETENSORS_JSON_AT = 8,
  MAX_MAGIC_OFFSET = 13, // after the protocol and a frame
};

// The number with which torch.save used to start, as bytes and as protocols 0 and 1 write it.
static const char LEGACY_MAGIC[] = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
static const char LEGACY_MAGIC_LINE[] = "L119547037146038801333356";

#define STRANGER(bytes, what, help)                                                                \
  { bytes, sizeof(bytes) - 1, what, help }
#define UNPACK "Unpack it first."

static const struct {
  const char *bytes;
  size_t length;
  const char *what, *help;
} STRANGERS[] = {
    STRANGER("version https://git-lfs", "a Git LFS pointer, which stands in for the real file",
             "Run `git lfs install` and `git lfs pull` in its repository."),
    STRANGER("/annex/objects/", "a git-annex pointer", "Run `git annex get` on it."),
    STRANGER("\x1F\x8B", "a gzip archive", UNPACK),
    STRANGER("BZh", "a bzip2 archive", UNPACK),
    STRANGER("\xFD\x37zXZ", "an xz archive", UNPACK),
    STRANGER("\x28\xB5\x2F\xFD", "a Zstandard archive", UNPACK),
    STRANGER("7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    STRANGER("Rar!", "a RAR archive", UNPACK),
    STRANGER("PK\5\6", "an empty zip archive", NULL),
    STRANGER("\x93NUMPY", "a NumPy array", "Read it with `numpy.load`."),
    STRANGER("\x89HDF", "an HDF5 file", "Read it with h5py or Keras."),
    STRANGER("GGUF", "a GGUF file", "Read it with llama.cpp or the package `gguf`."),
    STRANGER("\xEF\xBF\xBD", "a binary file that was saved again as text, which destroyed it",
             "Copy the original again, as binary."),
};

static const char DOWNLOAD_HELP[] =
    "The server sent this in place of the file. Open it to see why, and download from the direct "
    "link, signed in if need be.";

typedef struct {
  char bytes[HEAD_SIZE + 1];
  size_t length;
} Head;

static Head head_of(Stream *stream) {
  Head head = {0};
  head.length = stream_read(stream, head.bytes, HEAD_SIZE);
  stream->at = 0;
  return head;
}

static bool has_at(const Head *head, size_t offset, const char *bytes, size_t length) {
  return head->length >= offset + length && memcmp(head->bytes + offset, bytes, length) == 0;
}

static SavedFormat format_of(const Head *head) {
  if (has_at(head, 0, "PK\3\4", 4)) return FORMAT_ZIP;
  if (has_at(head, 0, LEGACY_MAGIC_LINE, strlen(LEGACY_MAGIC_LINE))) return FORMAT_LEGACY;
  // The length of the header comes first, and may start with any byte.
  if (has_at(head, SAFETENSORS_JSON_AT - 4, "\0\0\0\0{", 5) && head->bytes[2] != '\x95')
    return FORMAT_SAFETENSORS;
  if (has_at(head, TAR_MAGIC_AT, "ustar", 5) && head->bytes[0] != '\x80') return FORMAT_TAR;
  if (head->bytes[0] != '\x80' || head->bytes[1] < 2 || head->bytes[1] > 5) return FORMAT_OTHER;
  for (size_t offset = 0; offset <= MAX_MAGIC_OFFSET; offset++)
    if (has_at(head, offset, LEGACY_MAGIC, strlen(LEGACY_MAGIC))) return FORMAT_LEGACY;
  return FORMAT_PICKLE;
}

bool looks_like_checkpoint(const char *path) {
  Stream stream;
  Buffer error = {0};
  bool is_open = stream_open(&stream, path, &error);
  buffer_free(&error);
  if (!is_open) return false;
  Head head = head_of(&stream);
  stream_close(&stream);
  return format_of(&head) != FORMAT_OTHER;
}

static bool is_whole(SavedFile *file, const Pickle *pickle) {
  if (pickle->end == PICKLE_CUT) add_damage(file, "the file is cut short within its pickle");
  if (pickle->end == PICKLE_BROKEN) add_damage(file, "the pickle in the file is corrupt");
  if (pickle->end == PICKLE_TOO_LARGE)
    file->limit = arena_printf(
        file->arena,
        "its pickle is past the limit of %d MiB of items, %d items at hand, %d names or %d "
        "instructions",
        MAX_PICKLE_MEBIBYTES, MAX_PICKLE_MEMO, MAX_PICKLE_NAMES, MAX_PICKLE_INSTRUCTIONS);
  return pickle->end == PICKLE_WHOLE;
}

bool read_pickle(SavedFile *file, Stream *stream) {
  file->pickle = pickle_read(stream, file->arena);
  return is_whole(file, &file->pickle);
}

// A pickle beside the main one, which holds only plain values. Any other takes the main one's
// place, so that its names are judged.
static bool skip_pickle(SavedFile *file, Stream *stream) {
  Pickle pickle = pickle_read(stream, file->arena);
  if (!pickle.globals.count) return is_whole(file, &pickle);
  file->pickle = pickle;
  add_damage(file,
             "a part of the file that should hold only plain values names a class or function");
  return false;
}

// Five pickles: a magic number, a version, facts of the system, the content and the keys of its
// storages. Then each storage, after its length.
static void read_legacy(SavedFile *file, Stream *stream) {
  for (int i = 0; i < 3; i++)
    if (!skip_pickle(file, stream)) return;
  if (!read_pickle(file, stream) || !skip_pickle(file, stream)) return;
  uint64_t needed = stream->at;
  Storages storages = storages_of(file);
  array_each (storage, &storages) needed += sizeof(uint64_t) + storage->bytes;
  if (needed > stream->size)
    add_damage(file, arena_printf(file->arena,
                                  "the file is cut short: it has %" PRIu64 " of %" PRIu64 " bytes",
                                  stream->size, needed));
}

static void add_stranger(SavedFile *file, const char *what, const char *help) {
  file->format = FORMAT_OTHER;
  add_obstacle(file, "format", true, arena_printf(file->arena, "the file is %s", what), help);
}

// Members named `sys_info`, `pickle`, `tensors` and `storages`.
static void read_tar(SavedFile *file, Stream *stream) {
  bool has_pickle = false;
  char header[TAR_BLOCK];
  for (int i = 0; i < MAX_TAR_MEMBERS && stream_read(stream, header, TAR_BLOCK) == TAR_BLOCK; i++) {
    header[TAR_NAME_SIZE] = header[TAR_SIZE_AT + TAR_SIZE_SIZE] = '\0';
    uint64_t size = (uint32_t)strtoull(header + TAR_SIZE_AT, NULL, 8);
    uint64_t next = stream->at + (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
    if (strcmp(header, "storages") == 0) file->record.tensor_bytes = size;
    if (has_pickle && size > stream_left(stream)) add_damage(file, "the file is cut short");
    if (strcmp(header, "pickle") == 0 && !has_pickle) {
      has_pickle = true;
      read_pickle(file, stream);
    }
    stream->at = next;
  }
  if (!has_pickle) {
    add_stranger(file, "a tar archive", UNPACK);
    return;
  }
  file->defies_allow_lists = true;
  add_obstacle(file, "format", is_strict(file), "`weights_only` reads no file of this format",
               "Have it saved again with `torch.save`.");
}

static bool has_word(const Head *head, const char *lower_case) {
  Head lowered = *head;
  for (size_t i = 0; i < head->length; i++)
    lowered.bytes[i] = (char)tolower((unsigned char)head->bytes[i]);
  return strstr(lowered.bytes, lower_case) != NULL;
}

static bool is_text(const Head *head) {
  for (size_t i = 0; i < head->length; i++)
    if ((unsigned char)head->bytes[i] < ' ' && !isspace((unsigned char)head->bytes[i]))
      return false;
  return true;
}

static void name_text_file(SavedFile *file, const Head *head) {
  const char *start = head->bytes + strspn(head->bytes, " \t\r\n\xEF\xBB\xBF");
  if (*start == '<') {
    bool is_xml = has_word(head, "<?xml") && !has_word(head, "html");
    add_stranger(file, is_xml ? "an XML document" : "an HTML page", DOWNLOAD_HELP);
    return;
  }
  int length = (int)strcspn(start, "\r\n");
  add_stranger(file,
               arena_printf(file->arena, "%s, which starts with `%.*s`",
                            *start == '{' ? "JSON" : "text", length < 60 ? length : 60, start),
               "If it was downloaded, this is the server's answer, and not the file.");
}

static void name_stranger(SavedFile *file, const Head *head) {
  static const char ZEROS[HEAD_SIZE];
  size_t marks = strspn(head->bytes, "\xEF\xBB\xBF") == 3 ? 3 : 0;
  for (size_t i = 0; i < COUNT_OF(STRANGERS); i++) {
    if (!has_at(head, marks, STRANGERS[i].bytes, STRANGERS[i].length)) continue;
    add_stranger(file, STRANGERS[i].what, STRANGERS[i].help);
    return;
  }
  if (!head->length)
    add_damage(file, "the file is empty");
  else if (has_at(head, 0, ZEROS, head->length))
    add_damage(file, "the file starts with zeros, as one does that was never fully written");
  else if (is_text(head))
    name_text_file(file, head);
  else
    add_stranger(file, "in no format that `torch.load` reads", NULL);
}

// Protocols 0 and 1 have no signature. Prose can be a pickle by chance, but does not end with it.
static bool is_old_pickle(SavedFile *file, Stream *stream) {
  Pickle pickle = pickle_read(stream, file->arena);
  bool makes_calls = false;
  array_each (global, &pickle.globals)
    makes_calls |= (*global)->is_called && is_dotted_name((*global)->full_name);
  bool is_pickle = makes_calls || (pickle.root && stream_left(stream) <= 2);
  stream->at = 0;
  return is_pickle;
}

static void read_plain_pickle(SavedFile *file, Stream *stream) {
  file->defies_allow_lists = true;
  if (read_pickle(file, stream))
    add_obstacle(file, "format", true,
                 "`torch.load` does not read a plain pickle, only what `torch.save` wrote", NULL);
}

// From 2.13 the extension decides which reader torch.load takes.
static void check_extension(SavedFile *file) {
  bool claims_safetensors = name_ends_with(name_of(file->path), ".safetensors");
  if (file->format == FORMAT_SAFETENSORS && claims_safetensors) {
    file->record.loader = "safetensors.torch.load_file";
  } else if (file->format == FORMAT_SAFETENSORS) {
    add_obstacle(file, "format", true, "`torch.load` takes the file for a pickle, by its name",
                 "Read it with `safetensors.torch.load_file`, and let its name end in "
                 "`.safetensors`.");
  } else if (claims_safetensors && file->format != FORMAT_OTHER) {
    add_obstacle(file, "format", file->torch.newest >= SAFETENSORS_BY_EXTENSION,
                 "the name ends in `.safetensors`, but safetensors cannot read the file, and from "
                 "2.13 `torch.load` goes by the name too",
                 "Let its name end in `.pt`.");
  }
}

void read_format(SavedFile *file, Stream *stream) {
  Head head = head_of(stream);
  file->format = format_of(&head);
  if (file->format == FORMAT_OTHER && is_old_pickle(file, stream)) file->format = FORMAT_PICKLE;
  switch (file->format) {
  case FORMAT_ZIP: read_zip(file, stream); break;
  case FORMAT_LEGACY: read_legacy(file, stream); break;
  case FORMAT_TAR: read_tar(file, stream); break;
  case FORMAT_PICKLE: read_plain_pickle(file, stream); break;
  case FORMAT_SAFETENSORS: read_safetensors(file, stream); break;
  default: name_stranger(file, &head);
  }
  check_extension(file);
  if (file->pickle.has_undecodable_text)
    add_obstacle(file, "format", true, "Python 2 wrote the file, with strings that are not UTF-8",
                 "Load it with `encoding=\"latin1\"`.");
}
