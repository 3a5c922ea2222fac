// The firmware for the Arduino Uno: its pins, timers and UART around the portable board.
//
// Timer 2 interrupts every 50 µs for a tick, which also samples the inputs, so the emergency stop
// is seen within 1 ms whatever the main loop does. Timer 1 is left to servos.c. The main loop
// passes the host's bytes, a stop among them, to board_receive, and sends the answers. Until the
// host configures them, all pins are inputs.
#include "motion/firmware/board.h"
#include "motion/firmware/ticks.h"
#include "motion/firmware/uno/servos.h"

#include <avr/interrupt.h>
#include <avr/sleep.h>

#ifndef BOARD_ID
#define BOARD_ID 1
#endif

#define USABLE_PINS UINT32_C(0xffffc) // D0 and D1 are the serial link

enum { TICKS_PER_SAMPLE = 4, TICKS_PER_REFRESH = 16, SAMPLES_TO_SETTLE = 3, RECEIVED_MAX = 128 };

_Static_assert((int)SERVOS == BOARD_CHANNELS, "any channel can be a servo");

static Board board;
static volatile uint8_t received[RECEIVED_MAX];
static volatile uint8_t received_count; // modulo 256
static uint8_t next_steps[3], watched[3], seen[3]; // on ports D, B and C
static uint8_t ticks, samples_due;
static PinSet written_levels; // the levels that the pins have, before inversion

// Pins are numbered on from port D through B to C.
static inline uint8_t on_b(PinSet pins)
{
    return (uint8_t)(pins >> 8) & 0x3f;
}

static inline uint8_t on_c(PinSet pins)
{
    return (uint8_t)((uint16_t)(pins >> 8) >> 6) & 0x3f;
}

// Sets the direction, enable and signal pins. Writing to a PIN register toggles a pin, which needs
// no lock against the servos' interrupt.
static inline void write_levels(PinSet levels)
{
    const PinSet changed = levels ^ written_levels;
    if (!changed)
        return;
    written_levels = levels;
    PIND = (uint8_t)changed;
    PINB = on_b(changed);
    PINC = on_c(changed);
}

static inline void toggle_steps(void)
{
    PIND = next_steps[0];
    PINB = next_steps[1];
    PINC = next_steps[2];
}

// Only inputs that have changed lately are worth the engine's time.
static inline void sample_inputs(void)
{
    const uint8_t d = PIND & watched[0];
    const uint8_t b = PINB & watched[1];
    const uint8_t c = PINC & watched[2];
    if (d != seen[0] || b != seen[1] || c != seen[2]) {
        seen[0] = d;
        seen[1] = b;
        seen[2] = c;
        samples_due = SAMPLES_TO_SETTLE;
    }
    if (samples_due) {
        samples_due--;
        engine_sample(&board.engine, d | (PinSet)(uint16_t)(b | (uint16_t)c << 6) << 8);
    }
}

// Brings the pulse that comes next up to date. The main loop can be too busy to do that in time.
static inline void refresh_next_servo(void)
{
    const uint8_t servo = servos_next();
    const uint16_t pulse_us = board_servo_pulse(&board, servo);
    if (pulse_us)
        servos_set_pulse(servo, pulse_us);
}

// A tick first pulses the steps that the one before worked out, so that they are evenly timed
// however long the engine takes. The engine's work is the pulse's length, and what follows it the
// pause before the next.
static inline void tick(void)
{
    toggle_steps();
    const PinSet steps = engine_tick(&board.engine);
    toggle_steps();
    next_steps[0] = (uint8_t)steps;
    next_steps[1] = on_b(steps);
    next_steps[2] = on_c(steps);
    write_levels(board.engine.levels);
    if (++ticks % TICKS_PER_SAMPLE == 0)
        sample_inputs();
    else if (ticks % TICKS_PER_REFRESH == 1)
        refresh_next_servo();
}

// Runs the ticks that are due. It is called with interrupts off, and turns them on while it works.
static inline void run_due_ticks(void)
{
    for (tick_lock.is_held = true; tick_lock.due; tick_lock.due--) {
        sei();
        tick();
        cli();
    }
    tick_lock.is_held = false;
}

// Other interrupts are on while this one saves its registers.
ISR(TIMER2_COMPA_vect, ISR_NOBLOCK __attribute__((flatten)))
{
    cli();
    tick_lock.due++;
    if (!tick_lock.is_held)
        run_due_ticks();
    sei();
}

// The interrupt has a copy of its own, which spares it a call.
__attribute__((flatten)) static void run_held_ticks(void)
{
    run_due_ticks();
}

ISR(USART_RX_vect)
{
    received[received_count++ % RECEIVED_MAX] = UDR0;
}

// Returns the register that toggles this pin.
static volatile uint8_t *toggle_register(uint8_t pin)
{
    if (pin < 8)
        return &PIND;
    return pin < 14 ? &PINB : &PINC;
}

static void set_up_pins(const BoardConfig *config)
{
    servos_switch_off();
    // Outputs start inactive, and inputs are pulled up.
    const PinSet high = (config->outputs & config->inverted) | config->inputs;
    ticks_hold();
    written_levels = 0;
    watched[0] = (uint8_t)config->inputs;
    watched[1] = on_b(config->inputs);
    watched[2] = on_c(config->inputs);
    samples_due = 2 * SAMPLES_TO_SETTLE;
    PORTD = (uint8_t)high;
    PORTB = on_b(high);
    PORTC = on_c(high);
    DDRD = (uint8_t)config->outputs;
    DDRB = on_b(config->outputs);
    DDRC = on_c(config->outputs);
    ticks_release();
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        const uint8_t pin = config->channels[channel].pulse_pin;
        const PinSet pins = pin < 32 ? ((PinSet)1 << pin) & config->outputs : 0;
        servos_set_pin(channel, toggle_register(pin), (uint8_t)pins | on_b(pins) | on_c(pins));
    }
}

static void start_hardware(void)
{
    UCSR0A = _BV(U2X0);
    UBRR0 = (F_CPU / 8 + BOARD_BAUD / 2) / BOARD_BAUD - 1;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    servos_start();
    tick_lock.run_due = run_held_ticks;
    TCCR2A = _BV(WGM21);
    TCCR2B = _BV(CS21);
    OCR2A = F_CPU / 8 / 1000 / TICKS_PER_MS - 1;
    TIMSK2 = _BV(OCIE2A);
    sei();
}

int main(void)
{
    static uint8_t frame[FRAME_MAX];
    board_init(&board, BOARD_ID, USABLE_PINS);
    start_hardware();
    uint8_t taken = 0;
    for (uint8_t sent = 0, length = 0;;) {
        const bool has_byte = taken != received_count;
        if (has_byte)
            board_receive(&board, received[taken++ % RECEIVED_MAX]);
        if (board.has_new_config) {
            set_up_pins(&board.engine.config);
            board.has_new_config = false;
        }
        while (sent < length && UCSR0A & _BV(UDRE0))
            UDR0 = frame[sent++];
        if (has_byte) // one answer serves for all the requests that have come
            continue;
        if (sent == length) {
            length = board_answer(&board, frame);
            sent = 0;
        }
        sleep_mode(); // the next tick wakes it
    }
}
