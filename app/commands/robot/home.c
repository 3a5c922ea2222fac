// home: brings the robot to a known pose, and clears a stop.
#include "app/commands/parameters.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "controller/robot/motion.h"

static bool home(App *app, const json_t *parameters, json_t **result, Error *error)
{
    const bool empty = request_flag(parameters, "empty");
    const bool by_hand = request_flag(parameters, "by-hand");
    if (by_hand && !empty)
        return FAIL(error, ERROR_INPUT, "--by-hand goes with --empty");
    Robot *robot = app_open_robot(app, parameters, error);
    if (!robot)
        return false;
    if (!rig_calibration_check(app_calibration(app), error))
        return false;
    if (!robot_home(robot, empty, by_hand, error))
        return false;
    if (!app_reply_with_status(app, result, error))
        return false;
    const Kinematics *kinematics = &app_rig(app)->kinematics;
    const SketchRoutine *routines = kinematics->sketch.routines;
    if (kinematics_has_sketch(kinematics))
        json_object_set_new(*result, "routines",
                            json_pack("{sb sb}", "home", routines[ROUTINE_HOME].count > 0, "grip",
                                      routines[ROUTINE_GRIP].count > 0));
    return true;
}

static const Parameter EMPTY = {
    .name = "empty",
    .type = PARAMETER_FLAG,
    .help = "there is no cube: open the arms, which drops one, and find the home sensors"};
static const Parameter BY_HAND = {.name = "by-hand",
                                  .type = PARAMETER_FLAG,
                                  .help = "steppers with no home sensor have been zeroed by hand"};

const Command COMMAND_HOME = {
    .name = "home",
    .summary = "Home the robot, grip a cube, or recover from a stop",
    .usage = "[--rig FILE] --empty [--by-hand]\n[--rig FILE]",
    .examples = "fourfold home --rig my-robot.ini --empty\n"
                "fourfold home --rig my-robot.ini",
    .parameters = (const Parameter *const[]){&PARAMETER_RIG, &PARAMETER_PUZZLE, &EMPTY, &BY_HAND,
                                             &PARAMETER_TWIN, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .handler = home,
};
