// Tests of the firmware's portable part: frames, repeated requests, stops and refusals.
#include "motion/firmware/board.h"
#include "tests/support/support.h"

static Board board;

static void send_bytes(const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        board_receive(&board, bytes[i]);
}

static void send(Message message)
{
    uint8_t frame[FRAME_MAX];
    send_bytes(frame, frame_write(&message, frame));
}

static int run_ms(int ms)
{
    int steps = 0;
    for (int tick = 0; tick < ms * TICKS_PER_MS; tick++)
        steps += engine_tick(&board.engine) != 0;
    return steps;
}

// One stepper on pins 2 and 3, with an emergency stop on pin 4.
static void make_ready(void)
{
    board_init(&board, 1, 0xffffc);
    send((Message){.type = MESSAGE_HELLO, .number = 254});
    send((Message){.type = MESSAGE_CONFIGURE,
                   .number = 255,
                   .config = {.outputs = 0xc,
                              .inputs = 0x10,
                              .emergency_stop = 0x10,
                              .channels = {{CHANNEL_STEPPER, 2, 3, BOARD_PIN_NONE}}}});
    send((Message){.type = MESSAGE_SET_POSITIONS,
                   .number = 0,
                   .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 1}});
    assert_int_equal(board.engine.status.state, BOARD_READY);
}

// 100 steps from the start, in 20 ms.
static Message some_move(uint8_t number, int32_t target)
{
    return (Message){
        .type = MESSAGE_GROUP,
        .number = number,
        .group = {
            .count = 1,
            .moves = {{.target = target, .ramp = 100, .cruise = 200, .acceleration = 14269000}}}};
}

TEST(the_frames_are_as_the_protocol_page_gives_them)
{
    uint8_t frame[FRAME_MAX];
    assert_int_equal(frame_write(&(Message){.type = MESSAGE_PING, .number = 0xc0}, frame), 9);
    assert_memory_equal(frame, "\xc0\x04\xdb\xdc\x4b\x15\xd1\xbe\xc0", 9);
}

TEST(a_request_that_comes_again_is_carried_out_once)
{
    make_ready();
    send(some_move(1, 100));
    send(some_move(1, 100));
    assert_int_equal(run_ms(60), 100);
    send(some_move(2, 0));
    assert_int_equal(run_ms(60), 100);
    send(some_move(1, 100));
    send(some_move(2, 0));
    assert_int_equal(run_ms(60), 0);
    assert_int_equal(board.engine.status.done, 2);
}

TEST(no_damaged_frame_is_taken_and_the_next_good_one_is)
{
    const Message message = some_move(1, 100);
    uint8_t frame[FRAME_MAX];
    const uint8_t length = frame_write(&message, frame);
    make_ready();
    for (int bit = 8; bit < 8 * (length - 1); bit++) {
        frame[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_bytes(frame, length);
        frame[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_bytes(frame, (size_t)bit / 8); // and cut short
    }
    assert_int_equal(run_ms(60), 0);
    send(message);
    assert_int_equal(run_ms(60), 100);
}

TEST(a_glitch_is_no_stop_and_a_stop_stays_until_the_host_has_seen_it)
{
    make_ready();
    for (int i = 0; i < 9; i++)
        engine_sample(&board.engine, i % 3 ? 0x10 : 0);
    assert_int_equal(board.engine.status.state, BOARD_READY);
    engine_sample(&board.engine, 0x10);
    for (int i = 0; i < 3; i++)
        engine_sample(&board.engine, 0);
    send((Message){
        .type = MESSAGE_SET_POSITIONS, .number = 1, .positions = {.clears = BOARD_READY}});
    send(some_move(2, 100));
    assert_int_equal(run_ms(60), 0);
    assert_int_equal(board.engine.status.state, BOARD_EMERGENCY_STOP);
    send((Message){
        .type = MESSAGE_SET_POSITIONS, .number = 3, .positions = {.clears = BOARD_EMERGENCY_STOP}});
    assert_int_equal(board.engine.status.state, BOARD_READY);
}

TEST(a_stopped_board_moves_no_servo_when_its_positions_are_set)
{
    board_init(&board, 1, 0xffffc);
    send((Message){.type = MESSAGE_HELLO});
    send((Message){.type = MESSAGE_CONFIGURE,
                   .number = 1,
                   .config = {.outputs = 0x4,
                              .inputs = 0x10,
                              .emergency_stop = 0x10,
                              .channels = {{CHANNEL_SERVO, 2, BOARD_PIN_NONE, BOARD_PIN_NONE}}}});
    for (int i = 0; i < 3; i++)
        engine_sample(&board.engine, 0x10);
    send((Message){.type = MESSAGE_SET_POSITIONS,
                   .number = 2,
                   .positions = {BOARD_POSITIONS_UNSET, 1, {1000}}});
    assert_int_equal(board_servo_pulse(&board, 0), 0);
    for (int i = 0; i < 3; i++)
        engine_sample(&board.engine, 0);
    send((Message){.type = MESSAGE_SET_POSITIONS,
                   .number = 3,
                   .positions = {BOARD_EMERGENCY_STOP, 1, {1600}}});
    send((Message){.type = MESSAGE_STOP});
    send((Message){
        .type = MESSAGE_SET_POSITIONS, .number = 4, .positions = {BOARD_READY, 1, {1000}}});
    assert_int_equal(board_servo_pulse(&board, 0), 1600);
}

TEST(a_board_refuses_what_it_cannot_do)
{
    for (int i = 0; i < 3; i++) {
        make_ready();
        Message message = some_move(1, i == 0 ? 70000 : 100);
        message.group.moves[0].channel = i == 1 ? 200 : 0;
        message.group.timed = i == 2;
        run_ms(10);
        send(message);
        assert_int_equal(run_ms(60), 0);
        assert_int_equal(board.engine.status.state, i == 2 ? BOARD_LATE : BOARD_BAD_REQUEST);
    }
}

TEST(signals_cannot_touch_a_motors_pins_and_end_when_the_host_falls_silent)
{
    board_init(&board, 1, 0xffffc);
    send((Message){.type = MESSAGE_HELLO});
    send((Message){.type = MESSAGE_CONFIGURE,
                   .number = 1,
                   .config = {.outputs = 0x7c,
                              .enable = 0x10,
                              .channels = {{CHANNEL_STEPPER, 2, 3, BOARD_PIN_NONE}}}});
    send((Message){.type = MESSAGE_SET_POSITIONS,
                   .number = 2,
                   .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 1}});
    send((Message){.type = MESSAGE_SIGNAL, .number = 3, .signals = 0x60});
    send((Message){.type = MESSAGE_SIGNAL, .number = 4, .signals = 0x20});
    assert_int_equal(board.engine.levels, 0x20);
    run_ms(SILENCE_MS);
    assert_int_equal(board.engine.levels, 0);
    for (uint8_t pin = 2; pin <= 4; pin++) {
        send((Message){.type = MESSAGE_SIGNAL, .number = (uint8_t)(pin + 3), .signals = 1U << pin});
        assert_int_equal(board.engine.levels, 0);
    }
}

RUN_TESTS(CASE(signals_cannot_touch_a_motors_pins_and_end_when_the_host_falls_silent),
          CASE(the_frames_are_as_the_protocol_page_gives_them),
          CASE(a_request_that_comes_again_is_carried_out_once),
          CASE(no_damaged_frame_is_taken_and_the_next_good_one_is),
          CASE(a_glitch_is_no_stop_and_a_stop_stays_until_the_host_has_seen_it),
          CASE(a_stopped_board_moves_no_servo_when_its_positions_are_set),
          CASE(a_board_refuses_what_it_cannot_do))
