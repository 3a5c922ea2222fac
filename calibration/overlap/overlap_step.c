// The overlap step: runs the search's trials, and recovers from their faults with a person's help.
//
// A fault ends the motion that it came in, and leaves the robot latched as unknown. The recovery is
// a motion of its own, in which nothing moves until the person has agreed.
#include "calibration/overlap/search.h"
#include "calibration/overlap/trial.h"
#include "calibration/steps.h"
#include "controller/robot/homing/homing.h"

enum { CONFIRM_ROUNDS = 4 };

static const char *const NAMES[TOLERANCE_COUNT] = {
    [TOLERANCE_REVERSE] = "reverse", [TOLERANCE_TURN] = "turn", [TOLERANCE_SLIDE] = "slide"};
static const char *const UNITS[TOLERANCE_COUNT] = {
    [TOLERANCE_REVERSE] = "degrees", [TOLERANCE_TURN] = "degrees", [TOLERANCE_SLIDE] = "percent"};

typedef struct {
    Calibrator calibrator;
    OverlapSearch search;
    Random random; // so that the turns after a fault are new ones
    bool has_fault; // the last motion ended with one
} OverlapStep;

static bool has_slides(const Kinematics *kinematics)
{
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm].layers)
            return true;
    return false;
}

// Only faces with motors of their own can cut a corner in reverse.
static Tolerances ceilings_of(const Calibrator *calibrator)
{
    const Kinematics *kinematics = &calibrator->calibrated->rig.kinematics;
    const int turn = 100 * calibrator->options->turn_ceiling_degrees;
    const int slide = 100 * calibrator->options->slide_ceiling_percent;
    return (Tolerances){{[TOLERANCE_REVERSE] = kinematics_fixes_centres(kinematics) ? turn : -1,
                         [TOLERANCE_TURN] = turn,
                         [TOLERANCE_SLIDE] = has_slides(kinematics) ? slide : -1}};
}

static TrialResult run_next_trial(const OverlapSearch *search, CalibrationSequence *sequence)
{
    const Tolerances tolerances = overlap_search_next(search);
    if (search->stage == STAGE_BASELINE) {
        calibrator_tell(sequence->calibrator, "Turning the cube before any tolerance is widened");
        return trial_of_all(sequence, &tolerances, 1);
    }
    if (search->stage == STAGE_CONFIRM) {
        calibrator_tell(sequence->calibrator, "Confirming the results in a longer trial");
        return trial_of_all(sequence, &tolerances, CONFIRM_ROUNDS);
    }
    calibrator_tell(sequence->calibrator, "Trying a %s tolerance of %.2f %s", NAMES[search->kind],
                    tolerances.hundredths[search->kind] / 100.0, UNITS[search->kind]);
    return trial_of_one(sequence, &tolerances, search->kind);
}

// Runs trials until the search is done, or one does not pass.
static bool run_trials(RobotMotion *motion, void *context, Error *error)
{
    OverlapStep *step = context;
    CalibrationSequence sequence;
    step->calibrator.motion = motion;
    if (!calibrator_use_tolerances(&step->calibrator, &(Tolerances){0}, error))
        return false;
    if (!sequence_begin(&sequence, &step->calibrator, 100, error))
        return false;
    sequence.random.state = random_next(&step->random);
    if (sequence_look(&sequence) != LOOK_SURE)
        return FAIL_IN(error, "cannot read the cube to try the tolerances on");
    if (!controller_regrip(sequence.controller, error))
        return false;
    while (step->search.stage != STAGE_DONE) {
        const TrialResult result = run_next_trial(&step->search, &sequence);
        step->has_fault = result == TRIAL_FAULT;
        if (result != TRIAL_PASSED)
            return false;
        overlap_search_pass(&step->search);
    }
    return sequence_end(&sequence);
}

static bool ask_to_agree(OverlapStep *step, QuestionKind kind, const char *refusal, Error *error)
{
    int agrees = 0;
    if (!calibrator_ask(&step->calibrator, kind, -1, 0, &agrees, error))
        return false;
    if (!agrees)
        return FAIL(error, ERROR_FAILED, "%s", refusal);
    return true;
}

static bool ask_for_presence(RobotMotion *motion, void *context, Error *error)
{
    OverlapStep *step = context;
    step->calibrator.motion = motion;
    return ask_to_agree(step, ASK_PRESENT_FOR_JAM, "someone must stay by the stop switch", error);
}

// Has the cube taken out, homes the empty robot, and grips the cube again.
static bool recover(RobotMotion *motion, void *context, Error *error)
{
    OverlapStep *step = context;
    const Rig *rig = &step->calibrator.calibrated->rig;
    int32_t steps[JOINT_COUNT];
    step->calibrator.motion = motion;
    if (!ask_to_agree(step, ASK_JAMMED, "the fault has another cause", error))
        return FAIL_SUGGESTING(error, "when the fault is put right, take the cube out",
                               "home --empty");
    if (!calibrator_ask(&step->calibrator, ASK_FREE, -1, 0, NULL, error))
        return false;
    if (!homing_without_cube(rig, motion_driver(motion), error))
        return false;
    if (!calibrator_ask(&step->calibrator, ASK_PUT_BACK, -1, 0, NULL, error))
        return false;
    if (!motion_positions(motion, steps, error))
        return false;
    return homing_with_cube(rig, motion_driver(motion), steps, false, error);
}

// The error is the fault's.
static bool back_off_and_recover(OverlapStep *step, Robot *robot, Error *error)
{
    const bool was_baseline = step->search.stage == STAGE_BASELINE;
    overlap_search_fault(&step->search);
    if (was_baseline)
        return FAIL_IN(error, "the robot fails before any tolerance is widened. Calibrate its "
                              "motors and its speed, and give each tolerance a ceiling. The fault");
    if (step->search.stage == STAGE_GIVEN_UP)
        return FAIL_IN(error, "the faults go on with narrower tolerances, so they have another "
                              "cause. Calibrate the motors and the speed. The last fault");
    calibrator_tell(&step->calibrator, "Fault: %s", error->message);
    return robot_run_motion(robot, (MotionKind){.finds_positions = true}, recover, step, error);
}

static void describe(const OverlapSearch *search, json_t *report)
{
    for (int kind = 0; kind < TOLERANCE_COUNT; kind++) {
        if (search->ceilings.hundredths[kind] < 0)
            continue;
        const int best = search->best.hundredths[kind];
        const int fault = search->faults.hundredths[kind];
        json_object_set_new(
            report, NAMES[kind],
            json_pack("{sf ss so*}", UNITS[kind], best / 100.0, "limit",
                      best < search->ceilings.hundredths[kind] ? "a fault" : "the ceiling",
                      "fault_at", fault ? json_real(fault / 100.0) : NULL));
    }
}

const char *overlap_step_obstacle(const Calibrator *calibrator)
{
    if (kinematics_has_sketch(&calibrator->calibrated->rig.kinematics))
        return "the sketch drives its own motors";
    const Tolerances ceilings = ceilings_of(calibrator);
    if (ceilings.hundredths[TOLERANCE_TURN] < 0 && ceilings.hundredths[TOLERANCE_SLIDE] < 0)
        return "the rig has no slides, so it needs --turn-ceiling";
    if (!calibrator_can_ask(calibrator->options))
        return "it makes the cube jam, so it needs someone by the stop switch";
    return NULL;
}

bool overlap_step_run(const Calibrator *calibrator, Robot *robot, json_t *report, Error *error)
{
    const Tolerances present = tolerances_of(&calibrator->calibrated->rig.kinematics);
    const Tolerances ceilings = ceilings_of(calibrator);
    OverlapStep step = {.calibrator = *calibrator,
                        .search = overlap_search_start(&present, &ceilings),
                        .random = {.state = 1}};
    MotionKind kind = {.needs_cube = true, .needs_cameras = true};
    if (!robot_run_motion(robot, kind, ask_for_presence, &step, error))
        return false;
    kind.may_lose_steps = true;
    while (!robot_run_motion(robot, kind, run_trials, &step, error)) {
        if (!step.has_fault)
            return false;
        step.has_fault = false;
        if (!back_off_and_recover(&step, robot, error))
            return false;
    }
    describe(&step.search, report);
    return true;
}
