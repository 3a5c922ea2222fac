// Puts the robot's events into the few words that a small display has room for.
#include "app/display/status/status_view.h"

#include "app/core/request.h"
#include "common/base/clock.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <string.h>

static void say(StatusView *view, Mood mood, const char *title, const char *detail)
{
    *view = (StatusView){.mood = mood};
    text_append(view->title, sizeof view->title, "%s", title);
    text_append(view->detail, sizeof view->detail, "%s", detail ? detail : "");
}

// Times are cut to hundredths, as the history's averages cut them.
static void set_time(StatusView *view, json_int_t ms)
{
    text_append(view->figure, sizeof view->figure, "%lld.%02lld", ms / 1000, ms % 1000 / 10);
}

static void take_status(StatusView *view, const json_t *event)
{
    const bool is_stopped = request_chose(event, "state", "stopped");
    if (is_stopped || request_chose(event, "state", "unknown"))
        say(view, MOOD_BAD, is_stopped ? "Stopped" : "Not homed", request_text(event, "reason"));
    else if (request_chose(event, "state", "open"))
        say(view, MOOD_PLAIN, "Arms open", request_text(event, "rig"));
    else if (!view->has_result)
        say(view, MOOD_PLAIN, "Ready", request_text(event, "rig"));
}

static void take_prompt(StatusView *view, const json_t *event)
{
    static const char *const words[][3] = {{"start", "Armed", "Hands clear. Press start"},
                                           {"release", "Hold the cube", "The arms will open"},
                                           {"grip", "Load the cube", "The arms will close"}};
    say(view, MOOD_WAITING, "Waiting", request_text(event, "message"));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (request_chose(event, "prompt", words[i][0]))
            say(view, MOOD_WAITING, words[i][1], words[i][2]);
}

static void take_step(StatusView *view, const json_t *event, int64_t now_ns)
{
    static const char *const words[][2] = {{"scan", "Scanning"},
                                           {"think", "Thinking"},
                                           {"move", "Turning"},
                                           {"confirm", "Confirming"},
                                           {"recover", "Recovering"}};
    const json_int_t at_ms = request_integer(event, "at_ms", 0);
    // `at_ms` is the end of the last whole step, which may be long ago. So the timer runs on.
    const int64_t zero_ns = view->zero_ns ? view->zero_ns : now_ns - at_ms * NS_PER_MS;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (request_chose(event, "step", words[i][0]))
            say(view, MOOD_PLAIN, words[i][1], NULL);
    view->zero_ns = zero_ns;
    view->is_timing = !request_chose(event, "step", "confirm");
    set_time(view, at_ms);
}

static void take_result(StatusView *view, const json_t *result)
{
    const char *kind = request_text(result, "kind");
    if (request_flag(result, "solved")) {
        say(view, MOOD_GOOD, request_flag(result, "confirmed") ? "Solved" : "Unconfirmed", NULL);
        set_time(view, request_integer(json_object_get(result, "ms"), "total", 0));
        text_append(view->detail, sizeof view->detail, "%lld moves",
                    request_integer(result, "length", 0));
        if (request_flag(result, "simulated") || (kind && strstr(kind, "simulated")))
            text_append(view->detail, sizeof view->detail, ", simulated");
    } else {
        say(view, MOOD_BAD, "Not solved", request_text(result, "reason"));
        text_append(view->figure, sizeof view->figure, "DNF");
    }
    view->has_result = true;
}

bool status_view_take(StatusView *view, const json_t *event, int64_t now_ns)
{
    const json_t *result = json_object_get(event, "result");
    if (request_chose(event, "event", "status")) {
        take_status(view, event);
    } else if (request_chose(event, "event", "prompt")) {
        take_prompt(view, event);
    } else if (request_chose(event, "event", "step")) {
        take_step(view, event, now_ns);
    } else if (request_chose(event, "event", "result") && json_object_get(result, "solved")) {
        take_result(view, result);
    } else if (request_chose(event, "event", "scramble")) {
        say(view, MOOD_PLAIN, "Scrambling", NULL);
    } else if (request_chose(event, "event", "armed")) {
        say(view, MOOD_WAITING, "Armed", NULL);
    } else if (request_chose(event, "event", "doing")) {
        say(view, MOOD_PLAIN, "Working", request_text(event, "message"));
    } else if (request_chose(event, "event", "countdown")) {
        say(view, MOOD_WAITING, "Starting in", NULL);
        text_append(view->figure, sizeof view->figure, "%lld",
                    request_integer(event, "seconds", 0));
    } else {
        return false;
    }
    return true;
}

void status_view_tick(StatusView *view, int64_t now_ns)
{
    if (!view->is_timing)
        return;
    const json_int_t tenths = (now_ns - view->zero_ns) / (100 * NS_PER_MS);
    *view->figure = '\0';
    text_append(view->figure, sizeof view->figure, "%lld.%lld", tenths / 10, tenths % 10);
}
