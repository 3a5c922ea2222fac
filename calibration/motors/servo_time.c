// Times a servo with a camera.
// Tells a slide to go right in, or a wrist to turn a quarter, at the ceiling's speed, and watches
// for the picture of it being there.
#include "calibration/motors/servo_time.h"

#include "calibration/sequence/change_detector.h"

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

static bool prepare_move(Grip *grip, int joint)
{
    return joint_is_slide(joint) || grip_prepare_turn(grip, joint_arm(joint));
}

// A flipper's way back to where it began is three more flips.
static bool go_back(Grip *grip, int joint)
{
    Mover *mover = grip->mover;
    if (!prepare_move(grip, joint))
        return false;
    if (!joint_is_slide(joint))
        return mover_turn_to(mover, joint, 0);
    const Arm arm = joint_arm(joint);
    if (!mover_slide_to(mover, 1U << arm, 0))
        return false;
    if (!mover->rig->kinematics.arms[arm].part.tips_cube)
        return true;
    for (int flips = 0; flips < 3; flips++) {
        if (!mover_slide_to(mover, 1U << arm, 1))
            return false;
        if (!mover_slide_to(mover, 1U << arm, 0))
            return false;
    }
    return true;
}

// The time from the command to the first frame that shows it there.
static bool time_one_move(const ControllerParts *parts, Mover *mover, int joint,
                          const ChangeDetector *arrived, int speed, int64_t *time_ns)
{
    const int64_t start_ns = clock_now_ns(parts->clock);
    if (!mover_start_move(mover, joint, end_of(mover, joint) - start_of(mover, joint), speed))
        return false;
    int64_t frame_ns = start_ns;
    for (bool differs = true; differs && frame_ns < start_ns + LONGEST_MS * NS_PER_MS;)
        if (!change_detector_compare(arrived, frame_ns + 1, &differs, &frame_ns, mover->error))
            return false;
    *time_ns = frame_ns - start_ns;
    return mover_finish(mover);
}

static bool measure_speed(Grip *grip, const ControllerParts *parts, int joint,
                          const ChangeDetector *arrived)
{
    const Calibrator *calibrator = grip->calibrator;
    Mover *mover = grip->mover;
    RigMotor *motor = &calibrator->calibrated->rig.wiring.motors[joint];
    const int nominal = calibrator->calibrated->nominal.wiring.motors[joint].speed;
    const int ceiling =
        (int)fmax(1, fmin(MOTOR_SPEED_MAX, nominal * calibrator->options->ceiling_percent / 100.0));
    motor->speed = ceiling;
    // Each time is too long by up to a frame, and the pauses vary by how much.
    int64_t least_ns = INT64_MAX;
    for (int i = 0; i < REPEATS; i++) {
        int64_t time_ns = 0;
        if (!prepare_move(grip, joint))
            return false;
        if (!mover->driver->pause(mover->driver, PICTURE_STILL_MS + 7 * i, mover->error))
            return false;
        if (!time_one_move(parts, mover, joint, arrived, ceiling, &time_ns))
            return false;
        if (!go_back(grip, joint))
            return false;
        least_ns = time_ns < least_ns ? time_ns : least_ns;
    }
    const int32_t travel = end_of(mover, joint) - start_of(mover, joint);
    motor->speed =
        (int)fmax(1, fmin(ceiling, MARGIN * abs(travel) * NS_PER_SECOND / (double)least_ns));
    return true;
}

// Starts the detector on the picture of the joint at the end of its way, and goes back. Sets `seen`
// if the camera can tell the two apart.
static bool learn_arrival(const ControllerParts *parts, Grip *grip, int joint, int camera,
                          ChangeDetector *arrived, bool *seen)
{
    Mover *mover = grip->mover;
    if (!prepare_move(grip, joint))
        return false;
    if (!mover_move(mover, joint, end_of(mover, joint) - start_of(mover, joint)))
        return false;
    if (!change_detector_start(arrived, parts, camera, mover->error))
        return false;
    if (!go_back(grip, joint))
        return false;
    const int64_t still_ns = clock_now_ns(parts->clock) + PICTURE_STILL_MS * NS_PER_MS;
    return change_detector_compare(arrived, still_ns, seen, &(int64_t){0}, mover->error);
}

static bool time_with(Grip *grip, int joint, int camera, bool *seen)
{
    const ControllerParts parts = motion_parts(grip->calibrator->motion);
    ChangeDetector arrived = {0};
    bool ok = learn_arrival(&parts, grip, joint, camera, &arrived, seen);
    if (ok && *seen)
        ok = measure_speed(grip, &parts, joint, &arrived);
    change_detector_release(&arrived);
    return ok;
}

bool servo_time(Grip *grip, int joint)
{
    const Calibrator *calibrator = grip->calibrator;
    calibrator_tell(calibrator, "Timing %s", joint_name(joint).text);
    bool seen = false;
    for (int camera = 0; !seen && camera < grip->mover->rig->cameras.count; camera++)
        if (!time_with(grip, joint, camera, &seen))
            return false;
    if (!seen)
        calibrator_tell(
            calibrator,
            "No camera sees %s move, so its speed stays as it is; check by eye that it keeps up",
            joint_name(joint).text);
    return true;
}
