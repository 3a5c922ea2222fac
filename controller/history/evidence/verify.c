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

static bool check_kind(Replay *replay, const char *kind, Error *error)
{
    replay->is_simulated = strcmp(kind, "simulated") == 0;
    if (replay->is_simulated)
        return true;
    if (strcmp(kind, replay->speed_percent < 100 ? "practice" : "real") != 0)
        return FAIL(error, ERROR_FAILED, "an attempt at %d%% speed is not of the kind \"%s\"",
                    replay->speed_percent, text_quote(kind).text);
    return replay->rig->wiring.device_count ||
           FAIL(error, ERROR_FAILED, "a %s attempt needs a rig with motors", kind);
}

// An editor may have changed the spaces at the end of a file.
static bool is_same_text(const char *text, const char *other)
{
    static const char spaces[] = " \n";
    size_t same = 0;
    while (text[same] && text[same] == other[same])
        same++;
    return !text[same + strspn(text + same, spaces)] && !other[same + strspn(other + same, spaces)];
}

static bool check_record(Replay *replay, Error *error)
{
    const Rig *rig = replay->rig;
    const char *kind = NULL;
    const char *name = NULL;
    const char *configuration = NULL;
    const char *reason = NULL;
    const char *puzzle = NULL;
    int solved = 0;
    json_int_t speed = 0;
    json_int_t recoveries = 0;
    json_error_t fault;
    if (json_unpack_ex(replay->evidence->record, &fault, 0, "{ss ss ss s?s s?s sb sI sI}", "kind",
                       &kind, "rig", &name, "configuration", &configuration, "reason", &reason,
                       "puzzle", &puzzle, "solved", &solved, "speed", &speed, "recoveries",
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
    if (!is_same_text(configuration, replay->evidence->rig_text))
        return FAIL(error, ERROR_FAILED, "rig.ini is not the recorded configuration");
    if (strcmp(name, rig->kinematics.name) != 0)
        return FAIL(error, ERROR_FAILED, "rig.ini describes another rig: %s", rig->kinematics.name);
    replay->is_solved = solved;
    replay->speed_percent = (int)speed;
    replay->recoveries = (int)recoveries;
    return check_kind(replay, kind, error);
}

// A solved attempt has a scan, a look that confirms, and one more look for each recovery.
static bool check_frames(Replay *replay, Error *error)
{
    if (!frame_log_read(&replay->frames, replay->evidence, replay->rig, error))
        return false;
    const size_t looks = (size_t)replay->recoveries + 2;
    return (replay->is_solved ? replay->frames.look_count == looks
                              : replay->frames.look_count <= looks) ||
           FAIL(error, ERROR_FAILED,
                "with recoveries at %d there are %zu looks, but the frames have %zu",
                replay->recoveries, looks, replay->frames.look_count);
}

static bool check_actions(Replay *replay, Error *error)
{
    return motion_log_read(&replay->motion, replay->evidence->record, &replay->rig->kinematics,
                           error) &&
           motion_log_check(&replay->motion, error);
}

enum { RECORD, FRAMES, ACTIONS, TIME, SCAN, SOLUTION, CONFIRMATION };

static const struct {
    const char *name;
    bool (*run)(Replay *replay, Error *error);
    unsigned needs; // as bits: the earlier checks whose results it uses
} CHECKS[] = {
    [RECORD] = {"record", check_record, 0},
    [FRAMES] = {"frames", check_frames, 1U << RECORD},
    [ACTIONS] = {"actions", check_actions, 0},
    [TIME] = {"time", timing_check, 1U << FRAMES | 1U << ACTIONS},
    [SCAN] = {"scan", cubes_check_scan, 1U << TIME},
    [SOLUTION] = {"solution", cubes_check_solution, 1U << TIME},
    [CONFIRMATION] = {"confirmation", cubes_check_confirmation, 1U << FRAMES},
};

// Returns the rig with the margins that the recording program gave it. Release 0.1.0 left out the
// delay of servos on GPIO.
static Rig rig_as_recorded(const AttemptEvidence *evidence, const Rig *rig)
{
    const char *version = json_string_value(json_object_get(evidence->record, "version"));
    Rig recorded = *rig;
    if (version && strcmp(version, "0.1.0") == 0) {
        recorded.kinematics.handover_margin_ms -= wiring_pwm_delay_ms(&rig->wiring, false);
        recorded.kinematics.slide_settle_ms -= wiring_pwm_delay_ms(&rig->wiring, false);
        recorded.kinematics.turn_settle_ms -= wiring_pwm_delay_ms(&rig->wiring, true);
    }
    return recorded;
}

bool evidence_verify(const AttemptEvidence *evidence, const Cube *cube, const Rig *rig,
                     const Optics *optics, json_t *checks, Error *error)
{
    const Rig recorded = rig_as_recorded(evidence, rig);
    Replay replay = {.evidence = evidence, .rig = &recorded, .optics = optics, .cube = *cube};
    unsigned not_passed = 0;
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        const unsigned lacking = CHECKS[i].needs & not_passed;
        Error why;
        const bool passed = lacking ? FAIL(&why, ERROR_FAILED, "it needs the check \"%s\" to pass",
                                           CHECKS[__builtin_ctz(lacking)].name)
                                    : CHECKS[i].run(&replay, &why);
        if (!passed && !not_passed)
            error_record(error, ERROR_FAILED, "the evidence fails the check \"%s\": %s",
                         CHECKS[i].name, why.message);
        not_passed |= (unsigned)!passed << i;
        json_array_append_new(checks,
                              json_pack("{ss sb so* so*}", "check", CHECKS[i].name, "passed",
                                        passed, "skipped", lacking ? json_true() : NULL, "reason",
                                        passed ? NULL : record_text(why.message)));
    }
    frame_log_release(&replay.frames);
    motion_log_release(&replay.motion);
    return !not_passed;
}
