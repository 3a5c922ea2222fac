// A rig's servos and scan light on the kernel's PWM channels.
#pragma once

#include "common/rig/wiring.h"

#include <limits.h>

typedef struct {
    char folder[PATH_MAX]; // empty if the channel has no servo
    int pulse_us; // 0 until it has been set
    bool must_repeat; // its last pulse has been written only once
} PwmServo;

typedef struct {
    char folder[PATH_MAX]; // empty if the light is on no PWM channel
    long on_ns, off_ns; // its duty cycles
    bool is_on;
} PwmLight;

typedef struct {
    PwmLight light;
    PwmServo channels[DEVICE_CHANNELS]; // by their motors' channels
} PwmServos;

// Opens every servo that has a pwm_chip, and any such light, which it switches off. Nothing moves,
// and a servo that holds a cube keeps holding it. `sys` is where sysfs is mounted. There is nothing
// to free.
bool pwm_open(PwmServos *servos, const char *sys, const Wiring *wiring, Error *error);
// Switches the light on at its brightness, or off. It does nothing if that is on no PWM channel.
bool pwm_switch_light(PwmServos *servos, bool is_on, Error *error);
// Switches off a light that a program has left on, and touches no servo.
bool pwm_darken(const char *sys, const Wiring *wiring, Error *error);
// Returns whether the device with this folder in sysfs is on the I2C bus of a servo's PWM chip.
bool pwm_shares_bus(const char *sys, const Wiring *wiring, const char *device_folder);
// Gives each channel its pulse; 0 leaves a channel as it is. It takes up to PWM_WRITE_MS for each
// servo that moves, or for PWM_WRITES of them if fewer move.
bool pwm_refresh(PwmServos *servos, const int pulses_us[DEVICE_CHANNELS], Error *error);
