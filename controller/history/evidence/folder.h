// Evidence: one attempt as a folder that stands on its own, with attempt.json, rig.ini and the
// frames. docs/reference/records.md has the format.
#pragma once

#include "controller/history/history.h"

// Writes the evidence of an attempt into a new or empty folder. `record` must be in full, and gets
// its `frames`.
bool evidence_write(History *history, json_t *record, const char *folder, Error *error);

typedef struct {
    const char *folder;
    json_t *record; // attempt.json
    char *rig_text; // rig.ini
} AttemptEvidence;

// Reads all but the frames' pictures. `folder` must outlive the evidence. End it with
// evidence_release, also after a failure.
bool evidence_read(AttemptEvidence *evidence, const char *folder, Error *error);
// Frees what evidence_read has read.
void evidence_release(AttemptEvidence *evidence);
// Gives the path of a frame's picture. It follows from the frame's index alone, so that no record
// can point outside its folder.
bool evidence_frame_path(const AttemptEvidence *evidence, size_t index, char path[PATH_MAX],
                         Error *error);
// Returns whether a record is that of an unconfirmed attempt, whose evidence has no frames.
bool evidence_is_unconfirmed(const json_t *record);
