// A frame is cut into turns of at least 2.5 ms, and each turn has the pulses of one or more servos.
//
// A turn's pulses begin one after another, the shortest first. They then also end in that order,
// and no two edges come closer than the interrupt can make them. Before the first edge, the turn
// has one interrupt for each servo, which sorts its pulse in. A very long pulse lengthens its turn.
#include "motion/firmware/avr/servos.h"

#include "motion/firmware/avr/outputs.h"

#include <avr/interrupt.h>
#include <util/atomic.h>

enum {
    TURN_US_LEAST = 2500,
    FRAME_US_MOST = 32000,
    REFRESH_US = 200,
    EDGE_US = 32, // the least time between two interrupts
    COUNTS_PER_US = F_CPU / 8 / 1000000,
};
_Static_assert((int)SERVO_US_LEAST >= BOARD_CHANNELS * EDGE_US, "all pulses begin before one ends");

typedef enum { STAGE_SORTING, STAGE_RISING, STAGE_FALLING } TurnStage;

typedef struct {
    uint8_t channel;
    uint16_t us; // 0 for no pulse
} ServoPulse;

static ServoPulse servos[BOARD_CHANNELS];
static uint8_t count, per_turn;
static uint16_t turn_us;
static volatile uint8_t first; // the servo that is sorted in first for the next turn
// Calls of servos_refresh that do nothing, since the next turn is still far off.
static uint8_t idle_calls;
static volatile uint8_t idle_calls_left;

// The turn that is under way.
static volatile uint8_t stage;
static ServoPulse pulses[BOARD_CHANNELS];
static uint8_t pulse_count;
static uint8_t done; // interrupts of this stage
static PortPin next_edge;

static inline void wait_us(uint16_t us)
{
    OCR1A = COUNTS_PER_US * us - 1;
}

static inline void begin_stage(TurnStage next)
{
    stage = next;
    done = 0;
    next_edge = output_pins[pulses[0].channel];
}

static inline void end_turn(uint16_t used_us)
{
    wait_us(used_us + EDGE_US < turn_us ? turn_us - used_us : EDGE_US);
    stage = STAGE_SORTING;
    done = pulse_count = 0;
    next_edge.mask = 0;
}

static inline void insert(const ServoPulse *pulse)
{
    ServoPulse *place = &pulses[pulse_count++];
    for (; place > pulses && place[-1].us > pulse->us; place--)
        place[0] = place[-1];
    *place = *pulse;
}

static inline void sort_one(void)
{
    wait_us(EDGE_US);
    const uint8_t servo = (uint8_t)(first + done);
    if (servo < count && servos[servo].us)
        insert(&servos[servo]);
    if (++done < per_turn)
        return;
    first = servo + 1 < count ? (uint8_t)(servo + 1) : 0;
    idle_calls_left = idle_calls;
    if (pulse_count)
        begin_stage(STAGE_RISING);
    else
        end_turn((per_turn - 1) * EDGE_US);
}

static inline void after_rise(void)
{
    if (++done < pulse_count) {
        wait_us(EDGE_US);
        next_edge = output_pins[pulses[done].channel];
        return;
    }
    wait_us(pulses[0].us - (pulse_count - 1) * EDGE_US);
    begin_stage(STAGE_FALLING);
}

static inline void after_fall(void)
{
    const ServoPulse *ended = &pulses[done];
    if (++done == pulse_count) {
        end_turn((per_turn + pulse_count - 1) * EDGE_US + ended->us);
        return;
    }
    wait_us(EDGE_US + ended[1].us - ended->us);
    next_edge = output_pins[ended[1].channel];
}

// Both edges of a pulse are made by the same first statement, so they are equally late.
ISR(TIMER1_COMPA_vect, __attribute__((flatten)))
{
    port_toggle(next_edge);
    if (stage == STAGE_SORTING)
        sort_one();
    else if (stage == STAGE_RISING)
        after_rise();
    else
        after_fall();
}

void servos_stop(void)
{
    while (TIMSK1)
        ATOMIC_BLOCK(ATOMIC_FORCEON)
        {
            if (stage == STAGE_SORTING)
                TIMSK1 = TCCR1B = count = 0;
        }
}

bool servos_start(const BoardConfig *config)
{
    uint8_t found = 0;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        if (config->channels[channel].kind == CHANNEL_SERVO)
            servos[found++] = (ServoPulse){channel, 0};
    if (!found)
        return true;
    if (config->servo_frame_us < TURN_US_LEAST || config->servo_frame_us > FRAME_US_MOST)
        return false;
    const uint8_t most_turns = (uint8_t)(config->servo_frame_us / TURN_US_LEAST);
    per_turn = (uint8_t)((found + most_turns - 1) / most_turns);
    turn_us = config->servo_frame_us / (uint8_t)((found + per_turn - 1) / per_turn);
    const int spare_calls = (int)(turn_us - per_turn * EDGE_US) / REFRESH_US - per_turn - 2;
    idle_calls = spare_calls > 0 ? (uint8_t)spare_calls : 0;
    ATOMIC_BLOCK(ATOMIC_FORCEON)
    {
        count = found;
        first = 0;
        next_edge.address = port_address(0);
        TCCR1A = 0;
        TCCR1B = _BV(WGM12) | _BV(CS11);
        TCNT1 = 0;
        end_turn(0);
        TIMSK1 = _BV(OCIE1A);
    }
    return true;
}

__attribute__((noinline)) static void refresh_one(const Board *board)
{
    static uint8_t place; // in the turn
    place = place + 1 < per_turn ? (uint8_t)(place + 1) : 0;
    const uint8_t index = (uint8_t)(first + place);
    if (index >= count)
        return;
    ServoPulse *servo = &servos[index];
    const uint16_t us = board_servo_pulse(board, servo->channel);
    ATOMIC_BLOCK(ATOMIC_FORCEON)
    {
        servo->us = us;
    }
}

void servos_refresh(const Board *board)
{
    bool is_due = false;
    ATOMIC_BLOCK(ATOMIC_FORCEON)
    {
        is_due = !idle_calls_left;
        if (!is_due)
            idle_calls_left--;
    }
    if (count && is_due)
        refresh_one(board);
}
