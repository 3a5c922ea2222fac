// The command-line adapter.
#include "app/cli/arguments.h"
#include "app/cli/help.h"
#include "app/cli/print.h"

#include <signal.h>

#define VERSION "0.1.0"

enum { EXIT_OK, EXIT_FAILED, EXIT_BAD_INPUT };

static atomic_int caught_signal;

static void on_signal(int number)
{
    atomic_store(&caught_signal, number);
}

// Real motors must be stopped, and their positions saved, before the program ends.
static void catch_signals(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGPIPE, 0};
         *number; number++)
        sigaction(*number, &action, NULL);
}

static bool run_command(const Arguments *arguments, Error *error)
{
    if (arguments->version) {
        puts("fourfold " VERSION);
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
    Printer printer = {.method = arguments->method, .json = arguments->json};
    Host host = {.on_event = print_event, .context = &printer, .signal = &caught_signal};
    if (arguments->method->moves_motors && !json_object_get(arguments->parameters, "twin"))
        catch_signals();
    json_t *result = NULL;
    const bool ok = method_call(arguments->method, &host, arguments->parameters, &result, error);
    if (result)
        print_result(&printer, result);
    json_decref(result);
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
    return error.kind == ERROR_FAILED ? EXIT_FAILED : EXIT_BAD_INPUT;
}
