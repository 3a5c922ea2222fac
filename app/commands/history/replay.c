// replay: checks a folder of evidence, with no robot and no tables.
#include "app/commands/history/replay.h"
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "calibration/storage/calibrated_rig.h"
#include "controller/history/evidence/verify.h"

static bool replay_evidence(const AttemptEvidence *evidence, json_t **result, Error *error)
{
    const json_t *record = evidence->record;
    const char *rig_name = request_text(record, "rig");
    Cube cube;
    CalibratedRig calibrated;
    if (!evidence_state(evidence, &cube, error))
        return false;
    if (!calibrated_rig_parse(evidence->rig_text, rig_name ? rig_name : "rig.ini", cube.size,
                              json_object_get(record, "calibration"), &calibrated, error))
        return FAIL_IN(error, "its rig or its calibration");
    json_t *checks = json_array();
    const bool verified = evidence_verify(evidence, &cube, &calibrated.rig,
                                          &calibrated.vision_calibration, checks, error);
    *result = json_pack("{sb sb sO* sO* so}", "verified", verified, "confirmed",
                        verified && !evidence_is_unconfirmed(record), "kind",
                        json_object_get(record, "kind"), "ms", json_object_get(record, "ms"),
                        "checks", checks);
    return reply_made(*result, error) && verified;
}

bool replay_check_folder(const char *folder, json_t **result, Error *error)
{
    AttemptEvidence evidence;
    const bool ok =
        evidence_read(&evidence, folder, error) && replay_evidence(&evidence, result, error);
    evidence_release(&evidence);
    return ok;
}

static bool replay_folder(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    const char *folder = request_text(parameters, "folder");
    if (!folder)
        return FAIL(error, ERROR_INPUT, "give a folder that history --evidence wrote");
    return replay_check_folder(folder, result, error);
}

static const Parameter FOLDER = {.name = "folder",
                                 .type = PARAMETER_TEXT,
                                 .value = "DIR",
                                 .help = "as history --evidence wrote it",
                                 .is_operand = true};

const Command COMMAND_REPLAY = {
    .name = "replay",
    .summary = "Check the evidence of an attempt, offline",
    .usage = "DIR",
    .examples = "fourfold replay record/",
    .parameters = (const Parameter *const[]){&FOLDER, NULL},
    .handler = replay_folder,
};
