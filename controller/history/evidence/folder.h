// Evidence: one attempt as a folder that stands on its own, with attempt.json, rig.ini and the
// frames, or as an archive of that folder. docs/reference/records.md has the format.
#pragma once

#include "common/base/io/text.h"
#include "controller/history/history.h"

// Writes the evidence of an attempt into a new or empty folder, or into a new archive if the path
// ends in .zip. `record` must be in full, and gets its `frames` and `solves`.
bool evidence_write(History *history, json_t *record, const char *path, Error *error);
// Returns the bytes of that archive, which the caller frees, or NULL.
char *evidence_archive(History *history, json_t *record, size_t *size, Error *error);

// Returns the path of a new, private folder for evidence_remove_temporary_folder, or NULL.
char *evidence_make_temporary_folder(Error *error);
// Removes such a folder with all in it, and frees its path, which may be NULL.
void evidence_remove_temporary_folder(char *folder);

typedef struct {
    const char *folder;
    char *unpacked; // the temporary folder of an archive, or NULL
    json_t *record; // attempt.json
    char *rig_text; // rig.ini
} AttemptEvidence;

// Reads all but the frames' pictures, from a folder or an archive. `path` must outlive the
// evidence. End it with evidence_release, also after a failure.
bool evidence_read(AttemptEvidence *evidence, const char *path, Error *error);
// Frees what evidence_read has read.
void evidence_release(AttemptEvidence *evidence);
// Gives the path of a frame's picture. It follows from the frame's index alone, so that no record
// can point outside its folder.
bool evidence_frame_path(const AttemptEvidence *evidence, size_t index, char path[PATH_MAX],
                         Error *error);
// Returns whether a record is that of an unconfirmed attempt, whose evidence has no frames.
bool evidence_is_unconfirmed(const json_t *record);
// Returns the name of a frame's picture, by the frame's index.
TextExcerpt evidence_frame_name(size_t index);

// Version 2 adds unconfirmed attempts, which have no frames; the fields `solves` and
// `rests_on_upright`; and the frames that `run` keeps. Other attempts are still written as
// version 1.
enum { EVIDENCE_VERSION = 2 };
