// The program's entry: runs one command here or through the service, and sets the exit status.
#include "app/cli/arguments.h"
#include "app/cli/keyboard.h"
#include "app/cli/print/help.h"
#include "app/cli/save_picture.h"
#include "app/commands/robot/given_cube.h"
#include "app/commands/robot/jog.h"
#include "app/commands/table.h"
#include "app/core/request.h"
#include "common/base/version.h"

#include <signal.h>

enum { EXIT_OK, EXIT_FAILED, EXIT_BAD_INPUT };
enum { STOP_TRIES = 3 };

static bool call_here(App *app, Printer *printer, const json_t *parameters, Error *error)
{
    json_t *result = NULL;
    const bool ok = command_call(printer->command, app, parameters, &result, error);
    if (result)
        print_result(printer, result);
    json_decref(result);
    return ok;
}

static bool call_robot(Session *session, Printer *printer, json_t *parameters, Error *error)
{
    const Command *command = printer->command;
    if (command->thread == THREAD_MAIN && !session_has_service(session))
        return call_here(session->app, printer, parameters, error);
    if (session_has_service(session) && !given_cube_replace_photos(session->app, parameters, error))
        return false;
    const bool by_keys = command == &COMMAND_JOG && !jog_names_a_motion(parameters);
    // Nothing is lost if a run on the twin just dies.
    const bool may_just_die = command == &COMMAND_RUN && request_flag(parameters, "twin");
    if (command->thread == THREAD_CONTROL && !may_just_die)
        follow_catch_signals(session->app);
    if (by_keys)
        return keyboard_jog(session, printer, parameters, error);
    if (command == &COMMAND_PICTURE)
        return save_picture(session, printer, parameters, error);
    if (!follow_request(session, printer, parameters, error))
        return false;
    if (request_flag(parameters, "follow"))
        return follow_events(session, printer, error);
    return true;
}

// Opening a board resets it, so the doctor must leave the service's devices alone. It looks at the
// service's rig file, unless it is given another.
static void spare_services_robot(App *app, json_t *parameters)
{
    Session session;
    Error why;
    json_t *none = json_object();
    if (!session_open(&session, app, none, true, &why))
        app_warn(app, &why);
    const json_t *status = session.service_status;
    if (status && !request_flag(status, "simulated")) {
        json_object_set_new(parameters, "in-use", json_true());
        if (!request_text(parameters, "rig"))
            json_object_set(parameters, "rig", json_object_get(status, "rig_file"));
    }
    session_close(&session);
    json_decref(none);
}

// The history is read here even when it is the service's, so that the service never writes to a
// path that a client chose.
static bool call_anywhere(App *app, Printer *printer, json_t *parameters, Error *error)
{
    const Command *command = printer->command;
    const bool has_history = command == &COMMAND_HISTORY || command == &COMMAND_AMEND;
    if (has_history && (request_text(parameters, "file") || request_flag(parameters, "own")))
        return call_here(app, printer, parameters, error);
    const bool finds_history = command == &COMMAND_HISTORY;
    if (command == &COMMAND_DOCTOR)
        spare_services_robot(app, parameters);
    if (command_thread(command, parameters) == THREAD_CALLER && !finds_history)
        return call_here(app, printer, parameters, error);
    Session session;
    bool ok = session_open(&session, app, parameters, finds_history, error);
    if (finds_history)
        json_object_set(parameters, "file", json_object_get(session.service_status, "history"));
    if (ok)
        ok = finds_history ? call_here(app, printer, parameters, error)
                           : call_robot(&session, printer, parameters, error);
    session_close(&session);
    return ok;
}

// A crowded service drops a connection that is slow to speak, so a stop is worth sending again.
static bool call_with_retries(App *app, Printer *printer, json_t *parameters, Error *error)
{
    for (int tries = printer->command == &COMMAND_STOP ? STOP_TRIES : 1; tries > 0; tries--)
        if (call_anywhere(app, printer, parameters, error))
            return true;
    return false;
}

static bool run_command(const Arguments *arguments, Error *error)
{
    if (arguments->version) {
        puts("fourfold " FOURFOLD_VERSION);
        return true;
    }
    if (arguments->help && arguments->command) {
        help_print_command(stdout, arguments->command);
        return true;
    }
    if (!arguments->command) {
        help_print_overview(arguments->help ? stdout : stderr);
        return arguments->help || FAIL(error, ERROR_INPUT, "name a command");
    }
    json_t *parameters = arguments->parameters;
    Printer printer = {.command = arguments->command,
                       .json = arguments->json || request_chose(parameters, "export", "json"),
                       .csv = request_chose(parameters, "export", "csv")};
    App *app = app_new((EventSink){print_event, &printer}, error);
    if (!app)
        return false;
    const bool ok = command_check(arguments->command, parameters, error) &&
                    call_with_retries(app, &printer, parameters, error);
    if (ok)
        print_end(&printer);
    app_free(app);
    return ok;
}

int main(int count, char **words)
{
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then a failed write, like a full disk
    Arguments arguments;
    Error error = {0};
    bool ok =
        arguments_parse(words + (count > 0), &arguments, &error) && run_command(&arguments, &error);
    json_decref(arguments.parameters);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = FAIL(&error, ERROR_FAILED, "cannot write the result to standard output");
    if (ok)
        return EXIT_OK;
    fprintf(stderr, "fourfold: %s\n", error_text(&error).text);
    return error.kind == ERROR_INPUT || error.kind == ERROR_IMPOSSIBLE ? EXIT_BAD_INPUT
                                                                       : EXIT_FAILED;
}
