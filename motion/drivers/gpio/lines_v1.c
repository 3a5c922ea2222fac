// GPIO lines through libgpiod 1.6. With 2.x this file is empty, and lines_v2.c takes its place.
#include "common/base/memory.h"
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <string.h>

#ifdef GPIOD_LINE_BULK_MAX_LINES // which 2.x does not have

// The outputs or the inputs, with each line's number in the board protocol.
typedef struct {
    struct gpiod_line_bulk bulk;
    int pins[32];
} LineBulk;

struct Lines {
    struct gpiod_chip *chip;
    LineBulk outputs, inputs;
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

static bool add_line(Lines *lines, const DeviceSetup *setup, int pin, Error *error)
{
    struct gpiod_line *line = gpiod_chip_get_line(lines->chip, setup->lines[pin]);
    if (!line)
        return FAIL(error, ERROR_FAILED,
                    "GPIO%u does not exist; give a pin's GPIO number, not its place on the header",
                    setup->lines[pin]);
    if (gpiod_line_is_used(line))
        return FAIL(error, ERROR_FAILED,
                    "GPIO%u is in use; end the program or remove the overlay that has it, which "
                    "gpioinfo names, or choose another pin",
                    setup->lines[pin]);
    LineBulk *group = setup->config.outputs >> pin & 1 ? &lines->outputs : &lines->inputs;
    group->pins[group->bulk.num_lines] = pin;
    gpiod_line_bulk_add(&group->bulk, line);
    return true;
}

static bool request_inputs(LineBulk *inputs)
{
    if (!inputs->bulk.num_lines)
        return true;
    return gpiod_line_request_bulk_input_flags(&inputs->bulk, "fourfold",
                                               GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP) == 0;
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
    if (!request_inputs(&lines->inputs))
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
    if (!lines->inputs.bulk.num_lines)
        return true;
    if (gpiod_line_get_value_bulk(&lines->inputs.bulk, values) != 0)
        return false;
    for (unsigned i = 0; i < lines->inputs.bulk.num_lines; i++)
        *levels |= (PinSet)values[i] << lines->inputs.pins[i];
    return true;
}

#endif
