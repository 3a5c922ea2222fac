// The drivetrain of a flawed twin.
//
// Slack is a dead band: the shaft drags the fingers, and the fingers drag the layer, only once the
// gap between them is used up. Every random number is drawn whether or not its flaw is chosen, so a
// seed gives a flaw the same size in any company.
#include "twin/motors/drivetrain.h"

#include "common/base/clock.h"
#include "common/rig/devices/shared_servo.h"
#include "twin/physics/dead_bands.h"

#include <math.h>
#include <string.h>

static const double WRIST_ERROR_QUARTERS = DRIVETRAIN_FORGIVEN_HUNDREDTHS / 9000.0;
static const double SLIDE_ERROR_LAYERS = DRIVETRAIN_FORGIVEN_PERCENT / 100.0;
static const double SENSOR_HALF_WIDTH_QUARTERS = 0.04;
static const double SOUND_MOTOR_MARGIN = 1.5; // its stall speed, over the rig file's speed

// Returns a number whose size is between the bounds, and whose sign is random.
static double random_signed(Random *random, double least, double most)
{
    return random_between(random, least, most) * (random_below(random, 2) ? 1 : -1);
}

static Arm random_arm(const Kinematics *kinematics, Random *random)
{
    Arm arms[ARM_COUNT] = {0};
    int count = 0;
    EACH_ARM (arm, kinematics)
        arms[count++] = arm;
    return arms[random_below(random, count)];
}

static void build_wrist(JointDrive *drive, const RigMotor *motor, unsigned flaws, Random *random)
{
    const double steps_per_degree = drive->steps_per_quarter / 90;
    const double home_error_degrees = random_signed(random, 5, 12);
    const double backlash_degrees = random_between(random, 6, 9);
    const double play_degrees = random_between(random, 3, 5);
    const double home_error_steps =
        flaws_include(flaws, FLAW_HOME) ? home_error_degrees * steps_per_degree : 0;
    drive->sensor_steps = -motor->home_offset + home_error_steps;
    if (drive->is_servo)
        drive->servo_zero_steps =
            (drive->needs_inverted_dir ? 1 : -1) * motor->home_offset + home_error_steps;
    drive->backlash_steps =
        flaws_include(flaws, FLAW_BACKLASH) ? backlash_degrees * steps_per_degree : motor->backlash;
    drive->play_steps =
        flaws_include(flaws, FLAW_PLAY) ? play_degrees * steps_per_degree : motor->overshoot;
    if (drive->has_sensor)
        drive->shaft_steps = round(random_between(random, 0, 4 * drive->steps_per_quarter));
    drive->commanded_steps = drive->shaft_steps;
    drive->fingers_at = drive->layer_at = drive->shaft_steps / drive->steps_per_quarter;
}

static void build_slide(JointDrive *drive, const RigMotor *motor, unsigned flaws, Random *random)
{
    const double steps_per_layer = wiring_least_layer(motor);
    for (int depth = 0; depth <= motor->layers; depth++) {
        const double error_steps = random_signed(random, 0.18, 0.3) * steps_per_layer;
        const bool can_be_off = depth > 0 || drive->is_servo; // a stepper counts from depth 0
        drive->depth_steps[depth] = motor->depth[depth];
        if (flaws_include(flaws, FLAW_STOPS) && can_be_off)
            drive->depth_steps[depth] += error_steps;
    }
    drive->sensor_steps = motor->depth[0] - motor->home_offset;
    drive->shaft_steps = drive->commanded_steps = motor->depth[0];
}

static JointDrive build_motor(const RigMotor *motor, unsigned flaws, Random *random)
{
    const double weak_speed = random_between(random, 0.6, 0.8);
    const double weak_acceleration = random_between(random, 0.6, 0.8);
    const bool is_weak = flaws_include(flaws, FLAW_STALL);
    return (JointDrive){
        .is_servo = motor->is_servo,
        .layers = motor->layers,
        .has_sensor = motor->pins[PIN_HOME].line,
        .needs_inverted_dir = motor->pins[PIN_DIR].inverted,
        .steps_per_quarter = motor->steps_per_turn / 4.0,
        .motor = stepper_from_motor(motor, is_weak ? weak_speed : SOUND_MOTOR_MARGIN,
                                    is_weak ? weak_acceleration : SOUND_MOTOR_MARGIN),
    };
}

Drivetrain drivetrain_build(const Rig *nominal, unsigned flaws, Random *random)
{
    Drivetrain drivetrain = {0};
    const Kinematics *kinematics = &nominal->kinematics;
    const Arm reversed_arm = random_arm(kinematics, random);
    const Arm geared_arm = random_arm(kinematics, random);
    EACH_JOINT (joint, kinematics) {
        const RigMotor *motor = &nominal->wiring.motors[joint];
        const Arm arm = joint_arm(joint);
        const bool may_be_reversed = arm == reversed_arm && !motor->is_servo;
        const bool may_be_geared = arm == geared_arm && !kinematics->arms[arm].is_limited;
        JointDrive *drive = &drivetrain.drives[joint];
        *drive = build_motor(motor, flaws, random);
        if (flaws_include(flaws, FLAW_REVERSED) && may_be_reversed)
            drive->needs_inverted_dir = !drive->needs_inverted_dir;
        if (flaws_include(flaws, FLAW_GEARING) && may_be_geared)
            drive->steps_per_quarter *= 2;
        if (joint_is_slide(joint))
            build_slide(drive, motor, flaws, random);
        else
            build_wrist(drive, motor, flaws, random);
    }
    // A flipper and a cover that share a servo share its resting position too.
    const int cover = joint_of_slide(ARM_U);
    const int flipper = shared_servo_partner(&nominal->wiring, cover);
    if (flipper != NO_JOINT)
        drivetrain.drives[flipper].depth_steps[0] = drivetrain.drives[cover].depth_steps[0];
    return drivetrain;
}

static bool is_stepper_wrist_with_sensor(const JointDrive *drive, int joint)
{
    return !joint_is_slide(joint) && !drive->is_servo && drive->has_sensor;
}

void drivetrain_set_positions(Drivetrain *drivetrain, const int32_t steps[JOINT_COUNT],
                              bool zeroed_by_hand)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        JointDrive *drive = &drivetrain->drives[joint];
        drive->commanded_steps = steps[joint];
        if (!zeroed_by_hand)
            continue;
        if (is_stepper_wrist_with_sensor(drive, joint))
            continue;
        drive->shaft_steps = steps[joint];
        drive->fingers_at = drive->layer_at = 0;
    }
}

// An arm that has no slide always grips.
static bool is_gripping(const Drivetrain *drivetrain, Arm arm)
{
    const JointDrive *slide = &drivetrain->drives[joint_of_slide(arm)];
    return !slide->layers || slide->fingers_at > 0.5;
}

double drivetrain_load_share(const Drivetrain *drivetrain, int joint, bool has_cube)
{
    const bool turns_cube =
        has_cube && !joint_is_slide(joint) && is_gripping(drivetrain, joint_arm(joint));
    return turns_cube ? DRIVETRAIN_LOADED_SHARE : 1;
}

// Returns the number nearest to `value` that is within `distance` of `centre`.
static double clamp_around(double value, double centre, double distance)
{
    return fmax(centre - distance, fmin(centre + distance, value));
}

// Returns a slide's depth in layers, by linear interpolation between its whole depths.
static double slide_depth(const JointDrive *drive)
{
    const double *stops = drive->depth_steps;
    const double inwards = stops[1] - stops[0]; // only its sign matters
    int depth = 0;
    while (depth < drive->layers - 1 && (drive->shaft_steps - stops[depth + 1]) * inwards > 0)
        depth++;
    return depth + (drive->shaft_steps - stops[depth]) / (stops[depth + 1] - stops[depth]);
}

// A servo goes where its pulse says, whatever a wrist's steps are counted from, at its top speed.
static void advance_servo(JointDrive *drive, const RigMotor *motor, double steps, double seconds)
{
    double pulse_steps = steps;
    if (!motor->layers)
        pulse_steps += (drive->needs_inverted_dir ? -1 : 1) * motor->home_offset;
    const double goal_steps = drive->servo_zero_steps + pulse_steps;
    drive->shaft_steps =
        clamp_around(goal_steps, drive->shaft_steps, drive->motor.stall_speed * seconds);
    drive->is_behind = drive->shaft_steps != goal_steps;
}

static void advance_stepper(JointDrive *drive, const RigMotor *motor, double steps)
{
    const int sign = motor->pins[PIN_DIR].inverted == drive->needs_inverted_dir ? 1 : -1;
    drive->shaft_steps += sign * (steps - drive->commanded_steps);
}

// Moves a slide's fingers after its shaft, and returns the depth that acts on the cube.
static double follow_slide(JointDrive *drive)
{
    drive->fingers_at = drive->layer_at = slide_depth(drive);
    return fmax(0, dead_bands_snap(drive->fingers_at, SLIDE_ERROR_LAYERS));
}

// Moves a wrist's fingers and layer after its shaft, and returns the angle that acts on the cube.
static double follow_wrist(JointDrive *drive, bool grips_cube)
{
    const double quarter = drive->steps_per_quarter;
    drive->fingers_at = clamp_around(drive->fingers_at, drive->shaft_steps / quarter,
                                     drive->backlash_steps / 2 / quarter);
    drive->layer_at = clamp_around(drive->layer_at, drive->fingers_at,
                                   grips_cube ? drive->play_steps / quarter : 0);
    return dead_bands_snap(drive->layer_at, WRIST_ERROR_QUARTERS);
}

void drivetrain_advance(Drivetrain *drivetrain, const Rig *rig, const double steps[JOINT_COUNT],
                        int64_t now_ns, bool has_cube, double joint[JOINT_COUNT])
{
    const double seconds = (double)(now_ns - drivetrain->now_ns) / NS_PER_SECOND;
    drivetrain->now_ns = now_ns;
    memset(joint, 0, JOINT_COUNT * sizeof *joint);
    EACH_JOINT (i, &rig->kinematics) {
        JointDrive *drive = &drivetrain->drives[i];
        if (drive->is_servo)
            advance_servo(drive, &rig->wiring.motors[i], steps[i], seconds);
        else
            advance_stepper(drive, &rig->wiring.motors[i], steps[i]);
        drive->commanded_steps = steps[i];
        if (joint_is_slide(i))
            joint[i] = follow_slide(drive);
        else
            joint[i] = follow_wrist(drive, has_cube && is_gripping(drivetrain, joint_arm(i)));
    }
}

bool drivetrain_senses_home(const Drivetrain *drivetrain, int joint)
{
    const JointDrive *drive = &drivetrain->drives[joint];
    if (!drive->has_sensor)
        return false;
    if (joint_is_slide(joint)) {
        const double inwards = drive->depth_steps[1] - drive->depth_steps[0];
        return (drive->shaft_steps - drive->sensor_steps) * inwards <= 0;
    }
    const double sensor_quarters = drive->sensor_steps / drive->steps_per_quarter;
    return fabs(remainder(drive->fingers_at - sensor_quarters, 4)) <= SENSOR_HALF_WIDTH_QUARTERS;
}

// dead_bands_snap stretches what it does not remove, and these two allow for that.
static double beyond_error(double limit, double unit, double error)
{
    return fmax(0, limit - unit * error) / (1 - 2 * error);
}

static double with_error(double limit, double unit, double error)
{
    return unit * error + limit * (1 - 2 * error);
}

TwinLimits drivetrain_limits_beyond(TwinLimits limits)
{
    return (TwinLimits){beyond_error(limits.corner_cut_degrees, 90, WRIST_ERROR_QUARTERS),
                        beyond_error(limits.reverse_cut_degrees, 90, WRIST_ERROR_QUARTERS),
                        beyond_error(limits.clearance_percent, 100, SLIDE_ERROR_LAYERS)};
}

TwinLimits drivetrain_limits_in_all(TwinLimits limits)
{
    return (TwinLimits){with_error(limits.corner_cut_degrees, 90, WRIST_ERROR_QUARTERS),
                        with_error(limits.reverse_cut_degrees, 90, WRIST_ERROR_QUARTERS),
                        with_error(limits.clearance_percent, 100, SLIDE_ERROR_LAYERS)};
}
