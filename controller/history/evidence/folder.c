// Writes and reads the folder that holds the evidence of an attempt.
#include "controller/history/evidence/folder.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/rig/rig.h"
#include "controller/history/kind.h"

#include <dirent.h>
#include <string.h>

// Version 2 adds unconfirmed attempts, which have no frames. Others are still written as version 1.
enum { EVIDENCE_VERSION = 2, RECORD_BYTES_MAX = 4 << 20, FRAMES_MAX = 4096 };

typedef struct {
    const char *folder;
    json_t *frames;
} FrameWriter;

static TextExcerpt frame_name(size_t index)
{
    TextExcerpt name = {""};
    text_append(name.text, sizeof name.text, "frame-%03zu.jpg", index + 1);
    return name;
}

static bool write_file(const char *folder, const char *name, const void *bytes, size_t size,
                       Error *error)
{
    char path[PATH_MAX];
    return file_join_path(path, folder, name, error) &&
           file_replace(path, &(FilePart){bytes, size}, 1, error);
}

static bool write_frame(void *context, json_t *about, const void *jpeg, size_t size, Error *error)
{
    const FrameWriter *writer = context;
    const TextExcerpt name = frame_name(json_array_size(writer->frames));
    json_object_set_new(about, "file", json_string(name.text));
    json_array_append(writer->frames, about);
    return cancel_check(error) && write_file(writer->folder, name.text, jpeg, size, error);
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

bool evidence_write(History *history, json_t *record, const char *folder, Error *error)
{
    if (!*folder || !is_empty(folder))
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a new or empty folder", folder);
    FrameWriter writer = {folder, json_array()};
    json_object_set_new(record, "frames", writer.frames);
    json_object_set_new(record, "evidence_version",
                        json_integer(evidence_is_unconfirmed(record) ? EVIDENCE_VERSION : 1));
    const json_t *rig = json_object_get(record, "configuration");
    if (!file_make_folders(folder, error) ||
        !write_file(folder, "rig.ini", json_string_value(rig), json_string_length(rig), error) ||
        !history_each_frame(history, json_integer_value(json_object_get(record, "id")), write_frame,
                            &writer, error))
        return false;
    char *text = json_dumps(record, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    const bool ok = text ? write_file(folder, "attempt.json", text, strlen(text), error)
                         : FAIL(error, ERROR_FAILED, "out of memory");
    free(text);
    return ok;
}

bool evidence_read(AttemptEvidence *evidence, const char *folder, Error *error)
{
    *evidence = (AttemptEvidence){.folder = folder};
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

void evidence_release(AttemptEvidence *evidence)
{
    json_decref(evidence->record);
    free(evidence->rig_text);
}

bool evidence_frame_path(const AttemptEvidence *evidence, size_t index, char path[PATH_MAX],
                         Error *error)
{
    return file_join_path(path, evidence->folder, frame_name(index).text, error);
}
