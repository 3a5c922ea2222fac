// Prints what a step of calibration found.
#include "app/cli/print/formats.h"

static void print_value(const json_t *value)
{
    const char *name = NULL;
    json_t *inner = NULL;
    const char *comma = "";
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else if (json_is_number(value))
        printf("%.*f", json_is_real(value) ? 2 : 0, json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_null(value))
        fputs("none", stdout);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? " " : "", stdout);
        print_value(json_array_get(value, i));
    }
    json_object_foreach ((json_t *)value, name, inner) {
        printf(json_is_object(inner) ? "%s%s (" : "%s%s ", comma, name);
        print_value(inner);
        fputs(json_is_object(inner) ? ")" : "", stdout);
        comma = ", ";
    }
}

void print_calibration(const json_t *result)
{
    const char *name = NULL;
    json_t *value = NULL;
    printf("Calibrated %s%s:\n", text_of(result, "step"),
           flag_of(result, "simulated") ? ", on the twin" : "");
    json_object_foreach (json_object_get(result, "found"), name, value) {
        printf("  %-11s ", name);
        print_value(value);
        putchar('\n');
    }
    if (*text_of(result, "saved"))
        printf("Saved in %s\n", text_of(result, "saved"));
    else
        puts("It lasts as long as this twin does.");
}
