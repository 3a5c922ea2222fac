// Reads whole ports, and works out the inputs' levels only when one has changed. The analogue
// inputs take turns, since the chip has one converter.
#include "motion/firmware/avr/inputs.h"

#include <string.h>

enum { SAMPLES_TO_SETTLE = 3 };

typedef struct {
    uint8_t port, mask;
} DigitalInput;

typedef struct {
    uint8_t input, channel; // `channel` is the converter's
    uint16_t threshold;
} AnalogueInput;

static DigitalInput digital[INPUTS];
static uint8_t digital_end; // one past the last input that is digital
static uint8_t watched[PORTS], seen[PORTS];
static AnalogueInput analogue[ANALOGUE_PINS];
static uint8_t analogue_count;
static uint8_t converting, reporting; // indices in `analogue`
// The inputs that are high. A digital one is in `pins`, and any other in `others`.
static PinSet pins;
static union {
    PinSet all;
    uint8_t bytes[sizeof(PinSet)];
} others;
static uint8_t samples_due;

void inputs_clear(PinSet inactive)
{
    memset(digital, 0, sizeof digital);
    memset(watched, 0, sizeof watched);
    digital_end = analogue_count = converting = reporting = 0;
    pins = 0;
    others.all = inactive;
    samples_due = SAMPLES_TO_SETTLE;
}

__attribute__((noinline)) static void read_pins(void)
{
    PinSet high = 0;
    for (const DigitalInput *input = digital + digital_end; input > digital;) {
        input--;
        high <<= 1;
        if (seen[input->port] & input->mask)
            high |= 1;
    }
    pins = high;
    samples_due = SAMPLES_TO_SETTLE;
}

bool inputs_add_digital(const BoardPin *pin, uint8_t port, uint8_t mask)
{
    if (pin->index >= INPUTS)
        return false;
    digital[pin->index] = (DigitalInput){port, mask};
    if (pin->index >= digital_end)
        digital_end = (uint8_t)(pin->index + 1);
    watched[port] |= mask;
    others.all &= ~((PinSet)1 << pin->index);
    samples_due = SAMPLES_TO_SETTLE;
    return true;
}

// A conversion takes 104 microseconds, against the chip's supply.
static inline void start_conversion(uint8_t channel)
{
#ifdef MUX5
    ADCSRB = channel >= 8 ? _BV(MUX5) : 0;
#endif
    ADMUX = _BV(REFS0) | channel % 8;
    ADCSRA = _BV(ADEN) | _BV(ADSC) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
}

bool inputs_add_analogue(const BoardPin *pin)
{
    const uint8_t channel = (uint8_t)(pin->number - FIRST_ANALOGUE_PIN);
    if (pin->index >= INPUTS)
        return false;
    if (channel >= ANALOGUE_PINS)
        return false;
    if (analogue_count == ANALOGUE_PINS)
        return false;
    analogue[analogue_count++] = (AnalogueInput){pin->index, channel, pin->threshold};
    if (analogue_count == 1)
        start_conversion(channel);
    return true;
}

static inline uint8_t after(uint8_t index)
{
    return index + 1 < analogue_count ? (uint8_t)(index + 1) : 0;
}

__attribute__((noinline)) static void take_conversion(Board *board)
{
    const AnalogueInput *own = &analogue[converting];
    const uint16_t level = ADC;
    if (converting == reporting && !board->has_reading) {
        board->reading = (AnalogueReading){own->input, level};
        board->has_reading = true;
        reporting = after(reporting);
    }
    converting = after(converting);
    start_conversion(analogue[converting].channel);
    uint8_t *byte = &others.bytes[own->input / 8];
    const uint8_t mask = (uint8_t)(1 << own->input % 8);
    if ((level >= own->threshold) == ((*byte & mask) != 0))
        return;
    *byte ^= mask;
    samples_due = SAMPLES_TO_SETTLE;
}

void inputs_convert(Board *board)
{
    if (analogue_count && !(ADCSRA & _BV(ADSC)))
        take_conversion(board);
}

// Only inputs that have changed lately are worth the engine's time.
void inputs_sample(Engine *engine)
{
    uint8_t changed = 0;
    for (uint8_t port = 0; port < PORTS; port++) {
        const uint8_t levels = PORT_BYTE(port_address(port), PIN_REGISTER) & watched[port];
        changed |= levels ^ seen[port];
        seen[port] = levels;
    }
    if (changed)
        read_pins();
    if (samples_due) {
        samples_due--;
        engine_sample(engine, pins | others.all);
    }
}
