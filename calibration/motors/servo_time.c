// Tells it to go right in at the ceiling's speed, and watches for the picture of it being there.
#include "calibration/motors/servo_time.h"

#include "calibration/cameras/watch.h"
#include "motion/interlock.h"

#include <math.h>
#include <stdlib.h>

enum { REPEATS = 5, LONGEST_MS = 3000 };

// For the last of the way, which a camera cannot see. Its delay is a margin too.
static const double MARGIN = 0.92;

// The time from the command to the first frame that shows it there.
static bool race(const Robot *robot, Mover *mover, int joint, const Watch *arrived, int speed,
                 int64_t *time_ns)
{
    const RigMotor *motor = &mover->rig->wiring.motors[joint];
    const int32_t end = motor->depth[DEPTH_COUNT - 1];
    Driver *driver = mover->driver;
    const int64_t duration_ns = NS_PER_SECOND * abs(end - motor->depth[0]) / speed + 1;
    const DriverGroup group = {.count = 1,
                               .moves = {{joint, end, 0, duration_ns, SEEK_NOTHING, true}},
                               .hand_holds = true};
    const int64_t start_ns = clock_now_ns(robot->parts.clock);
    bool ok = interlock_allow_steps(mover->rig, mover->steps, &group, mover->error) &&
              driver->submit(driver, &group, mover->error);
    int64_t frame_ns = start_ns;
    for (bool differs = true; ok && differs && frame_ns < start_ns + LONGEST_MS * NS_PER_MS;)
        ok = watch_compare(arrived, frame_ns + 1, &differs, &frame_ns, mover->error);
    *time_ns = frame_ns - start_ns;
    mover->steps[joint] = end;
    return ok && driver->wait(driver, &(DriverReport){0}, mover->error) &&
           mover_slide_to(mover, 1U << joint_arm(joint), 0);
}

static bool time_with(const Calibrator *calibrator, const Robot *robot, Mover *mover, int joint,
                      int camera, bool *seen)
{
    RigMotor *motor = &calibrator->fitted->rig.wiring.motors[joint];
    const unsigned arm = 1U << joint_arm(joint);
    Watch arrived = {0};
    bool ok = mover_slide_to(mover, arm, DEPTH_COUNT - 1) &&
              watch_begin(&arrived, robot, camera, mover->error) && mover_slide_to(mover, arm, 0) &&
              watch_compare(&arrived, clock_now_ns(robot->parts.clock) + WATCH_STILL_MS * NS_PER_MS,
                            seen, &(int64_t){0}, mover->error);
    const int ceiling =
        (int)fmax(1, fmin(MOTOR_SPEED_MAX, calibrator->fitted->drawn.wiring.motors[joint].speed *
                                               calibrator->ceiling_percent / 100.0));
    if (ok && *seen)
        motor->speed = ceiling;
    // Each time is too long by up to a frame, and the pauses vary by how much.
    int64_t least_ns = INT64_MAX;
    for (int i = 0; ok && *seen && i < REPEATS; i++) {
        int64_t time_ns = 0;
        ok = mover->driver->pause(mover->driver, WATCH_STILL_MS + 7 * i, mover->error) &&
             race(robot, mover, joint, &arrived, ceiling, &time_ns);
        least_ns = time_ns < least_ns ? time_ns : least_ns;
    }
    if (ok && *seen)
        motor->speed = (int)fmax(
            1, fmin(ceiling, MARGIN * abs(motor->depth[DEPTH_COUNT - 1] - motor->depth[0]) *
                                 NS_PER_SECOND / (double)least_ns));
    watch_release(&arrived);
    return ok;
}

bool servo_time(const Calibrator *calibrator, const Robot *robot, Mover *mover, int joint)
{
    calibrator_tell(calibrator, "Timing %s", joint_name(joint).text);
    bool seen = false;
    for (int camera = 0; !seen && camera < mover->rig->camera_count; camera++)
        if (!time_with(calibrator, robot, mover, joint, camera, &seen))
            return false;
    if (!seen)
        calibrator_tell(
            calibrator,
            "No camera sees %s move, so its speed stays as it is; check by eye that it keeps up",
            joint_name(joint).text);
    return true;
}
