// Makes random turns of every face, and compares what the cameras then see with what they should.
#include "calibration/overlap/trial.h"

#include "calibration/overlap/probe.h"

// Enough for most pairs of moves that can follow each other.
enum { ROUND_TURNS = 30 };
enum { PROBE_TURNS = 8, SLOW_TURNS = 16, SLOW_PERCENT = 5 };

static void choose_turns(CalibrationSequence *sequence, Turn turns[ROUND_TURNS])
{
    Random *random = &sequence->random;
    const int size = sequence->cube.size;
    int face = 0;
    for (int i = 0; i < ROUND_TURNS; i++) {
        face = (face + 1 + random_below(random, FACE_COUNT - 1)) % FACE_COUNT;
        const int layers = 1 + random_below(random, size / 2);
        turns[i] = turn_make((Face)face, 1, layers, 1 + random_below(random, 3));
    }
}

static bool is_same_cube(const Cube *expected, const Cube *seen)
{
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube rotated = *expected;
        cube_rotate(&rotated, (Symmetry)rotation);
        if (cube_equals_up_to_colours(&rotated, seen))
            return true;
    }
    return false;
}

// A sensor's fault loses the positions. An ordinary stop and a refused plan keep them.
static TrialResult judge_failure(const CalibrationSequence *sequence)
{
    int32_t steps[JOINT_COUNT];
    if (motion_positions(sequence->calibrator->motion, steps, &(Error){0}))
        return TRIAL_ENDED;
    return TRIAL_FAULT;
}

static TrialResult check_by_camera(CalibrationSequence *sequence)
{
    const Cube expected = sequence->cube;
    LookResult result = sequence_look(sequence);
    if (result == LOOK_UNSURE)
        result = sequence_look(sequence);
    if (result == LOOK_FAILED)
        return judge_failure(sequence);
    if (result == LOOK_UNSURE) {
        error_add_context(sequence->error, "the cube cannot be read after the turns");
        return TRIAL_FAULT;
    }
    if (is_same_cube(&expected, &sequence->cube))
        return TRIAL_PASSED;
    error_record(sequence->error, ERROR_FAILED, "the cube is not as the turns should have left it");
    return TRIAL_FAULT;
}

// A face that cuts a corner is pushed square, so a motor must not hold it still. Such faces are not
// probed, but turned so slowly that the settling hardly counts.
static bool turn_slowly(CalibrationSequence *sequence, ToleranceKind kind)
{
    Turn turns[ROUND_TURNS];
    choose_turns(sequence, turns);
    if (!kinematics_fixes_centres(&sequence->controller->parts.rig->kinematics))
        return probe_run(sequence, kind == TOLERANCE_SLIDE, turns, PROBE_TURNS);
    if (!sequence_restart(sequence, SLOW_PERCENT))
        return false;
    return sequence_turn(sequence, turns, SLOW_TURNS);
}

static TrialResult run_rounds(CalibrationSequence *sequence, int rounds, int turns_in_round)
{
    for (int round = 0; round < rounds; round++) {
        Turn turns[ROUND_TURNS];
        choose_turns(sequence, turns);
        if (!sequence_turn(sequence, turns, turns_in_round))
            return judge_failure(sequence);
        const TrialResult result = check_by_camera(sequence);
        if (result != TRIAL_PASSED)
            return result;
    }
    if (!controller_regrip(sequence->controller, sequence->error))
        return judge_failure(sequence);
    return TRIAL_PASSED;
}

TrialResult trial_of_one(CalibrationSequence *sequence, const Tolerances *tolerances,
                         ToleranceKind kind)
{
    if (!sequence_use_tolerances(sequence, tolerances))
        return TRIAL_ENDED;
    if (!turn_slowly(sequence, kind))
        return judge_failure(sequence);
    if (!sequence_restart(sequence, 100))
        return judge_failure(sequence);
    return run_rounds(sequence, 1, PROBE_TURNS);
}

TrialResult trial_of_all(CalibrationSequence *sequence, const Tolerances *tolerances, int rounds)
{
    if (!sequence_use_tolerances(sequence, tolerances))
        return TRIAL_ENDED;
    return run_rounds(sequence, rounds, ROUND_TURNS);
}
