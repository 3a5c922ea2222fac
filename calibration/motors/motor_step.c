// The motor step: directions, steps, offsets, backlash and depths. It is a list of tasks, through
// which a person can go back until the arms grip the cube.
#include "calibration/motors/grip.h"
#include "calibration/motors/motor_words.h"
#include "calibration/motors/slide_tasks.h"
#include "calibration/motors/wrist_tasks.h"
#include "calibration/steps.h"

typedef struct {
    bool (*run)(MotorStep *step, int joint);
    int joint;
} MotorTask;

enum { TASKS_MAX = ARM_COUNT + JOINT_COUNT + 1 };

// The wrists before this task are measured with no cube, so going back from it takes the cube out.
static bool ask_for_cube(MotorStep *step, int joint)
{
    (void)joint;
    if (motor_task_ask(step, (Question){.kind = ASK_HOLD, .joint = -1}, &(Answer){0}))
        return true;
    if (step->goes_back)
        step->goes_back =
            calibrator_ask(step->calibrator, ASK_TAKE_OUT, -1, 0, NULL, step->mover.error);
    return false;
}

// Lists the tasks that come before the arms grip the cube, and returns how many there are.
static int list_open_tasks(const MotorStep *step, MotorTask tasks[TASKS_MAX])
{
    const Kinematics *kinematics = &step->mover.rig->kinematics;
    int count = 0;
    EACH_JOINT (joint, kinematics)
        if (joint_is_slide(joint) && !step->motors[joint].is_servo)
            tasks[count++] = (MotorTask){slide_task_find_home, joint};
    EACH_JOINT (joint, kinematics)
        if (!joint_is_slide(joint))
            tasks[count++] = (MotorTask){wrist_task_measure, joint};
    tasks[count++] = (MotorTask){ask_for_cube, -1};
    EACH_JOINT (joint, kinematics)
        if (joint_is_slide(joint))
            tasks[count++] = (MotorTask){slide_task_measure, joint};
    return count;
}

// Going back starts a task again. From its first question, it goes to the task before.
static bool run_open_tasks(MotorStep *step, const MotorTask *tasks, int count)
{
    for (step->index = 1; step->index <= count;) {
        const MotorTask *task = &tasks[step->index - 1];
        step->answered = 0;
        step->can_leave = step->index > 1;
        step->goes_back = false;
        if (task->run(step, task->joint))
            step->index++;
        else if (!step->goes_back)
            return false;
        else if (!step->answered)
            step->index--;
    }
    return true;
}

static bool set_overshoots(MotorStep *step, Grip *grip)
{
    const Kinematics *kinematics = &step->mover.rig->kinematics;
    step->answered = 0;
    step->can_leave = false;
    if (!grip_take_cube(grip))
        return false;
    EACH_ARM (arm, kinematics) {
        if (!kinematics->arms[arm].turns)
            continue;
        if (!grip_for_turning(grip, arm))
            return false;
        if (!grip_prepare_turn(grip, arm))
            return false;
        if (!wrist_task_set_overshoot(step, joint_of_wrist(arm)))
            return false;
        step->index++;
    }
    return grip_return_to_start(grip);
}

static bool calibrate_all(MotorStep *step)
{
    Mover *mover = &step->mover;
    MotorTask tasks[TASKS_MAX];
    const int open_count = list_open_tasks(step, tasks);
    step->count = open_count;
    EACH_JOINT (joint, &mover->rig->kinematics)
        step->count += !joint_is_slide(joint);
    mover->hand_holds = true;
    if (!mover_declare(mover, 0, 0))
        return false;
    if (!mover->driver->pause(mover->driver, SERVO_TRAVEL_MS, mover->error))
        return false;
    if (!run_open_tasks(step, tasks, open_count))
        return false;
    mover->hand_holds = false;
    Grip grip = {.calibrator = step->calibrator, .mover = mover};
    const bool ok = set_overshoots(step, &grip);
    grip_release(&grip);
    return ok;
}

static json_t *depths_of(const RigMotor *motor)
{
    json_t *depths = json_array();
    for (int depth = 0; depth <= motor->layers; depth++)
        json_array_append_new(depths, json_integer(motor->depth[depth]));
    return depths;
}

static void describe(const MotorStep *step, json_t *report)
{
    EACH_JOINT (joint, &step->mover.rig->kinematics) {
        const RigMotor *motor = &step->motors[joint];
        const bool reversed =
            motor->pins[PIN_DIR].inverted !=
            step->calibrator->calibrated->nominal.wiring.motors[joint].pins[PIN_DIR].inverted;
        json_object_set_new(
            report, joint_name(joint).text,
            joint_is_slide(joint)
                ? json_pack("{sb so}", "reversed", reversed, "depths", depths_of(motor))
                : json_pack("{sb si si si si}", "reversed", reversed, "steps_per_turn",
                            motor->steps_per_turn, "home_offset", motor->home_offset, "backlash",
                            motor->backlash, "overshoot", motor->overshoot));
        json_object_set_new(json_object_get(report, joint_name(joint).text), "unit",
                            json_string(motor_words_unit(motor)));
    }
}

bool motor_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    Rig *rig = &calibrator->calibrated->rig;
    MotorStep step = {.calibrator = calibrator,
                      .motors = rig->wiring.motors,
                      .mover = mover_at(rig, motion_driver(calibrator->motion), NULL, error)};
    if (!calibrator_ask(calibrator, ASK_TAKE_OUT, -1, 0, NULL, error))
        return false;
    if (!calibrate_all(&step))
        return false;
    describe(&step, report);
    return true;
}
