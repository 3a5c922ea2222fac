// Lines through libgpiod 1.6.
#include "common/base/memory.h"
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <string.h>

#ifdef GPIOD_LINE_BULK_MAX_LINES // which 2.x does not have

typedef struct {
    struct gpiod_line_bulk bulk;
    int pins[32];
} Half;

struct Lines {
    struct gpiod_chip *chip;
    Half outputs, inputs;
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

static void spread(const Half *half, PinSet levels, int *values)
{
    for (unsigned i = 0; i < half->bulk.num_lines; i++)
        values[i] = (int)(levels >> half->pins[i] & 1);
}

Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error)
{
    Lines *lines = memory_new(1, sizeof *lines, error);
    if (!lines)
        return NULL;
    bool ok = (lines->chip = gpiod_chip_open(chip_path)) ||
              FAIL(error, ERROR_FAILED, "%s", strerror(errno));
    for (int pin = 0; ok && pin < setup->line_count; pin++) {
        struct gpiod_line *line = gpiod_chip_get_line(lines->chip, setup->lines[pin]);
        Half *half = setup->config.outputs >> pin & 1 ? &lines->outputs : &lines->inputs;
        ok = (line && !gpiod_line_is_used(line)) ||
             FAIL(error, ERROR_FAILED, "GPIO%u %s", setup->lines[pin],
                  line ? "is in use" : "does not exist");
        half->pins[half->bulk.num_lines] = pin;
        if (ok)
            gpiod_line_bulk_add(&half->bulk, line);
    }
    int values[32];
    spread(&lines->outputs, setup->config.inverted, values);
    if (ok && ((lines->inputs.bulk.num_lines &&
                gpiod_line_request_bulk_input_flags(&lines->inputs.bulk, "fourfold",
                                                    GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP) != 0) ||
               (lines->outputs.bulk.num_lines &&
                gpiod_line_request_bulk_output(&lines->outputs.bulk, "fourfold", values) != 0)))
        ok = FAIL(error, ERROR_FAILED, "cannot take the lines: %s", strerror(errno));
    if (ok)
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
    spread(&lines->outputs, levels, values);
    return !lines->outputs.bulk.num_lines ||
           gpiod_line_set_value_bulk(&lines->outputs.bulk, values) == 0;
}

bool lines_read(Lines *lines, PinSet *levels)
{
    int values[32];
    *levels = 0;
    if (lines->inputs.bulk.num_lines && gpiod_line_get_value_bulk(&lines->inputs.bulk, values) != 0)
        return false;
    for (unsigned i = 0; i < lines->inputs.bulk.num_lines; i++)
        *levels |= (PinSet)values[i] << lines->inputs.pins[i];
    return true;
}

#endif
