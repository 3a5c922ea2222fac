// Prints how late the GPIO thread meets its deadlines while the solver has every core: whether it
// had real-time rights, the bounds of the median and of 99.9%, and the worst, in microseconds. The
// pins are not real, so the time of the kernel's call is not in it.
#include "common/base/clock.h"
#include "common/puzzle/pieces.h"
#include "motion/drivers/gpio/stepping.h"
#include "solver/search.h"

#include <stdio.h>
#include <unistd.h>

enum { SECONDS = 10, STEPS_A_SECOND = 4000, PINGS_A_SECOND = 20 };

static bool write_pins(void *context, PinSet levels)
{
    (void)context, (void)levels;
    return true;
}

static bool read_pins(void *context, PinSet *levels)
{
    (void)context;
    *levels = 0;
    return true;
}

static void send(Stepping *stepping, Message message)
{
    static uint8_t number;
    uint8_t frame[FRAME_MAX];
    message.number = ++number;
    stepping_send(stepping, frame, frame_write(&message, frame));
}

static long bound_us(const Lateness *lateness, double share)
{
    double all = 0;
    for (int bin = 0; bin < LATENESS_BINS; bin++)
        all += lateness->late_by[bin];
    int bin = 0;
    for (uint32_t count = lateness->late_by[0]; count < share * all;
         count += lateness->late_by[bin])
        bin++;
    return 1L << bin;
}

int main(void)
{
    char folder[PATH_MAX];
    Error error;
    const Cube cube = pieces_random_cube(4, &(Random){.state = 1});
    Tables *tables = table_store_default_folder(folder, &error)
                         ? tables_open(&(TableStore){.folder = folder}, &error)
                         : NULL;
    Search *search =
        tables ? search_start(tables, &cube, &(SearchOptions){.time_ms = 2000 * SECONDS}, &error)
               : NULL;
    Stepping *stepping =
        search ? stepping_start(&(SteppingPins){write_pins, read_pins, NULL}, 0, &error) : NULL;
    if (!stepping) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const uint32_t ticks_a_step = 1000 * TICKS_PER_MS / STEPS_A_SECOND;
    const BoardMove move = {0,
                            SENSE_NOTHING,
                            SECONDS * STEPS_A_SECOND,
                            0,
                            1,
                            SECONDS * 1000 * TICKS_PER_MS,
                            UINT32_MAX / ticks_a_step};
    send(stepping, (Message){.type = MESSAGE_CONFIGURE,
                             .config = {.outputs = 3,
                                        .channels = {{CHANNEL_STEPPER, 0, 1, BOARD_PIN_NONE}}}});
    send(stepping,
         (Message){.type = MESSAGE_PLACE, .place = {.clears = BOARD_UNPLACED, .channels = 1}});
    send(stepping, (Message){.type = MESSAGE_GROUP, .group = {.count = 1, .moves = {move}}});
    for (int ping = 0; ping < SECONDS * PINGS_A_SECOND; ping++) {
        usleep(1000000 / PINGS_A_SECOND);
        send(stepping, (Message){.type = MESSAGE_PING});
    }
    Lateness lateness;
    stepping_free(stepping, &lateness);
    search_free(search);
    tables_free(tables);
    printf("%d %ld %ld %.0f\n", lateness.is_realtime && lateness.is_locked,
           bound_us(&lateness, 0.5), bound_us(&lateness, 0.999),
           1000 * clock_to_ms(lateness.worst_ns));
    return 0;
}
