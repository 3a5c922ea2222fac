// Every motion is bracketed by the latch: it says "unknown" meanwhile, in case the program dies.
#include "controller/real/station.h"

#include "controller/real/homing.h"

bool station_take(Station *station, const Rig *rig, const atomic_int *signal, Error *error)
{
    *station = (Station){.rig = rig, .signal = signal, .latch.lock = -1};
    clock_init(&station->clock, false);
    return (rig->wiring.device_count ||
            FAIL(error, ERROR_INPUT, "rig %s has no motors", rig->name)) &&
           latch_take(&station->latch, rig, error);
}

void station_release(Station *station)
{
    robot_free(station->robot);
    machine_free(station->machine);
    cameras_free(station->cameras);
    latch_release(&station->latch);
}

bool station_check_ready(const Station *station, Error *error)
{
    const Latch *latch = &station->latch;
    if (latch->state == LATCH_OPEN)
        return FAIL(error, ERROR_FAILED,
                    "the arms are open; hold a cube in place and run fourfold home");
    if (latch->state == LATCH_STOPPED)
        return FAIL(error, ERROR_FAILED, "the robot needs homing (%s); run fourfold home",
                    latch->reason);
    return latch->state == LATCH_READY || FAIL(error, ERROR_FAILED,
                                               "the arms' positions are not known (%s); take the "
                                               "cube out and run fourfold home --empty",
                                               latch->reason);
}

static bool begin_motion(Station *station, Error *error)
{
    station->machine = machine_open(station->rig, &station->clock, station->signal, error);
    return station->machine && latch_save(&station->latch, LATCH_UNKNOWN,
                                          "the program ended in mid-motion", NULL, error);
}

// `reached` is the state if all went well, and `failed` if it did not but the positions are known.
static bool end_motion(Station *station, bool ok, LatchState reached, LatchState failed,
                       Error *error)
{
    Driver *driver = machine_driver(station->machine);
    if (!ok)
        driver->stop(driver, error->message);
    int32_t steps[JOINT_COUNT];
    const bool trusted = machine_positions(station->machine, steps);
    ok = ok && (trusted || FAIL(error, ERROR_FAILED, "a device was lost at the end of the motion"));
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        steps[joint_of_wrist(arm)] %=
            station->rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn;
    Error unsaved;
    if (latch_save(&station->latch,
                   ok        ? reached
                   : trusted ? failed
                             : LATCH_UNKNOWN,
                   ok ? "" : error->message, steps, &unsaved))
        return ok;
    if (ok)
        *error = unsaved;
    return false;
}

bool station_home(Station *station, bool empty, bool zeroed_by_hand, Error *error)
{
    const Latch before = station->latch;
    if (!empty && before.state == LATCH_UNKNOWN)
        return station_check_ready(station, error);
    if ((empty && !homing_check_sensors(station->rig, zeroed_by_hand, error)) ||
        !begin_motion(station, error))
        return false;
    if (empty)
        return end_motion(station, homing_without_cube(station->machine, error), LATCH_OPEN,
                          LATCH_UNKNOWN, error);
    const bool ok =
        homing_with_cube(station->machine, before.steps, before.state != LATCH_OPEN, error);
    return end_motion(station, ok, LATCH_READY, LATCH_STOPPED, error);
}

static bool attempt_and_regrip(Station *station, const AttemptOptions *options, Attempt *attempt,
                               Error *error)
{
    int32_t *steps = station->latch.steps;
    RobotParts parts = {
        station->rig, &station->clock, machine_driver(station->machine), {0}, steps};
    for (int i = 0; i < station->rig->camera_count; i++)
        parts.cameras[i] = cameras_get(station->cameras, i);
    if (!machine_place(station->machine, steps, error))
        return false;
    if (machine_has_start_button(station->machine) && options->on_step)
        options->on_step(options->context, STEP_WAIT, attempt);
    return machine_wait_for_start(station->machine, error) &&
           (station->robot = robot_new(&parts, error)) &&
           attempt_run(station->robot, options, attempt, error) &&
           (machine_positions(station->machine, steps) ||
            FAIL(error, ERROR_FAILED, "a device was lost after the attempt")) &&
           homing_with_cube(station->machine, steps, false, error);
}

bool station_attempt(Station *station, const AttemptOptions *options, Attempt *attempt,
                     Error *error)
{
    if (!station->rig->camera_count)
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with", station->rig->name);
    return station_check_ready(station, error) &&
           (station->cameras = cameras_open(station->rig, error)) && begin_motion(station, error) &&
           end_motion(station, attempt_and_regrip(station, options, attempt, error), LATCH_READY,
                      LATCH_STOPPED, error);
}
