// Prints attempts, their averages, and the checks of their evidence.
#include "app/cli/print/formats.h"
#include "controller/history/evidence/folder.h"

static double seconds_of(const json_t *object, const char *key)
{
    return number_of(object, key) / 1000;
}

void print_attempt(const json_t *result)
{
    const json_t *ms = json_object_get(result, "ms");
    printf("%5.0f  %s  ", number_of(result, "id"), text_of(result, "armed_at"));
    if (flag_of(result, "solved"))
        printf("%7.3f s  (scan %.3f, think %.3f, move %.3f; %.0f %s", seconds_of(ms, "total"),
               seconds_of(ms, "scan"), seconds_of(ms, "think"), seconds_of(ms, "move"),
               number_of(result, "length"), moves_word(result));
    else
        printf("%9s  (%s", "DNF", text_of(result, "reason"));
    printf("%s)%s%s", number_of(result, "recoveries") > 0 ? "; with a recovery" : "",
           text_is(result, "kind", "real") ? "" : "  ",
           text_is(result, "kind", "real") ? "" : text_of(result, "kind"));
    if (flag_of(result, "rests_on_upright"))
        printf("  [hidden centres assumed]");
    if (*text_of(result, "unscrambled"))
        printf("  [does not count: %s]", text_of(result, "unscrambled"));
    puts(flag_of(result, "excluded") ? "  [excluded]" : "");
}

void print_series_event(const json_t *event)
{
    const json_t *sweep = json_object_get(event, "sweep");
    const json_t *figures = json_object_get(event, "figures");
    const json_t *bests = json_object_get(figures, "new_best");
    if (sweep && !figures)
        fprintf(stderr, "Series %.0f of %.0f, at %.0f%% %s.\n", number_of(sweep, "index"),
                number_of(sweep, "count"), number_of(sweep, "value"), text_of(sweep, "of"));
    for (size_t i = 0; i < json_array_size(bests); i++) {
        const char *name = json_string_value(json_array_get(bests, i));
        const json_t *average = json_object_get(figures, name);
        if (average)
            fprintf(stderr, "A new best average of %s: %.2f s.\n", strrchr(name, '_') + 1,
                    seconds_of(average, "best"));
        else
            fprintf(stderr, "A new best: %.3f s.\n",
                    seconds_of(json_object_get(figures, "best"), "ms"));
    }
    if (figures && number_of(event, "count") > 1)
        fprintf(stderr, "Done: %.0f of %.0f. DNFs: %.0f.\n", number_of(event, "done"),
                number_of(event, "count"), number_of(event, "dnfs"));
}

static void print_one(const json_t *result)
{
    print_attempt(result);
    for (const char *const *key =
             (const char *const[]){"scramble", "state", "solution", "rig", "label", "note",
                                   "throttled", "version", NULL};
         *key; key++)
        if (*text_of(result, *key))
            printf("%-10s%s\n", *key, text_of(result, *key));
    printf("%-10s%.0f\n", "set-up", number_of(result, "setup"));
    const json_t *frames = json_object_get(result, "frames");
    if (frames && evidence_is_unconfirmed(result))
        puts("The evidence is written. It has no frames, since the attempt is unconfirmed.");
    else if (frames)
        printf("The evidence is written, with %zu frames%s.\n", json_array_size(frames),
               json_array_size(frames) ? "" : ": they have been pruned");
}

static void print_average(const char *title, const json_t *average)
{
    if (!json_is_object(average))
        return;
    printf("%-15s", title);
    const char *best = json_is_null(json_object_get(average, "best")) ? NULL : "best";
    for (const char *const *key = (const char *const[]){"current", best, NULL}; *key; key++)
        if (*text_of(average, *key))
            printf("%s DNF%s", *key, key[1] ? ", " : "\n");
        else
            printf("%s %.2f s%s", *key, seconds_of(average, *key), key[1] ? ", " : "\n");
}

static void print_summary(const json_t *result)
{
    const json_t *last = json_object_get(result, "last");
    const json_t *best = json_object_get(result, "best");
    const json_t *mean = json_object_get(result, "mean_ms");
    const json_t *overall = json_object_get(result, "overall_best");
    const json_t *setup = json_object_get(result, "setup");
    for (size_t i = 0; i < json_array_size(last); i++)
        print_attempt(json_array_get(last, i));
    if (!json_array_size(last)) {
        printf("There are no %s attempts yet on the %s; fourfold attempt makes one.\n",
               text_of(result, "kind"), text_of(result, "puzzle"));
        return;
    }
    if (json_is_object(setup))
        printf("\n%-15s%.0f: %s\n", "Set-up", number_of(setup, "id"), text_of(setup, "name"));
    else
        printf("\n%-15sall together\n", "Set-ups");
    if (number_of(result, "not_counted") > 0)
        printf("%-15s%.0f\n", "Not counted", number_of(result, "not_counted"));
    printf("%-15s%.0f of %.0f %s attempts (%.1f%%), on the %s\n", "Solved",
           number_of(result, "solved"), number_of(result, "attempts"), text_of(result, "kind"),
           100 * number_of(result, "success_rate"), text_of(result, "puzzle"));
    if (!json_is_object(mean))
        return;
    if (json_is_object(best))
        printf("%-15s%.3f s, attempt %.0f\n", "Best", seconds_of(best, "ms"),
               number_of(best, "id"));
    else
        printf("%-15snone: an unconfirmed attempt is never a record\n", "Best");
    if (number_of(overall, "id") != number_of(best, "id"))
        printf("%-15s%.3f s, attempt %.0f, with another set-up\n", "Overall best",
               seconds_of(overall, "ms"), number_of(overall, "id"));
    printf("%-15s%.3f s\n", "Mean", seconds_of(mean, "total"));
    print_average("Average of 5", json_object_get(result, "average_of_5"));
    print_average("Average of 12", json_object_get(result, "average_of_12"));
    printf("%-15sscan %.3f s, think %.3f s, move %.3f s\n", "By step", seconds_of(mean, "scan"),
           seconds_of(mean, "think"), seconds_of(mean, "move"));
    printf("%-15sturning %.3f s, sliding %.3f s, at rest %.3f s\n", "By motion",
           seconds_of(mean, "turning"), seconds_of(mean, "sliding"),
           seconds_of(mean, "total") - seconds_of(mean, "turning") - seconds_of(mean, "sliding"));
}

void print_history(const json_t *result)
{
    if (json_object_get(result, "difference"))
        print_setup_comparison(result);
    else if (json_object_get(result, "setups"))
        print_setups(json_object_get(result, "setups"));
    else if (json_object_get(result, "last"))
        print_summary(result);
    else
        print_one(result);
}

void print_sweep(const json_t *result)
{
    if (!json_object_get(result, "points")) {
        print_attempt(result);
        return;
    }
    putchar('\n');
    print_setups(json_object_get(result, "points"));
}

void print_replay(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        const char *failure = flag_of(check, "skipped") ? "skipped: " : "FAILED: ";
        printf("%-14s%s%s\n", text_of(check, "check"), flag_of(check, "passed") ? "ok" : failure,
               text_of(check, "reason"));
    }
    const double seconds = seconds_of(json_object_get(result, "ms"), "total");
    if (flag_of(result, "confirmed"))
        printf("The evidence bears out a %s time of %.3f s.\n", text_of(result, "kind"), seconds);
    else if (flag_of(result, "verified") && flag_of(result, "rests_on_upright"))
        printf("The evidence bears out a %s time of %.3f s, if the cube was the same way up as in "
               "calibration: no camera saw the centres.\n",
               text_of(result, "kind"), seconds);
    else if (flag_of(result, "verified"))
        printf("The moves fit the state and a time of %.3f s. But the attempt is %s: no camera "
               "saw the cube, so it is no record.\n",
               seconds, text_of(result, "kind"));
    if (*text_of(result, "unscrambled"))
        printf("The time does not count, since the cube was not fully scrambled: %s.\n",
               text_of(result, "unscrambled"));
}
