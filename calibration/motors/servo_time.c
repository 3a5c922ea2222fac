// Tells a slide to go right in, or a wrist to turn a quarter, at the ceiling's speed, and watches
// for the picture of it being there.
#include "calibration/motors/servo_time.h"

#include "calibration/sequence/change_detector.h"
#include "common/base/maths/ramp.h"
#include "motion/interlock.h"

#include <math.h>
#include <stdlib.h>

enum { REPEATS = 5, LONGEST_MS = 3000 };

// For the last of the way, which a camera cannot see. Its delay is a margin too.
static const double MARGIN = 0.92;

static int32_t start_of(const Mover *mover, int joint)
{
    return joint_is_slide(joint) ? mover->rig->wiring.motors[joint].depth[0] : 0;
}

// A wrist goes past its quarter as it does in a plan.
static int32_t end_of(const Mover *mover, int joint)
{
    const RigMotor *motor = &mover->rig->wiring.motors[joint];
    const int way = mover->rig->kinematics.arms[joint_arm(joint)].most_quarters ? 1 : -1;
    return joint_is_slide(joint) ? motor->depth[DEPTH_COUNT - 1]
                                 : way * (motor->steps_per_turn / 4 + wiring_take_up_steps(motor));
}

// A flipper's way back to where it began is three more flips.
static bool go_back(Mover *mover, int joint)
{
    if (!joint_is_slide(joint))
        return mover_turn_to(mover, joint, 0);
    const Arm arm = joint_arm(joint);
    bool ok = mover_slide_to(mover, 1U << arm, 0);
    for (int flips = 0; ok && flips < 3 && mover->rig->kinematics.arms[arm].part == PART_FLIPPER;
         flips++)
        ok = mover_slide_to(mover, 1U << arm, 1) && mover_slide_to(mover, 1U << arm, 0);
    return ok;
}

// The time from the command to the first frame that shows it there.
static bool race(const Controller *controller, Mover *mover, int joint, const Watch *arrived, int speed,
                 int64_t *time_ns)
{
    const int32_t start = start_of(mover, joint);
    const int32_t end = end_of(mover, joint);
    Driver *driver = mover->driver;
    const int64_t duration_ns = (int64_t)ceil(
        NS_PER_SECOND *
        ramp_least_seconds(abs(end - start), speed, mover->rig->wiring.motors[joint].acceleration));
    const DriverGroup group = {.count = 1,
                               .moves = {{joint, end, 0, duration_ns, SEEK_NOTHING, true}},
                               .hand_holds = mover->hand_holds};
    const int64_t start_ns = clock_now_ns(controller->parts.clock);
    bool ok = interlock_allow_steps(mover->rig, mover->steps, &group, mover->error) &&
              driver->submit(driver, &group, mover->error);
    int64_t frame_ns = start_ns;
    for (bool differs = true; ok && differs && frame_ns < start_ns + LONGEST_MS * NS_PER_MS;)
        ok = watch_compare(arrived, frame_ns + 1, &differs, &frame_ns, mover->error);
    *time_ns = frame_ns - start_ns;
    mover->steps[joint] = end;
    return ok && driver->wait(driver, &(DriverReport){0}, mover->error) && go_back(mover, joint);
}

static bool time_with(const Calibrator *calibrator, const Controller *controller, Mover *mover, int joint,
                      int camera, bool *seen)
{
    RigMotor *motor = &calibrator->fitted->rig.wiring.motors[joint];
    const int32_t travel = end_of(mover, joint) - start_of(mover, joint);
    Watch arrived = {0};
    bool ok = mover_move(mover, joint, travel) &&
              watch_begin(&arrived, controller, camera, mover->error) && go_back(mover, joint) &&
              watch_compare(&arrived, clock_now_ns(controller->parts.clock) + WATCH_STILL_MS * NS_PER_MS,
                            seen, &(int64_t){0}, mover->error);
    const int ceiling =
        (int)fmax(1, fmin(MOTOR_SPEED_MAX, calibrator->fitted->nominal.wiring.motors[joint].speed *
                                               calibrator->ceiling_percent / 100.0));
    if (ok && *seen)
        motor->speed = ceiling;
    // Each time is too long by up to a frame, and the pauses vary by how much.
    int64_t least_ns = INT64_MAX;
    for (int i = 0; ok && *seen && i < REPEATS; i++) {
        int64_t time_ns = 0;
        ok = mover->driver->pause(mover->driver, WATCH_STILL_MS + 7 * i, mover->error) &&
             race(controller, mover, joint, &arrived, ceiling, &time_ns);
        least_ns = time_ns < least_ns ? time_ns : least_ns;
    }
    if (ok && *seen)
        motor->speed =
            (int)fmax(1, fmin(ceiling, MARGIN * abs(travel) * NS_PER_SECOND / (double)least_ns));
    watch_release(&arrived);
    return ok;
}

bool servo_time(const Calibrator *calibrator, const Controller *controller, Mover *mover, int joint)
{
    calibrator_tell(calibrator, "Timing %s", joint_name(joint).text);
    bool seen = false;
    for (int camera = 0; !seen && camera < mover->rig->cameras.count; camera++)
        if (!time_with(calibrator, controller, mover, joint, camera, &seen))
            return false;
    if (!seen)
        calibrator_tell(
            calibrator,
            "No camera sees %s move, so its speed stays as it is; check by eye that it keeps up",
            joint_name(joint).text);
    return true;
}
