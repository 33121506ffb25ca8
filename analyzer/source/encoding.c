// Decodes Python files as CPython does: UTF-8, unless a comment in the first two lines names
// another encoding. Latin-1 is converted here, and the others by the system.

#include "source/encoding.h"

#include <ctype.h>

#include "base/code_page.h"
#include "base/utf8.h"

enum { MAX_COOKIE = 40 };

struct Encoding {
  const char *python_names; // in lower case, without `-` and `_`
  const char *iconv_names;  // C libraries differ: the first that is known is used
};

static const char UTF8_NAMES[] = "utf8 utf8sig utf u8 cp65001 ascii usascii 646 us";

static const Encoding ENCODINGS[] = {
    {"latin1 latin l1 iso88591 isolatin1 8859 iso8859 cp819", NULL},
    {"gbk cp936 ms936 936", "GBK CP936"},
    {"gb2312 euccn chinese gb231280", "GB2312 EUC-CN"},
    {"gb18030 gb180302000", "GB18030"},
    {"big5 big5tw csbig5", "BIG5"},
    {"cp950 ms950 950", "CP950 BIG5"},
    {"big5hkscs hkscs", "BIG5-HKSCS"},
    // CP932 first: under its own name, some libraries read Shift JIS's `\` as a yen sign.
    {"shiftjis sjis csshiftjis cp932 ms932 932 mskanji windows31j", "CP932 SHIFT_JIS"},
    {"eucjp ujis", "EUC-JP"},
    {"iso2022jp csiso2022jp", "ISO-2022-JP"},
    {"euckr korean ksc5601 ksc56011987 ksx1001", "EUC-KR"},
    {"cp949 ms949 949 uhc", "CP949 EUC-KR"},
    {"cp874 tis620 iso885911 thai", "CP874 TIS-620"},
    {"koi8r", "KOI8-R"},
    {"koi8u", "KOI8-U"},
    {"macroman macintosh", "MACINTOSH"},
    {"cp437 ibm437 437", "CP437"},
    {"cp850 ibm850 850", "CP850"},
    {"cp866 ibm866 866", "CP866"},
    {"cp1250 windows1250 1250", "CP1250"},
    {"cp1251 windows1251 1251", "CP1251"},
    {"cp1252 windows1252 1252", "CP1252"},
    {"cp1253 windows1253 1253", "CP1253"},
    {"cp1254 windows1254 1254", "CP1254"},
    {"cp1255 windows1255 1255", "CP1255"},
    {"cp1256 windows1256 1256", "CP1256"},
    {"cp1257 windows1257 1257", "CP1257"},
    {"cp1258 windows1258 1258", "CP1258"},
    {"iso88592 latin2 l2", "ISO-8859-2"},
    {"iso88593 latin3 l3", "ISO-8859-3"},
    {"iso88594 latin4 l4", "ISO-8859-4"},
    {"iso88595 cyrillic", "ISO-8859-5"},
    {"iso88596 arabic", "ISO-8859-6"},
    {"iso88597 greek", "ISO-8859-7"},
    {"iso88598 hebrew", "ISO-8859-8"},
    {"iso88599 latin5 l5", "ISO-8859-9"},
    {"iso885910 latin6 l6", "ISO-8859-10"},
    {"iso885913 latin7 l7", "ISO-8859-13"},
    {"iso885914 latin8 l8", "ISO-8859-14"},
    {"iso885915 latin9 l9", "ISO-8859-15"},
    {"iso885916 latin10 l10", "ISO-8859-16"},
};

#define SIGNATURE(bytes, what)                                                                     \
  { bytes, sizeof(bytes) - 1, what }

static const struct {
  const char *bytes;
  size_t length;
  const char *what;
} SIGNATURES[] = {
    SIGNATURE("\xFF\xFE\0\0", "encoded as UTF-32, which Python cannot read; save it as UTF-8"),
    SIGNATURE("\0\0\xFE\xFF", "encoded as UTF-32, which Python cannot read; save it as UTF-8"),
    SIGNATURE("\xFF\xFE", "encoded as UTF-16, which Python cannot read; save it as UTF-8"),
    SIGNATURE("\xFE\xFF", "encoded as UTF-16, which Python cannot read; save it as UTF-8"),
    SIGNATURE("PK\3\4", "a zip archive, not text"),
    SIGNATURE("\x1F\x8B", "a gzip archive, not text"),
    SIGNATURE("\177ELF", "a compiled program, not text"),
    SIGNATURE("\0\5\x16\7", "a macOS resource fork, not text"),
    SIGNATURE("version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the file"),
};

size_t bom_length(const char *bytes, size_t length) {
  return length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

// Every byte of every file passes here, so ASCII is skipped by the block.
static size_t ascii_prefix(const char *bytes, size_t length) {
  size_t i = 0;
  for (uint64_t words[4]; i + sizeof words <= length; i += sizeof words) {
    memcpy(words, bytes + i, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080)) break;
  }
  while (i < length && !(bytes[i] & 0x80)) i++;
  return i;
}

static size_t utf8_prefix(const char *bytes, size_t length) {
  size_t i = 0;
  while ((i += ascii_prefix(bytes + i, length - i)) < length) {
    size_t size = utf8_length(bytes + i);
    if (!size) break;
    i += size;
  }
  return i;
}

static uint32_t line_of(const char *bytes, size_t offset) {
  uint32_t line = 1;
  for (size_t i = 0; i < offset; i++)
    line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
  return line;
}

// The NAME of "coding: NAME" or "coding=NAME" in a comment.
static Name cookie_in(const char *at, const char *end) {
  static const char WORD[] = "coding";
  for (; (at = name_find((Name){at, (uint32_t)(end - at)}, name_of(WORD)));) {
    at += strlen(WORD);
    if (at == end || (*at != ':' && *at != '=')) continue;
    do at++;
    while (at < end && (*at == ' ' || *at == '\t'));
    const char *start = at;
    while (at < end && (isalnum((unsigned char)*at) || *at == '-' || *at == '_' || *at == '.'))
      at++;
    if (at > start) return name_of_bytes(start, (size_t)(at - start));
  }
  return (Name){0};
}

static Name find_cookie(const char *at, size_t length) {
  const char *end = at + length;
  for (int line = 0; line < 2; line++) {
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\f')) at++;
    if (at == end || (*at != '#' && *at != '\n' && *at != '\r')) break;
    const char *start = at;
    while (at < end && *at != '\n' && *at != '\r') at++;
    Name cookie = cookie_in(start, at);
    if (cookie.length || at == end) return cookie;
    at += at + 1 < end && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
  }
  return (Name){0};
}

// The cookie as the tables spell it, without the line-end suffix that Emacs adds.
static Name simplified(Name cookie, char letters[MAX_COOKIE]) {
  static const char *const SUFFIXES[] = {"unix", "dos", "mac"};
  size_t length = 0;
  for (uint32_t i = 0; i < cookie.length && length < MAX_COOKIE; i++)
    if (isalnum((unsigned char)cookie.data[i]))
      letters[length++] = (char)tolower((unsigned char)cookie.data[i]);
  Name name = name_of_bytes(letters, length);
  for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
    if (name_ends_with(name, SUFFIXES[i]))
      return name_of_bytes(letters, length - strlen(SUFFIXES[i]));
  return name;
}

static bool means_utf8(Name cookie) {
  char letters[MAX_COOKIE] = {0};
  return !cookie.length || name_in_list(simplified(cookie, letters), UTF8_NAMES);
}

void disarm_cookies(char *bytes, size_t length) {
  size_t bom = bom_length(bytes, length);
  for (Name cookie; !means_utf8(cookie = find_cookie(bytes + bom, length - bom));)
    for (char *at = bytes + (cookie.data - bytes); !strchr("\r\n", *at); at++)
      if (!(*at & 0x80)) *at = '?';
}

static const Encoding *encoding_named(Name cookie) {
  char letters[MAX_COOKIE] = {0};
  Name name = simplified(cookie, letters);
  for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++)
    if (name_in_list(name, ENCODINGS[i].python_names)) return &ENCODINGS[i];
  return NULL;
}

// As code_page_convert, under the first of the encoding's names that the system knows.
static size_t convert(const Encoding *encoding, Direction direction, const char *bytes,
                      size_t length, size_t most, Buffer *out) {
  const char *names = encoding->iconv_names;
  size_t read = SIZE_MAX;
  for (Name word; read == SIZE_MAX && next_word(&names, &word);) {
    char name[MAX_COOKIE] = {0};
    memcpy(name, word.data, word.length);
    read = code_page_convert(name, direction, bytes, length, most, out);
  }
  return read;
}

// As convert, to UTF-8.
static size_t decode(const Encoding *encoding, const char *bytes, size_t length, size_t most,
                     Buffer *text) {
  if (!encoding->iconv_names) {
    size_t i = 0;
    while (i < length && text->length < most) utf8_append(text, (unsigned char)bytes[i++]);
    return i;
  }
  return convert(encoding, TO_UTF8, bytes, length, most, text);
}

void decode_if_utf16(Buffer *text) {
  static const Encoding UTF16 = {"utf16", "UTF-16"};
  const char *bytes = buffer_text(text);
  if (strncmp(bytes, "\xFF\xFE", 2) != 0 && strncmp(bytes, "\xFE\xFF", 2) != 0) return;
  Buffer decoded = {0};
  bool is_whole = decode(&UTF16, bytes, text->length, SIZE_MAX, &decoded) == text->length;
  buffer_free(is_whole ? text : &decoded);
  if (is_whole) *text = decoded;
}

size_t encoded_length(const Encoding *encoding, const char *bytes, size_t length,
                      size_t text_length) {
  if (!encoding) return text_length < length ? text_length : length;
  Buffer text = {0};
  size_t read = decode(encoding, bytes, length, text_length, &text);
  buffer_free(&text);
  return read < length ? read : length;
}

static bool encode_latin1(const char *text, size_t length, Buffer *bytes) {
  for (size_t i = 0; i < length; i++) {
    unsigned char lead = (unsigned char)text[i];
    if (lead >= 0x80 && (lead > 0xC3 || i + 1 == length)) return false;
    buffer_add_char(bytes, (char)(lead < 0x80 ? lead : lead << 6 | (text[++i] & 0x3F)));
  }
  return true;
}

bool encode_text(const Encoding *encoding, const char *text, size_t length, Buffer *bytes) {
  if (!encoding || ascii_prefix(text, length) == length) {
    buffer_append(bytes, text, length);
    return true;
  }
  if (!encoding->iconv_names) return encode_latin1(text, length, bytes);
  return convert(encoding, FROM_UTF8, text, length, SIZE_MAX, bytes) == length;
}

static const char *signature_of(const char *bytes, size_t length) {
  for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++)
    if (length >= SIGNATURES[i].length && !memcmp(bytes, SIGNATURES[i].bytes, SIGNATURES[i].length))
      return SIGNATURES[i].what;
  return NULL;
}

bool is_plain_text(const char *bytes, size_t length) {
  return !bom_length(bytes, length) && !memchr(bytes, '\r', length) &&
         !memchr(bytes, '\0', length) && utf8_prefix(bytes, length) == length &&
         !signature_of(bytes, length) && means_utf8(find_cookie(bytes, length));
}

bool require_text(Source *source, const char *bytes, size_t length) {
  const char *what = signature_of(bytes, length);
  if (what) return source_refuse(source, 0, "%s", what);
  const char *nul = memchr(bytes, '\0', length);
  if (!nul) return true;
  if (length >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] && !bytes[0] != !bytes[1])
    return source_refuse(source, 0, "%s", signature_of("\xFF\xFE", 2));
  return source_refuse(source, line_of(bytes, (size_t)(nul - bytes)),
                       "holds a NUL byte, so it is binary data and not Python text");
}

// Python imports a file that has stray bytes only in its comments. Each becomes a `?`.
static bool repair_comments(Source *source, Buffer *text) {
  size_t comment_end = 0;
  for (size_t i = 0; (i += utf8_prefix(text->data + i, text->length - i)) < text->length;) {
    if (i >= comment_end) {
      size_t start = i;
      while (start && !strchr("#\r\n", text->data[start])) start--;
      if (text->data[start] != '#')
        return source_refuse(source, line_of(text->data, i),
                             "not valid UTF-8 (byte 0x%02X); save it as UTF-8, or name its "
                             "encoding in a `# coding:` comment",
                             (unsigned char)text->data[i]);
      comment_end = i + strcspn(text->data + i, "\r\n");
    }
    text->data[i] = '?';
  }
  return true;
}

static void unify_line_ends(Buffer *text) {
  size_t kept = 0;
  for (size_t i = 0; i < text->length; i++) {
    bool is_return = text->data[i] == '\r';
    if (is_return && text->data[i + 1] == '\n') continue;
    text->data[kept++] = (char)(is_return ? '\n' : text->data[i]);
  }
  buffer_truncate(text, kept);
}

static bool decode_declared(Source *source, Name cookie, const char *bytes, size_t length,
                            Buffer *text) {
  const Encoding *encoding = encoding_named(cookie);
  size_t read = encoding ? decode(encoding, bytes, length, SIZE_MAX, text) : SIZE_MAX;
  if (cookie.length > MAX_COOKIE) cookie.length = MAX_COOKIE;
  if (read == length && utf8_prefix(text->data, text->length) == text->length) {
    source->layout->encoding = encoding;
    return true;
  }
  if (read < length)
    return source_refuse(source, line_of(bytes, read),
                         "not valid in its declared encoding `%.*s` (byte 0x%02X)",
                         NAME_ARG(cookie), (unsigned char)bytes[read]);
  if (ascii_prefix(bytes, length) < length)
    return source_refuse(source, line_of(bytes, (size_t)(cookie.data - bytes)),
                         "the encoding `%.*s` is not supported%s; save the file as UTF-8",
                         NAME_ARG(cookie), encoding ? " by this system's C library" : "");
  buffer_append(text, bytes, length);
  return true;
}

bool decode_python(Source *source, const char *bytes, size_t length, Buffer *text) {
  if (!require_text(source, bytes, length)) return false;
  size_t bom = bom_length(bytes, length);
  Name cookie = find_cookie(bytes + bom, length - bom);
  if (means_utf8(cookie)) {
    buffer_append(text, bytes + bom, length - bom);
    if (!repair_comments(source, text)) return false;
  } else if (bom) {
    return source_refuse(source, 1, "starts with UTF-8's byte order mark, but declares `%.*s`",
                         NAME_ARG(cookie));
  } else if (!decode_declared(source, cookie, bytes, length, text)) {
    return false;
  }
  unify_line_ends(text);
  return true;
}
