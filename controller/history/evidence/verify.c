// Runs the checks of an attempt's evidence in order, beginning with the record's plain fields.
#include "controller/history/evidence/verify.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "common/puzzle/text/state.h"
#include "controller/history/evidence/checks.h"
#include "controller/history/record.h"

#include <string.h>

bool evidence_state(const AttemptEvidence *evidence, Cube *cube, Error *error)
{
    const char *state = json_string_value(json_object_get(evidence->record, "state"));
    if (!state || !*state)
        return FAIL(error, ERROR_FAILED, "this attempt ended before it had read the cube");
    return state_parse(state, 0, NULL, cube, error) || FAIL_IN(error, "attempt.json");
}

static bool check_kind(Verification *verification, const char *kind, Error *error)
{
    verification->is_simulated = attempt_kind_is_simulated(attempt_kind_named(kind));
    const AttemptKind due = attempt_kind_of(
        verification->is_simulated, verification->is_unconfirmed, verification->speed_percent);
    if (strcmp(kind, attempt_kind_name(due)) != 0)
        return FAIL(error, ERROR_FAILED, "an attempt at %d%% speed is not of the kind \"%s\"",
                    verification->speed_percent, text_quote(kind).text);
    return verification->is_simulated || verification->rig->wiring.device_count ||
           FAIL(error, ERROR_FAILED, "a %s attempt needs a rig with motors", kind);
}

// Release 0.1.0 wrote no `confirmed`.
static bool check_confirmed(const Verification *verification, Error *error)
{
    const json_t *record = verification->evidence->record;
    const json_t *confirmed = json_object_get(record, "confirmed");
    if (json_is_true(json_object_get(record, "rests_on_upright")) && !verification->is_unconfirmed)
        return json_is_false(confirmed) ||
               FAIL(error, ERROR_FAILED, "an attempt that rests on upright has confirmed false");
    if (!verification->is_unconfirmed)
        return !json_is_false(confirmed) || !verification->is_solved ||
               FAIL(error, ERROR_FAILED, "confirmed is false, but the kind is not unconfirmed");
    if (!json_is_false(confirmed))
        return FAIL(error, ERROR_FAILED, "an unconfirmed attempt has confirmed false");
    if (verification->recoveries || json_array_size(json_object_get(record, "frames")))
        return FAIL(error, ERROR_FAILED, "an unconfirmed attempt has no frames and no recoveries");
    return true;
}

// Returns whether two texts differ at most in the spaces at their ends, which an editor may change.
static bool is_same_text(const char *text, const char *other)
{
    static const char spaces[] = " \n";
    size_t same = 0;
    while (text[same] && text[same] == other[same])
        same++;
    return !text[same + strspn(text + same, spaces)] && !other[same + strspn(other + same, spaces)];
}

static bool check_record(Verification *verification, Error *error)
{
    const Rig *rig = verification->rig;
    const char *kind = NULL;
    const char *name = NULL;
    const char *configuration = NULL;
    const char *reason = NULL;
    const char *puzzle = NULL;
    int solved = 0;
    json_int_t speed = 0;
    json_int_t recoveries = 0;
    json_error_t fault;
    if (json_unpack_ex(verification->evidence->record, &fault, 0, "{ss ss ss s?s s?s sb sI sI}",
                       "kind", &kind, "rig", &name, "configuration", &configuration, "reason",
                       &reason, "puzzle", &puzzle, "solved", &solved, "speed", &speed, "recoveries",
                       &recoveries) != 0)
        return FAIL(error, ERROR_FAILED, "a field is missing or of the wrong type: %s", fault.text);
    if (speed < 1 || speed > 100)
        return FAIL(error, ERROR_FAILED, "speed is %lld, not from 1 to 100", speed);
    if (recoveries < 0 || recoveries > rig->attempt.recoveries)
        return FAIL(error, ERROR_FAILED, "recoveries is %lld, but the rig allows 0 to %d",
                    recoveries, rig->attempt.recoveries);
    if (solved == (reason != NULL))
        return FAIL(error, ERROR_FAILED, "a DNF has a reason, and a solved attempt has none");
    if (puzzle && strcmp(puzzle, puzzle_name((Puzzle)rig->kinematics.size)) != 0)
        return FAIL(error, ERROR_FAILED, "the state is of another puzzle: the %s",
                    puzzle_name((Puzzle)rig->kinematics.size));
    if (!is_same_text(configuration, verification->evidence->rig_text))
        return FAIL(error, ERROR_FAILED, "rig.ini is not the recorded configuration");
    if (strcmp(name, rig->kinematics.name) != 0)
        return FAIL(error, ERROR_FAILED, "rig.ini describes another rig: %s", rig->kinematics.name);
    verification->is_solved = solved;
    verification->speed_percent = (int)speed;
    verification->recoveries = (int)recoveries;
    return check_kind(verification, kind, error) && check_confirmed(verification, error);
}

// A solved attempt has a scan, a look that confirms, and one more look for each recovery.
static bool check_frames(Verification *verification, Error *error)
{
    if (!frame_log_read(&verification->frames, verification->evidence, verification->rig, error))
        return false;
    const size_t looks = (size_t)verification->recoveries + 2;
    return (verification->is_solved ? verification->frames.look_count == looks
                                    : verification->frames.look_count <= looks) ||
           FAIL(error, ERROR_FAILED,
                "with recoveries at %d there are %zu looks, but the frames have %zu",
                verification->recoveries, looks, verification->frames.look_count);
}

static bool check_actions(Verification *verification, Error *error)
{
    return motion_log_read(&verification->motion, verification->evidence->record,
                           &verification->rig->kinematics, error) &&
           motion_log_check(&verification->motion, verification->rig, error);
}

enum { RECORD, FRAMES, ACTIONS, TIME, SCAN, SOLUTION, CONFIRMATION, FINISH };

// As bits: the checks that look at pictures, and so are not made of an unconfirmed attempt.
static const unsigned OF_PICTURES = 1U << FRAMES | 1U << SCAN | 1U << CONFIRMATION;

static const struct {
    const char *name;
    bool (*run)(Verification *verification, Error *error);
    unsigned needs; // as bits: the earlier checks whose results it uses
} CHECKS[] = {
    [RECORD] = {"record", check_record, 0},
    [FRAMES] = {"frames", check_frames, 1U << RECORD},
    [ACTIONS] = {"actions", check_actions, 0},
    [TIME] = {"time", timing_check, 1U << FRAMES | 1U << ACTIONS},
    [SCAN] = {"scan", cubes_check_scan, 1U << TIME},
    [SOLUTION] = {"solution", cubes_check_solution, 1U << TIME},
    [CONFIRMATION] = {"confirmation", cubes_check_confirmation, 1U << FRAMES},
    [FINISH] = {"finish", cubes_check_finish, 1U << RECORD},
};

// Returns the checks in `needs`, and also those that any of them needs which is left out.
static unsigned with_needs_of(unsigned needs, unsigned left_out)
{
    for (size_t i = COUNT_OF(CHECKS); i-- > 0;)
        if ((needs & left_out) >> i & 1)
            needs |= CHECKS[i].needs;
    return needs;
}

// Returns the rig with the margins that the recording program gave it. Release 0.1.0 left out the
// delay of servos on GPIO. A twin's motors may have been ideal ones, with no slack to take up.
static Rig rig_as_recorded(const AttemptEvidence *evidence, const Rig *rig)
{
    const char *version = json_string_value(json_object_get(evidence->record, "version"));
    const char *kind = json_string_value(json_object_get(evidence->record, "kind"));
    Rig recorded = *rig;
    if (attempt_kind_is_simulated(attempt_kind_named(kind)))
        rig_use_twin_motors(&recorded);
    if (version && strcmp(version, "0.1.0") == 0) {
        recorded.kinematics.handover_margin_ms -=
            wiring_pwm_delay_ms(&rig->wiring, &rig->kinematics, false);
        recorded.kinematics.slide_settle_ms -=
            wiring_pwm_delay_ms(&rig->wiring, &rig->kinematics, false);
        recorded.kinematics.turn_settle_ms -=
            wiring_pwm_delay_ms(&rig->wiring, &rig->kinematics, true);
    }
    return recorded;
}

bool evidence_verify(const AttemptEvidence *evidence, const Cube *cube, const Rig *rig,
                     const VisionCalibration *vision_calibration, json_t *checks, Error *error)
{
    const Rig recorded = rig_as_recorded(evidence, rig);
    Verification verification = {.evidence = evidence,
                                 .rig = &recorded,
                                 .vision_calibration = vision_calibration,
                                 .cube = *cube,
                                 .is_unconfirmed = evidence_is_unconfirmed(evidence->record)};
    const unsigned left_out = verification.is_unconfirmed ? OF_PICTURES : 1U << FINISH;
    unsigned not_passed = 0;
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        if (left_out >> i & 1)
            continue;
        const unsigned lacking = with_needs_of(CHECKS[i].needs, left_out) & not_passed;
        Error why;
        bool passed = false;
        if (lacking)
            error_record(&why, ERROR_FAILED, "it needs the check \"%s\" to pass",
                         CHECKS[__builtin_ctz(lacking)].name);
        else
            passed = CHECKS[i].run(&verification, &why);
        if (!passed && !not_passed)
            error_record(error, ERROR_FAILED, "the evidence fails the check \"%s\": %s",
                         CHECKS[i].name, why.message);
        not_passed |= (unsigned)!passed << i;
        json_array_append_new(checks,
                              json_pack("{ss sb so* so*}", "check", CHECKS[i].name, "passed",
                                        passed, "skipped", lacking ? json_true() : NULL, "reason",
                                        passed ? NULL : record_text(why.message)));
    }
    frame_log_release(&verification.frames);
    motion_log_release(&verification.motion);
    return !not_passed;
}
