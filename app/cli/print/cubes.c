// Prints the results of commands that need no robot.
#include "app/cli/print/formats.h"
#include "app/cli/print/terminal.h"

#include <ctype.h>

void print_actions(FILE *stream, const json_t *actions)
{
    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *action = json_array_get(actions, i);
        if (*text_of(action, "command")) {
            fprintf(stream, "%7.0f ms  %s\n", number_of(action, "at"), text_of(action, "command"));
            continue;
        }
        fprintf(stream, "%7.0f ms  %s %s  ", number_of(action, "at"),
                *text_of(action, "part") ? text_of(action, "part") : "arm", text_of(action, "arm"));
        if (json_object_get(action, "slide"))
            fprintf(stream, "slide to %.0f\n", number_of(action, "slide"));
        else
            fprintf(stream, "turn %+.0f\n", number_of(action, "turn"));
    }
}

static void print_seconds(const json_t *figures, bool as_heading)
{
    const char *name = NULL;
    const json_t *ms = NULL;
    json_object_foreach ((json_t *)figures, name, ms) {
        if (as_heading)
            printf("%10s", name);
        else
            printf("%10.2f", json_number_value(ms) / 1000);
    }
}

static void print_comparison(const json_t *rigs)
{
    printf("%-26s%-51s%s\n", "Seconds", "Spent on", "Saved with twice the speed, or none");
    for (size_t line = 0; line <= json_array_size(rigs); line++) {
        const json_t *row = json_array_get(rigs, line ? line - 1 : 0);
        if (line)
            printf("%-14s%9.2f", text_of(row, "rig"), number_of(row, "ms") / 1000);
        else
            printf("%-14s%9s", "", "total");
        print_seconds(json_object_get(row, "spent_ms"), !line);
        print_seconds(json_object_get(row, "saved_ms"), !line);
        putchar('\n');
    }
}

void print_plan(const json_t *result)
{
    if (json_object_get(result, "rigs")) {
        print_comparison(json_object_get(result, "rigs"));
        return;
    }
    print_actions(stdout, json_object_get(result, "actions"));
    printf("%7.0f ms  done on %s\n", number_of(result, "ms"), text_of(result, "rig"));
}

void print_solve(const json_t *result)
{
    const json_t *plan = json_object_get(result, "plan");
    const json_t *several = json_object_get(result, "solutions");
    const json_t *error = json_object_get(result, "error");
    if (error) { // on standard output, so that each line of a stream has a line there
        printf("error: line %.0f: %s\n", number_of(result, "line"), text_of(error, "message"));
        return;
    }
    printf("%s\n", text_of(result, "solution"));
    for (size_t i = 1; i < json_array_size(several); i++)
        printf("%s\n", text_of(json_array_get(several, i), "solution"));
    fflush(stdout);
    fprintf(stderr, "%.0f %s%s, found in %.0f ms", number_of(result, "length"), moves_word(result),
            flag_of(result, "shortest") ? " (the fewest possible)" : "",
            number_of(result, "search_ms"));
    if (plan)
        fprintf(stderr, "; planned at %.0f ms on %s", number_of(plan, "ms"), text_of(plan, "rig"));
    fputc('\n', stderr);
}

void print_explain(const json_t *result)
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

static void print_cycles(const json_t *cycles)
{
    const char *kind = "";
    for (size_t i = 0; i < json_array_size(cycles); i++) {
        const json_t *cycle = json_array_get(cycles, i);
        const json_t *places = json_object_get(cycle, "places");
        if (!text_is(cycle, "kind", kind)) {
            kind = text_of(cycle, "kind");
            printf("\n%c%-7s", toupper(*kind), kind + 1);
        }
        for (size_t k = 0; k < json_array_size(places); k++)
            printf(" %s%s", k ? "" : "(", json_string_value(json_array_get(places, k)));
        putchar(')');
        if (number_of(cycle, "degrees") > 0)
            printf("@%.0f", number_of(cycle, "degrees"));
    }
    putchar('\n');
}

void print_show(const json_t *result)
{
    terminal_draw_net(stdout, text_of(result, "state"));
    printf("\nState    %s\n", text_of(result, "state"));
    if (!json_object_get(result, "moves"))
        return;
    printf("Moves    %s\nInverse  %s\nOrder    %.0f", text_of(result, "moves"),
           text_of(result, "inverse"), number_of(result, "order"));
    if (number_of(result, "solved_after") < number_of(result, "order"))
        printf(", and it looks solved after %.0f", number_of(result, "solved_after"));
    print_cycles(json_object_get(result, "cycles"));
}

void print_patterns(const json_t *result)
{
    const json_t *patterns = json_object_get(result, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const json_t *pattern = json_array_get(patterns, i);
        printf("%s%s: %s\n", i ? "\n" : "", text_of(pattern, "name"), text_of(pattern, "moves"));
        terminal_draw_net(stdout, text_of(pattern, "state"));
    }
}

void print_scan(const json_t *result)
{
    printf("%s\n", text_of(result, "state"));
    fflush(stdout);
    terminal_draw_net(stderr, text_of(result, "state"));
    fprintf(stderr, "Confidence %.4f, read in %.0f ms\n", number_of(result, "confidence"),
            number_of(result, "scan_ms"));
}

void print_learn(const json_t *result)
{
    const json_t *unseen = json_object_get(result, "unseen");
    printf("Found %.0f stickers", number_of(result, "seen"));
    for (size_t i = 0; i < json_array_size(unseen); i++)
        printf("%s %s", i ? "" : ". Not seen, and so inferred:",
               json_string_value(json_array_get(unseen, i)));
    printf("\nRead %.0f of %.0f examples, each by the colours of the others\nSaved %s\n",
           number_of(result, "read"), number_of(result, "examples"), text_of(result, "view"));
}

void print_tables(const json_t *result)
{
    printf("%.0f tables are ready in %s (%.1f MB; %.0f built, in %.1f s)\n",
           number_of(result, "tables"), text_of(result, "folder"), number_of(result, "bytes") / 1e6,
           number_of(result, "built"), number_of(result, "build_ms") / 1000);
}

void print_scramble(const json_t *result)
{
    printf("%s\n", text_of(result, "scramble"));
    fflush(stdout);
    terminal_draw_net(stderr, text_of(result, "state"));
}

void print_bench(const json_t *result)
{
    const json_t *late = json_object_get(result, "gpio_lateness");
    printf("Means over %.0f random cubes, on %.0f threads, for rig %s:\n",
           number_of(result, "cubes"), number_of(result, "threads"), text_of(result, "rig"));
    printf("  Reading a scan's frames  %.1f ms\n", number_of(result, "reading_ms"));
    printf("  First solution           %.1f ms\n", number_of(result, "first_solution_ms"));
    printf("  Searching                %.2f million nodes a second\n",
           number_of(result, "nodes_per_second") / 1e6);
    printf("  Solution                 %.1f moves after %.0f ms, planned at %.2f s\n",
           number_of(result, "length"), number_of(result, "time"),
           number_of(result, "plan_ms") / 1000);
    printf("  Planning                 %.2f ms\n", number_of(result, "planning_ms"));
    printf("Step pulses, with the solver running%s:\n",
           flag_of(late, "realtime") ? "" : " and no real-time rights");
    printf("  Late by                  under %.0f us for half, under %.0f us for 99.9%%, %.0f us "
           "at worst\n",
           number_of(late, "half_us"), number_of(late, "most_us"), number_of(late, "worst_us"));
}
