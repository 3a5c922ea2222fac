// Lines through libgpiod 2.x.
#include "common/base/memory.h"
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <string.h>

#ifndef GPIOD_LINE_BULK_MAX_LINES // which only 1.x has

typedef struct {
    size_t count;
    unsigned offsets[32];
    int pins[32];
} Half;

struct Lines {
    struct gpiod_line_request *request;
    Half outputs, inputs;
};

bool lines_chip_label(const char *chip_path, char *label, size_t room)
{
    struct gpiod_chip *chip = gpiod_chip_open(chip_path);
    struct gpiod_chip_info *info = chip ? gpiod_chip_get_info(chip) : NULL;
    if (info)
        snprintf(label, room, "%s", gpiod_chip_info_get_label(info));
    const bool found = info != NULL;
    gpiod_chip_info_free(info);
    gpiod_chip_close(chip);
    return found;
}

static bool add_line(Lines *lines, struct gpiod_chip *chip, struct gpiod_line_config *config,
                     const DeviceSetup *setup, int pin, Error *error)
{
    const unsigned offset = setup->lines[pin];
    const bool is_output = setup->config.outputs >> pin & 1;
    struct gpiod_line_info *info = gpiod_chip_get_line_info(chip, offset);
    bool ok = (info && !gpiod_line_info_is_used(info)) ||
              FAIL(error, ERROR_FAILED, "GPIO%u %s", offset, info ? "is in use" : "does not exist");
    gpiod_line_info_free(info);
    struct gpiod_line_settings *settings = gpiod_line_settings_new();
    if (settings) {
        gpiod_line_settings_set_direction(settings, is_output ? GPIOD_LINE_DIRECTION_OUTPUT
                                                              : GPIOD_LINE_DIRECTION_INPUT);
        gpiod_line_settings_set_bias(settings,
                                     is_output ? GPIOD_LINE_BIAS_AS_IS : GPIOD_LINE_BIAS_PULL_UP);
        gpiod_line_settings_set_output_value(
            settings, (enum gpiod_line_value)(setup->config.inverted >> pin & 1));
    }
    ok = ok &&
         ((settings && gpiod_line_config_add_line_settings(config, &offset, 1, settings) == 0) ||
          FAIL(error, ERROR_FAILED, "%s", strerror(errno)));
    gpiod_line_settings_free(settings);
    Half *half = is_output ? &lines->outputs : &lines->inputs;
    half->offsets[half->count] = offset;
    half->pins[half->count++] = pin;
    return ok;
}

Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error)
{
    Lines *lines = memory_new(1, sizeof *lines, error);
    struct gpiod_line_config *config = gpiod_line_config_new();
    struct gpiod_request_config *consumer = gpiod_request_config_new();
    struct gpiod_chip *chip = gpiod_chip_open(chip_path);
    bool ok =
        (lines && config && consumer && chip) || FAIL(error, ERROR_FAILED, "%s", strerror(errno));
    for (int pin = 0; ok && pin < setup->line_count; pin++)
        ok = add_line(lines, chip, config, setup, pin, error);
    if (ok && setup->line_count) {
        gpiod_request_config_set_consumer(consumer, "fourfold");
        ok = (lines->request = gpiod_chip_request_lines(chip, consumer, config)) ||
             FAIL(error, ERROR_FAILED, "cannot take the lines: %s", strerror(errno));
    }
    gpiod_chip_close(chip);
    gpiod_request_config_free(consumer);
    gpiod_line_config_free(config);
    if (ok)
        return lines;
    lines_free(lines);
    return NULL;
}

void lines_free(Lines *lines)
{
    if (lines)
        gpiod_line_request_release(lines->request);
    free(lines);
}

bool lines_write(Lines *lines, PinSet levels)
{
    const Half *half = &lines->outputs;
    enum gpiod_line_value values[32];
    for (size_t i = 0; i < half->count; i++)
        values[i] = (enum gpiod_line_value)(levels >> half->pins[i] & 1);
    return !half->count || gpiod_line_request_set_values_subset(lines->request, half->count,
                                                                half->offsets, values) == 0;
}

bool lines_read(Lines *lines, PinSet *levels)
{
    const Half *half = &lines->inputs;
    enum gpiod_line_value values[32];
    *levels = 0;
    if (half->count && gpiod_line_request_get_values_subset(lines->request, half->count,
                                                            half->offsets, values) != 0)
        return false;
    for (size_t i = 0; i < half->count; i++)
        *levels |= (PinSet)(values[i] == GPIOD_LINE_VALUE_ACTIVE) << half->pins[i];
    return true;
}

#endif
