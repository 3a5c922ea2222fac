// What a step of calibration works with: the robot in motion, the rig to change, and a person to
// ask.
#pragma once

#include "calibration/storage/calibrated_rig.h"
#include "calibration/tolerances.h"
#include "controller/robot/motion.h"
#include "solver/tables.h"

typedef enum {
    ASK_TAKE_OUT, // the cube
    ASK_HOLD, // a solved cube in place
    ASK_SOLVED, // yes or no: the arms grip a solved cube
    ASK_PRESENT, // yes or no: someone stays by the emergency stop
    ASK_PRESENT_FOR_JAM, // the same, before the overlap step
    ASK_JAMMED, // yes or no: the fault is that the cube jammed, slipped or fell
    ASK_FREE, // the cube from a jam
    ASK_PUT_BACK, // the cube, in any state
    ASK_FORWARD, // yes or no: the joint went clockwise, or inwards
    ASK_SQUARE, // nudge: a wrist's fingers
    ASK_FULL_TURN, // nudge: they have come round once since they were last square
    ASK_LAYER, // nudge: the layer that they turn is square
    ASK_DEPTH, // nudge: a slide
} QuestionKind;

typedef struct {
    QuestionKind kind;
    int joint; // -1 for none
    int depth; // for ASK_DEPTH
    const char *detail; // that follows the question's words; may be NULL
    int index, count; // of the task that it belongs to, from 1; both 0 if there are no tasks
    bool can_repeat, can_go_back;
} Question;

typedef struct {
    const Tables *tables;
    int speed_percent; // for the steps that turn a cube in front of the cameras
    int mains_hz;
    int ceiling_percent; // of the rig file's speeds and accelerations
    // The widest tolerances to try. One that is below 0 leaves its tolerance as it is.
    int turn_ceiling_degrees, slide_ceiling_percent;
    bool is_attended; // a person answers the prompts
    // Does what a question asks of a twin, and returns the answer. NULL for a real robot.
    int (*simulate_answer)(void *context, const Question *question);
    void (*on_progress)(void *context, const char *message);
    // Borrows what a step found, once that is saved. It may add to the report.
    void (*on_result)(void *context, const char *step, json_t *report);
    void *context;
} CalibrationOptions;

typedef struct {
    const CalibrationOptions *options;
    CalibratedRig *calibrated; // the robot's own rig, which the step changes in place
    RobotMotion *motion;
} Calibrator;

// Returns whether a person or a simulated operator is there to answer questions.
bool calibrator_can_ask(const CalibrationOptions *options);
// Asks a question and waits. `answer` may be NULL. Fails on a stop, or if nobody can answer.
bool calibrator_ask(const Calibrator *calibrator, QuestionKind kind, int joint, int depth,
                    int *answer, Error *error);
// Asks a question as calibrator_ask does. The answer has only a wish that the question offers.
bool calibrator_ask_fully(const Calibrator *calibrator, const Question *question, Answer *answer,
                          Error *error);
// Gives the rig these tolerances, and the robot a planner for them. Any controller that the motion
// has made is then gone.
bool calibrator_use_tolerances(const Calibrator *calibrator, const Tolerances *tolerances,
                               Error *error);
// Tells the user what calibration is doing.
void calibrator_tell(const Calibrator *calibrator, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
