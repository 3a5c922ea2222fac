// The Maestro's commands, limits and errors, by sections 4.e, 5.c and 5.e of its user's guide.
#include "tests/support/maestro/model.h"

#include <math.h>

enum { UPDATE_MS = 10, UPDATES_PER_ACCELERATION = 8, OUTPUT_THRESHOLD = 6000 };
enum {
    SET_TARGET = 0x84,
    SET_SPEED = 0x87,
    SET_ACCELERATION = 0x89,
    GET_POSITION = 0x90,
    GET_ERRORS = 0xa1
};

void maestro_model_init(MaestroModel *model, PinRobot *robot)
{
    *model = (MaestroModel){.robot = robot, .timeout_ms = 250};
    for (ModelChannel *channel = model->channels; channel < model->channels + MAESTRO_CHANNELS;
         channel++)
        *channel = (ModelChannel){.least = 4 * 496, .most = 4 * 2496};
}

static void raise_error(MaestroModel *model, unsigned bit)
{
    model->errors |= bit;
    model->all_errors |= bit;
}

static void answer(MaestroModel *model, unsigned value)
{
    for (int i = 0; i < 2 && model->answer_count < MODEL_ANSWER_ROOM; i++)
        model->answers[model->answer_count++] = (uint8_t)(value >> 8 * i);
}

// Returns the joint whose servo is on this channel, or -1 if there is none.
static int joint_on(const MaestroModel *model, int number)
{
    EACH_JOINT (joint, &model->robot->rig->kinematics)
        if (model->robot->rig->wiring.motors[joint].pins[PIN_SERVO].number == number)
            return joint;
    return -1;
}

static void set_target(MaestroModel *model, int number, int value)
{
    ModelChannel *channel = &model->channels[number];
    if (joint_on(model, number) < 0) {
        pin_robot_set_pin(model->robot, 0, number, value >= OUTPUT_THRESHOLD);
        return;
    }
    channel->target = value ? (int)fmin(channel->most, fmax(channel->least, value)) : 0;
    // No limit can hold for a servo that is off, since nobody knows where that is.
    if (!value || channel->position == 0 ||
        !(channel->speed_limit || channel->acceleration_limit)) {
        channel->position = channel->target;
        channel->velocity = 0;
    }
}

// Returns a command's length in bytes, or 0 for one that the model does not know.
static int length_of(uint8_t command)
{
    switch (command) {
    case SET_TARGET:
    case SET_SPEED:
    case SET_ACCELERATION:
        return 4;
    case GET_POSITION:
        return 2;
    case GET_ERRORS:
        return 1;
    default:
        return 0;
    }
}

static void obey(MaestroModel *model)
{
    const int command = model->packet[0];
    const int number = command == GET_ERRORS ? 0 : model->packet[1];
    const int value = model->packet[2] + 128 * model->packet[3];
    if (number >= MAESTRO_CHANNELS || (command == SET_ACCELERATION && value > 255)) {
        raise_error(model, MODEL_PROTOCOL_ERROR);
        return;
    }
    model->silent_ms = 0;
    if (command == SET_TARGET)
        set_target(model, number, value);
    else if (command == SET_SPEED)
        model->channels[number].speed_limit = value;
    else if (command == SET_ACCELERATION)
        model->channels[number].acceleration_limit = value;
    else if (command == GET_POSITION)
        answer(model, joint_on(model, number) >= 0
                          ? (unsigned)model->channels[number].position
                          : 1023U * pin_robot_input(model->robot, 0, number));
    else
        answer(model, model->errors);
    model->errors = command == GET_ERRORS ? 0 : model->errors;
}

void maestro_model_receive(MaestroModel *model, uint8_t byte)
{
    const bool is_command = byte & 0x80;
    if (is_command == (model->packet_length > 0) || (is_command && !length_of(byte))) {
        raise_error(model, MODEL_PROTOCOL_ERROR);
        model->packet_length = 0;
        if (!is_command || !length_of(byte))
            return;
    }
    model->packet[model->packet_length++] = byte;
    if (model->packet_length == length_of(model->packet[0])) {
        model->packet_length = 0;
        obey(model);
    }
}

// Moves a channel by one period. It speeds up to its limit, and slows down in time for its target.
static void update(ModelChannel *channel)
{
    const double left = fabs(channel->target - channel->position);
    const double gain = (double)channel->acceleration_limit / UPDATES_PER_ACCELERATION;
    double speed = channel->speed_limit ? fmin(left, channel->speed_limit) : left;
    if (gain > 0)
        speed = fmin(speed, fmin(channel->velocity + gain, sqrt(2 * gain * left)));
    channel->fastest = fmax(channel->fastest, speed);
    channel->hardest = fmax(channel->hardest, speed - channel->velocity);
    channel->position += copysign(speed, channel->target - channel->position);
    channel->velocity = speed < left ? speed : 0;
}

void maestro_model_pass_ms(MaestroModel *model)
{
    if (model->timeout_ms && ++model->silent_ms == model->timeout_ms)
        raise_error(model, MODEL_TIMED_OUT);
    const bool updates = ++model->ms % UPDATE_MS == 0;
    for (int number = 0; updates && number < MAESTRO_CHANNELS; number++) {
        ModelChannel *channel = &model->channels[number];
        update(channel);
        if (channel->position > 0)
            pin_robot_set_servo(model->robot, joint_on(model, number), channel->position / 4);
    }
}
