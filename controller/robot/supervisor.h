// The supervisor: a driver that stands between a procedure and the real one. Through it other
// threads stop the procedure, answer its prompts, and see that it is alive. Only a Robot has one.
#pragma once

#include "common/base/clock.h"
#include "controller/robot/prompt.h"
#include "motion/drivers/driver.h"

#include <pthread.h>

// An observer of the driver. It is told, on the procedure's thread, of what the driver has done.
typedef struct {
    void (*on_submit)(void *context, const Batch *batch);
    void (*on_end)(void *context); // of the oldest batch
    void (*on_set_positions)(void *context, const int32_t steps[JOINT_COUNT]);
    void *context; // NULL if there is no observer
} DriverObserver;

// The procedure's driver is `driver`, which passes everything on to the attached one.
typedef struct {
    Driver driver; // first, so that a Driver is also its Supervisor
    _Atomic int64_t watchdog_ns; // the procedure's thread will have shown life again by then
    _Atomic int64_t held_until_ns;
    atomic_bool is_abandoned;
    atomic_bool is_unattended; // as in robot_set_unattended
    atomic_bool is_finishing; // a series is to begin no further attempt
    int unfinished; // batches that have not been waited for
    int64_t queued_ns[DRIVER_QUEUE]; // how long each of them takes, the oldest first
    int64_t patience_ms; // how much longer than its batches a silent sketch may be waited for
    bool is_released; // a sketch has begun to let go of the cube, and has not ended a grip since
    bool will_be_released; // once the newest batch has ended
    DriverObserver observer;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    Driver *attached;
    const Clock *clock;
    bool is_moving; // since the last prompt
    Error stop;
    Prompt prompt;
    Answer answer;
} Supervisor;

// Starts a supervisor with no driver attached. End it with supervisor_release.
void supervisor_init(Supervisor *supervisor);
// Frees the supervisor's lock.
void supervisor_release(Supervisor *supervisor);

// For any thread.

// Forgets all that was said to the last procedure.
void supervisor_reset(Supervisor *supervisor);
// Ends the procedure. If it has begun to move, the driver brakes.
void supervisor_stop(Supervisor *supervisor, const char *reason);
// Whoever asked for the procedure has gone. It ends at the next point where it can rest.
void supervisor_abandon(Supervisor *supervisor);
// Keeps a held motion going for a moment more.
void supervisor_hold(Supervisor *supervisor);
// Answers the open prompt. Returns false if there is none, or if `only` names another.
bool supervisor_answer(Supervisor *supervisor, Prompt only, Answer answer);
// Returns the open prompt, or PROMPT_NONE.
Prompt supervisor_prompt(Supervisor *supervisor);
// Returns whether the watchdog's time is not up, and the driver's threads have run of late.
bool supervisor_is_alive(Supervisor *supervisor);

// For the procedure's thread.

// Passes all calls on to this driver from now on. NULL detaches. The driver and the clock must stay
// alive meanwhile.
void supervisor_attach(Supervisor *supervisor, Driver *driver, const Clock *clock);
// Lets the watchdog wait as long as the rig's sketch, if it has one, may take to answer.
void supervisor_allow_for_sketch(Supervisor *supervisor, const Rig *rig);
// Says that the procedure's thread may be out of touch for this long.
void supervisor_extend_watchdog(Supervisor *supervisor, int64_t ms);
// Says that the motors are at rest, so that a stop need not halt them.
void supervisor_rest(Supervisor *supervisor);
// Fails once the procedure has been stopped or abandoned. It does not ask the driver.
bool supervisor_check_wanted(Supervisor *supervisor, Error *error);
// Fails as supervisor_check_wanted does, and also once the driver has stopped.
bool supervisor_check_continue(Supervisor *supervisor, Error *error);
// Returns whether supervisor_hold was called just now, by a client that is still there.
bool supervisor_is_held(Supervisor *supervisor);
// Opens a prompt. The motors must be at rest.
void supervisor_ask(Supervisor *supervisor, Prompt prompt);
// Waits for the open prompt's answer, or a press of the start button. Fails on a stop.
bool supervisor_await(Supervisor *supervisor, Answer *answer, Error *error);
