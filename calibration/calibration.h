// The steps of calibration. Each changes the fitted rig, which is the station's, and reports what
// it found. After a failure the caller must fit the rig afresh from what was saved.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "controller/robot/robot.h"
#include "solver/tables.h"

typedef enum {
    ASK_TAKE_OUT, // the cube
    ASK_HOLD, // a solved cube in place
    ASK_SOLVED, // yes or no: the arms grip a solved cube
    ASK_PRESENT, // yes or no: someone stays by the stop switch
    ASK_FORWARD, // yes or no: the joint went clockwise, or inwards
    ASK_SQUARE, // nudge: a wrist's fingers
    ASK_FULL_TURN, // nudge: they have come round once since they were last square
    ASK_LAYER, // nudge: the layer that they turn is square
    ASK_DEPTH, // nudge: a slide
} Ask;

typedef struct {
    Ask ask;
    int joint, depth;
    Prompt prompt;
    char text[256];
} Question;

typedef struct {
    Station *station;
    CalibratedRig *fitted;
    const Tables *tables;
    int speed_percent; // for the steps that turn a cube in front of the cameras
    int mains_hz;
    int ceiling_percent; // of the rig file's speeds and accelerations
    const char *plot_path; // may be NULL
    // NULL if nobody attends.
    bool (*ask)(void *context, const Question *question, int *answer, Error *error);
    void (*tell)(void *context, const char *message);
    void *context;
} Calibrator;

typedef bool CalibrationStep(const Calibrator *calibrator, json_t *report, Error *error);
CalibrationStep calibrate_motors, calibrate_camera, calibrate_colours, calibrate_speed,
    calibrate_settling;

// For the steps themselves. `answer` may be NULL, and `joint` -1.
bool calibrator_ask(const Calibrator *calibrator, Ask ask, int joint, int depth, int *answer,
                    Error *error);
void calibrator_tell(const Calibrator *calibrator, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
