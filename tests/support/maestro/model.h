// A model of a Mini Maestro 24 as its user's guide describes it, with a twin on its servo channels.
// It shares no code with the driver.
#pragma once

#include "tests/support/pin_robot.h"

enum { MODEL_PROTOCOL_ERROR = 1 << 4, MODEL_TIMED_OUT = 1 << 5, MODEL_ANSWER_ROOM = 256 };

// One channel. Its units are quarters of a microsecond, and periods of 10 ms.
typedef struct {
    int target, speed_limit, acceleration_limit;
    int least, most; // as set in the Control Center
    double position, velocity;
    double fastest, hardest; // that it has moved, and sped up
} ModelChannel;

// On an error its channels stay as they are, as in the mode Ignore.
typedef struct {
    PinRobot *robot;
    ModelChannel channels[MAESTRO_CHANNELS];
    int timeout_ms, silent_ms, ms;
    unsigned errors, all_errors; // the register, and every bit that it has had
    uint8_t packet[4];
    int packet_length;
    uint8_t answers[MODEL_ANSWER_ROOM];
    size_t answer_count;
} MaestroModel;

// Starts the model with every channel off. The robot must outlive it.
void maestro_model_init(MaestroModel *model, PinRobot *robot);
// Takes a byte from the host. Any answer is added to `answers`.
void maestro_model_receive(MaestroModel *model, uint8_t byte);
// Advances the model by a millisecond, and moves the robot's servos with it.
void maestro_model_pass_ms(MaestroModel *model);
