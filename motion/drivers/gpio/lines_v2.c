// GPIO lines through libgpiod 2.x. With 1.6 this file is empty, and lines_v1.c takes its place.
#include "common/base/memory.h"
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <string.h>

#ifndef GPIOD_LINE_BULK_MAX_LINES // which only 1.x has

// The outputs or the inputs: each line's offset on the chip, and its number in the board protocol.
typedef struct {
    size_t count;
    unsigned offsets[32];
    int pins[32];
} LineSubset;

struct Lines {
    struct gpiod_line_request *request;
    LineSubset outputs, inputs;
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

static bool check_line_is_free(struct gpiod_chip *chip, unsigned offset, Error *error)
{
    struct gpiod_line_info *info = gpiod_chip_get_line_info(chip, offset);
    if (!info)
        return FAIL(error, ERROR_FAILED, "GPIO%u does not exist", offset) ||
               FAIL_ADVISING(error, "give a pin's GPIO number, not its place on the header");
    const bool is_used = gpiod_line_info_is_used(info);
    gpiod_line_info_free(info);
    if (is_used)
        return FAIL(error, ERROR_FAILED, "GPIO%u is in use", offset) ||
               FAIL_ADVISING(error, "end the program or remove the overlay that has it, which "
                                    "gpioinfo names, or choose another pin");
    return true;
}

static enum gpiod_line_bias bias_of(const DeviceSetup *setup, int pin)
{
    if (setup->config.outputs >> pin & 1)
        return GPIOD_LINE_BIAS_AS_IS;
    if (setup->pulled_up >> pin & 1)
        return GPIOD_LINE_BIAS_PULL_UP;
    return setup->pulled_down >> pin & 1 ? GPIOD_LINE_BIAS_PULL_DOWN : GPIOD_LINE_BIAS_DISABLED;
}

static bool add_line(Lines *lines, struct gpiod_line_config *config, const DeviceSetup *setup,
                     int pin, Error *error)
{
    const unsigned offset = setup->lines[pin];
    const bool is_output = setup->config.outputs >> pin & 1;
    LineSubset *subset = is_output ? &lines->outputs : &lines->inputs;
    subset->offsets[subset->count] = offset;
    subset->pins[subset->count++] = pin;
    struct gpiod_line_settings *settings = gpiod_line_settings_new();
    if (!settings)
        return FAIL(error, ERROR_FAILED, "%s", strerror(errno));
    gpiod_line_settings_set_direction(settings, is_output ? GPIOD_LINE_DIRECTION_OUTPUT
                                                          : GPIOD_LINE_DIRECTION_INPUT);
    gpiod_line_settings_set_bias(settings, bias_of(setup, pin));
    gpiod_line_settings_set_output_value(
        settings, (enum gpiod_line_value)(setup->config.inverted >> pin & 1));
    const bool ok = gpiod_line_config_add_line_settings(config, &offset, 1, settings) == 0;
    if (!ok)
        error_record(error, ERROR_FAILED, "%s", strerror(errno));
    gpiod_line_settings_free(settings);
    return ok;
}

// `chip`, `config` and `consumer` are each NULL if it could not be had. The caller frees them.
static bool take_lines(Lines *lines, struct gpiod_chip *chip, struct gpiod_line_config *config,
                       struct gpiod_request_config *consumer, const DeviceSetup *setup,
                       Error *error)
{
    const bool has_all = chip && config && consumer;
    if (!has_all)
        return FAIL(error, ERROR_FAILED, "%s", strerror(errno));
    if (!setup->line_count)
        return true;
    for (int pin = 0; pin < setup->line_count; pin++) {
        if (!check_line_is_free(chip, setup->lines[pin], error))
            return false;
        if (!add_line(lines, config, setup, pin, error))
            return false;
    }
    gpiod_request_config_set_consumer(consumer, "fourfold");
    lines->request = gpiod_chip_request_lines(chip, consumer, config);
    if (!lines->request)
        return FAIL(error, ERROR_FAILED, "cannot take the lines: %s", strerror(errno));
    return true;
}

Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error)
{
    Lines *lines = memory_new(1, sizeof *lines, error);
    if (!lines)
        return NULL;
    struct gpiod_line_config *config = gpiod_line_config_new();
    struct gpiod_request_config *consumer = gpiod_request_config_new();
    struct gpiod_chip *chip = gpiod_chip_open(chip_path);
    const bool ok = take_lines(lines, chip, config, consumer, setup, error);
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
    const LineSubset *subset = &lines->outputs;
    enum gpiod_line_value values[32];
    for (size_t i = 0; i < subset->count; i++)
        values[i] = (enum gpiod_line_value)(levels >> subset->pins[i] & 1);
    if (!subset->count)
        return true;
    return gpiod_line_request_set_values_subset(lines->request, subset->count, subset->offsets,
                                                values) == 0;
}

bool lines_read(Lines *lines, PinSet *levels)
{
    const LineSubset *subset = &lines->inputs;
    enum gpiod_line_value values[32];
    *levels = 0;
    if (!subset->count)
        return true;
    if (gpiod_line_request_get_values_subset(lines->request, subset->count, subset->offsets,
                                             values) != 0)
        return false;
    for (size_t i = 0; i < subset->count; i++)
        *levels |= (PinSet)(values[i] == GPIOD_LINE_VALUE_ACTIVE) << subset->pins[i];
    return true;
}

#endif
