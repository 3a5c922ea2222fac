// calibrate: runs the steps of calibration, with a person or the twin's simulated operator.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "app/core/tables.h"
#include "calibration/calibration.h"
#include "twin/observers/operator.h"

#include <string.h>

enum { DEFAULT_SPEED_PERCENT = 40 };

typedef struct {
    App *app;
    SimulatedOperator person;
} CalibrateContext;

static int simulate_answer(void *context, const Question *question)
{
    SimulatedOperator *person = &((CalibrateContext *)context)->person;
    switch (question->kind) {
    case ASK_TAKE_OUT:
    case ASK_FREE:
        twin_take_cube_out(person->twin);
        return 0;
    case ASK_HOLD:
    case ASK_PUT_BACK:
        operator_hold_solved_cube(person);
        return 0;
    case ASK_SOLVED:
        return operator_sees_solved_cube(person);
    case ASK_PRESENT:
    case ASK_PRESENT_FOR_JAM:
    case ASK_JAMMED:
        return 1;
    case ASK_FORWARD:
        return operator_saw_forward(person, question->joint);
    case ASK_FULL_TURN:
        return operator_nudge_to_full_turn(person, question->joint);
    case ASK_DEPTH:
        return operator_nudge_to_depth(person, question->joint, question->depth);
    default:
        return operator_nudge_to_square(person, question->joint, question->kind == ASK_LAYER);
    }
}

static void on_progress(void *context, const char *message)
{
    CalibrateContext *own = context;
    if (app_twin_has_flaws(own->app))
        operator_watch(&own->person);
    app_emit(own->app, json_pack("{ss ss}", "event", "doing", "message", message));
}

// Adds what a twin's motors could really have done, and what the planner makes of the speeds.
static void add_twin_speeds(App *app, json_t *report)
{
    const Kinematics *kinematics = &app_rig(app)->kinematics;
    EACH_JOINT (joint, kinematics)
        json_object_set_new(json_object_get(report, joint_name(joint).text), "twin_limit",
                            json_integer((json_int_t)twin_stall_speed(app_twin(app), joint)));
    const int layer_ms = kinematics->slide_ms[0][1];
    json_object_set_new(report, "planner",
                        json_pack("{si si so*}", "quarter_ms",
                                  kinematics->turn_ms[1][1] + kinematics->turn_settle_ms, "half_ms",
                                  kinematics->turn_ms[1][2] + kinematics->turn_settle_ms,
                                  "layer_ms", layer_ms > 0 ? json_integer(layer_ms) : NULL));
}

// Adds the tolerances that a twin really has.
static void add_twin_tolerances(App *app, json_t *report)
{
    const TwinLimits limits = twin_limits(app_twin(app));
    json_object_set_new(json_object_get(report, "reverse"), "twin_limit",
                        json_real(limits.reverse_cut_degrees));
    json_object_set_new(json_object_get(report, "turn"), "twin_limit",
                        json_real(limits.corner_cut_degrees));
    json_object_set_new(json_object_get(report, "slide"), "twin_limit",
                        json_real(limits.clearance_percent));
}

static void emit_result(App *app, const char *step, json_t *report)
{
    const char *path = rig_calibration_path(app_calibration(app));
    app_renew_findings(app);
    app_emit(app, json_pack("{ss s{ss sb so* sO}}", "event", "result", "result", "step", step,
                            "simulated", app_twin(app) != NULL, "saved",
                            path ? record_text(path) : NULL, "found", report));
}

static void on_result(void *context, const char *step, json_t *report)
{
    App *app = ((CalibrateContext *)context)->app;
    if (strcmp(step, "speed") == 0 && app_twin_has_flaws(app))
        add_twin_speeds(app, report);
    if (strcmp(step, "overlap") == 0 && app_twin(app))
        add_twin_tolerances(app, report);
    emit_result(app, step, report);
}

static bool home_twin(void *context, Error *error)
{
    return app_home_twin(((CalibrateContext *)context)->app, error);
}

static bool adopt(App *app, const char *name, Error *error)
{
    if (!rig_calibration_adopt(app_calibration(app), app_robot(app), name, error))
        return false;
    json_t *report = json_pack("{so}", "from", record_text(name));
    emit_result(app, "adopt", report);
    json_decref(report);
    return true;
}

static bool forget_overlap(App *app, Error *error)
{
    if (!rig_calibration_forget_tolerances(app_calibration(app), app_robot(app), error))
        return false;
    json_t *report = json_pack("{ss}", "tolerances", "those of the rig file");
    emit_result(app, "overlap", report);
    json_decref(report);
    return true;
}

static bool undo(App *app, Error *error)
{
    json_t *before = rig_calibration_findings(app_calibration(app));
    json_t *report = json_pack("{sO*}", "undone", json_object_get(before, "undo"));
    const bool ok = rig_calibration_undo(app_calibration(app), app_robot(app), error);
    if (ok)
        emit_result(app, "undo", report);
    json_decref(report);
    json_decref(before);
    return ok;
}

static bool forget_solves(App *app, Error *error)
{
    int frames = 0;
    if (!rig_calibration_forget_solves(app_calibration(app), &frames, error))
        return false;
    json_t *report = json_pack("{si}", "forgotten", frames);
    emit_result(app, "forget-solves", report);
    json_decref(report);
    return true;
}

static bool check_overlap_options(const json_t *parameters, Error *error)
{
    const bool has_ceiling =
        json_object_get(parameters, "turn-ceiling") || json_object_get(parameters, "slide-ceiling");
    const bool forgets = request_flag(parameters, "forget");
    const bool is_overlap = request_chose(parameters, "step", "overlap");
    if (!is_overlap && (has_ceiling || forgets))
        return FAIL(error, ERROR_INPUT,
                    "--turn-ceiling, --slide-ceiling and --forget go with calibrate overlap");
    if (has_ceiling && forgets)
        return FAIL(error, ERROR_INPUT, "--forget tries nothing, so it takes no ceiling");
    if (is_overlap && !has_ceiling && !forgets)
        return FAIL(error, ERROR_INPUT,
                    "calibrate overlap needs the widest tolerance that it may try: give "
                    "--turn-ceiling DEGREES, --slide-ceiling PERCENT, or both");
    return true;
}

static bool run_steps(App *app, const json_t *parameters, Error *error)
{
    const Tables *tables = app_cube_tables(app, app_rig(app)->kinematics.size, error);
    if (!tables)
        return false;
    CalibrateContext context = {app, {.twin = app_twin(app), .rig = app_rig(app)}};
    const CalibrationRequest request = {
        .robot = app_robot(app),
        .calibration = app_calibration(app),
        .step = request_text(parameters, "step"),
        .has_ideal_motors = app_twin(app) && !app_twin_has_flaws(app),
        .before_homed_step = home_twin,
        .options = {.tables = tables,
                    .speed_percent =
                        (int)request_integer(parameters, "speed", DEFAULT_SPEED_PERCENT),
                    .mains_hz = request_chose(parameters, "mains", "60") ? 60 : 50,
                    .ceiling_percent = (int)request_integer(parameters, "ceiling", 100),
                    .turn_ceiling_degrees = (int)request_integer(parameters, "turn-ceiling", -1),
                    .slide_ceiling_percent = (int)request_integer(parameters, "slide-ceiling", -1),
                    .is_attended = !request_flag(parameters, "unattended"),
                    .simulate_answer = app_twin(app) ? simulate_answer : NULL,
                    .on_progress = on_progress,
                    .on_result = on_result,
                    .context = &context}};
    return calibration_run(&request, error);
}

static bool calibrate(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    if (!request_one_of(parameters,
                        (const char *[]){"step", "adopt", "undo", "forget-solves", NULL}, false,
                        error))
        return false;
    if (!check_overlap_options(parameters, error))
        return false;
    if (!app_open_robot(app, parameters, error))
        return false;
    if (request_text(parameters, "adopt"))
        return adopt(app, request_text(parameters, "adopt"), error);
    if (request_flag(parameters, "undo"))
        return undo(app, error);
    if (request_flag(parameters, "forget-solves"))
        return forget_solves(app, error);
    if (request_flag(parameters, "forget"))
        return forget_overlap(app, error);
    return run_steps(app, parameters, error);
}

static const Parameter STEP = {.name = "step",
                               .type = PARAMETER_CHOICE,
                               .value = "motors|camera|colours|colors|speed|settling|overlap",
                               .help = "one step alone (default: all but overlap, in this order)",
                               .is_operand = true};
static const Parameter UNATTENDED = {.name = "unattended",
                                     .type = PARAMETER_FLAG,
                                     .help = "ask nothing, and leave out what needs a person"};
static const Parameter ADOPT = {
    .name = "adopt",
    .type = PARAMETER_TEXT,
    .value = "FILE",
    .help = "move nothing, but copy this calibration of the state folder to the rig; or none"};
static const Parameter UNDO = {.name = "undo",
                               .type = PARAMETER_FLAG,
                               .help = "move nothing, but take back the last step or saved grid"};
static const Parameter FORGET_SOLVES = {
    .name = "forget-solves",
    .type = PARAMETER_FLAG,
    .help = "move nothing, but take back what the cameras have learnt from solves"};
static const Parameter CEILING = {
    .name = "ceiling",
    .type = PARAMETER_INTEGER,
    .value = "PERCENT",
    .help = "the most to try, of the rig file's speeds and accelerations (default 100)",
    .least = 10,
    .most = 400};
static const Parameter TURN_CEILING = {.name = "turn-ceiling",
                                       .type = PARAMETER_INTEGER,
                                       .value = "DEGREES",
                                       .help = "for overlap: the widest tolerance of a turn to try",
                                       .least = 0,
                                       .most = 30};
static const Parameter SLIDE_CEILING = {.name = "slide-ceiling",
                                        .type = PARAMETER_INTEGER,
                                        .value = "PERCENT",
                                        .help =
                                            "for overlap: the widest tolerance of a slide to try",
                                        .least = 0,
                                        .most = 30};
static const Parameter FORGET = {
    .name = "forget",
    .type = PARAMETER_FLAG,
    .help = "for overlap: move nothing, but go back to the rig file's tolerances"};
static const Parameter MAINS = {
    .name = "mains",
    .type = PARAMETER_CHOICE,
    .value = "50|60",
    .help = "the mains' frequency, for an exposure that does not flicker (default 50)"};

const Command COMMAND_CALIBRATE = {
    .name = "calibrate",
    .summary = "Calibrate the motors, the cameras, the colours, the speed and the overlap",
    .usage = "[STEP] [--unattended]\noverlap [--turn-ceiling DEGREES] [--slide-ceiling "
             "PERCENT]\n--adopt FILE | --undo | --forget-solves",
    .examples =
        "fourfold calibrate\n"
        "fourfold calibrate colours --unattended\n"
        "fourfold calibrate speed --ceiling 150\n"
        "fourfold calibrate overlap --turn-ceiling 10 --slide-ceiling 15\n"
        "fourfold calibrate --twin --rig rigs/uno.ini --flaws all --unattended --clock virtual",
    .parameters =
        (const Parameter *const[]){&STEP, &UNATTENDED, &ADOPT, &UNDO, &FORGET_SOLVES, &CEILING,
                                   &TURN_CEILING, &SLIDE_CEILING, &FORGET, &MAINS, &PARAMETER_SPEED,
                                   &PARAMETER_RIG, &PARAMETER_PUZZLE, &PARAMETER_TWIN,
                                   &PARAMETER_FLAWS, &PARAMETER_SEED, &PARAMETER_CLOCK, NULL},
    .thread = THREAD_CONTROL,
    .can_pause = true,
    .handler = calibrate,
};
