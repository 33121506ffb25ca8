// Since 1.6 torch.save writes a zip archive with one folder, which holds `data.pkl`, `version` and
// a file in `data/` for each storage. Only the directory and the pickle are read.

#include <inttypes.h>
#include <unzip.h>

#include "base/file.h"
#include "checkpoint/saved.h"

enum { MAX_MEMBERS = 1000000, MAX_MEMBER_NAME = 1024, MAX_INFLATED_MEBIBYTES = 256, CHUNK = 16384 };

typedef struct {
  unz64_file_pos position;
  uint64_t size;
  bool is_stored;
} Member;

typedef struct {
  SavedFile *file;
  Stream *stream;
  unzFile zip;
  Name folder;              // of the first member, with its slash
  Map members;              // in that folder, by their names within it
  const char *telling_name; // of a member that shows what another kind of archive is
} Archive;

/* minizip reads through these. */

static voidpf on_open(voidpf stream, const void *path, int mode) {
  (void)path, (void)mode;
  return stream;
}

static uLong on_read(voidpf stream, voidpf file, void *out, uLong wanted) {
  (void)file;
  return (uLong)stream_read(stream, out, wanted);
}

static ZPOS64_T on_tell(voidpf stream, voidpf file) {
  (void)file;
  return ((Stream *)stream)->at;
}

static long on_seek(voidpf opaque, voidpf file, ZPOS64_T offset, int origin) {
  (void)file;
  Stream *stream = opaque;
  if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += stream->at;
  stream->at = origin == ZLIB_FILEFUNC_SEEK_END ? stream->size + offset : offset;
  return 0;
}

static int on_close_or_error(voidpf stream, voidpf file) {
  (void)stream, (void)file;
  return 0;
}

static void note_member(Archive *archive, Name name, const unz_file_info64 *info) {
  Arena *arena = archive->file->arena;
  name.data = name_text(arena, name);
  if (!archive->folder.data) {
    const char *slash = strchr(name.data, '/');
    archive->folder = name_of_bytes(name.data, slash ? (size_t)(slash + 1 - name.data) : 0);
  }
  if (!archive->telling_name ||
      name_in_list(name_last_part(name), "pt pth ckpt bin pkl safetensors"))
    archive->telling_name = name.data;
  if (strncmp(name.data, archive->folder.data, archive->folder.length) != 0) {
    archive->folder.length = 0;
    return;
  }
  Member *member = arena_new(arena, Member);
  *member = (Member){.size = info->uncompressed_size, .is_stored = !info->compression_method};
  unzGetFilePos64(archive->zip, &member->position);
  map_put(arena, &archive->members, name_of(name.data + archive->folder.length), member);
}

static bool list_members(Archive *archive) {
  int status = unzGoToFirstFile(archive->zip);
  for (int count = 0; status == UNZ_OK; count++, status = unzGoToNextFile(archive->zip)) {
    if (count == MAX_MEMBERS ||
        archive->file->arena->reserved > (size_t)MAX_PICKLE_MEBIBYTES * MEBIBYTE) {
      archive->file->limit =
          arena_printf(archive->file->arena, "it has more than %d members", count);
      return false;
    }
    char name[MAX_MEMBER_NAME + 1] = "";
    unz_file_info64 info;
    status = unzGetCurrentFileInfo64(archive->zip, &info, name, MAX_MEMBER_NAME, NULL, 0, NULL, 0);
    if (status != UNZ_OK) break;
    note_member(archive, name_of(name), &info);
    // minizip takes a count of 65535 for one that overflowed, and would read on past the end.
    unz_global_info64 whole;
    unzGetGlobalInfo64(archive->zip, &whole);
    if ((uint64_t)count + 1 == whole.number_entry) return true;
  }
  add_damage(archive->file, "the directory of the zip archive is corrupt");
  return false;
}

static const Member *member_named(const Archive *archive, const char *name) {
  return archive->folder.length ? map_get(&archive->members, name_of(name)) : NULL;
}

// PyTorch stores its members as they are, so this is for an archive that was packed again.
static bool read_deflated_pickle(const Archive *archive) {
  Buffer bytes = {0};
  char chunk[CHUNK];
  int count = 0;
  while (bytes.length <= (size_t)MAX_INFLATED_MEBIBYTES * MEBIBYTE &&
         (count = unzReadCurrentFile(archive->zip, chunk, sizeof chunk)) > 0)
    buffer_append(&bytes, chunk, (size_t)count);
  if (count > 0)
    archive->file->limit =
        arena_printf(archive->file->arena, "its pickle unpacks to more than the limit of %d MiB",
                     MAX_INFLATED_MEBIBYTES);
  Stream stream = stream_of_bytes(buffer_text(&bytes), bytes.length);
  bool is_read = count <= 0 && read_pickle(archive->file, &stream);
  buffer_free(&bytes);
  return is_read;
}

static bool read_member_pickle(const Archive *archive, const Member *member) {
  if (unzGoToFilePos64(archive->zip, &member->position) != UNZ_OK ||
      unzOpenCurrentFile(archive->zip) != UNZ_OK) {
    add_damage(archive->file, "the pickle cannot be taken out of the zip archive");
    return false;
  }
  if (!member->is_stored) return read_deflated_pickle(archive);
  Stream *stream = archive->stream;
  uint64_t whole_size = stream->size;
  stream->at = unzGetCurrentFileZStreamPos64(archive->zip);
  if (member->size < stream_left(stream)) stream->size = stream->at + member->size;
  bool is_read = read_pickle(archive->file, stream);
  stream->size = whole_size;
  return is_read;
}

static void check_storages(const Archive *archive) {
  SavedFile *file = archive->file;
  Storages storages = storages_of(file);
  array_each (storage, &storages) {
    const char *name = arena_printf(file->arena, "data/%s", storage->key);
    const Member *member = member_named(archive, name);
    if (member && member->size >= storage->bytes) continue;
    add_damage(file, arena_printf(file->arena, "`%s`, which holds a tensor's data, is %s", name,
                                  member ? "too short" : "not in the archive"));
    return;
  }
}

static void name_other_archive(const Archive *archive) {
  const char *member = archive->telling_name;
  const char *help = "Unpack it, and load the checkpoint that is in it.";
  if (name_ends_with(name_of(member), ".npy")) help = "Read it with `numpy.load`.";
  if (name_ends_with(name_of(member), "data.pkl"))
    help = "It looks like a checkpoint that was unpacked and packed again. Use the original, or "
           "pack it so that all of it lies in one folder of the archive.";
  if (member_named(archive, "archive_format") ||
      member_named(archive, "serialized_exported_program.json"))
    help = "Read it with `torch.export.load`.";
  if (member_named(archive, ".data/extern_modules"))
    help = "Read it with `torch.package.PackageImporter`.";
  archive->file->format = FORMAT_OTHER;
  add_obstacle(
      archive->file, "format", true,
      arena_printf(archive->file->arena,
                   "the file is a zip archive that `torch.save` did not write; it holds `%s`",
                   member),
      help);
}

static void read_archive(Archive *archive) {
  SavedFile *file = archive->file;
  if (!list_members(archive)) return;
  const Member *pickle = member_named(archive, "data.pkl");
  if (!pickle) {
    name_other_archive(archive);
    return;
  }
  if (member_named(archive, "constants.pkl")) {
    file->format = FORMAT_TORCHSCRIPT;
    file->defies_allow_lists = true;
    if (is_strict(file))
      add_obstacle(file, "format", true, "`weights_only` reads no TorchScript archive",
                   "Read it with `torch.jit.load` if you trust it, as it holds code.");
  }
  if (!member_named(archive, "version") && !member_named(archive, ".data/version"))
    add_damage(file, "the archive lacks the member `version`");
  if (read_member_pickle(archive, pickle)) check_storages(archive);
}

// minizip needs only the zip64 records, but PyTorch also the 22 bytes after their locator.
static bool lacks_last_record(Stream *stream) {
  enum { LOCATOR_SIZE = 20, LAST_RECORD_SIZE = 22 };
  char tail[LOCATOR_SIZE + LAST_RECORD_SIZE - 1];
  stream->at = stream->size > sizeof tail ? stream->size - sizeof tail : 0;
  Name read = {tail, (uint32_t)stream_read(stream, tail, sizeof tail)};
  return name_contains(read, "PK\6\7");
}

void read_zip(SavedFile *file, Stream *stream) {
  zlib_filefunc64_def reader = {on_open,           on_read,           NULL,  on_tell, on_seek,
                                on_close_or_error, on_close_or_error, stream};
  Archive archive = {file, stream, lacks_last_record(stream) ? NULL : unzOpen2_64("", &reader)};
  if (!archive.zip) {
    add_damage(file, arena_printf(file->arena,
                                  "the file is cut short: it starts as a zip archive, but after "
                                  "%" PRIu64 " bytes the directory at the end is missing",
                                  stream->size));
    return;
  }
  read_archive(&archive);
  unzClose(archive.zip);
}
