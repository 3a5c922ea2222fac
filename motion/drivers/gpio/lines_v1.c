// GPIO lines through libgpiod 1.6. With 2.x this file is empty, and lines_v2.c takes its place.
#include "common/base/memory.h"
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <string.h>

#ifdef GPIOD_LINE_BULK_MAX_LINES // which 2.x does not have

// Lines that are requested together, with each line's number in the board protocol.
typedef struct {
    struct gpiod_line_bulk bulk;
    int pins[32];
} LineBulk;

// One request gives all of its lines the same pull.
enum { PULLED_UP, PULLED_DOWN, NOT_PULLED, INPUT_KINDS };

struct Lines {
    struct gpiod_chip *chip;
    LineBulk outputs, inputs[INPUT_KINDS];
};

bool lines_chip_label(const char *chip_path, char *label, size_t room)
{
    struct gpiod_chip *chip = gpiod_chip_open(chip_path);
    if (!chip)
        return false;
    snprintf(label, room, "%s", gpiod_chip_label(chip));
    gpiod_chip_close(chip);
    return true;
}

static void unpack_levels(const LineBulk *group, PinSet levels, int *values)
{
    for (unsigned i = 0; i < group->bulk.num_lines; i++)
        values[i] = (int)(levels >> group->pins[i] & 1);
}

static LineBulk *group_of(Lines *lines, const DeviceSetup *setup, int pin)
{
    if (setup->config.outputs >> pin & 1)
        return &lines->outputs;
    if (setup->pulled_up >> pin & 1)
        return &lines->inputs[PULLED_UP];
    return &lines->inputs[setup->pulled_down >> pin & 1 ? PULLED_DOWN : NOT_PULLED];
}

static bool add_line(Lines *lines, const DeviceSetup *setup, int pin, Error *error)
{
    struct gpiod_line *line = gpiod_chip_get_line(lines->chip, setup->lines[pin]);
    if (!line)
        return FAIL(error, ERROR_FAILED, "GPIO%u does not exist", setup->lines[pin]) ||
               FAIL_ADVISING(error, "give a pin's GPIO number, not its place on the header");
    if (gpiod_line_is_used(line))
        return FAIL(error, ERROR_FAILED, "GPIO%u is in use", setup->lines[pin]) ||
               FAIL_ADVISING(error, "end the program or remove the overlay that has it, which "
                                    "gpioinfo names, or choose another pin");
    LineBulk *group = group_of(lines, setup, pin);
    group->pins[group->bulk.num_lines] = pin;
    gpiod_line_bulk_add(&group->bulk, line);
    return true;
}

static bool request_inputs(LineBulk inputs[INPUT_KINDS])
{
    static const int FLAGS[] = {[PULLED_UP] = GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP,
                                [PULLED_DOWN] = GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_DOWN,
                                [NOT_PULLED] = GPIOD_LINE_REQUEST_FLAG_BIAS_DISABLE};
    for (int kind = 0; kind < INPUT_KINDS; kind++) {
        if (!inputs[kind].bulk.num_lines)
            continue;
        if (gpiod_line_request_bulk_input_flags(&inputs[kind].bulk, "fourfold", FLAGS[kind]) != 0)
            return false;
    }
    return true;
}

static bool request_outputs(LineBulk *outputs, PinSet levels)
{
    if (!outputs->bulk.num_lines)
        return true;
    int values[32];
    unpack_levels(outputs, levels, values);
    return gpiod_line_request_bulk_output(&outputs->bulk, "fourfold", values) == 0;
}

static bool take_lines(Lines *lines, const char *chip_path, const DeviceSetup *setup, Error *error)
{
    lines->chip = gpiod_chip_open(chip_path);
    if (!lines->chip)
        return FAIL(error, ERROR_FAILED, "%s", strerror(errno));
    for (int pin = 0; pin < setup->line_count; pin++)
        if (!add_line(lines, setup, pin, error))
            return false;
    if (!request_inputs(lines->inputs))
        return FAIL(error, ERROR_FAILED, "cannot take the lines: %s", strerror(errno));
    if (!request_outputs(&lines->outputs, setup->config.inverted))
        return FAIL(error, ERROR_FAILED, "cannot take the lines: %s", strerror(errno));
    return true;
}

Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error)
{
    Lines *lines = memory_new(1, sizeof *lines, error);
    if (!lines)
        return NULL;
    if (take_lines(lines, chip_path, setup, error))
        return lines;
    lines_free(lines);
    return NULL;
}

void lines_free(Lines *lines)
{
    if (lines && lines->chip)
        gpiod_chip_close(lines->chip);
    free(lines);
}

bool lines_write(Lines *lines, PinSet levels)
{
    int values[32];
    unpack_levels(&lines->outputs, levels, values);
    if (!lines->outputs.bulk.num_lines)
        return true;
    return gpiod_line_set_value_bulk(&lines->outputs.bulk, values) == 0;
}

bool lines_read(Lines *lines, PinSet *levels)
{
    int values[32];
    *levels = 0;
    for (LineBulk *group = lines->inputs; group < lines->inputs + INPUT_KINDS; group++) {
        if (!group->bulk.num_lines)
            continue;
        if (gpiod_line_get_value_bulk(&group->bulk, values) != 0)
            return false;
        for (unsigned i = 0; i < group->bulk.num_lines; i++)
            *levels |= (PinSet)values[i] << group->pins[i];
    }
    return true;
}

#endif
