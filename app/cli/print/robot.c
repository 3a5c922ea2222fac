// Prints the results and events of commands for a robot.
#include "app/cli/print/formats.h"
#include "app/cli/print/terminal.h"
#include "common/base/memory.h"

static const char *outcome_words(const json_t *result)
{
    if (!flag_of(result, "solved"))
        return "Not solved.";
    if (flag_of(result, "rests_on_upright"))
        return "Solved, if the cube is the same way up as in calibration: no camera saw the "
               "centres.";
    return flag_of(result, "confirmed")
               ? "Solved."
               : "Every move is made. Unconfirmed: no camera saw the result.";
}

void print_run(const json_t *result)
{
    static const char *const splits[] = {"scan", "think", "move", "total"};
    if (json_object_get(result, "end_state"))
        terminal_draw_net(stdout, text_of(result, "end_state"));
    if (*text_of(result, "solution"))
        printf("%.0f %s: %s\n", number_of(result, "length"), moves_word(result),
               text_of(result, "solution"));
    printf("%s %s:\n", outcome_words(result),
           flag_of(result, "simulated") ? "Simulated times" : "Times");
    for (size_t i = 0; i < COUNT_OF(splits); i++)
        printf("  %-6s%7.3f s\n", splits[i],
               number_of(json_object_get(result, "ms"), splits[i]) / 1000);
}

void print_home(const json_t *result)
{
    const json_t *routines = json_object_get(result, "routines");
    if (routines && !flag_of(routines, "grip")) {
        puts(flag_of(routines, "home") ? "Homed."
                                       : "Ready. The sketch has no home or grip command.");
        return;
    }
    puts(strcmp(text_of(result, "state"), "open") == 0
             ? "Homed, with the arms open. Hold a cube in place and home again to grip it."
             : "Homed, and gripping the cube.");
}

void print_doctor(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        printf("%-9s%-14s%s\n", text_of(check, "verdict"), text_of(check, "check"),
               text_of(check, "detail"));
        if (*text_of(check, "mend"))
            printf("%23s%s\n", "To mend: ", text_of(check, "mend"));
    }
}

void print_jog(const json_t *result)
{
    const json_t *arms = json_object_get(result, "arms");
    const char *letter = NULL;
    const json_t *arm = NULL;
    size_t left = json_object_size(arms);
    json_object_foreach ((json_t *)arms, letter, arm) {
        const bool turns = json_object_get(arm, "degrees");
        fputs(letter, stdout);
        if (turns)
            printf(" %.1f deg", number_of(arm, "degrees"));
        if (json_is_integer(json_object_get(arm, "depth")))
            printf("%s depth %.0f", turns ? "," : "", number_of(arm, "depth"));
        else if (json_object_get(arm, "depth"))
            printf("%s slide at %.0f", turns ? "," : "", number_of(arm, "slide_steps"));
        fputs(--left ? " | " : "\n", stdout);
    }
}

void print_status(const json_t *result)
{
    if (*text_of(result, "console"))
        printf("The console is at %s\n", text_of(result, "console"));
    printf("%s %s: ", flag_of(result, "simulated") ? "Simulated twin of rig" : "Rig",
           text_of(result, "rig"));
    if (*text_of(result, "busy")) {
        printf("busy with %s%s%s\n", text_of(result, "busy"),
               *text_of(result, "prompt") ? ", waiting for " : "", text_of(result, "prompt"));
        return;
    }
    if (*text_of(result, "unfinished")) {
        printf("%s\n", text_of(result, "unfinished"));
        return;
    }
    printf("%s%s%s\n", text_of(result, "state"), *text_of(result, "reason") ? ": " : "",
           text_of(result, "reason"));
    print_jog(result);
}

void print_acknowledgement(const json_t *result)
{
    static const char *const words[][3] = {
        {"started", "Started.", ""},
        {"stopped", "Stopped.", "The robot was at rest."},
        {"finishing", "The series ends after this attempt.", "No series is running."},
        {"changed", "The new configuration is in use.", "The configuration has not changed."},
        {"disabled", "The stepper drivers are off.", "No real robot has been opened here."}};
    if (flag_of(result, "sketch")) {
        puts("Only the robot's own sketch can switch its motors off. Cut their power instead.");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const json_t *value = json_object_get(result, words[i][0]);
        if (value)
            puts(words[i][json_is_true(value) || json_is_string(value) ? 1 : 2]);
    }
}

void print_disable(const json_t *result)
{
    const json_t *joints = json_object_get(result, "still_on");
    if (!json_array_size(joints)) {
        print_acknowledgement(result);
        return;
    }
    fputs("These steppers have no enable_pin, so they stay on until you cut their power:", stdout);
    for (size_t i = 0; i < json_array_size(joints); i++)
        printf("%s %s", i ? "," : "", json_string_value(json_array_get(joints, i)));
    puts(". Any others are off.");
}

void print_flash(const json_t *result)
{
    const json_t *boards = json_object_get(result, "flashed");
    for (size_t i = 0; i < json_array_size(boards); i++) {
        const json_t *board = json_array_get(boards, i);
        printf("The %s on %s now has the firmware, with id %.0f.\n", text_of(board, "model"),
               text_of(board, "port"), number_of(board, "id"));
    }
}

static void print_step(const json_t *event)
{
    if (text_is(event, "step", "scan"))
        fputs("Scanning...\n", stderr);
    else if (json_object_get(event, "confidence"))
        fprintf(stderr, "Read with confidence %.4f. Solving...\n", number_of(event, "confidence"));
    else if (text_is(event, "step", "think") && number_of(event, "at_ms") == 0)
        fputs("Solving...\n", stderr);
    else if (json_object_get(event, "solution"))
        fprintf(stderr, "Turning, with a first plan of %.0f %s...\n", number_of(event, "length"),
                moves_word(event));
    else if (text_is(event, "step", "confirm"))
        fputs("Looking again to confirm...\n", stderr);
    else if (text_is(event, "step", "recover"))
        fputs("The cube is not solved, or its scan is unsure. Recovering, on the clock...\n",
              stderr);
}

static const char *prompt_words(const json_t *event)
{
    if (*text_of(event, "message"))
        return text_of(event, "message");
    if (text_is(event, "prompt", "start"))
        return "Armed; hands clear";
    if (text_is(event, "prompt", "release"))
        return "Hold the cube: the arms will open";
    if (text_is(event, "prompt", "grip"))
        return "Hold a cube squarely between the arms, with your fingers above and below: they "
               "will close";
    return "That is next";
}

static void print_prompt(const json_t *event)
{
    const bool nudges = text_is(event, "prompt", "nudge");
    if (text_is(event, "prompt", "cube")) {
        terminal_draw_net(stderr, text_of(event, "state"));
        fprintf(stderr, "%s\n%s. Type the right state, or just Enter if it is right.\n",
                text_of(event, "state"), text_of(event, "message"));
        return;
    }
    if (nudges)
        fprintf(stderr, "%s.\nType how many %s to move it by, or just Enter if it is right.",
                text_of(event, "message"), text_of(event, "unit"));
    else if (text_is(event, "prompt", "yes_or_no"))
        fprintf(stderr, "%s [y/n]", text_of(event, "message"));
    else
        fprintf(stderr, "%s. Press %s.", prompt_words(event),
                flag_of(event, "button") ? "Enter or the start button" : "Enter");
    fprintf(stderr, "%s%s\n", flag_of(event, "can_repeat") ? " r repeats the move." : "",
            flag_of(event, "can_go_back") ? " b goes back." : "");
}

void print_robot_event(const json_t *event)
{
    if (text_is(event, "event", "step")) {
        print_step(event);
    } else if (text_is(event, "event", "prompt")) {
        print_prompt(event);
    } else if (text_is(event, "event", "armed") && json_object_get(event, "state")) {
        fprintf(stderr, "The twin of %s holds this cube (seed %lld):\n", text_of(event, "rig"),
                json_integer_value(json_object_get(event, "seed")));
        terminal_draw_net(stderr, text_of(event, "state"));
    } else if (text_is(event, "event", "cube") && *text_of(event, "message")) {
        terminal_draw_net(stderr, text_of(event, "state"));
        fprintf(stderr,
                "In this net, the top face comes first, with the front face below it.\n%s.\n",
                text_of(event, "message"));
    } else if (text_is(event, "event", "scramble")) {
        fprintf(stderr, "Scrambling: %s\n", text_of(event, "scramble"));
    } else if (text_is(event, "event", "series")) {
        print_series_event(event);
    } else if (text_is(event, "event", "doing")) {
        fprintf(stderr, "%s\n", text_of(event, "message"));
    } else if (text_is(event, "event", "countdown")) {
        fprintf(stderr, "%.0f...\n", number_of(event, "seconds"));
    } else if (text_is(event, "event", "next")) {
        fprintf(stderr, "Step %.0f of %.0f:\n", number_of(event, "index"),
                number_of(event, "count"));
        print_actions(stderr, json_object_get(event, "actions"));
    }
}
