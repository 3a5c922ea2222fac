// The supervisor's driver functions, and its stops, prompts and watchdog.
// Only the procedure's thread changes `attached`, so it reads that without the lock.
#include "controller/robot/supervisor.h"

#include <string.h>

// Beyond the motion itself: for reading frames, planning, or a slow disk.
enum { GRACE_MS = 20000, HOLD_MS = 200, BUTTON_UP_MS = 30 };

// Returns the attached driver, and extends the watchdog for a call that may take this long.
static Driver *attached_to(Driver *driver, int64_t ms)
{
    Supervisor *supervisor = (Supervisor *)driver;
    supervisor_extend_watchdog(supervisor, ms + GRACE_MS);
    return supervisor->attached;
}

// Call it with the lock.
static bool is_unstopped(const Supervisor *supervisor, Error *error)
{
    if (supervisor->stop.kind != ERROR_NONE)
        return FAIL(error, ERROR_FAILED, "stopped: %s", supervisor->stop.message);
    return true;
}

static bool submit(Driver *driver, const Batch *batch, Error *error)
{
    Supervisor *supervisor = (Supervisor *)driver;
    Driver *attached = attached_to(driver, 0);
    pthread_mutex_lock(&supervisor->lock);
    bool ok = is_unstopped(supervisor, error);
    if (ok)
        ok = attached->submit(attached, batch, error);
    supervisor->is_moving |= ok;
    pthread_mutex_unlock(&supervisor->lock);
    if (!ok)
        return false;
    supervisor->will_be_released = batch->hand_holds;
    supervisor->is_released |= batch->hand_holds;
    if (supervisor->unfinished < DRIVER_QUEUE)
        supervisor->queued_ns[supervisor->unfinished++] = batch_motion_ns(batch) + batch->settle_ns;
    if (supervisor->observer.context)
        supervisor->observer.on_submit(supervisor->observer.context, batch);
    return true;
}

static Driver *attached_for_motion(Driver *driver)
{
    const Supervisor *supervisor = (Supervisor *)driver;
    int64_t ns = 0;
    for (int i = 0; i < supervisor->unfinished; i++)
        ns += supervisor->queued_ns[i];
    return attached_to(driver, 4 * ns / NS_PER_MS + supervisor->patience_ms); // GPIO may run late
}

static bool wait(Driver *driver, DriverReport *report, Error *error)
{
    Supervisor *supervisor = (Supervisor *)driver;
    Driver *attached = attached_for_motion(driver);
    if (!attached->wait(attached, report, error))
        return false;
    if (supervisor->unfinished)
        memmove(supervisor->queued_ns, supervisor->queued_ns + 1,
                (size_t)--supervisor->unfinished * sizeof *supervisor->queued_ns);
    if (!supervisor->unfinished)
        supervisor->is_released = supervisor->will_be_released;
    if (supervisor->observer.context)
        supervisor->observer.on_end(supervisor->observer.context);
    return true;
}

static void stop(Driver *driver, const char *reason)
{
    // What comes back from a stop already says so.
    static const char said[] = "stopped: ";
    Driver *attached = ((Supervisor *)driver)->attached;
    attached->stop(attached,
                   reason + (strncmp(reason, said, strlen(said)) == 0 ? strlen(said) : 0));
}

static void clear_stop(Driver *driver)
{
    Driver *attached = attached_to(driver, 0);
    attached->clear_stop(attached);
    ((Supervisor *)driver)->unfinished = 0;
}

// Setting the positions moves the servos. It waits for the devices, so it cannot hold the lock as
// submit does; instead it counts as motion meanwhile, and a stop goes straight to the driver.
static bool set_positions(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Supervisor *supervisor = (Supervisor *)driver;
    Driver *attached = attached_to(driver, 0);
    pthread_mutex_lock(&supervisor->lock);
    const bool may_move = is_unstopped(supervisor, error);
    const bool was_moving = supervisor->is_moving;
    supervisor->is_moving |= may_move;
    pthread_mutex_unlock(&supervisor->lock);
    if (!may_move)
        return false;

    const bool ok = attached->set_positions(attached, steps, error);
    pthread_mutex_lock(&supervisor->lock);
    supervisor->is_moving = was_moving;
    pthread_mutex_unlock(&supervisor->lock);
    const DriverObserver *observer = &supervisor->observer;
    if (ok && observer->context)
        observer->on_set_positions(observer->context, steps);
    return ok;
}

static bool get_positions(Driver *driver, int32_t steps[JOINT_COUNT])
{
    Driver *attached = attached_for_motion(driver);
    return attached->get_positions(attached, steps);
}

static bool pause_for(Driver *driver, int ms, Error *error)
{
    Supervisor *supervisor = (Supervisor *)driver;
    Driver *attached = attached_to(driver, ms);
    if (!attached->pause(attached, ms, error))
        return false;
    pthread_mutex_lock(&supervisor->lock);
    const bool ok = is_unstopped(supervisor, error);
    pthread_mutex_unlock(&supervisor->lock);
    return ok;
}

static Button start_button(Driver *driver)
{
    Driver *attached = ((Supervisor *)driver)->attached;
    return attached->start_button(attached);
}

static void set_signals(Driver *driver, unsigned signals)
{
    Driver *attached = ((Supervisor *)driver)->attached;
    attached->set_signals(attached, signals);
}

static bool is_alive(Driver *driver)
{
    return supervisor_is_alive((Supervisor *)driver);
}

void supervisor_init(Supervisor *supervisor)
{
    *supervisor = (Supervisor){.driver = {.submit = submit,
                                          .wait = wait,
                                          .stop = stop,
                                          .clear_stop = clear_stop,
                                          .set_positions = set_positions,
                                          .get_positions = get_positions,
                                          .pause = pause_for,
                                          .start_button = start_button,
                                          .set_signals = set_signals,
                                          .is_alive = is_alive}};
    pthread_mutex_init(&supervisor->lock, NULL);
    pthread_cond_init(&supervisor->changed, NULL);
    supervisor_extend_watchdog(supervisor, GRACE_MS);
}

void supervisor_release(Supervisor *supervisor)
{
    pthread_cond_destroy(&supervisor->changed);
    pthread_mutex_destroy(&supervisor->lock);
}

void supervisor_reset(Supervisor *supervisor)
{
    pthread_mutex_lock(&supervisor->lock);
    supervisor->stop = (Error){0};
    supervisor->is_moving = false;
    atomic_store(&supervisor->is_abandoned, false);
    atomic_store(&supervisor->is_unattended, false);
    atomic_store(&supervisor->is_finishing, false);
    pthread_mutex_unlock(&supervisor->lock);
    supervisor_hold(supervisor);
}

void supervisor_stop(Supervisor *supervisor, const char *reason)
{
    pthread_mutex_lock(&supervisor->lock);
    if (supervisor->stop.kind == ERROR_NONE)
        error_record(&supervisor->stop, ERROR_FAILED, "%s", reason);
    if (supervisor->is_moving && supervisor->attached)
        supervisor->attached->stop(supervisor->attached, reason);
    pthread_cond_broadcast(&supervisor->changed);
    pthread_mutex_unlock(&supervisor->lock);
}

void supervisor_abandon(Supervisor *supervisor)
{
    atomic_store(&supervisor->is_abandoned, true);
}

void supervisor_hold(Supervisor *supervisor)
{
    atomic_store(&supervisor->held_until_ns, clock_real_ns() + HOLD_MS * NS_PER_MS);
}

bool supervisor_answer(Supervisor *supervisor, Prompt only, Answer answer)
{
    pthread_mutex_lock(&supervisor->lock);
    const bool asked =
        supervisor->prompt != PROMPT_NONE && (only == PROMPT_NONE || only == supervisor->prompt);
    if (asked) {
        supervisor->prompt = PROMPT_NONE;
        supervisor->answer = answer;
        atomic_store(&supervisor->is_unattended, false);
        supervisor->answer.at_ns = clock_now_ns(supervisor->clock);
        pthread_cond_broadcast(&supervisor->changed);
    }
    pthread_mutex_unlock(&supervisor->lock);
    return asked;
}

Prompt supervisor_prompt(Supervisor *supervisor)
{
    pthread_mutex_lock(&supervisor->lock);
    const Prompt prompt = supervisor->prompt;
    pthread_mutex_unlock(&supervisor->lock);
    return prompt;
}

bool supervisor_is_alive(Supervisor *supervisor)
{
    pthread_mutex_lock(&supervisor->lock);
    Driver *attached = supervisor->attached;
    const bool alive = clock_real_ns() < atomic_load(&supervisor->watchdog_ns) &&
                       (!attached || attached->is_alive(attached));
    pthread_mutex_unlock(&supervisor->lock);
    return alive;
}

void supervisor_attach(Supervisor *supervisor, Driver *driver, const Clock *clock)
{
    pthread_mutex_lock(&supervisor->lock);
    supervisor->attached = driver;
    supervisor->unfinished = 0;
    supervisor->clock = supervisor->driver.clock = clock;
    pthread_mutex_unlock(&supervisor->lock);
}

void supervisor_allow_for_sketch(Supervisor *supervisor, const Rig *rig)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    int longest_ms = 0;
    EACH_LISTED_MOVE (move, sketch)
        longest_ms = sketch->at[move].ms > longest_ms ? sketch->at[move].ms : longest_ms;
    supervisor->patience_ms =
        rig->wiring.sketch.timeout_ms + (int64_t)sketch->message_moves * longest_ms;
}

void supervisor_extend_watchdog(Supervisor *supervisor, int64_t ms)
{
    atomic_store(&supervisor->watchdog_ns, clock_real_ns() + ms * NS_PER_MS);
}

void supervisor_rest(Supervisor *supervisor)
{
    pthread_mutex_lock(&supervisor->lock);
    supervisor->is_moving = false;
    pthread_mutex_unlock(&supervisor->lock);
}

bool supervisor_check_wanted(Supervisor *supervisor, Error *error)
{
    pthread_mutex_lock(&supervisor->lock);
    const bool ok = is_unstopped(supervisor, error);
    pthread_mutex_unlock(&supervisor->lock);
    if (!ok)
        return false;
    if (atomic_load(&supervisor->is_abandoned))
        return FAIL(error, ERROR_FAILED, "ended, since nobody is left to follow it");
    return true;
}

bool supervisor_check_continue(Supervisor *supervisor, Error *error)
{
    if (!pause_for(&supervisor->driver, 0, error))
        return false;
    return supervisor_check_wanted(supervisor, error);
}

bool supervisor_is_held(Supervisor *supervisor)
{
    return !atomic_load(&supervisor->is_abandoned) &&
           clock_real_ns() < atomic_load(&supervisor->held_until_ns);
}

void supervisor_ask(Supervisor *supervisor, Prompt prompt)
{
    pthread_mutex_lock(&supervisor->lock);
    supervisor->is_moving = false;
    supervisor->prompt = prompt;
    pthread_mutex_unlock(&supervisor->lock);
}

bool supervisor_await(Supervisor *supervisor, Answer *answer, Error *error)
{
    // The button must be up first, so that one that is stuck or wired the wrong way starts nothing.
    int up_ms = 0;
    for (bool answered = false; !answered;) {
        if (!supervisor_check_continue(supervisor, error)) {
            supervisor_ask(supervisor, PROMPT_NONE);
            return false;
        }
        const Button button = start_button(&supervisor->driver);
        if (button == BUTTON_DOWN && up_ms >= BUTTON_UP_MS &&
            prompt_takes_button(supervisor_prompt(supervisor)))
            supervisor_answer(supervisor, PROMPT_NONE, (Answer){0});
        if (button != BUTTON_UP)
            up_ms = 0;
        else if (up_ms < BUTTON_UP_MS)
            up_ms++;
        // Simulated boards need time to pass.
        if (button != BUTTON_ABSENT && supervisor->clock->is_virtual)
            pause_for(&supervisor->driver, 1, error);
        const struct timespec until =
            clock_to_timespec(clock_real_ns() + (button == BUTTON_ABSENT ? 20 : 1) * NS_PER_MS);
        pthread_mutex_lock(&supervisor->lock);
        if (supervisor->prompt != PROMPT_NONE && supervisor->stop.kind == ERROR_NONE)
            pthread_cond_clockwait(&supervisor->changed, &supervisor->lock, CLOCK_MONOTONIC,
                                   &until);
        answered = supervisor->prompt == PROMPT_NONE;
        *answer = supervisor->answer;
        pthread_mutex_unlock(&supervisor->lock);
    }
    return true;
}
