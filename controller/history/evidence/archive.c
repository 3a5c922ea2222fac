// Packs and unpacks ZIP files with libarchive. No path in an archive ever reaches the file system.
#include "controller/history/evidence/archive.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <jansson.h>
#include <locale.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { ENTRIES_MAX = 10000, FILE_MB_MAX = 32, TOTAL_MB_MAX = 256, BLOCK_BYTES = 65536 };

bool evidence_is_archive(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISREG(status.st_mode);
    const char *ending = strrchr(path, '.');
    return ending && strcasecmp(ending, ".zip") == 0;
}

static bool fail_for(struct archive *archive, ErrorKind kind, Error *error)
{
    const char *reason = archive_error_string(archive);
    return FAIL(error, kind, "%s", reason ? reason : "it is damaged");
}

typedef struct {
    struct archive *archive;
    const char *folder;
} Packer;

static bool pack_file(void *context, const char *name, const void *bytes, size_t size, Error *error)
{
    const Packer *packer = context;
    char path[PATH_MAX];
    if (!file_join_path(path, packer->folder, name, error))
        return false;
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return FAIL(error, ERROR_FAILED, "out of memory");
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    const bool ok = archive_write_header(packer->archive, entry) == ARCHIVE_OK &&
                    archive_write_data(packer->archive, bytes, size) == (la_ssize_t)size;
    archive_entry_free(entry);
    return ok || fail_for(packer->archive, ERROR_FAILED, error);
}

// Nearly all of the bytes are JPEG, which does not shrink, so nothing is compressed.
static bool pack_into(FILE *stream, EvidenceSource *source, void *context, Packer *packer,
                      Error *error)
{
    struct archive *archive = packer->archive;
    if (archive_write_set_format_zip(archive) != ARCHIVE_OK ||
        archive_write_zip_set_compression_store(archive) != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(archive, 1) != ARCHIVE_OK ||
        archive_write_open_FILE(archive, stream) != ARCHIVE_OK)
        return fail_for(archive, ERROR_FAILED, error);
    if (!source(context, pack_file, packer, error))
        return false;
    return archive_write_close(archive) == ARCHIVE_OK || fail_for(archive, ERROR_FAILED, error);
}

char *evidence_pack(EvidenceSource *source, void *context, const char *folder, size_t *size,
                    Error *error)
{
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    Packer packer = {archive_write_new(), folder};
    bool ok = stream && packer.archive ? pack_into(stream, source, context, &packer, error)
                                       : FAIL(error, ERROR_FAILED, "out of memory");
    archive_write_free(packer.archive);
    if (stream && fclose(stream) != 0)
        ok = FAIL(error, ERROR_FAILED, "out of memory");
    if (ok)
        return bytes;
    free(bytes);
    return NULL;
}

typedef struct {
    struct archive *archive;
    bool (*is_wanted)(const char *name);
    EvidenceSink *sink;
    void *context;
    json_t *seen; // the names so far, as keys
    char *bytes; // of the present file
    size_t capacity, total;
} Unpacker;

// The sizes that an archive states may be false, so the limits are on what really comes out.
static bool read_file(Unpacker *unpacker, size_t *size, Error *error)
{
    for (*size = 0; cancel_check(error);) {
        char *bytes =
            memory_grow(unpacker->bytes, &unpacker->capacity, *size + BLOCK_BYTES, 1, error);
        if (!bytes)
            return false;
        unpacker->bytes = bytes;
        const la_ssize_t count = archive_read_data(unpacker->archive, bytes + *size, BLOCK_BYTES);
        if (count <= 0)
            return count == 0 || fail_for(unpacker->archive, ERROR_INPUT, error);
        *size += (size_t)count;
        unpacker->total += (size_t)count;
        if (*size > (size_t)FILE_MB_MAX << 20 || unpacker->total > (size_t)TOTAL_MB_MAX << 20)
            return FAIL(error, ERROR_INPUT, "the limits are %d MiB for a file and %d MiB for all",
                        FILE_MB_MAX, TOTAL_MB_MAX);
    }
    return false;
}

static bool unpack_entry(Unpacker *unpacker, struct archive_entry *entry, Error *error)
{
    const char *path = archive_entry_pathname(entry);
    const char *name = path ? basename(path) : "";
    if (!unpacker->is_wanted(name))
        return true;
    if (archive_entry_filetype(entry) != AE_IFREG)
        return FAIL(error, ERROR_INPUT, "%s is not a plain file", name);
    if (json_object_get(unpacker->seen, name))
        return FAIL(error, ERROR_INPUT, "it has %s twice, but evidence is of one attempt", name);
    json_object_set_new(unpacker->seen, name, json_true());
    size_t size = 0;
    if (!read_file(unpacker, &size, error))
        return FAIL_IN(error, "%s", name);
    return unpacker->sink(unpacker->context, name, unpacker->bytes, size, error);
}

static bool unpack_all(Unpacker *unpacker, const char *path, Error *error)
{
    archive_read_support_format_zip_seekable(unpacker->archive);
    if (archive_read_open_filename(unpacker->archive, path, BLOCK_BYTES) != ARCHIVE_OK)
        return FAIL(error, ERROR_INPUT, "it cannot be read as a whole ZIP file");
    for (int entries = 0; entries <= ENTRIES_MAX; entries++) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return fail_for(unpacker->archive, ERROR_INPUT, error);
        if (!unpack_entry(unpacker, entry, error))
            return false;
    }
    return FAIL(error, ERROR_INPUT, "it has over %d files", ENTRIES_MAX);
}

bool evidence_unpack(const char *path, bool (*is_wanted)(const char *name), EvidenceSink *sink,
                     void *context, Error *error)
{
    Unpacker unpacker = {.archive = archive_read_new(),
                         .is_wanted = is_wanted,
                         .sink = sink,
                         .context = context,
                         .seen = json_object()};
    // libarchive drops a path that the thread's locale cannot spell.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    const bool ok = unpacker.archive && unpacker.seen ? unpack_all(&unpacker, path, error)
                                                      : FAIL(error, ERROR_FAILED, "out of memory");
    archive_read_free(unpacker.archive);
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    json_decref(unpacker.seen);
    free(unpacker.bytes);
    return ok || FAIL_IN(error, "%s", path);
}
