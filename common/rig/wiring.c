// Checks that a motor's values fit together, whether they come from a rig file or a calibration,
// and works out the delays of servos and the acceleration of each move.
#include "common/rig/wiring.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Friction is taken to slow a slide without power by at least this share of its acceleration.
static const double COASTING_SHARE = 0.125;

const char *wiring_socket_path(const RigDevice *device)
{
    const size_t length = strlen(SKETCH_SOCKET_PREFIX);
    if (!device->kind->takes_moves || strncmp(device->where, SKETCH_SOCKET_PREFIX, length) != 0)
        return NULL;
    return device->where + length + strspn(device->where + length, " ");
}

static bool is_pulse(int us)
{
    return us >= SERVO_PULSE_US_LEAST && us <= SERVO_PULSE_US_MOST;
}

static bool check_depths(const RigMotor *motor, Error *error)
{
    for (int depth = 0; depth <= motor->layers; depth++) {
        const int at = motor->depth[depth];
        if (motor->is_servo && !is_pulse(at))
            return FAIL(error, ERROR_INPUT, "depth_%d must be a pulse of %d to %d microseconds",
                        depth, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (depth &&
            (int64_t)(at - motor->depth[depth - 1]) * (motor->depth[1] - motor->depth[0]) <= 0)
            return FAIL(error, ERROR_INPUT, "depth_0 to depth_%d must all rise or all fall",
                        motor->layers);
    }
    return true;
}

bool wiring_check_motor(const RigMotor *motor, const RigArm *arm, Error *error)
{
    if (motor->homing_speed > motor->speed)
        return FAIL(error, ERROR_INPUT, "homing_speed is over speed");
    if (motor->layers)
        return check_depths(motor, error);
    if (motor->steps_per_turn < 16 || motor->steps_per_turn % 4)
        return FAIL(error, ERROR_INPUT, "needs a steps_per_turn that 4 divides");
    const int quarter = motor->steps_per_turn / 4;
    const int beyond = wiring_take_up_steps(motor);
    if (motor->is_servo &&
        !(is_pulse(wiring_to_device(motor, arm->least_quarters * quarter - beyond)) &&
          is_pulse(wiring_to_device(motor, arm->most_quarters * quarter + beyond))))
        return FAIL(error, ERROR_INPUT, "its range needs pulses outside %d to %d microseconds",
                    SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
    return 16 * beyond <= motor->steps_per_turn ||
           FAIL(error, ERROR_INPUT,
                "half the backlash and the overshoot add up to over a sixteenth of a turn");
}

// A board gives each servo a turn of 2.5 ms in the frame, or puts several in one turn. It reads
// where one of them should be every 0.2 ms.
int device_servo_delay_ms(const RigDevice *device)
{
    enum { TURN_US = 2500, READING_US = 200 };
    const int frame_us = device_servo_frame_us(device);
    const int turns = frame_us / TURN_US;
    const int in_one_turn = (JOINT_COUNT + turns - 1) / turns;
    return (frame_us + READING_US * in_one_turn + SERVO_PULSE_US_MOST + 999) / 1000;
}

// Returns how many servos on PWM channels can move at once. Without tolerances, an arm's wrist and
// slide take turns.
static int moving_pwm_servos(const Wiring *wiring, const Kinematics *kinematics)
{
    const bool overlaps =
        kinematics->turn_tolerance_hundredths > 0 || kinematics->slide_tolerance_hundredths > 0;
    int count = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const bool wrist = *wiring->motors[joint_of_wrist(arm)].pwm_chip;
        const bool slide = *wiring->motors[joint_of_slide(arm)].pwm_chip;
        count += overlaps ? wrist + slide : wrist || slide;
    }
    return count;
}

static int pwm_delay_ms(int moving)
{
    enum { POLL_MS = 2 };
    const int writing_ms = PWM_WRITE_MS * (moving > PWM_WRITES ? moving : PWM_WRITES);
    const int refresh_ms = writing_ms > PWM_REFRESH_MS ? writing_ms : PWM_REFRESH_MS;
    return refresh_ms + POLL_MS + writing_ms;
}

int wiring_most_pwm_delay_ms(const Wiring *wiring)
{
    int servos = 0;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++)
        servos += *motor->pwm_chip != '\0';
    return pwm_delay_ms(servos);
}

int wiring_pwm_delay_ms(const Wiring *wiring, const Kinematics *kinematics, bool only_wrists)
{
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++)
        if (*motor->pwm_chip && !(only_wrists && motor->layers))
            return pwm_delay_ms(moving_pwm_servos(wiring, kinematics));
    return 0;
}

bool wiring_has_several_devices(const Wiring *wiring, const Kinematics *kinematics)
{
    const int first_device = wiring->motors[kinematics_next_joint(kinematics, -1)].device;
    EACH_JOINT (joint, kinematics)
        if (wiring->motors[joint].device != first_device)
            return true;
    return false;
}

double wiring_acceleration(const Wiring *wiring, const Kinematics *kinematics, int joint,
                           int from_steps, int to_steps)
{
    const RigMotor *motor = &wiring->motors[joint];
    if (!joint_is_slide(joint))
        return motor->acceleration;
    if (motor->is_servo)
        return motor->acceleration;
    const int hold = kinematics_hold_depth(kinematics, joint_arm(joint));
    if (to_steps != motor->depth[hold])
        return motor->acceleration;
    if (wiring_depth_at(motor, from_steps) < hold + 1)
        return motor->acceleration;
    if (!wiring_has_several_devices(wiring, kinematics))
        return motor->acceleration;
    return COASTING_SHARE * motor->acceleration;
}

void wiring_name_pwm_of_pin(Pin pin, char chip[WIRING_TEXT_MAX])
{
    snprintf(chip, WIRING_TEXT_MAX, "GPIO%d", pin.number);
}

int wiring_pin_of_pwm(const char *chip)
{
    if (strncmp(chip, "GPIO", strlen("GPIO")) != 0)
        return -1;
    const char *digits = chip + strlen("GPIO");
    const size_t count = strspn(digits, "0123456789");
    return count && count <= 3 && !digits[count] ? (int)strtol(digits, NULL, 10) : -1;
}

unsigned wiring_devices_with_light(const Wiring *wiring)
{
    unsigned devices = 0;
    for (int i = 0; i < wiring->device_count; i++) {
        const RigDevice *device = &wiring->devices[i];
        if (device->pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT].line || *device->light.pwm_chip)
            devices |= 1U << i;
    }
    return devices;
}
