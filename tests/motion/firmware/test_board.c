// Tests of the firmware's portable part: frames, repeated requests, stops and refusals.
#include "motion/drivers/board/profile.h"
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

// The numbers of the requests wrap on the way. The next one is 1.
static void make_ready_with(BoardConfig config)
{
    board_init(&board, 1, NULL);
    send((Message){.type = MESSAGE_HELLO, .number = 254});
    send((Message){.type = MESSAGE_CONFIGURE, .number = 255, .config = config});
    send((Message){.type = MESSAGE_SET_POSITIONS,
                   .number = 0,
                   .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 1}});
    assert_int_equal(board.engine.state, BOARD_READY);
}

// One stepper on pins 2 and 3, with an emergency stop on pin 4. It brakes in 10 ms.
static void make_ready(void)
{
    make_ready_with((BoardConfig){.outputs = 0xc,
                                  .inputs = 0x10,
                                  .emergency_stop = 0x10,
                                  .brake_pace = UINT32_MAX / (10 * TICKS_PER_MS),
                                  .channels = {{CHANNEL_STEPPER, 2, 3, BOARD_PIN_NONE}}});
}

// A batch of one segment: 100 steps in 20 ms, which starts in a millisecond.
static Message some_move(uint8_t number, int32_t target)
{
    return (Message){.type = MESSAGE_SEGMENT,
                     .number = number,
                     .segment = {.flags = SEGMENT_ENDS_BATCH,
                                 .target = target,
                                 .start = engine_clock(&board.engine) + TICKS_PER_MS,
                                 .profile = profile_fit(100, 400, 100, 0)}};
}

// Returns the board's last status, once it has no more to send.
static BoardStatus last_status(void)
{
    uint8_t frame[FRAME_MAX];
    FrameReader reader = {0};
    Message message = {0};
    for (uint8_t length = 0; (length = board_answer(&board, frame));)
        for (uint8_t i = 0; i < length; i++)
            frame_read(&reader, frame[i], &message);
    assert_int_equal(message.type, MESSAGE_STATUS);
    return message.status;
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
    assert_int_equal(last_status().done, 2);
}

TEST(a_request_out_of_turn_is_reported_and_not_carried_out)
{
    make_ready();
    send(some_move(2, 100));
    assert_true(last_status().flags & STATUS_GAP);
    assert_int_equal(run_ms(60), 0);
    send(some_move(1, -100));
    assert_false(last_status().flags & STATUS_GAP);
    run_ms(60);
    assert_int_equal(engine_position(&board.engine, 0), -100);
}

TEST(a_batch_whose_last_segment_is_missing_does_not_run)
{
    make_ready();
    Message first = some_move(1, 100);
    first.segment.flags = 0;
    send(first);
    assert_int_equal(run_ms(60), 0);
}

TEST(a_late_batch_is_a_fault_and_never_runs)
{
    make_ready();
    const Message move = some_move(1, 100);
    run_ms(1);
    send(move);
    assert_int_equal(run_ms(60), 0);
    assert_int_equal(last_status().state, BOARD_LATE);
}

TEST(a_batch_that_may_be_put_off_waits_for_those_before_and_delays_those_behind)
{
    make_ready();
    Message moves[] = {some_move(1, 100), some_move(2, 0), some_move(3, 100)};
    for (uint32_t i = 0; i < 3; i++) {
        moves[i].segment.flags |= SEGMENT_MAY_BE_PUT_OFF | SEGMENT_FOLLOWS;
        moves[i].segment.start += i * 30 * TICKS_PER_MS;
    }
    send(moves[0]);
    run_ms(100);
    send(moves[1]);
    send(moves[2]);
    assert_int_equal(run_ms(25), 100);
    const BoardStatus second = last_status();
    assert_in_range(second.start, 100 * TICKS_PER_MS, 101 * TICKS_PER_MS);
    assert_int_equal(run_ms(30), 100);
    assert_int_equal(last_status().start - second.start, 30 * TICKS_PER_MS);
}

TEST(the_queue_takes_as_many_segments_as_it_says_and_refuses_one_more)
{
    for (int extra = 0; extra < 2; extra++) {
        make_ready();
        const int count = last_status().capacity + extra;
        for (int i = 0; i < count; i++)
            send(some_move((uint8_t)(i + 1), 100 * (i + 1)));
        int steps = 0;
        for (int i = 0; i < count; i++) {
            send((Message){.type = MESSAGE_PING}); // a repeat, which keeps the board from a silence
            steps += run_ms(25);
        }
        assert_int_equal(steps, extra ? 0 : 100 * count);
        assert_int_equal(last_status().state, extra ? BOARD_BAD_REQUEST : BOARD_READY);
    }
}

TEST(a_stop_is_obeyed_whatever_its_number_and_says_whether_it_cut_steps_short)
{
    for (uint8_t kind = BRAKE_NOW; kind <= HALT_NOW; kind++) {
        make_ready();
        send(some_move(1, 100));
        int steps = run_ms(5);
        // The tick is too far ahead to be waited for.
        send((Message){.type = MESSAGE_STOP, .number = 77, .stop = {kind, 1000000}});
        assert_true(kind == HALT_NOW || last_status().flags & STATUS_MOVING);
        const int braking_steps = run_ms(60);
        assert_in_range(braking_steps, kind == HALT_NOW ? 0 : 30, kind == HALT_NOW ? 0 : 60);
        const BoardStatus status = last_status();
        assert_int_equal(status.state, BOARD_STOPPED_BY_HOST);
        assert_int_equal(status.flags,
                         STATUS_HAS_POSITIONS | (kind == HALT_NOW ? STATUS_CUT_SHORT : 0));
        assert_int_equal(status.position[0], steps + braking_steps);
    }
}

TEST(a_silent_host_brakes_the_board_and_the_emergency_stop_ends_the_braking)
{
    for (int opens = 0; opens < 2; opens++) {
        make_ready();
        Message move = some_move(1, 5000);
        move.segment.profile = profile_fit(5000, 1000 * TICKS_PER_MS, 100, 0);
        send(move);
        run_ms(SILENCE_MS + 1);
        assert_int_equal(board.engine.state, BOARD_HOST_SILENT);
        for (int i = 0; opens && i < 3; i++)
            engine_sample(&board.engine, 0x10);
        assert_in_range(run_ms(10), opens ? 0 : 20, opens ? 0 : 35);
        assert_int_equal(run_ms(100), 0);
        const BoardStatus status = last_status();
        assert_int_equal(status.state, opens ? BOARD_EMERGENCY_STOP : BOARD_HOST_SILENT);
        assert_int_equal(!!(status.flags & STATUS_CUT_SHORT), opens);
    }
}

TEST(drivers_wake_before_a_step_and_switch_off_when_idle)
{
    for (uint8_t flags = 0; flags <= SEGMENT_MAY_BE_PUT_OFF; flags += SEGMENT_MAY_BE_PUT_OFF) {
        make_ready_with((BoardConfig){.outputs = 0x1c,
                                      .enable = 0x10,
                                      .idle_ticks = 50 * TICKS_PER_MS,
                                      .channels = {{CHANNEL_STEPPER, 2, 3, BOARD_PIN_NONE}}});
        Message move = some_move(1, 100);
        move.segment.flags |= flags;
        move.segment.profile = profile_fit(100, 400, 0, 0);
        send(move);
        assert_int_equal(run_ms(WAKE_MS), 0);
        assert_int_equal(run_ms(65), flags ? 100 : 0);
        assert_int_equal(board.engine.state, flags ? BOARD_READY : BOARD_LATE);
        assert_int_equal(board.engine.levels & 0x10, flags ? 0x10 : 0);
        run_ms(10);
        assert_int_equal(board.engine.levels & 0x10, 0);
    }
}

TEST(a_seek_ends_on_its_sensor_and_one_that_finds_none_is_a_fault)
{
    for (int finds = 0; finds < 2; finds++) {
        make_ready_with((BoardConfig){
            .outputs = 0xc, .inputs = 0x10, .channels = {{CHANNEL_STEPPER, 2, 3, 4}}});
        Message move = some_move(1, 100);
        move.segment.sense = SENSE_UNTIL_HOME;
        send(move);
        const int steps = run_ms(11);
        for (int i = 0; finds && i < 3; i++)
            engine_sample(&board.engine, 0x10);
        assert_int_equal(run_ms(60), finds ? 0 : 100 - steps);
        const BoardStatus status = last_status();
        assert_int_equal(status.state, finds ? BOARD_READY : BOARD_MISSED_HOME);
        assert_int_equal(status.position[0], finds ? steps : 100);
    }
}

// Two steppers have their direction on output 3. The second starts `ms` after the first.
static void run_two_on_one_pin(ChannelSet reversed, int32_t target, uint32_t ms, int32_t made[2])
{
    make_ready_with((BoardConfig){.outputs = 0xb,
                                  .reversed = reversed,
                                  .channels = {{CHANNEL_STEPPER, 0, 3, BOARD_PIN_NONE},
                                               {CHANNEL_STEPPER, 1, 3, BOARD_PIN_NONE}}});
    send((Message){.type = MESSAGE_SET_POSITIONS, .number = 1, .positions = {.channels = 3}});
    Message second = some_move(3, target);
    second.segment.channel = 1;
    second.segment.start += ms * TICKS_PER_MS;
    send(some_move(2, 100));
    send(second);
    made[0] = made[1] = 0;
    for (int tick = 0; tick < 60 * TICKS_PER_MS; tick++) {
        const PinSet steps = engine_tick(&board.engine);
        for (int channel = 0; channel < 2; channel++)
            if (steps >> channel & 1)
                made[channel] += board.engine.levels & 0x8 ? 1 : -1;
    }
}

TEST(a_shared_direction_pin_never_changes_under_a_motor_that_moves)
{
    int32_t made[2];
    run_two_on_one_pin(2, -100, 0, made);
    assert_true(made[0] == 100 && made[1] == 100);
    run_two_on_one_pin(0, -100, 18, made); // it waits for the first
    assert_true(made[0] == 100 && made[1] == -100);
    assert_int_equal(board.engine.state, BOARD_READY);
    run_two_on_one_pin(0, -100, 2, made);
    assert_true(made[0] > 0 && made[0] < 100 && made[1] == 0);
    assert_int_equal(board.engine.state, BOARD_BAD_REQUEST);
    assert_int_equal(engine_position(&board.engine, 0), made[0]);
}

TEST(pins_are_taken_only_between_configure_and_place)
{
    make_ready();
    send((Message){.type = MESSAGE_PINS, .number = 1, .pins = {1, {{2, 2, WIRED_AS_OUTPUT, 0}}}});
    assert_int_equal(board.engine.state, BOARD_BAD_REQUEST);
}

TEST(no_damaged_frame_is_taken_and_the_next_good_one_is)
{
    make_ready();
    const Message message = some_move(1, 100);
    uint8_t frame[FRAME_MAX];
    const uint8_t length = frame_write(&message, frame);
    for (int bit = 8; bit < 8 * (length - 1); bit++) {
        frame[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_bytes(frame, length);
        frame[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_bytes(frame, (size_t)bit / 8); // and cut short
    }
    assert_int_equal(run_ms(60), 0);
    send(some_move(1, 100));
    assert_int_equal(run_ms(60), 100);
}

TEST(a_glitch_is_no_stop_and_a_stop_stays_until_the_host_has_seen_it)
{
    make_ready();
    for (int i = 0; i < 9; i++)
        engine_sample(&board.engine, i % 3 ? 0x10 : 0);
    assert_int_equal(board.engine.state, BOARD_READY);
    engine_sample(&board.engine, 0x10);
    for (int i = 0; i < 3; i++)
        engine_sample(&board.engine, 0);
    send((Message){
        .type = MESSAGE_SET_POSITIONS, .number = 1, .positions = {.clears = BOARD_READY}});
    send(some_move(2, 100));
    assert_int_equal(run_ms(60), 0);
    assert_int_equal(board.engine.state, BOARD_EMERGENCY_STOP);
    send((Message){
        .type = MESSAGE_SET_POSITIONS, .number = 3, .positions = {.clears = BOARD_EMERGENCY_STOP}});
    assert_int_equal(board.engine.state, BOARD_READY);
}

TEST(a_stopped_board_moves_no_servo_when_its_positions_are_set)
{
    board_init(&board, 1, NULL);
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
    for (int i = 0; i < 4; i++) {
        make_ready();
        Message message = some_move(1, i == 0 ? 70000 : 100);
        message.segment.channel = i == 1 ? 200 : 0;
        message.segment.profile.change *= i != 2;
        message.segment.profile.top |= i == 3 ? UINT32_MAX : 0;
        send(message);
        assert_int_equal(run_ms(60), 0);
        assert_int_equal(board.engine.state, BOARD_BAD_REQUEST);
    }
}

TEST(signals_cannot_touch_a_motors_pins_and_end_when_the_host_falls_silent)
{
    board_init(&board, 1, NULL);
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

RUN_TESTS(CASE(the_frames_are_as_the_protocol_page_gives_them),
          CASE(a_request_that_comes_again_is_carried_out_once),
          CASE(a_request_out_of_turn_is_reported_and_not_carried_out),
          CASE(a_batch_whose_last_segment_is_missing_does_not_run),
          CASE(a_late_batch_is_a_fault_and_never_runs),
          CASE(a_batch_that_may_be_put_off_waits_for_those_before_and_delays_those_behind),
          CASE(the_queue_takes_as_many_segments_as_it_says_and_refuses_one_more),
          CASE(a_stop_is_obeyed_whatever_its_number_and_says_whether_it_cut_steps_short),
          CASE(a_silent_host_brakes_the_board_and_the_emergency_stop_ends_the_braking),
          CASE(drivers_wake_before_a_step_and_switch_off_when_idle),
          CASE(a_seek_ends_on_its_sensor_and_one_that_finds_none_is_a_fault),
          CASE(a_shared_direction_pin_never_changes_under_a_motor_that_moves),
          CASE(pins_are_taken_only_between_configure_and_place),
          CASE(no_damaged_frame_is_taken_and_the_next_good_one_is),
          CASE(a_glitch_is_no_stop_and_a_stop_stays_until_the_host_has_seen_it),
          CASE(a_stopped_board_moves_no_servo_when_its_positions_are_set),
          CASE(a_board_refuses_what_it_cannot_do),
          CASE(signals_cannot_touch_a_motors_pins_and_end_when_the_host_falls_silent))
