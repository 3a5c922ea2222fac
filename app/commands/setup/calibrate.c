// calibrate: runs the steps, and saves after each.
#include "twin/observers/operator.h"
#include "app/core/robot.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"

#include <string.h>

enum { DEFAULT_SPEED_PERCENT = 40 };

static const struct {
    const char *name;
    CalibrationStep *run;
    bool of_motors;
} STEPS[] = {{"motors", calibrate_motors, true},
             {"camera", calibrate_camera, false},
             {"colours", calibrate_colours, false},
             {"speed", calibrate_speed, true},
             {"settling", calibrate_settling, false}};

typedef struct {
    Plant *plant;
    bool attended;
    Keeper keeper;
} Attendant;

static bool ask(void *context, const Question *question, int *answer, Error *error)
{
    Attendant *attendant = context;
    Plant *plant = attendant->plant;
    char text[512] = "";
    text_append(text, sizeof text, "%s", question->text);
    if (plant->twin)
        *answer = keeper_answer(&attendant->keeper, question);
    if (!attendant->attended)
        return supervisor_check_continue(&plant->host->supervisor, error);
    if (plant->twin && question->prompt != PROMPT_READY)
        text_append(text, sizeof text,
                    question->prompt == PROMPT_NUDGE ? " (the twin's keeper would say %d)"
                    : *answer                        ? " (the twin's keeper would say yes)"
                                                     : " (the twin's keeper would say no)",
                    *answer);
    Answer given;
    if (!station_ask(&plant->station, question->prompt, text, &given, error))
        return false;
    *answer = given.value;
    return true;
}

static void tell(void *context, const char *message)
{
    Attendant *attendant = context;
    if (attendant->plant->flaws)
        keeper_look(&attendant->keeper);
    host_emit(attendant->plant->host, json_pack("{ss ss}", "event", "doing", "message", message));
}

// NULL if nothing stands in its way.
static const char *why_not(const Attendant *attendant, size_t step)
{
    const Plant *plant = attendant->plant;
    const bool alone = !attendant->attended && !plant->twin;
    const bool is_open = plant->station.latch.state == LATCH_OPEN;
    if (STEPS[step].of_motors && plant->twin && !plant->flaws)
        return "this twin's motors are ideal; --flaws gives one that needs it";
    if (!STEPS[step].of_motors && !plant->fitted.rig.cameras.count)
        return "the rig has no camera";
    if (alone && STEPS[step].run == calibrate_motors)
        return "it needs someone to watch the arms";
    if (is_open && STEPS[step].run == calibrate_settling)
        return "it needs a cube in the arms";
    if (alone && STEPS[step].of_motors != is_open)
        return is_open ? "it needs a cube in the arms" : "it needs the arms to be open and empty";
    return NULL;
}

// What the planner makes of them, and what a twin's motors could really have done.
static void add_to_speeds(const Plant *plant, json_t *report)
{
    const Rig *rig = &plant->fitted.rig;
    if (!plant->flaws)
        return;
    EACH_JOINT (joint, &plant->fitted.rig.kinematics)
        json_object_set_new(json_object_get(report, joint_name(joint).text), "twin_limit",
                            json_integer((json_int_t)twin_stall_speed(plant->twin, joint)));
    json_object_set_new(
        report, "planner",
        json_pack("{si si so*}", "quarter_ms",
                  rig->kinematics.turn_ms[1][1] + rig->kinematics.turn_settle_ms, "half_ms",
                  rig->kinematics.turn_ms[1][2] + rig->kinematics.turn_settle_ms, "layer_ms",
                  rig->kinematics.slide_ms[0][1] > 0 ? json_integer(rig->kinematics.slide_ms[0][1])
                                                     : NULL));
}

static void emit_result(Plant *plant, const char *step, json_t *report)
{
    host_emit(plant->host, json_pack("{ss s{ss sb so* sO}}", "event", "result", "result", "step",
                                     step, "simulated", plant->twin != NULL, "saved",
                                     *plant->store.path ? record_text(plant->store.path) : NULL,
                                     "found", report));
}

static bool adopt(Plant *plant, const char *name, Error *error)
{
    if (!plant_adopt_calibration(plant, name, error))
        return false;
    json_t *report = json_pack("{so}", "from", record_text(name));
    emit_result(plant, "adopt", report);
    json_decref(report);
    return true;
}

static bool run_step(Attendant *attendant, const Calibrator *calibrator, size_t step, Error *error)
{
    Plant *plant = attendant->plant;
    json_t *report = json_object();
    calibrator_tell(calibrator, "Calibrating: %s", STEPS[step].name);
    const bool ok =
        plant_keep_calibration(plant, STEPS[step].run(calibrator, report, error), error);
    if (ok && STEPS[step].run == calibrate_speed)
        add_to_speeds(plant, report);
    if (ok)
        emit_result(plant, STEPS[step].name, report);
    else
        error_append(error, "; the %s step has changed nothing", STEPS[step].name);
    json_decref(report);
    return ok;
}

static bool calibrate(Host *host, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    if (!request_one_of(parameters, (const char *[]){"step", "adopt", NULL}, false, error))
        return false;
    Plant *plant = plant_of(host, parameters, error);
    if (plant && request_text(parameters, "adopt"))
        return adopt(plant, request_text(parameters, "adopt"), error);
    const Tables *tables =
        plant ? host_cube_tables(host, plant->fitted.rig.kinematics.size, error) : NULL;
    if (!tables)
        return false;
    char folder[PATH_MAX];
    if (*plant->plot_path && !(latch_folder(folder, error) && file_make_folders(folder, error)))
        return false;
    Attendant attendant = {plant,
                           !request_flag(parameters, "unattended"),
                           {.twin = plant->twin, .rig = &plant->fitted.rig}};
    const Calibrator calibrator = {&plant->station,
                                   &plant->fitted,
                                   tables,
                                   (int)request_integer(parameters, "speed", DEFAULT_SPEED_PERCENT),
                                   request_chose(parameters, "mains", "60") ? 60 : 50,
                                   (int)request_integer(parameters, "ceiling", 100),
                                   *plant->plot_path ? plant->plot_path : NULL,
                                   attendant.attended || plant->twin ? ask : NULL,
                                   tell,
                                   &attendant};
    const bool all = !request_text(parameters, "step");
    bool ok = true;
    for (size_t step = 0; ok && step < COUNT_OF(STEPS); step++) {
        const char *obstacle = why_not(&attendant, step);
        if (all && obstacle)
            calibrator_tell(&calibrator, "Leaving out %s: %s", STEPS[step].name, obstacle);
        else if (all || request_chose(parameters, "step", STEPS[step].name) ||
                 (STEPS[step].run == calibrate_colours &&
                  request_chose(parameters, "step", "colors")))
            ok = obstacle
                     ? FAIL(error, ERROR_FAILED, "cannot calibrate %s: %s", STEPS[step].name,
                            obstacle)
                     : (STEPS[step].run == calibrate_motors || plant_home_twin(plant, error)) &&
                           run_step(&attendant, &calibrator, step, error);
    }
    return ok;
}

static const Parameter STEP = {"step", PARAMETER_CHOICE,
                               "motors|camera|colours|colors|speed|settling",
                               "one step alone (default: all, in this order)", .is_operand = true};
static const Parameter UNATTENDED = {"unattended", PARAMETER_FLAG,
                                     .help = "ask nothing, and leave out what needs a person"};
static const Parameter ADOPT = {
    "adopt", PARAMETER_TEXT, "FILE",
    .help = "move nothing, but copy this calibration of the state folder to the rig; or none"};
static const Parameter CEILING = {
    "ceiling",   PARAMETER_INTEGER,
    "PERCENT",   "the most to try, of the rig file's speeds and accelerations (default 100)",
    .least = 10, .most = 400};
static const Parameter MAINS = {
    "mains", PARAMETER_CHOICE, "50|60",
    .help = "the mains' frequency, for an exposure that does not flicker (default 50)"};

const Method METHOD_CALIBRATE = {
    .name = "calibrate",
    .summary = "Calibrate the motors, the cameras, the colours and the speed",
    .usage = "[STEP] [--unattended]\n--adopt FILE",
    .examples =
        "fourfold calibrate\n"
        "fourfold calibrate colours --unattended\n"
        "fourfold calibrate speed --ceiling 150\n"
        "fourfold calibrate --twin --rig rigs/uno.ini --flaws all --unattended --clock virtual",
    .parameters =
        (const Parameter *const[]){&STEP, &UNATTENDED, &ADOPT, &CEILING, &MAINS, &PARAMETER_SPEED,
                                   &PARAMETER_RIG, &PARAMETER_PUZZLE, &PARAMETER_TWIN,
                                   &PARAMETER_FLAWS, &PARAMETER_SEED, &PARAMETER_CLOCK, NULL},
    .venue = VENUE_CONTROL,
    .handler = calibrate,
};
