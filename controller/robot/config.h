// What a Robot is given to work with: a rig, perhaps simulated devices, and a listener.
#pragma once

#include "controller/robot/latch/latch.h"
#include "controller/robot/supervisor.h"
#include "motion/drivers/hardware/hardware.h"
#include "vision/camera.h"
#include "vision/robot/observations.h"

// A prompt as it is shown to a person.
typedef struct {
    Prompt prompt;
    const char *message; // NULL for the prompt's usual words
    const Scan *scan; // the scan to check, for PROMPT_CUBE; otherwise NULL
    const Error *refusal; // marks the stickers at fault in the answer before; may be NULL
    const char *motor, *unit; // that it is about, and that a nudge is in; either may be NULL
    int index, count; // how far the procedure has come, from 1; both 0 if it does not say
    bool is_pause; // it only asks whether to go on
    bool can_repeat, can_go_back; // it offers these Wishes
} PromptText;

// Hears what the robot does, on the thread that moves it. Each function may be NULL.
typedef struct {
    void (*on_latch)(void *context, const Latch *latch);
    void (*on_prompt)(void *context, const PromptText *text, bool button_answers);
    // Lends the open cameras. It gets NULL before they are closed or the rig changes.
    void (*on_cameras)(void *context, Camera *const *cameras);
    void (*on_notice)(void *context, const char *message);
    void *context;
} RobotListener;

// All that this points to must stay alive while the robot has the rig.
typedef struct {
    const Rig *rig;
    const char *rig_text;
    // If not NULL, the rig is unfinished, and this says what it lacks. The robot can then only test
    // its wiring.
    const Error *lack;
    const VisionCalibration *vision_calibration; // NULL with no calibration
    Clock *clock;
    // A simulated robot's devices. With no driver here, the rig's real devices are opened.
    Driver *simulated_driver;
    Camera *simulated_cameras[RIG_CAMERAS_MAX];
    bool keeps_devices_open; // they are opened again at once after the rig is edited
    const atomic_int *signal; // set to a signal's number to stop real motors; may be NULL
    RobotListener listener;
    DriverObserver observer;
    // Opens the rig's motors; NULL stands for hardware_open.
    Hardware *(*open_hardware)(const Rig *rig, Clock *clock, const atomic_int *signal,
                               Error *error);
} RobotConfig;
