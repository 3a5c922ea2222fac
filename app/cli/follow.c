// Follows a request on the terminal. Standard input is read only while something is being asked.
#include "app/cli/follow.h"

#include "app/core/request.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "controller/history/record.h"

#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

enum { POLL_MS = 20 };

static atomic_int caught_signal;

static void on_signal(int number)
{
    // A second Ctrl-C is for a program that does not end.
    if (atomic_exchange(&caught_signal, number) == SIGINT && number == SIGINT)
        signal(SIGINT, SIG_DFL);
}

void follow_catch_signals(App *app)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGPIPE, 0};
         *number; number++)
        sigaction(*number, &action, NULL);
    signal(SIGTTIN, SIG_IGN); // in the background, reading then fails instead of suspending
    signal(SIGTTOU, SIG_IGN);
    app_set_stop_signal(app, &caught_signal);
}

typedef struct {
    Session *session;
    bool is_asked, others_may_answer, wants_yes_or_no, wants_steps, wants_cube;
    bool can_repeat, can_go_back;
    char line[ANSWER_BYTES];
    size_t typed;
    bool input_has_ended, has_stopped, has_no_answer;
} Dialogue;

static void take_event(Dialogue *dialogue, const json_t *event)
{
    dialogue->is_asked = request_chose(event, "event", "prompt");
    dialogue->others_may_answer =
        request_flag(event, "button") ||
        (session_has_service(dialogue->session) && request_chose(event, "prompt", "start"));
    dialogue->wants_yes_or_no = request_chose(event, "prompt", "yes_or_no");
    dialogue->wants_steps = request_chose(event, "prompt", "nudge");
    dialogue->wants_cube = request_chose(event, "prompt", "cube");
    dialogue->can_repeat = request_flag(event, "can_repeat");
    dialogue->can_go_back = request_flag(event, "can_go_back");
    dialogue->typed = 0;
    if (dialogue->is_asked)
        tcflush(STDIN_FILENO, TCIFLUSH); // what was typed before the question is no answer to it
}

// Returns a new reference to the answer, or NULL if the line is no answer to the question.
static json_t *answer_in(const Dialogue *dialogue, const char *line)
{
    const bool yes = spelling_is_one_of(line, "y|yes");
    if (dialogue->wants_cube)
        return record_text(line);
    if (dialogue->can_repeat && spelling_is_one_of(line, "r|repeat|again"))
        return json_string("repeat");
    if (dialogue->can_go_back && spelling_is_one_of(line, "b|back"))
        return json_string("back");
    if (dialogue->wants_yes_or_no)
        return yes || spelling_is_one_of(line, "n|no") ? json_boolean(yes) : NULL;
    if (!dialogue->wants_steps)
        return json_integer(0);
    char *unit = NULL;
    const long steps = strtol(line, &unit, 10);
    const bool is_number =
        !*unit || (unit != line && spelling_is_one_of(unit, "step|steps|us|microseconds"));
    return is_number && steps >= -MOTOR_TRAVEL_MAX && steps <= MOTOR_TRAVEL_MAX
               ? json_integer(steps)
               : NULL;
}

static void take_key(Dialogue *dialogue)
{
    char key = 0;
    dialogue->input_has_ended = read(STDIN_FILENO, &key, 1) != 1;
    if (key != '\n' && dialogue->typed + 1 < sizeof dialogue->line)
        dialogue->line[dialogue->typed++] = key;
    if (key != '\n')
        return;
    dialogue->line[dialogue->typed] = '\0';
    dialogue->typed = 0;
    json_t *answer = answer_in(dialogue, text_trim(dialogue->line));
    dialogue->is_asked = !answer;
    if (answer)
        session_answer(dialogue->session, answer);
    else
        fputs(dialogue->wants_steps ? "Type a whole number, such as 10 or -10, or nothing.\n"
                                    : "Type y or n.\n",
              stderr);
}

static void stop_if_need_be(Dialogue *dialogue)
{
    dialogue->has_no_answer |=
        dialogue->is_asked && dialogue->input_has_ended && !dialogue->others_may_answer;
    if (!dialogue->has_stopped && (atomic_load(&caught_signal) || dialogue->has_no_answer)) {
        session_tell(dialogue->session, "stop");
        dialogue->has_stopped = true;
    }
}

bool follow_to_result(Session *session, Printer *printer, const json_t *parameters, json_t **result,
                      Error *error)
{
    Dialogue dialogue = {.session = session};
    json_t *message = NULL;
    bool ok = session_request(session, printer->command, parameters, error);
    while (ok) {
        const bool reads = dialogue.is_asked && !dialogue.input_has_ended;
        int input = reads ? STDIN_FILENO : -1;
        stop_if_need_be(&dialogue);
        ok = session_wait(session, POLL_MS, &input, &message, error);
        if (message && !json_object_get(message, "event"))
            break;
        if (message) {
            take_event(&dialogue, message);
            print_event(printer, message);
        } else if (reads && input < 0) {
            take_key(&dialogue);
        }
        json_decref(message);
    }
    if (!ok)
        return false;
    if (json_is_object(json_object_get(message, "result")))
        *result = json_incref(json_object_get(message, "result"));
    ok = protocol_check_reply(message, error);
    json_decref(message);
    if (!ok && dialogue.has_no_answer)
        return FAIL(error, ERROR_FAILED, "the input ended with no answer");
    return ok;
}

bool follow_request(Session *session, Printer *printer, const json_t *parameters, Error *error)
{
    json_t *result = NULL;
    const bool ok = follow_to_result(session, printer, parameters, &result, error);
    if (result)
        print_result(printer, result);
    json_decref(result);
    return ok;
}

bool follow_events(Session *session, Printer *printer, Error *error)
{
    session_tell(session, "subscribe");
    json_t *event = NULL;
    while (session_wait(session, -1, &(int){-1}, &event, error)) {
        if (event)
            print_service_event(printer, event);
        json_decref(event);
    }
    return false;
}
