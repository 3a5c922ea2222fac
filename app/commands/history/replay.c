// replay: checks a folder of evidence, with no robot and no tables.
#include "app/commands/history/replay.h"
#include "app/commands/command.h"
#include "app/commands/history/stored_looks.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "controller/history/evidence/looks/last_run.h"
#include "controller/history/evidence/verify.h"

// Returns a new reference to why the cube was not fully scrambled, or NULL. Evidence from release
// 0.1.0 does not say, so the cube is also judged here.
static json_t *scramble_fault(const json_t *record, const Cube *cube)
{
    if (request_text(record, "unscrambled"))
        return json_incref(json_object_get(record, "unscrambled"));
    const TextExcerpt fault = scrambled_find_fault(&(ScrambleFacts){
        .cube = *cube,
        .solved_in = request_flag(record, "solved") ? (int)request_integer(record, "length", 0) : 0,
        .is_drawn = request_text(record, "scramble") != NULL});
    return *fault.text ? json_string(fault.text) : NULL;
}

static bool replay_evidence(const AttemptEvidence *evidence, json_t **result, Error *error)
{
    const json_t *record = evidence->record;
    Cube cube;
    if (last_run_is_record(record)) {
        error_record(error, ERROR_INPUT,
                     "these are the frames of a run, which has no record to check");
        return FAIL_SUGGESTING(error, "to see them,", "--annotate DIR");
    }
    CalibratedRig *calibrated =
        evidence_state(evidence, &cube, error) ? stored_looks_rig(evidence, error) : NULL;
    if (!calibrated)
        return false;
    json_t *checks = json_array();
    const bool verified = evidence_verify(evidence, &cube, &calibrated->rig,
                                          &calibrated->vision_calibration, checks, error);
    free(calibrated);
    const bool rests_on_upright = request_flag(record, "rests_on_upright");
    *result = json_pack("{sb sb so* sO* sO* so so*}", "verified", verified, "confirmed",
                        verified && !evidence_is_unconfirmed(record) && !rests_on_upright,
                        "rests_on_upright", rests_on_upright ? json_true() : NULL, "kind",
                        json_object_get(record, "kind"), "ms", json_object_get(record, "ms"),
                        "checks", checks, "unscrambled", scramble_fault(record, &cube));
    return reply_made(*result, error) && verified;
}

// The pictures come first, since they are most wanted of evidence that fails its checks.
static bool annotate_and_replay(App *app, const AttemptEvidence *evidence, const char *folder,
                                json_t **result, Error *error)
{
    int count = 0;
    if (!stored_looks_annotate(evidence, folder, &count, error))
        return false;
    Error notice;
    error_record(&notice, ERROR_NONE, "wrote %d annotated frame%s to %s", count,
                 count == 1 ? "" : "s", folder);
    app_notice(app, notice.message);
    if (!last_run_is_record(evidence->record))
        return replay_evidence(evidence, result, error);
    *result = json_pack("{sb sb sO s[]}", "verified", false, "confirmed", false, "kind",
                        json_object_get(evidence->record, "kind"), "checks");
    return reply_made(*result, error);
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
    const char *folder = request_text(parameters, "folder");
    if (!folder)
        return FAIL(error, ERROR_INPUT, "give a folder that history --evidence wrote");
    const char *annotate = request_text(parameters, "annotate");
    if (!annotate)
        return replay_check_folder(folder, result, error);
    AttemptEvidence evidence;
    const bool ok = evidence_read(&evidence, folder, error) &&
                    annotate_and_replay(app, &evidence, annotate, result, error);
    evidence_release(&evidence);
    return ok;
}

static const Parameter FOLDER = {
    .name = "folder",
    .type = PARAMETER_TEXT,
    .value = "DIR",
    .help = "the folder or the .zip that history --evidence wrote, or the folder that run kept",
    .is_operand = true};

static const Parameter ANNOTATE = {
    .name = "annotate",
    .type = PARAMETER_TEXT,
    .value = "DIR",
    .help = "write pictures there of what was seen in each frame, also if a check fails"};

const Command COMMAND_REPLAY = {
    .name = "replay",
    .summary = "Check the evidence of an attempt, offline",
    .usage = "DIR",
    .examples = "fourfold replay record/\nfourfold replay record/ --annotate seen/",
    .parameters = (const Parameter *const[]){&FOLDER, &ANNOTATE, NULL},
    .handler = replay_folder,
};
