// jog: moves the robot by hand.
#include "controller/operations/jog.h"
#include "app/commands/parameters.h"
#include "app/commands/robot/jog.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"

#include <ctype.h>
#include <math.h>

enum { DEFAULT_SPEED_PERCENT = 25, STEPS_MAX = 51200 };

static const char *const MOTIONS[] = {"quarters", "degrees", "steps", "depth",   "nudge",
                                      "moves",    "load",    "grip",  "release", NULL};

bool jog_names_a_motion(const json_t *parameters)
{
    const char *const *name = MOTIONS;
    while (*name && !json_object_get(parameters, *name))
        name++;
    return *name != NULL;
}

static bool read_jog(const json_t *parameters, const Rig *rig, Jog *jog, Error *error)
{
    const char *letter = request_text(parameters, "arm");
    if (!letter)
        return FAIL(error, ERROR_INPUT, "say which arm with --arm R, L, F, B, U or D");
    const Arm arm = arm_at(face_from_letter(toupper((unsigned char)*letter)));
    const json_int_t depth = request_integer(parameters, "depth", -1);
    jog->is_absolute = depth >= 0;
    jog->joint = jog->is_absolute || json_object_get(parameters, "nudge") ? joint_of_slide(arm)
                                                                          : joint_of_wrist(arm);
    if (!kinematics_has_joint(&rig->kinematics, jog->joint))
        return FAIL(error, ERROR_INPUT, "rig %s has no %s", rig->kinematics.name,
                    joint_name(jog->joint).text);
    if (depth > rig->kinematics.arms[arm].layers)
        return FAIL(error, ERROR_INPUT, "arm %c goes to depth %d at most", arm_letter(arm),
                    rig->kinematics.arms[arm].layers);
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const int turn = motor->steps_per_turn;
    if (jog->is_absolute)
        jog->steps = motor->depth[depth];
    else if (joint_is_slide(jog->joint))
        jog->steps = (int32_t)request_integer(parameters, "nudge", 0) *
                     (motor->depth[1] > motor->depth[0] ? 1 : -1);
    else
        jog->steps =
            (int32_t)(request_integer(parameters, "steps", 0) +
                      request_integer(parameters, "quarters", 0) * turn / 4 +
                      lround((double)request_integer(parameters, "degrees", 0) * turn / 360));
    if (!jog->is_absolute && jog->steps == 0)
        return FAIL(error, ERROR_INPUT, "that is less than one step");
    if (jog->is_absolute && jog->held)
        return FAIL(error, ERROR_INPUT, "--hold does not go with --depth");
    if (!joint_is_slide(jog->joint) && abs(jog->steps) > turn)
        return FAIL(error, ERROR_INPUT, "the limit is one full turn: %d steps", turn);
    return true;
}

static void before_step(void *app, const Group *group, size_t index, size_t count)
{
    json_t *actions = json_array();
    reply_add_actions(&app_rig(app)->kinematics, actions, group, 0);
    app_emit(app, json_pack("{ss sI sI so}", "event", "next", "index", (json_int_t)index + 1,
                            "count", (json_int_t)count, "actions", actions));
}

static bool check_pairings(const json_t *parameters, bool of_joint, Error *error)
{
    for (const char *const *name = (const char *const[]){"arm", "force", "hold", NULL}; *name;
         name++)
        if (!of_joint && json_object_get(parameters, *name))
            return FAIL(error, ERROR_INPUT,
                        "--%s goes with --quarters, --degrees, --steps, --depth or --nudge", *name);
    if (request_flag(parameters, "single-step") && !request_text(parameters, "moves"))
        return FAIL(error, ERROR_INPUT, "--single-step goes with --moves");
    return true;
}

static int speed_of(const json_t *parameters)
{
    return (int)request_integer(parameters, "speed", DEFAULT_SPEED_PERCENT);
}

// All that a sketch can do with one arm is to turn its face by whole quarters.
static bool turn_face(App *app, const json_t *parameters, Error *error)
{
    const char *letter = request_text(parameters, "arm");
    const int quarters = (int)request_integer(parameters, "quarters", 0);
    if (!letter || quarters % 4 == 0 || request_flag(parameters, "hold"))
        return FAIL(error, ERROR_INPUT,
                    "a sketch makes only whole moves: give --moves, or --arm with --quarters");
    const Turn turn = turn_make(face_from_letter(toupper((unsigned char)*letter)), 1, 1, quarters);
    return jog_moves(app_robot(app),
                     (JogMoves){.turns = &turn, .count = 1, .speed_percent = speed_of(parameters)},
                     error);
}

static bool grip_or_release(App *app, bool grips, Error *error)
{
    const Kinematics *kinematics = &app_rig(app)->kinematics;
    const RoutineKind kind = grips ? ROUTINE_GRIP : ROUTINE_RELEASE;
    if (kinematics_has_sketch(kinematics) && !kinematics->sketch.routines[kind].count)
        return FAIL(error, ERROR_INPUT, "rig %s has no command for that; add %s to [sketch]",
                    kinematics->name, grips ? "grip" : "release");
    return (grips ? jog_grip : jog_release)(app_robot(app), error);
}

static bool move_joint(App *app, const json_t *parameters, Error *error)
{
    if (kinematics_has_sketch(&app_rig(app)->kinematics))
        return turn_face(app, parameters, error);
    Jog jog = {.speed_percent = speed_of(parameters),
               .forced = request_flag(parameters, "force"),
               .held = request_flag(parameters, "hold")};
    if (!read_jog(parameters, app_rig(app), &jog, error))
        return false;
    return jog_joint(app_robot(app), jog, error);
}

static bool make_moves(App *app, const json_t *parameters, Error *error)
{
    Moves moves;
    if (!request_moves(parameters, "moves", app_rig(app)->kinematics.size, &moves, error))
        return false;
    const JogMoves jog = {.turns = moves.turns,
                          .count = moves.count,
                          .speed_percent = speed_of(parameters),
                          .before_step =
                              request_flag(parameters, "single-step") ? before_step : NULL,
                          .context = app};
    return jog_moves(app_robot(app), jog, error);
}

static bool is_of_joint(const json_t *parameters)
{
    return !request_flag(parameters, "load") && !request_flag(parameters, "grip") &&
           !request_flag(parameters, "release") && !request_text(parameters, "moves");
}

static bool make_motion(App *app, const json_t *parameters, Error *error)
{
    if (request_flag(parameters, "load"))
        return jog_load(app_robot(app), error);
    if (request_flag(parameters, "grip"))
        return grip_or_release(app, true, error);
    if (request_flag(parameters, "release"))
        return grip_or_release(app, false, error);
    if (request_text(parameters, "moves"))
        return make_moves(app, parameters, error);
    return move_joint(app, parameters, error);
}

static bool jog_robot(App *app, const json_t *parameters, json_t **result, Error *error)
{
    if (!request_one_of(parameters, MOTIONS, true, error))
        return false;
    if (!check_pairings(parameters, is_of_joint(parameters), error))
        return false;
    if (!app_open_robot_to_move(app, parameters, error))
        return false;
    if (!make_motion(app, parameters, error))
        return false;
    return app_reply_with_status(app, result, error);
}

static const Parameter ARM = {
    .name = "arm", .type = PARAMETER_CHOICE, .value = "R|L|F|B|U|D", .help = "the arm to move"};
static const Parameter QUARTERS = {.name = "quarters",
                                   .type = PARAMETER_INTEGER,
                                   .value = "N",
                                   .help = "turn it, clockwise as seen from the arm",
                                   .least = -4,
                                   .most = 4};
static const Parameter DEGREES = {.name = "degrees",
                                  .type = PARAMETER_INTEGER,
                                  .value = "N",
                                  .help = "the same in degrees",
                                  .least = -360,
                                  .most = 360};
static const Parameter STEPS = {.name = "steps",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "the same in motor steps",
                                .least = -STEPS_MAX,
                                .most = STEPS_MAX};
static const Parameter DEPTH = {.name = "depth",
                                .type = PARAMETER_INTEGER,
                                .value = "N",
                                .help = "slide it to grip this many layers",
                                .most = DEPTH_COUNT - 1};
static const Parameter NUDGE = {
    .name = "nudge",
    .type = PARAMETER_INTEGER,
    .value = "N",
    .help = "slide it inwards by steps, or by microseconds of a servo's pulse",
    .least = -STEPS_MAX,
    .most = STEPS_MAX};
static const Parameter FORCE = {.name = "force",
                                .type = PARAMETER_FLAG,
                                .help = "override the interlock, which can drop or jam the cube"};
static const Parameter HOLD = {.name = "hold",
                               .type = PARAMETER_FLAG,
                               .help = "repeat it for as long as the client keeps sending hold"};
static const Parameter LOAD = {
    .name = "load", .type = PARAMETER_FLAG, .help = "guide the swapping of the cube"};
static const Parameter GRIP = {
    .name = "grip", .type = PARAMETER_FLAG, .help = "square the wrists and close the arms"};
static const Parameter RELEASE = {
    .name = "release", .type = PARAMETER_FLAG, .help = "open the arms: hold the cube"};
static const Parameter MOVES = {
    .name = "moves", .type = PARAMETER_TEXT, .value = "MOVES", .help = "make these moves"};
static const Parameter SINGLE_STEP = {
    .name = "single-step", .type = PARAMETER_FLAG, .help = "ask before each step of their plan"};

const Command COMMAND_JOG = {
    .name = "jog",
    .summary = "Move the robot by hand: with the keyboard, or one motion",
    .usage = "[--rig FILE]\n--arm ARM (--quarters N | --degrees N | --steps N | --depth N | "
             "--nudge N)\n--load | --grip | --release\n--moves MOVES [--single-step]",
    .examples = "fourfold jog\n"
                "fourfold jog --arm F --depth 0\n"
                "fourfold jog --arm F --degrees -15\n"
                "fourfold jog --moves \"R U R' U'\" --speed 10 --single-step",
    .parameters = (const Parameter *const[]){&ARM,
                                             &QUARTERS,
                                             &DEGREES,
                                             &STEPS,
                                             &DEPTH,
                                             &NUDGE,
                                             &FORCE,
                                             &HOLD,
                                             &LOAD,
                                             &GRIP,
                                             &RELEASE,
                                             &MOVES,
                                             &SINGLE_STEP,
                                             &PARAMETER_LOWERCASE,
                                             &PARAMETER_SPEED,
                                             &PARAMETER_RIG,
                                             &PARAMETER_PUZZLE,
                                             &PARAMETER_TWIN,
                                             &PARAMETER_FLAWS,
                                             &PARAMETER_SEED,
                                             &PARAMETER_CLOCK,
                                             NULL},
    .thread = THREAD_CONTROL,
    .handler = jog_robot,
};
