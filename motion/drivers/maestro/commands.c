// Encodes the Maestro's commands, and decodes its answers. A command byte has its top bit set, and
// each data byte carries seven bits, the low ones first.
#include "motion/drivers/maestro/commands.h"

#include "common/base/memory.h"

#include <math.h>

enum {
    SET_TARGET = 0x84,
    SET_SPEED = 0x87,
    SET_ACCELERATION = 0x89,
    GET_POSITION = 0x90,
    GET_ERRORS = 0xa1
};
enum {
    UNITS_PER_US = 4,
    SPEED_MAX = 0x3fff,
    ACCELERATION_MAX = 255,
    OUTPUT_HIGH = 7000,
    INPUT_HALF = 512
};

// The unit of speed is a quarter of a microsecond in 10 ms. That of acceleration gains it in 80 ms.
static const double SPEED_UNIT = 0.25 / 0.01;
static const double ACCELERATION_UNIT = 0.25 / 0.01 / 0.08;

static void add(MaestroCommands *commands, int byte)
{
    commands->bytes[commands->count++] = (uint8_t)byte;
}

static void set(MaestroCommands *commands, int command, int channel, int value)
{
    add(commands, command);
    add(commands, channel);
    add(commands, value & 0x7f);
    add(commands, value >> 7 & 0x7f);
}

// Rounds a limit up. One that is more than the Maestro can be told becomes 0, which is no limit.
static int limit_of(double units, int most)
{
    return units > most ? 0 : (int)ceil(units);
}

void maestro_move(MaestroCommands *commands, int channel, int pulse_us, double us_per_second,
                  double us_per_second_squared)
{
    set(commands, SET_SPEED, channel, limit_of(us_per_second / SPEED_UNIT, SPEED_MAX));
    set(commands, SET_ACCELERATION, channel,
        limit_of(us_per_second_squared / ACCELERATION_UNIT, ACCELERATION_MAX));
    set(commands, SET_TARGET, channel, UNITS_PER_US * pulse_us);
}

void maestro_set_output(MaestroCommands *commands, int channel, bool high)
{
    set(commands, SET_TARGET, channel, high ? OUTPUT_HIGH : 0);
}

void maestro_ask_position(MaestroCommands *commands, int channel)
{
    add(commands, GET_POSITION);
    add(commands, channel);
}

void maestro_ask_errors(MaestroCommands *commands)
{
    add(commands, GET_ERRORS);
}

static int value_of(const uint8_t *answer)
{
    return answer[0] | answer[1] << 8;
}

double maestro_pulse_us(const uint8_t *answer)
{
    return (double)value_of(answer) / UNITS_PER_US;
}

bool maestro_is_high(const uint8_t *answer)
{
    return value_of(answer) >= INPUT_HALF;
}

bool maestro_check_errors(const uint8_t *answer, Error *error)
{
    static const char *const names[] = {"a serial signal error",
                                        "a serial overrun",
                                        "a full serial buffer",
                                        "a CRC error",
                                        "a protocol error",
                                        "a serial time-out",
                                        "a script's stack error",
                                        "a script's call stack error",
                                        "a script's program counter error"};
    const int bits = value_of(answer);
    if (!bits)
        return true;
    error_record(error, ERROR_FAILED, "its error register is 0x%04x", (unsigned)bits);
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (bits >> bit & 1)
            error_append(error, ", %s", names[bit]);
    return false;
}
