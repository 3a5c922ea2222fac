// Which motors a rig has, and where they are connected. docs/reference/rig-file.md has the keys.
#pragma once

#include "common/base/error.h"
#include "common/rig/device_kinds.h"
#include "common/rig/kinematics.h"

enum {
    WIRING_TEXT_MAX = 192,
    NO_DEVICE = -1,
    // How far apart two devices may start or stop, and how often a servo is told where to be.
    DEVICE_SKEW_MS = 10,
    STOP_RELAY_MS = 10,
    SERVO_PERIOD_MS = 20,
    // The time between the refreshes of servos on GPIO, and the most that each one's write takes,
    // on I2C at 100 kHz.
    PWM_REFRESH_MS = 10,
    PWM_WRITE_MS = 2,
    PWM_WRITES = 4, // that a refresh has time for, however few servos move
    MOTOR_SPEED_MAX = 15000,
    MOTOR_TRAVEL_MAX = 51200,
    MOTOR_ACCELERATION_MAX = 100000000,
    SERVO_PULSE_US_LEAST = 400,
    SERVO_PULSE_US_MOST = 2600,
};

typedef struct {
    int line; // in the rig file; 0 if there is no such pin
    int number; // a GPIO line; on a board, D0 to D13 are 0 to 13 and A0 to A5 are 14 to 19; a
                // Maestro's channel
    bool inverted; // active when low
    char style; // as written: D or A, G for GPIO, or 0 for a bare number
} Pin;

typedef enum { PIN_STEP, PIN_DIR, PIN_ENABLE, PIN_SERVO, PIN_HOME, PIN_FAULT, MOTOR_PINS } MotorPin;
// The outputs that tell bystanders what the robot is doing.
typedef enum {
    SIGNAL_ARMED,
    SIGNAL_SOLVED,
    SIGNAL_FAULT,
    SIGNAL_BUZZER,
    SIGNAL_TIMER,
    SIGNAL_COUNT
} Signal;
typedef enum {
    PIN_STOP,
    PIN_START,
    PIN_FIRST_SIGNAL,
    DEVICE_PINS = PIN_FIRST_SIGNAL + SIGNAL_COUNT
} DevicePin;

// A device that drives motors, such as the computer's GPIO or a board.
typedef struct {
    char name[48]; // gpio, or the board's
    const DeviceKind *kind;
    char where[WIRING_TEXT_MAX]; // the GPIO chip's label, or a pattern of serial ports
    int id; // that the board was flashed with; 0 for a kind that has no id
    int idle_ms;
    Pin pins[DEVICE_PINS];
    int line; // of its first key in the rig file
} RigDevice;

// One joint's motor. Positions are in steps, or for a servo in microseconds of pulse. A servo
// wrist's positions count from its pulse at 0 degrees, which is its home offset, and fall if its
// direction is inverted.
typedef struct {
    int device; // NO_DEVICE for a joint that the rig lacks
    int channel; // its number among the motors of its device
    bool is_servo;
    bool is_shared; // by two joints; see shared_servo.h
    Pin pins[MOTOR_PINS];
    char pwm_chip[WIRING_TEXT_MAX]; // for a servo on GPIO
    int pwm_channel;
    int steps_per_turn;
    int layers; // of a slide
    int depth[DEPTH_COUNT]; // a slide's position at each depth; past `layers`, the last repeats
    int speed, acceleration, homing_speed;
    int home_offset;
    int backlash; // of a wrist: the slack between its motor and its fingers
    int overshoot; // of a wrist: how far a layer lags behind its fingers
    int line; // of its first key in the rig file
} RigMotor;

typedef struct {
    int device_count; // 0 for a rig without motors
    RigDevice devices[DEVICES_MAX];
    RigMotor motors[JOINT_COUNT]; // by joint; ideal ones if there is no device
} Wiring;

// Fails unless a motor's values fit together, and fit its arm.
bool wiring_check_motor(const RigMotor *motor, const RigArm *arm, Error *error);

// Returns how much later a servo on GPIO can learn its place than one on a board, or 0 if there is
// no such servo. With `only_wrists`, that is 0 unless one of them is a wrist.
int wiring_pwm_delay_ms(const Wiring *wiring, const Kinematics *kinematics, bool only_wrists);
// Returns that delay for when all of the servos on PWM chips move at once.
int wiring_most_pwm_delay_ms(const Wiring *wiring);
// Returns whether the rig's motors are on more than one device.
bool wiring_has_several_devices(const Wiring *wiring, const Kinematics *kinematics);
// Returns the most acceleration for a joint's move between these steps. That is its motor's, but
// for a stepper slide that draws back to the depth that holds the cube, on a rig with several
// devices. If its device fails, that slide coasts, and friction alone must stop it in time.
double wiring_acceleration(const Wiring *wiring, const Kinematics *kinematics, int joint,
                           int from_steps, int to_steps);
// Returns the steps that a wrist goes past its target, to take up its slack.
static inline int wiring_take_up_steps(const RigMotor *motor)
{
    return motor->backlash / 2 + motor->overshoot;
}
// Returns the least travel of a slide between two neighbouring depths, with its sign.
static inline int wiring_least_layer(const RigMotor *motor)
{
    int least = motor->depth[1] - motor->depth[0];
    for (int depth = 2; depth <= motor->layers; depth++) {
        const int layer = motor->depth[depth] - motor->depth[depth - 1];
        least = (layer < least) == (least > 0) ? layer : least;
    }
    return least;
}
// Returns a slide's depth in layers at that position. It interpolates between the motor's depths,
// and extrapolates beyond them.
static inline double wiring_depth_at(const RigMotor *motor, int steps)
{
    int depth = 0;
    while (depth < motor->layers - 1 &&
           (steps > motor->depth[depth + 1]) == (motor->depth[1] > motor->depth[0]))
        depth++;
    return depth +
           (double)(steps - motor->depth[depth]) / (motor->depth[depth + 1] - motor->depth[depth]);
}
// Returns the position that the device is sent for a motor's position in steps.
static inline int wiring_to_device(const RigMotor *motor, int steps)
{
    return motor->is_servo && !motor->layers
               ? motor->home_offset + (motor->pins[PIN_DIR].inverted ? -steps : steps)
               : steps;
}
// Returns a motor's position in steps for a position that its device reports.
static inline int wiring_from_device(const RigMotor *motor, int position)
{
    const int steps = position - wiring_to_device(motor, 0);
    return wiring_to_device(motor, 1) > wiring_to_device(motor, 0) ? steps : -steps;
}
