// The firmware for the Arduino Uno, Nano and Mega: the timers and the UART around the portable
// board.
//
// Timer 2 interrupts every 50 µs for a tick, which also samples the inputs, so the emergency stop
// is seen within 1 ms whatever the main loop does. Timer 1 is left to servos.c. The main loop
// passes the host's bytes, a stop among them, to board_receive, and sends the answers. Until the
// host configures them, all pins are inputs.
#include "motion/firmware/avr/inputs.h"
#include "motion/firmware/avr/outputs.h"
#include "motion/firmware/avr/pins.h"
#include "motion/firmware/avr/servos.h"
#include "motion/firmware/ticks.h"

#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>

enum { TURNS = 8 };

// `fourfold flash` finds the mark in the image, and writes the board's id behind it.
static const struct {
    char mark[sizeof IMAGE_MARK - 1];
    uint8_t id, version;
} LABEL PROGMEM = {IMAGE_MARK, 1, PROTOCOL_VERSION};

static Board board;
static volatile uint8_t received[RECEIVED_MAX];
static volatile uint8_t received_count; // modulo 256
static StepPins next_steps;
static uint8_t ticks;

// A tick first pulses the steps that the one before worked out, so that they are evenly timed
// however long the engine takes. The engine's work is the pulse's length, and what follows it the
// pause before the next.
static inline void tick(void)
{
    outputs_toggle_steps(next_steps);
    const StepPins steps = engine_tick(&board.engine);
    outputs_toggle_steps(next_steps);
    next_steps = steps;
    // The rest takes turns. A motor's first step comes two ticks after its direction is set, or
    // later.
    const uint8_t turn = ++ticks % TURNS;
    if (turn % 2 == 0) {
        outputs_write(board.engine.levels);
    } else if (turn % 4 == 1) {
        inputs_sample(&board.engine);
    } else {
        servos_refresh(&board);
        if (turn == TURNS - 1)
            inputs_convert(&board);
    }
}

// Runs the ticks that are due. It is called with interrupts off, and turns them on while it works.
static inline void run_due_ticks(void)
{
    for (TICKS_ARE_HELD = 1; TICKS_DUE; TICKS_DUE--) {
        sei();
        tick();
        cli();
    }
    TICKS_ARE_HELD = 0;
}

// The rest of the timer's interrupt. Other interrupts are on while it saves its registers. They are
// off while it restores them, so that it never interrupts itself. avr-gcc wants such a function's
// symbol to begin with __vector.
static void finish_interrupt(void) __asm__("__vector_ticks");
__attribute__((interrupt, flatten)) static void finish_interrupt(void)
{
    cli();
    run_due_ticks();
}

// Counts a tick. It saves only one register if ticks are held or are running, which is when the
// chip has no time to spare.
ISR(TIMER2_COMPA_vect, ISR_NAKED)
{
    __asm__ volatile("push r24\n"
                     "in r24, __SREG__\n"
                     "push r24\n"
                     "in r24, %[due]\n"
                     "inc r24\n"
                     "out %[due], r24\n"
                     "pop r24\n"
                     "out __SREG__, r24\n"
                     "pop r24\n"
                     "sbic %[held], 0\n"
                     "reti\n"
                     "sbi %[held], 0\n"
                     "jmp %x[finish]\n" ::[due] "I"(_SFR_IO_ADDR(TICKS_DUE)),
                     [held] "I"(_SFR_IO_ADDR(TICKS_ARE_HELD)), [finish] "i"(finish_interrupt));
}

// The interrupt has a copy of its own, which spares it a call.
__attribute__((flatten)) static void run_held_ticks(void)
{
    run_due_ticks();
}

ISR(RECEIVED_VECTOR)
{
    received[received_count++ % RECEIVED_MAX] = UDR0;
}

static void start_hardware(void)
{
    UCSR0A = _BV(U2X0);
    UBRR0 = (F_CPU / 8 + BOARD_BAUD / 2) / BOARD_BAUD - 1;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    ticks_run_due = run_held_ticks;
    TCCR2A = _BV(WGM21);
    TCCR2B = _BV(CS21);
    OCR2A = F_CPU / 8 / 1000 / TICKS_PER_MS - 1;
    TIMSK2 = _BV(OCIE2A);
    sei();
}

int main(void)
{
    static FrameSender answer;
    board_init(&board, pgm_read_byte(&LABEL.id), &AVR_HARDWARE);
    start_hardware();
    for (uint8_t taken = 0;;) {
        const bool has_byte = taken != received_count;
        if (has_byte)
            board_receive(&board, received[taken++ % RECEIVED_MAX]);
        while (answer.length && UCSR0A & _BV(UDRE0))
            UDR0 = frame_next_byte(&answer);
        if (has_byte) // one answer serves for all the requests that have come
            continue;
        if (!answer.length)
            board_begin_answer(&board, &answer);
        sleep_mode(); // the next tick wakes it
    }
}
