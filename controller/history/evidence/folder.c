// Writes and reads the files that hold the evidence of an attempt, as a folder or as an archive.
#include "controller/history/evidence/folder.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/rig.h"
#include "controller/history/evidence/archive.h"
#include "controller/history/kind.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

enum { RECORD_BYTES_MAX = 4 << 20, FRAMES_MAX = 4096 };

typedef struct {
    History *history;
    json_t *record;
} StoredAttempt;

typedef struct {
    EvidenceSink *sink;
    void *context;
    json_t *frames;
} FrameWriter;

TextExcerpt evidence_frame_name(size_t index)
{
    TextExcerpt name = {""};
    text_append(name.text, sizeof name.text, "frame-%03zu.jpg", index + 1);
    return name;
}

static bool write_file(void *folder, const char *name, const void *bytes, size_t size, Error *error)
{
    char path[PATH_MAX];
    return file_join_path(path, folder, name, error) &&
           file_replace(path, &(FilePart){bytes, size}, 1, error);
}

static bool write_frame(void *context, json_t *about, const void *jpeg, size_t size, Error *error)
{
    const FrameWriter *writer = context;
    const TextExcerpt name = evidence_frame_name(json_array_size(writer->frames));
    json_object_set_new(about, "file", json_string(name.text));
    json_array_append(writer->frames, about);
    return cancel_check(error) && writer->sink(writer->context, name.text, jpeg, size, error);
}

static bool is_empty(const char *folder)
{
    DIR *listing = opendir(folder);
    int entries = 0;
    while (listing && entries <= 2 && readdir(listing))
        entries++;
    if (listing)
        closedir(listing);
    return entries <= 2;
}

bool evidence_is_unconfirmed(const json_t *record)
{
    return attempt_kind_is_unconfirmed(
        attempt_kind_named(json_string_value(json_object_get(record, "kind"))));
}

static int least_version(const json_t *record)
{
    const bool needs_2 = evidence_is_unconfirmed(record) || json_object_get(record, "solves") ||
                         json_object_get(record, "rests_on_upright");
    return needs_2 ? EVIDENCE_VERSION : 1;
}

static bool give_files(void *stored_attempt, EvidenceSink *sink, void *context, Error *error)
{
    const StoredAttempt *stored = stored_attempt;
    json_t *record = stored->record;
    if (!history_add_solves(stored->history, record, error))
        return false;
    FrameWriter writer = {sink, context, json_array()};
    json_object_set_new(record, "frames", writer.frames);
    json_object_set_new(record, "evidence_version", json_integer(least_version(record)));
    const json_t *rig = json_object_get(record, "configuration");
    if (!sink(context, "rig.ini", json_string_value(rig), json_string_length(rig), error) ||
        !history_each_frame(stored->history, json_integer_value(json_object_get(record, "id")),
                            write_frame, &writer, error))
        return false;
    char *text = json_dumps(record, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    const bool ok = text ? sink(context, "attempt.json", text, strlen(text), error)
                         : FAIL(error, ERROR_FAILED, "out of memory");
    free(text);
    return ok;
}

char *evidence_archive(History *history, json_t *record, size_t *size, Error *error)
{
    char folder[32] = "";
    text_append(folder, sizeof folder, "attempt-%lld",
                json_integer_value(json_object_get(record, "id")));
    return evidence_pack(give_files, &(StoredAttempt){history, record}, folder, size, error);
}

static bool write_archive(History *history, json_t *record, const char *path, Error *error)
{
    if (access(path, F_OK) == 0)
        return FAIL(error, ERROR_INPUT, "\"%s\" exists already; give a new name", path);
    FilePart archive = {0};
    char *bytes = evidence_archive(history, record, &archive.size, error);
    archive.bytes = bytes;
    const bool ok = bytes && file_replace(path, &archive, 1, error);
    free(bytes);
    return ok;
}

bool evidence_write(History *history, json_t *record, const char *path, Error *error)
{
    if (evidence_is_archive(path))
        return write_archive(history, record, path, error);
    if (!*path || !is_empty(path))
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a new or empty folder", path);
    return file_make_folders(path, error) &&
           give_files(&(StoredAttempt){history, record}, write_file, (char *)path, error);
}

char *evidence_make_temporary_folder(Error *error)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    char path[PATH_MAX];
    if (!file_join_path(path, parent, "fourfold-evidence-XXXXXX", error))
        return NULL;
    char *folder = strdup(path);
    if (folder && mkdtemp(folder))
        return folder;
    error_record(error, ERROR_FAILED, "cannot make a folder in %s: %s", parent, strerror(errno));
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void evidence_remove_temporary_folder(char *folder)
{
    if (folder)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

static bool is_evidence_file(const char *name)
{
    return fnmatch("@(attempt.json|rig.ini|frame-[0-9][0-9][0-9]?([0-9]).jpg)", name,
                   FNM_EXTMATCH) == 0;
}

static bool unpack(AttemptEvidence *evidence, const char *archive, Error *error)
{
    if (access(archive, R_OK) != 0)
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", archive, strerror(errno));
    evidence->folder = evidence->unpacked = evidence_make_temporary_folder(error);
    return evidence->unpacked &&
           evidence_unpack(archive, is_evidence_file, write_file, evidence->unpacked, error);
}

static bool read_folder(AttemptEvidence *evidence, Error *error)
{
    const char *folder = evidence->folder;
    char path[PATH_MAX];
    char *text = file_join_path(path, folder, "attempt.json", error)
                     ? file_read_text(path, RECORD_BYTES_MAX, error)
                     : NULL;
    if (!text)
        return false;
    json_error_t fault;
    evidence->record = json_loads(text, 0, &fault);
    free(text);
    if (!evidence->record)
        return FAIL(error, ERROR_INPUT, "%s: line %d: %s", path, fault.line, fault.text);
    const json_int_t version =
        json_integer_value(json_object_get(evidence->record, "evidence_version"));
    if (version < 1 || json_array_size(json_object_get(evidence->record, "frames")) > FRAMES_MAX)
        return FAIL(error, ERROR_INPUT, "%s was not written by fourfold history --evidence", path);
    if (version > EVIDENCE_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "%s is of version %lld; update fourfold, which reads up to %d", path, version,
                    EVIDENCE_VERSION);
    return file_join_path(path, folder, "rig.ini", error) &&
           (evidence->rig_text = file_read_text(path, RIG_BYTES_MAX, error));
}

bool evidence_read(AttemptEvidence *evidence, const char *path, Error *error)
{
    *evidence = (AttemptEvidence){.folder = path};
    if (!evidence_is_archive(path))
        return read_folder(evidence, error);
    return unpack(evidence, path, error) &&
           (read_folder(evidence, error) || FAIL_IN(error, "%s, once unpacked", path));
}

void evidence_release(AttemptEvidence *evidence)
{
    evidence_remove_temporary_folder(evidence->unpacked);
    json_decref(evidence->record);
    free(evidence->rig_text);
}

bool evidence_frame_path(const AttemptEvidence *evidence, size_t index, char path[PATH_MAX],
                         Error *error)
{
    return file_join_path(path, evidence->folder, evidence_frame_name(index).text, error);
}
