// Measures the stepping thread's lateness by running it on pins that do nothing.
#include "motion/drivers/gpio/lateness.h"

#include "motion/drivers/board/profile.h"

#include <unistd.h>

enum { TICKS_PER_STEP = 5, PING_MS = 50, MOVE_MS = 10000, MOVE_TICKS = MOVE_MS * TICKS_PER_MS };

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

static void send_next(Stepping *stepping, uint8_t *number, Message message)
{
    uint8_t frame[FRAME_MAX];
    message.number = ++*number;
    stepping_send(stepping, frame, frame_write(&message, frame));
}

bool lateness_measure(int ms, Lateness *lateness, Error *error)
{
    Stepping *stepping =
        stepping_start(&(SteppingPins){.write = write_pins, .read = read_pins}, 0, error);
    if (!stepping)
        return false;
    uint8_t number = 0;
    BoardSegment move = {.flags = SEGMENT_ENDS_BATCH | SEGMENT_MAY_BE_PUT_OFF | SEGMENT_FOLLOWS,
                         .profile = profile_fit(MOVE_TICKS / TICKS_PER_STEP, MOVE_TICKS, 0, 0)};
    send_next(
        stepping, &number,
        (Message){.type = MESSAGE_CONFIGURE,
                  .config = {.outputs = 3, .channels = {{CHANNEL_STEPPER, 0, 1, BOARD_PIN_NONE}}}});
    send_next(stepping, &number,
              (Message){.type = MESSAGE_SET_POSITIONS,
                        .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 1}});
    for (int elapsed_ms = 0; elapsed_ms < ms; elapsed_ms += PING_MS) {
        Message message = {.type = MESSAGE_PING};
        if (elapsed_ms % MOVE_MS == 0) {
            move.start = (uint32_t)elapsed_ms * TICKS_PER_MS;
            move.target += MOVE_TICKS / TICKS_PER_STEP;
            message = (Message){.type = MESSAGE_SEGMENT, .segment = move};
        }
        send_next(stepping, &number, message);
        usleep(PING_MS * 1000);
    }
    stepping_free(stepping, lateness);
    return true;
}

int lateness_bound_us(const Lateness *lateness, double share)
{
    double all = 0;
    for (int bin = 0; bin < LATENESS_BINS; bin++)
        all += lateness->late_by[bin];
    int bin = 0;
    for (uint32_t count = lateness->late_by[0]; count < share * all;
         count += lateness->late_by[bin])
        bin++;
    return 1 << bin;
}
