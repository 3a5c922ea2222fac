// Stands between a procedure and its driver. Through it other threads stop the procedure, answer
// its prompts, and see that it is alive.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/driver.h"

#include <pthread.h>

// The last three take a value: 1 or 0; steps, or 0 when it is right; and a state, or no text when
// it is right. The button answers the rest.
typedef enum {
    PROMPT_NONE,
    PROMPT_START,
    PROMPT_RELEASE,
    PROMPT_GRIP,
    PROMPT_STEP,
    PROMPT_READY,
    PROMPT_YES_OR_NO,
    PROMPT_NUDGE,
    PROMPT_CUBE
} Prompt;

enum { ANSWER_BYTES = 256 };

typedef struct {
    int64_t at_ns;
    int value;
    char text[ANSWER_BYTES];
} Answer;

// Is told, on the procedure's thread, of what the driver has done.
typedef struct {
    void (*on_submit)(void *context, const DriverGroup *group);
    void (*on_end)(void *context); // of the oldest group
    void (*on_place)(void *context, const int32_t steps[JOINT_COUNT]);
    void *context; // NULL if there is no witness
} Witness;

// The procedure's driver is `driver`, which passes everything on to the attached one.
typedef struct {
    Driver driver; // first, so that a Driver is also its Supervisor
    _Atomic int64_t promised_ns; // the procedure's thread will have shown life again by then
    _Atomic int64_t held_until_ns;
    atomic_bool is_abandoned;
    int64_t queued_ns[DRIVER_QUEUE]; // how long the last groups take
    Witness witness;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    Driver *attached;
    const Clock *clock;
    bool is_moving; // since the last prompt
    Error stop;
    Prompt prompt;
    Answer answer;
} Supervisor;

void supervisor_init(Supervisor *supervisor);
void supervisor_release(Supervisor *supervisor);

// For any thread.
// Forgets all that was said to the last procedure.
void supervisor_reset(Supervisor *supervisor);
// Ends the procedure. If it has begun to move, the driver halts at once.
void supervisor_stop(Supervisor *supervisor, const char *reason);
// Whoever asked for the procedure has gone. It ends at the next point where it can rest.
void supervisor_abandon(Supervisor *supervisor);
// Keeps a held motion going for a moment more.
void supervisor_hold(Supervisor *supervisor);
// False if nothing is being asked, or if `only` is a prompt and another is.
bool supervisor_answer(Supervisor *supervisor, Prompt only, Answer answer);
Prompt supervisor_prompt(Supervisor *supervisor);
bool supervisor_is_alive(Supervisor *supervisor);

// For the procedure's thread. A NULL driver detaches.
void supervisor_attach(Supervisor *supervisor, Driver *driver, const Clock *clock);
// Says that the thread may be out of touch for this long.
void supervisor_extend_watchdog(Supervisor *supervisor, int64_t ms);
// The motors are at rest, so a stop need not halt them.
void supervisor_rest(Supervisor *supervisor);
// Fails once the procedure has been stopped or abandoned.
bool supervisor_check_continue(Supervisor *supervisor, Error *error);
bool supervisor_is_held(Supervisor *supervisor);
// Opens a prompt, and then waits for an answer or a press of the start button.
void supervisor_ask(Supervisor *supervisor, Prompt prompt);
bool supervisor_await(Supervisor *supervisor, Answer *answer, Error *error);
