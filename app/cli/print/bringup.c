// Prints the results of the commands that describe and test a robot's wiring.
#include "app/cli/print/formats.h"

#include <math.h>

void print_init(const json_t *result)
{
    const char *file = text_of(result, "file");
    printf("\nWrote %s. Read it, and correct what it calls GUESSES.\n", file);
    if (*text_of(result, "unfinished"))
        printf("It cannot solve yet, since %s.\n", text_of(result, "unfinished"));
    puts("Next:");
    if (flag_of(result, "needs_firmware"))
        printf("  fourfold flash --rig %s\n", file);
    printf("  fourfold doctor --rig %s\n", file);
    printf("  fourfold %s --rig %s\n", flag_of(result, "has_motors") ? "devices" : "jog --moves R",
           file);
}

static void print_parts(const json_t *rig, const char *list, const char *usual_kind)
{
    size_t index = 0;
    const json_t *part = NULL;
    json_array_foreach(json_object_get(rig, list), index, part)
    {
        const char *kind = text_of(part, "kind");
        printf("  %-9s%-24s%s\n", *kind ? kind : usual_kind, text_of(part, "name"),
               text_of(part, "place"));
    }
}

void print_devices(const json_t *result)
{
    size_t index = 0;
    const json_t *item = NULL;
    puts("This computer has:");
    json_array_foreach(json_object_get(result, "found"), index, item)
    {
        const char *setting = text_of(item, "setting");
        printf(*setting ? "  %-9s%s  (%s)\n" : "  %-9s%s%s\n", text_of(item, "kind"), setting,
               text_of(item, "detail"));
    }
    const json_t *rig = json_object_get(result, "rig");
    if (!rig)
        return;
    printf("%s %s has:\n", flag_of(rig, "simulated") ? "The simulated twin of rig" : "Rig",
           text_of(rig, "name"));
    print_parts(rig, "motors", "");
    print_parts(rig, "inputs", "input");
    print_parts(rig, "outputs", "output");
    print_parts(rig, "cameras", "camera");
    if (*text_of(rig, "unfinished"))
        printf("You can test these now, but not yet solve: %s\n", text_of(rig, "unfinished"));
}

void print_input(const json_t *event)
{
    printf("%-24s%-24s%s", text_of(event, "name"), text_of(event, "state"),
           text_of(event, "place"));
    if (json_object_get(event, "reading"))
        printf(", reading %.0f of 1023", number_of(event, "reading"));
    putchar('\n');
}

void print_motor_test(const json_t *result)
{
    const double steps = number_of(result, "steps");
    printf("Sent %s (%s) ", text_of(result, "motor"), text_of(result, "place"));
    if (json_object_get(result, "pulse")) {
        printf("to a pulse of %.0f microseconds.\n", number_of(result, "pulse"));
        return;
    }
    printf("%.0f %s.\n", fabs(steps), fabs(steps) == 1 ? "step" : "steps");
    if (json_object_get(result, "degrees"))
        printf("It should have turned %.1f degrees %s, as seen from behind the motor.\n",
               fabs(number_of(result, "degrees")), steps > 0 ? "clockwise" : "anticlockwise");
    else
        printf("It should have moved %s the cube.\n", steps > 0 ? "towards" : "away from");
    if (!flag_of(result, "simulated"))
        puts("If it went the other way, add or remove reverse = yes in its section.\n"
             "If it did not move, check its power, and the ! before its enable_pin.");
}

void print_output_test(const json_t *result)
{
    printf("Switched %s (%s) on for %.0f s, and off again.\n"
           "If it did the opposite, add or remove the ! before its pin.\n",
           text_of(result, "output"), text_of(result, "place"), number_of(result, "seconds"));
}

void print_picture(const json_t *result)
{
    printf("Saved %s: %.0f by %.0f pixels from [%s]%s.\n", text_of(result, "file"),
           number_of(result, "width"), number_of(result, "height"), text_of(result, "camera"),
           flag_of(result, "simulated") ? " of the simulated twin" : "");
    if (*text_of(result, "advice"))
        printf("But %s.\n", text_of(result, "advice"));
}
