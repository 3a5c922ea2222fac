// The step generator, which runs every motor's segments a tick at a time. The same code runs in a
// board's timer interrupt and on the host's GPIO thread.
#pragma once

#include "motion/firmware/protocol.h"

// A PinSet that has only pulse pins. On an AVR those are the lowest outputs, so fewer bits will do.
#if defined(__AVR_ATmega328P__)
typedef uint8_t StepPins;
#elif defined(__AVR__)
typedef uint16_t StepPins;
#else
typedef PinSet StepPins;
#endif

// A segment in a board's queue.
typedef struct QueuedSegment QueuedSegment;
struct QueuedSegment {
    union {
        BoardSegment segment;
        // What takes its place once it has ended: its ticks on the board's clock, and its flags.
        struct {
            uint32_t start, end;
            uint8_t flags;
        } result;
    };
    QueuedSegment *next; // of the same motor
    bool has_ended;
};

typedef enum { MOTOR_AT_REST, MOTOR_RISING, MOTOR_CRUISING, MOTOR_FALLING } MotorPhase;

// One channel's motor.
typedef struct {
    uint16_t rate; // in 2^-16 steps a tick
    uint16_t fraction; // of a step, likewise, at the end of this slice
    uint16_t remaining; // steps, from the start of this slice
    uint8_t planned; // those of them that are in this slice
    uint8_t slice_time; // the lowest byte of the slice's first tick
    StepPins step_pin; // none for a servo
    uint8_t phase;
    bool backwards;
    uint32_t speed; // of this slice, as in a SpeedProfile
    uint16_t rounding; // what the rates so far have left out of the speeds
    uint32_t slices; // that are left before MOTOR_FALLING
    int32_t position; // once the remaining steps are made
    QueuedSegment *first, *last; // the segments that have not ended
    PinSet dir_pin;
    bool is_reversed : 1; // see BoardConfig
    bool shares_dir_pin : 1; // with another motor
} EngineMotor;

typedef struct {
    uint8_t state; // a BoardState
    uint8_t pending; // segments that have not ended
    uint8_t running; // those of them that have begun
    bool is_stopping; // it is braking, or waits for `stop_time` to do so
    bool has_news; // the board has stopped or halted, or at rest an input has changed
    bool may_lag; // the newest batch has SEGMENT_MAY_BE_PUT_OFF
    bool was_cut_short; // see STATUS_CUT_SHORT
    uint8_t culprit; // the channel that missed its home sensor
    uint8_t waking; // slices until the stepper drivers are surely awake
    uint16_t silent; // slices since the host was last heard
    // The motion's clock, in ticks. It is `lag` behind the board's own, since it slows down in
    // braking, and stands still while motion is put off.
    uint32_t time, lag;
    uint32_t stop_time;
    uint32_t braked; // the share of the braking time that has passed, in 2^-32
    uint16_t held_back; // what braking has taken from the motion's clock, in 2^-16 ticks
    uint32_t idle; // ticks until the drivers switch off
    PinSet levels; // of direction, enable and signal pins, before inversion
    PinSet active; // inputs
    PinSet samples[2]; // the last two of the inputs, for debouncing
    PinSet signal_pins; // the outputs that no motor has
    // The steps of the ticks to come. A slice's are in a row, from the remainder of its first tick
    // on. So a tick has two places, which are SLICE_TICKS apart.
    StepPins due[2 * SLICE_TICKS];
    EngineMotor motors[BOARD_CHANNELS];
    BoardConfig config;
} Engine;

// Advances by one tick, and returns the step pins to pulse. A motor's direction never changes in a
// tick in which it steps, nor while another motor with the same direction pin has steps to make. It
// stops the engine if the host has been silent for SILENCE_MS.
StepPins engine_tick(Engine *engine);
// Takes the levels of all inputs. An input counts once it has been the same three times. An
// emergency stop or a driver's fault then halts the engine at once, with no word from the host.
void engine_sample(Engine *engine, PinSet levels);

// Gets ready for a batch with this start and these flags, and switches the stepper drivers on.
// Returns whether its segments may be added now. A batch that is too late stops the engine, unless
// it may be put off. Such a batch is admitted once all earlier segments have ended.
bool engine_admit(Engine *engine, uint32_t start, uint8_t flags);
// Adds an admitted segment behind its motor's others. The engine uses it until it sets `has_ended`,
// or until nothing is pending.
void engine_add(Engine *engine, QueuedSegment *queued);

// Brakes as motion/timeline/braking.h says, from this tick of the motion's clock, or from now if
// that has passed. The motors stay powered and keep holding. The first reason is kept as the
// board's state, which only the host can clear.
void engine_brake(Engine *engine, BoardState reason, uint32_t tick);
// Ends every segment where it is, with no ramp, also during braking.
void engine_halt(Engine *engine, BoardState reason);

// Tells the engine of ticks in which it could not run. Its motion is put off by as much.
void engine_skip(Engine *engine, uint32_t ticks);
// Lets one slice pass in which the motion stands still, and is put off by as much. The slice counts
// towards the host's silence. Segments must be pending.
void engine_hold(Engine *engine);
// Whoever calls engine_skip calls this before each tick. It returns whether that tick should take
// no time, to get back in step with other devices, which speeds the motors up by less than 2%. It
// brakes if they are too far behind.
bool engine_keep_in_step(Engine *engine);

// Returns the board's own clock, in ticks.
static inline uint32_t engine_clock(const Engine *engine)
{
    return engine->time + engine->lag;
}
// Returns where a channel is now, also during a move: in steps, or a servo's microseconds.
int32_t engine_position(const Engine *engine, uint8_t channel);
