// inputs and output: watch the robot's switches and sensors, and switch one of its outputs.
#include "app/commands/parameters.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "controller/robot/bringup/pin_test.h"

enum { WATCH_SECONDS = 60, ON_SECONDS = 2, SECONDS_MAX = 3600 };

static void on_input(void *app, const RigInput *input, InputState state)
{
    static const char *const words[][2] = {[INPUT_STOP] = {"released", "pressed, or not wired"},
                                           [INPUT_START] = {"released", "pressed"},
                                           [INPUT_HOME] = {"clear", "at home"},
                                           [INPUT_FAULT] = {"no fault", "fault"}};
    app_emit(app, json_pack("{ss ss so sb ss so*}", "event", "input", "name", input->name.text,
                            "place", record_text(input->place.text), "active", state.is_active,
                            "state", words[input->kind][state.is_active], "reading",
                            state.reading < 0 ? NULL : json_integer(state.reading)));
}

static bool watch_inputs(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)result;
    Robot *robot = app_open_unfinished_robot(app, parameters, error);
    if (!robot)
        return false;
    const int seconds = (int)request_integer(parameters, "seconds", WATCH_SECONDS);
    return pin_test_watch_inputs(robot, (InputWatch){1000 * seconds, on_input, app}, error);
}

static bool switch_output(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Robot *robot = app_open_unfinished_robot(app, parameters, error);
    if (!robot)
        return false;
    const Wiring *wiring = &app_rig(app)->wiring;
    const int seconds = (int)request_integer(parameters, "seconds", ON_SECONDS);
    Signal signal = SIGNAL_COUNT;
    if (!wiring_find_output(wiring, request_text(parameters, "name"), &signal, error))
        return false;
    if (!pin_test_switch_output(robot, signal, 1000 * seconds, error))
        return false;
    *result =
        json_pack("{ss so si}", "output", wiring_name_output(signal), "place",
                  record_text(wiring_name_output_place(wiring, signal).text), "seconds", seconds);
    return reply_made(*result, error);
}

static const Parameter WATCH_TIME = {.name = "seconds",
                                     .type = PARAMETER_INTEGER,
                                     .value = "N",
                                     .help = "how long to watch (default 60); 0 reads them once",
                                     .most = SECONDS_MAX};
static const Parameter NAME = {.name = "name",
                               .type = PARAMETER_TEXT,
                               .value = "OUTPUT",
                               .help = "its key without _pin, such as buzzer or armed_lamp",
                               .is_operand = true,
                               .has_spaces = true};
static const Parameter ON_TIME = {.name = "seconds",
                                  .type = PARAMETER_INTEGER,
                                  .value = "N",
                                  .help = "how long it stays on (default 2)",
                                  .least = 1,
                                  .most = SECONDS_MAX};

const Command COMMAND_INPUTS = {
    .name = "inputs",
    .summary = "Watch the switches and sensors change",
    .usage = "[--seconds N] [--rig FILE]",
    .examples = "fourfold inputs\nfourfold inputs --seconds 0 --json",
    .parameters = (const Parameter *const[]){&WATCH_TIME, &PARAMETER_RIG, NULL},
    .thread = THREAD_CONTROL,
    .handler = watch_inputs,
};

const Command COMMAND_OUTPUT = {
    .name = "output",
    .summary = "Switch one lamp or other output on for a moment",
    .usage = "OUTPUT [--seconds N] [--rig FILE]",
    .examples = "fourfold output buzzer\nfourfold output armed_lamp --seconds 30",
    .parameters = (const Parameter *const[]){&NAME, &ON_TIME, &PARAMETER_RIG, NULL},
    .thread = THREAD_CONTROL,
    .handler = switch_output,
};
