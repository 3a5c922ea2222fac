// Prints set-ups: their list with a plot, and the comparison of two.
#include "app/cli/print/formats.h"
#include "common/base/io/text.h"

#include <math.h>

enum { PLOT_COLUMNS = 51, PLOT_ROWS = 11 };

// How an estimate is printed.
typedef struct {
    const char *key, *unit;
    double scale;
    int decimals;
} Quantity;

static const Quantity MEAN_TIME = {"time_ms", " s", 0.001, 3};
static const Quantity FAILURES = {"failure_rate", "%", 100, 1};

static double value_of(const json_t *figures, const Quantity *quantity, const char *part)
{
    const json_t *value = json_object_get(json_object_get(figures, quantity->key), part);
    return json_is_number(value) ? quantity->scale * json_number_value(value) : NAN;
}

static TextExcerpt estimate_text(const json_t *figures, const Quantity *quantity)
{
    const int decimals = quantity->decimals;
    const double value = value_of(figures, quantity, "value");
    TextExcerpt text = {""};
    if (isnan(value))
        return (TextExcerpt){"-"};
    text_append(text.text, sizeof text.text, "%.*f%s", decimals, value, quantity->unit);
    if (!isnan(value_of(figures, quantity, "low")))
        text_append(text.text, sizeof text.text, " (%.*f to %.*f)", decimals,
                    value_of(figures, quantity, "low"), decimals,
                    value_of(figures, quantity, "high"));
    return text;
}

static char mark_of(size_t index)
{
    return (char)(index < 26 ? 'a' + index : '+');
}

static void print_table(const json_t *setups, bool has_marks)
{
    printf("%sSet-up  Solved     %-30s%s\n", has_marks ? "   " : "", "Mean time", "Failures");
    for (size_t i = 0; i < json_array_size(setups); i++) {
        const json_t *setup = json_array_get(setups, i);
        if (has_marks)
            printf("%c  ", mark_of(i));
        printf("%6.0f  %4.0f/%-4.0f  %-30s%-24s%s, %s: %s\n", number_of(setup, "id"),
               number_of(setup, "solved"), number_of(setup, "attempts"),
               estimate_text(setup, &MEAN_TIME).text, estimate_text(setup, &FAILURES).text,
               text_of(setup, "kind"), text_of(setup, "puzzle"), text_of(setup, "name"));
    }
    puts("The ranges are 95% confidence intervals.");
}

// Plots each set-up that has a mean time. Where two fall on one place, a * stands for both.
static void print_plot(const json_t *setups)
{
    double quickest = INFINITY;
    double slowest = 0;
    double most_failures = 10;
    for (size_t i = 0; i < json_array_size(setups); i++) {
        const json_t *setup = json_array_get(setups, i);
        quickest = fmin(quickest, value_of(setup, &MEAN_TIME, "value"));
        slowest = fmax(slowest, value_of(setup, &MEAN_TIME, "value"));
        most_failures = fmax(most_failures, 10 * ceil(value_of(setup, &FAILURES, "value") / 10));
    }
    if (quickest >= slowest)
        return;
    char plot[PLOT_ROWS][PLOT_COLUMNS];
    int lengths[PLOT_ROWS] = {0};
    memset(plot, ' ', sizeof plot);
    const double row_seconds = (slowest - quickest) / (PLOT_ROWS - 1);
    for (size_t i = 0; i < json_array_size(setups); i++) {
        const json_t *setup = json_array_get(setups, i);
        const double seconds = value_of(setup, &MEAN_TIME, "value");
        if (isnan(seconds))
            continue;
        const long row = lround((slowest - seconds) / row_seconds);
        const int column =
            (int)lround(value_of(setup, &FAILURES, "value") / most_failures * (PLOT_COLUMNS - 1));
        plot[row][column] = (char)(plot[row][column] == ' ' ? mark_of(i) : '*');
        lengths[row] = column < lengths[row] ? lengths[row] : column + 1;
    }
    puts("\nMean time");
    for (int row = 0; row < PLOT_ROWS; row++)
        printf("%7.2f s |%.*s\n", slowest - row * row_seconds, lengths[row], plot[row]);
    printf("%11s", "+");
    for (int column = 0; column < PLOT_COLUMNS; column++)
        putchar('-');
    printf("\n%13s%*s%*.0f%%\n", "0%", PLOT_COLUMNS / 2 + 3, "Failures", PLOT_COLUMNS / 2 - 5,
           most_failures);
}

void print_setups(const json_t *setups)
{
    if (!json_array_size(setups)) {
        puts("There are no set-ups yet; fourfold attempt makes one.");
        return;
    }
    bool is_one_puzzle = true;
    for (size_t i = 1; i < json_array_size(setups); i++)
        is_one_puzzle &= text_is(json_array_get(setups, i), "puzzle",
                                 text_of(json_array_get(setups, 0), "puzzle"));
    print_table(setups, is_one_puzzle);
    if (is_one_puzzle)
        print_plot(setups);
    else
        puts("For a plot of time against failures, choose one --puzzle.");
}

// `words` say that the second set-up has less, or more, of the quantity.
static void print_difference(const json_t *comparison, const char *title, const Quantity *quantity,
                             const char *const words[2])
{
    const json_t *difference = json_object_get(comparison, "difference");
    const json_t *second = json_array_get(json_object_get(comparison, "setups"), 1);
    printf("%-11s%s: ", title, estimate_text(difference, quantity).text);
    if (flag_of(json_object_get(difference, quantity->key), "clear"))
        printf("set-up %.0f %s.\n", number_of(second, "id"),
               words[value_of(difference, quantity, "value") > 0]);
    else if (isnan(value_of(difference, quantity, "low")))
        puts("there are too few attempts to tell.");
    else
        puts("this could be chance.");
}

void print_setup_comparison(const json_t *result)
{
    print_table(json_object_get(result, "setups"), false);
    puts("\nThe second less the first:");
    print_difference(result, "Mean time", &MEAN_TIME,
                     (const char *const[]){"is faster", "is slower"});
    print_difference(result, "Failures", &FAILURES,
                     (const char *const[]){"fails less often", "fails more often"});
}
