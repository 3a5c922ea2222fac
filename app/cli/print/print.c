// Chooses the format for each result and event.
// Results go to standard output, and everything else to standard error.
#include "app/cli/print/print.h"

#include "app/cli/init/init.h"
#include "app/cli/print/formats.h"
#include "app/commands/history/csv.h"
#include "app/commands/table.h"
#include "common/base/memory.h"

static const struct {
    const Command *command;
    ResultFormat *print;
} FORMATS[] = {{&COMMAND_SOLVE, print_solve},
               {&COMMAND_EXPLAIN, print_explain},
               {&COMMAND_PLAN, print_plan},
               {&COMMAND_SHOW, print_show},
               {&COMMAND_PATTERNS, print_patterns},
               {&COMMAND_CENSUS, print_census},
               {&COMMAND_DOMINO_CENSUS, print_census},
               {&COMMAND_DOMINO_TUTOR, print_tutor},
               {&COMMAND_SCAN, print_scan},
               {&COMMAND_LEARN, print_learn},
               {&COMMAND_SCRAMBLE, print_scramble},
               {&COMMAND_TABLES_BUILD, print_tables},
               {&COMMAND_BENCH, print_bench},
               {&COMMAND_RUN, print_run},
               {&COMMAND_HOME, print_home},
               {&COMMAND_JOG, print_jog},
               {&COMMAND_CALIBRATE, print_calibration},
               {&COMMAND_INIT, print_init},
               {&COMMAND_DEVICES, print_devices},
               {&COMMAND_INPUTS, print_input},
               {&COMMAND_MOTOR, print_motor_test},
               {&COMMAND_SERVO, print_motor_test},
               {&COMMAND_OUTPUT, print_output_test},
               {&COMMAND_PICTURE, print_picture},
               {&COMMAND_DOCTOR, print_doctor},
               {&COMMAND_FLASH, print_flash},
               {&COMMAND_STATUS, print_status},
               {&COMMAND_STOP, print_acknowledgement},
               {&COMMAND_START, print_acknowledgement},
               {&COMMAND_RELOAD, print_acknowledgement},
               {&COMMAND_DISABLE, print_disable},
               {&COMMAND_ATTEMPT, print_attempt},
               {&COMMAND_SWEEP, print_sweep},
               {&COMMAND_FINISH, print_acknowledgement},
               {&COMMAND_AMEND, print_history},
               {&COMMAND_HISTORY, print_history},
               {&COMMAND_REPLAY, print_replay}};

static void print_json(const json_t *value)
{
    json_dumpf(value, stdout, JSON_REAL_PRECISION(12));
    fputc('\n', stdout);
}

static void print_csv_row(const json_t *record)
{
    csv_write_row(stdout, record);
}

static void print_header_once(Printer *printer)
{
    if (printer->csv && !printer->has_header)
        csv_write_header(stdout);
    printer->has_header = true;
}

static ResultFormat *format_for(const Printer *printer)
{
    if (printer->csv)
        return print_csv_row;
    for (size_t i = 0; !printer->json && i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].command == printer->command)
            return FORMATS[i].print;
    return print_json;
}

void print_result(Printer *printer, const json_t *result)
{
    print_header_once(printer);
    format_for(printer)(result);
    fflush(stdout);
}

void print_event(void *context, const json_t *event)
{
    Printer *printer = context;
    if (text_is(event, "event", "result"))
        print_result(printer, json_object_get(event, "result"));
    else if (text_is(event, "event", "input") && printer->command == &COMMAND_INPUTS)
        print_result(printer, event);
    else if (text_is(event, "event", "progress"))
        terminal_draw_progress(&printer->bar, text_of(event, "table"),
                               number_of(event, "fraction"));
    else if (text_is(event, "event", "notice"))
        fprintf(stderr, "fourfold: %s\n", text_of(event, "message"));
    else if (!printer->json || text_is(event, "event", "prompt") ||
             text_is(event, "event", "next") || text_is(event, "event", "cube"))
        print_robot_event(event);
}

void print_service_event(Printer *printer, const json_t *event)
{
    const json_t *error = json_object_get(event, "error");
    const json_t *result = json_object_get(event, "result");
    if (printer->json)
        print_json(event);
    else if (text_is(event, "event", "result") && json_object_get(result, "step"))
        print_calibration(result);
    else if (text_is(event, "event", "result"))
        print_attempt(result);
    else if (text_is(event, "event", "status"))
        print_status(event);
    else if (text_is(event, "event", "begin") || text_is(event, "event", "end"))
        printf("%s %ss%s%s\n", text_of(event, "method"), text_of(event, "event"), error ? ": " : "",
               text_of(error, "message"));
    else if (!text_is(event, "event", "prompt"))
        print_event(printer, event);
    fflush(stdout);
}

void print_end(Printer *printer)
{
    print_header_once(printer);
}
