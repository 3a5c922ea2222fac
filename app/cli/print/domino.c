// Prints censuses, and the Domino tutor's lessons.
#include "app/cli/print/formats.h"
#include "app/cli/print/terminal.h"

static void print_count(const json_t *counts, size_t index, int width)
{
    const json_int_t count = json_integer_value(json_array_get(counts, index));
    if (count)
        printf("%*lld", width, count);
    else
        printf("%*s", width, "");
}

static void print_both(const json_t *both, size_t quarters)
{
    printf("\nPositions by both: QTM, and then HTM: count\n");
    for (size_t quarter = 0; quarter < quarters; quarter++) {
        printf("%5zu", quarter);
        for (size_t half = 0; half < json_array_size(both); half++)
            if (json_integer_value(json_array_get(json_array_get(both, half), quarter))) {
                printf("  %2zu: ", half);
                print_count(json_array_get(both, half), quarter, -8);
            }
        putchar('\n');
    }
}

void print_census(const json_t *result)
{
    const json_t *halves = json_object_get(result, "htm");
    const json_t *quarters = json_object_get(result, "qtm");
    printf("Depth%12s%s\n", "HTM", quarters ? "         QTM" : "");
    for (size_t depth = 0; depth < json_array_size(quarters ? quarters : halves); depth++) {
        printf("%5zu", depth);
        print_count(halves, depth, 12);
        print_count(quarters, depth, quarters ? 12 : 0);
        putchar('\n');
    }
    printf("Total%12.0f\n", number_of(result, "positions"));
    if (quarters)
        print_both(json_object_get(result, "htm_by_qtm"), json_array_size(quarters));
}

void print_tutor(const json_t *result)
{
    const json_t *phases = json_object_get(result, "phases");
    printf("The Domino as given, to be solved %s\n", text_of(result, "method"));
    terminal_draw_net(stdout, text_of(result, "state"));
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *phase = json_array_get(phases, i);
        const json_t *steps = json_object_get(phase, "steps");
        printf("\nPhase %zu: %s\n%s", i + 1, text_of(phase, "goal"),
               json_array_size(steps) ? "" : "  There is nothing to do.\n");
        for (size_t k = 0; k < json_array_size(steps); k++) {
            const json_t *step = json_array_get(steps, k);
            const char *setup = text_of(step, "setup");
            const char *sequence = text_of(step, "sequence");
            printf("  %zu. To %s: %s%s%s\n", k + 1, text_of(step, "purpose"), setup,
                   *setup && *sequence ? ", then " : "", sequence);
        }
        terminal_draw_net(stdout, text_of(phase, "state"));
    }
    printf("\nSolved in %.0f %s.\n", number_of(result, "length"), moves_word(result));
}
