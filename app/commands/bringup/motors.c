// motor and servo: test one motor, before the robot is homed or finished.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "common/rig/names/wiring_names.h"
#include "controller/robot/bringup/motor_test.h"

static json_t *describe_test(App *app, MotorTest test)
{
    const Wiring *wiring = &app_rig(app)->wiring;
    const RigMotor *motor = &wiring->motors[test.joint];
    const bool turns = !motor->is_servo && !joint_is_slide(test.joint);
    return json_pack("{ss so si so* sb}", "motor", joint_name(test.joint).text, "place",
                     record_text(wiring_name_motor_place(wiring, test.joint).text),
                     motor->is_servo ? "pulse" : "steps", test.amount, "degrees",
                     turns ? json_real(360.0 * test.amount / motor->steps_per_turn) : NULL,
                     "simulated", app_twin(app) != NULL);
}

// `servo` takes only servos. `motor` takes them too, and then sends them to rest.
static bool test_motor(App *app, const json_t *parameters, bool wants_servo, json_t **result,
                       Error *error)
{
    Robot *robot = app_open_unfinished_robot(app, parameters, error);
    if (!robot)
        return false;
    const Rig *rig = app_rig(app);
    if (kinematics_has_sketch(&rig->kinematics))
        return FAIL(error, ERROR_INPUT, "a sketch drives its own motors") ||
               FAIL_SUGGESTING(error, "to try one,", "jog --moves R");
    MotorTest test = {.is_empty = request_flag(parameters, "empty")};
    if (!wiring_find_motor(&rig->kinematics, request_text(parameters, "name"), &test.joint, error))
        return false;
    const JointName name = joint_name(test.joint);
    const bool is_servo = rig->wiring.motors[test.joint].is_servo;
    if (wants_servo && !is_servo)
        return FAIL(error, ERROR_INPUT, "%s is a stepper%s", name.text,
                    app_twin(app) ? " on the twin" : "") ||
               FAIL_SUGGESTING(error, "", "motor %s", name.text);
    if (is_servo && json_object_get(parameters, "steps"))
        return FAIL(error, ERROR_INPUT, "%s is a servo", name.text) ||
               FAIL_SUGGESTING(error, "", "servo %s --pulse MICROSECONDS", name.text);
    test.amount = (int)request_integer(parameters, is_servo ? "pulse" : "steps",
                                       motor_test_range(rig, test.joint).usual);
    if (!motor_test_run(robot, test, error))
        return false;
    *result = describe_test(app, test);
    return reply_made(*result, error);
}

static bool move_motor(App *app, const json_t *parameters, json_t **result, Error *error)
{
    return test_motor(app, parameters, false, result, error);
}

static bool set_servo(App *app, const json_t *parameters, json_t **result, Error *error)
{
    return test_motor(app, parameters, true, result, error);
}

static const Parameter NAME = {.name = "name",
                               .type = PARAMETER_TEXT,
                               .value = "MOTOR",
                               .help = "its section in the rig file, such as wrist R or slide F",
                               .is_operand = true,
                               .has_spaces = true};
static const Parameter STEPS = {
    .name = "steps",
    .type = PARAMETER_INTEGER,
    .value = "N",
    .help = "clockwise or inwards, or back if it is negative (default, and most: an eighth of a "
            "turn, or half a layer)",
    .least = -MOTOR_TRAVEL_MAX,
    .most = MOTOR_TRAVEL_MAX};
static const Parameter PULSE = {.name = "pulse",
                                .type = PARAMETER_INTEGER,
                                .value = "US",
                                .help = "in microseconds (default: its depth_0 or pulse_0)",
                                .least = SERVO_PULSE_US_LEAST,
                                .most = SERVO_PULSE_US_MOST};
static const Parameter EMPTY = {.name = "empty",
                                .type = PARAMETER_FLAG,
                                .help = "there is no cube in the robot, so none can fall"};

const Command COMMAND_MOTOR = {
    .name = "motor",
    .summary = "Move one stepper a little, without homing",
    .usage = "MOTOR [--steps N] [--empty] [--rig FILE]",
    .examples = "fourfold motor wrist R --empty\nfourfold motor slide F --steps -20 --empty",
    .parameters = (const Parameter *const[]){&NAME, &STEPS, &EMPTY, &PARAMETER_RIG, &PARAMETER_TWIN,
                                             &PARAMETER_FLAWS, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .handler = move_motor,
};

const Command COMMAND_SERVO = {
    .name = "servo",
    .summary = "Send one servo slowly to a pulse, without homing",
    .usage = "MOTOR [--pulse US] [--empty] [--rig FILE]",
    .examples = "fourfold servo slide R --pulse 1200 --empty",
    .parameters = (const Parameter *const[]){&NAME, &PULSE, &EMPTY, &PARAMETER_RIG, &PARAMETER_TWIN,
                                             &PARAMETER_FLAWS, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .handler = set_servo,
};
