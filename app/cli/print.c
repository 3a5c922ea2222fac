// Results go to standard output, and everything else to standard error.
#include "app/cli/print.h"

#include "common/base/memory.h"

#include <string.h>

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static const char *moves_word(const json_t *object)
{
    return number_of(object, "length") == 1 ? "move" : "moves";
}

static void print_plan(const json_t *plan)
{
    const json_t *actions = json_object_get(plan, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        printf("%7.0f ms  arm %s  ", number_of(action, "at"), text_of(action, "arm"));
        if (json_object_get(action, "slide"))
            printf("slide to %.0f\n", number_of(action, "slide"));
        else
            printf("turn %+.0f\n", number_of(action, "turn"));
    }
    printf("%7.0f ms  done on %s\n", number_of(plan, "ms"), text_of(plan, "rig"));
}

static void print_solve(const json_t *result)
{
    const json_t *plan = json_object_get(result, "plan");
    printf("%s\n", text_of(result, "solution"));
    fflush(stdout);
    fprintf(stderr, "%.0f %s%s, found in %.0f ms", number_of(result, "length"), moves_word(result),
            flag_of(result, "shortest") ? " (the fewest possible)" : "",
            number_of(result, "search_ms"));
    if (plan)
        fprintf(stderr, "; planned at %.0f ms on %s", number_of(plan, "ms"), text_of(plan, "rig"));
    fputc('\n', stderr);
}

static void print_explain(const json_t *result)
{
    const json_t *phases = json_object_get(result, "phases");
    printf("The cube as given\n");
    terminal_draw_net(stdout, text_of(result, "state"));
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *phase = json_array_get(phases, i);
        printf("\nPhase %zu, %s: %s\n  %.0f %s%s%s\n", i,
               flag_of(phase, "reached") ? "reached" : "NOT reached", text_of(phase, "goal"),
               number_of(phase, "length"), moves_word(phase), *text_of(phase, "moves") ? ": " : "",
               text_of(phase, "moves"));
        terminal_draw_net(stdout, text_of(phase, "state"));
    }
    printf("\n%s %.0f %s.\n", flag_of(result, "solved") ? "Solved in" : "Not solved after",
           number_of(result, "length"), moves_word(result));
}

static void print_scan(const json_t *result)
{
    printf("%s\n", text_of(result, "state"));
    fflush(stdout);
    terminal_draw_net(stderr, text_of(result, "state"));
    fprintf(stderr, "Confidence %.4f, read in %.0f ms\n", number_of(result, "confidence"),
            number_of(result, "scan_ms"));
}

static void print_run(const json_t *result)
{
    static const char *const splits[] = {"scan", "think", "move", "total"};
    if (json_object_get(result, "end_state"))
        terminal_draw_net(stdout, text_of(result, "end_state"));
    printf("%s %s:\n", flag_of(result, "solved") ? "Solved." : "Not solved.",
           flag_of(result, "simulated") ? "Simulated times" : "Times");
    for (size_t i = 0; i < COUNT_OF(splits); i++)
        printf("  %-6s%7.3f s\n", splits[i],
               number_of(json_object_get(result, "ms"), splits[i]) / 1000);
}

static void print_home(const json_t *result)
{
    puts(strcmp(text_of(result, "state"), "open") == 0
             ? "Homed, with the arms open. Hold a cube in place and home again to grip it."
             : "Homed, and gripping the cube.");
}

static void print_doctor(const json_t *result)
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

static void print_tables(const json_t *result)
{
    printf("%.0f tables are ready in %s (%.1f MB; %.0f built, in %.1f s)\n",
           number_of(result, "tables"), text_of(result, "folder"), number_of(result, "bytes") / 1e6,
           number_of(result, "built"), number_of(result, "build_ms") / 1000);
}

void print_result(const Printer *printer, const json_t *result)
{
    static const struct {
        const Method *method;
        void (*print)(const json_t *result);
    } layouts[] = {{&METHOD_SOLVE, print_solve},   {&METHOD_EXPLAIN, print_explain},
                   {&METHOD_PLAN, print_plan},     {&METHOD_SCAN, print_scan},
                   {&METHOD_RUN, print_run},       {&METHOD_HOME, print_home},
                   {&METHOD_DOCTOR, print_doctor}, {&METHOD_TABLES_BUILD, print_tables}};
    size_t i = 0;
    while (i < COUNT_OF(layouts) && layouts[i].method != printer->method)
        i++;
    if (printer->json || i == COUNT_OF(layouts)) {
        json_dumpf(result, stdout, JSON_REAL_PRECISION(12));
        fputc('\n', stdout);
    } else {
        layouts[i].print(result);
    }
    fflush(stdout);
}

static void print_step(const json_t *event)
{
    const char *step = text_of(event, "step");
    if (strcmp(step, "wait") == 0) {
        fputs("Press the start button.\n", stderr);
    } else if (strcmp(step, "scan") == 0 && !json_object_get(event, "state")) {
        fputs("Scanning...\n", stderr);
    } else if (strcmp(step, "scan") == 0) {
        fprintf(stderr, "The twin of %s holds this cube (seed %lld):\n", text_of(event, "rig"),
                json_integer_value(json_object_get(event, "seed")));
        terminal_draw_net(stderr, text_of(event, "state"));
        fputs("Scanning...\n", stderr);
    } else if (strcmp(step, "think") == 0) {
        fprintf(stderr, "Read with confidence %.4f. Solving...\n", number_of(event, "confidence"));
    } else if (strcmp(step, "move") == 0) {
        fprintf(stderr, "Turning %.0f %s: %s\n", number_of(event, "length"), moves_word(event),
                text_of(event, "solution"));
    } else {
        fputs("Looking again to confirm...\n", stderr);
    }
}

void print_event(void *context, const json_t *event)
{
    Printer *printer = context;
    const char *kind = text_of(event, "event");
    if (strcmp(kind, "result") == 0)
        print_result(printer, json_object_get(event, "result"));
    else if (strcmp(kind, "progress") == 0)
        terminal_draw_progress(&printer->bar, text_of(event, "table"),
                               number_of(event, "fraction"));
    else if (strcmp(kind, "notice") == 0)
        fprintf(stderr, "fourfold: %s\n", text_of(event, "message"));
    else if (strcmp(kind, "step") == 0 && !printer->json)
        print_step(event);
}
