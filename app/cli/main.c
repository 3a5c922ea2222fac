// The command-line adapter.
#include "app/cli/arguments.h"
#include "app/cli/keyboard.h"
#include "app/cli/print/help.h"
#include "app/core/request.h"
#include "common/base/version.h"

#include <signal.h>

enum { EXIT_OK, EXIT_FAILED, EXIT_BAD_INPUT };
enum { STOP_TRIES = 3 };

static bool call_here(Host *host, Printer *printer, const json_t *parameters, Error *error)
{
    json_t *result = NULL;
    const bool ok = method_call(printer->method, host, parameters, &result, error);
    if (result)
        print_result(printer, result);
    json_decref(result);
    return ok;
}

static bool call_robot(Session *session, Printer *printer, json_t *parameters, Error *error)
{
    const Method *method = printer->method;
    if (method->venue == VENUE_INSTANT && !session_has_service(session))
        return call_here(session->host, printer, parameters, error);
    const bool by_keys = method == &METHOD_JOG && !jog_names_a_motion(parameters);
    // Nothing is lost if a run on the twin just dies.
    if (method->venue == VENUE_CONTROL &&
        !(method == &METHOD_RUN && request_flag(parameters, "twin")))
        follow_catch_signals(session->host);
    return (by_keys ? keyboard_jog : follow_request)(session, printer, parameters, error) &&
           (!request_flag(parameters, "follow") || follow_events(session, printer, error));
}

// The history is read here even when it is the service's, so that the service never writes to a
// path that a client chose.
static bool call_anywhere(Host *host, Printer *printer, json_t *parameters, Error *error)
{
    const Method *method = printer->method;
    const bool finds_history = method == &METHOD_HISTORY && !request_text(parameters, "file") &&
                               !request_flag(parameters, "own");
    if (method_venue(method, parameters) == VENUE_CALLER && !finds_history)
        return call_here(host, printer, parameters, error);
    Session session;
    bool ok = session_open(&session, host, parameters, finds_history, error);
    if (finds_history)
        json_object_set(parameters, "file", json_object_get(session.service_status, "history"));
    ok = ok && (finds_history ? call_here(host, printer, parameters, error)
                              : call_robot(&session, printer, parameters, error));
    session_close(&session);
    return ok;
}

// A crowded service drops a connection that is slow to speak, so a stop is worth sending again.
static bool call_with_retries(Host *host, Printer *printer, json_t *parameters, Error *error)
{
    for (int tries = printer->method == &METHOD_STOP ? STOP_TRIES : 1; tries > 0; tries--)
        if (call_anywhere(host, printer, parameters, error))
            return true;
    return false;
}

static bool run_command(const Arguments *arguments, Error *error)
{
    if (arguments->version) {
        puts("fourfold " FOURFOLD_VERSION);
        return true;
    }
    if (arguments->help && arguments->method) {
        help_print_method(stdout, arguments->method);
        return true;
    }
    if (!arguments->method) {
        help_print_overview(arguments->help ? stdout : stderr);
        return arguments->help || FAIL(error, ERROR_INPUT, "name a command");
    }
    json_t *parameters = arguments->parameters;
    Printer printer = {.method = arguments->method,
                       .json = arguments->json || request_chose(parameters, "export", "json"),
                       .csv = request_chose(parameters, "export", "csv")};
    Host host;
    host_init(&host, print_event, &printer);
    const bool ok = method_check(arguments->method, parameters, error) &&
                    call_with_retries(&host, &printer, parameters, error);
    if (ok)
        print_end(&printer);
    host_release(&host);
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
    fprintf(stderr, "fourfold: %s\n", error.message);
    return error.kind == ERROR_INPUT || error.kind == ERROR_IMPOSSIBLE ? EXIT_BAD_INPUT
                                                                       : EXIT_FAILED;
}
