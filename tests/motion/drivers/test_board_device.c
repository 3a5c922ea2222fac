// Tests the Device of one board, against the firmware's portable part behind a serial line.
#include "motion/drivers/board/connect.h"
#include "motion/firmware/board.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { LINE_BYTES = 4096, WRISTS = 4, STROKE_STEPS = 60, STROKE_MS = 30, BATCHES = 300 };
static const int64_t BYTE_NS = 10 * NS_PER_SECOND / BOARD_BAUD;

// One direction of a serial line: a ring of bytes, each with the time at which it arrives.
typedef struct {
    unsigned head, tail;
    uint8_t bytes[LINE_BYTES];
    int64_t due_ns[LINE_BYTES], free_ns;
} Line;

static Rig rig;
static Clock virtual_clock;
static Random noise;
static Board board;
static Line to_board, to_host;
static int64_t board_ns, tick_ns, usb_delay_ns;
static int bad_byte_in; // one byte in this many is damaged; 0 for none
static int steps_made;
static Device *device;

static int64_t now_ns(void)
{
    return clock_now_ns(&virtual_clock);
}

static void line_put(Line *line, const uint8_t *bytes, size_t count, int64_t time_ns)
{
    line->free_ns = line->free_ns > time_ns ? line->free_ns : time_ns;
    for (size_t i = 0; i < count; i++) {
        const bool is_bad = bad_byte_in && random_below(&noise, bad_byte_in) == 0;
        line->bytes[line->tail % LINE_BYTES] = is_bad ? (uint8_t)~bytes[i] : bytes[i];
        line->due_ns[line->tail++ % LINE_BYTES] = line->free_ns += BYTE_NS;
    }
}

static bool line_take(Line *line, int64_t time_ns, uint8_t *byte)
{
    if (line->head == line->tail || line->due_ns[line->head % LINE_BYTES] > time_ns)
        return false;
    *byte = line->bytes[line->head++ % LINE_BYTES];
    return true;
}

static void run_board(void)
{
    for (; board_ns < now_ns(); board_ns += tick_ns) {
        engine_sample(&board.engine, board.engine.config.inverted);
        steps_made += __builtin_popcount(engine_tick(&board.engine));
        for (uint8_t byte = 0; line_take(&to_board, board_ns, &byte);)
            board_receive(&board, byte);
        uint8_t frame[FRAME_MAX];
        if (to_host.free_ns <= board_ns)
            line_put(&to_host, frame, board_answer(&board, frame), board_ns);
    }
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)failure;
    run_board();
    size_t count = 0;
    while (count < room && line_take(&to_host, now_ns() - usb_delay_ns, &bytes[count]))
        count++;
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    line_put(&to_board, bytes, count, now_ns());
    return true;
}

static void free_nothing(Port *port)
{
    (void)port;
}

static bool connect_to(Port *port)
{
    rig = rig_named("rigs/uno.ini");
    clock_init(&virtual_clock, true);
    board_init(&board, 1, NULL);
    to_board = to_host = (Line){0};
    board_ns = now_ns();
    tick_ns = 49800; // the board's resonator is fast
    steps_made = bad_byte_in = 0;
    Device *devices[DEVICES_MAX] = {0};
    const DeviceRequest request = {.wiring = &rig.wiring, .devices = 1, .clock = &virtual_clock};
    const bool ok = board_devices_connect(&request, &port, 1, devices, &error);
    device = devices[0];
    return ok;
}

static void run_ms(int ms)
{
    for (; ms > 0; ms--) {
        clock_wait_until(&virtual_clock, now_ns() + NS_PER_MS);
        device->service(device, now_ns());
    }
}

static void make_ready(int usb_delay_ms)
{
    static Port port = {.read = read_bytes, .write = write_bytes, .free = free_nothing};
    port.byte_ns = BYTE_NS;
    usb_delay_ns = usb_delay_ms * NS_PER_MS;
    assert_ok(connect_to(&port));
    device->set_positions(device, 0xff, (int32_t[JOINT_COUNT]){0, 1000, 0, 1000, 0, 1000, 0, 1000},
                          true);
    run_ms(3000);
    assert_true(device->status.is_connected && !device->status.is_busy);
}

// The batches move the wrists R and L, and then F and B. Each starts halfway through the one
// before.
static Batch nth_batch(int index, int64_t first_ns)
{
    Batch batch = {.count = 2};
    for (int i = 0; i < batch.count; i++)
        batch.segments[i] = (Segment){.joint = 2 * (index % 2 * 2 + i),
                                      .from_steps = index / 2 * STROKE_STEPS,
                                      .target_steps = (index / 2 + 1) * STROKE_STEPS,
                                      .start_ns = first_ns + index * NS_PER_MS * STROKE_MS / 2,
                                      .duration_ns = STROKE_MS * NS_PER_MS,
                                      .ramp_ns = 10 * NS_PER_MS,
                                      .is_homing = true}; // there are no sensors
    return batch;
}

// Sends BATCHES, each as soon as there is room. Returns how late the last one started.
static int64_t stream(Timing first_timing, Timing timing)
{
    const Batch sample = nth_batch(0, 0);
    const int64_t first_ns = now_ns() + device->lead_ns(device, &sample);
    int64_t late_ns = 0;
    for (int sent = 0, ended = 0; ended < BATCHES; run_ms(1)) {
        assert_string_equal(device->status.fault.message, "");
        const Batch next = nth_batch(sent, first_ns);
        if (sent < BATCHES && device->has_room(device, &next))
            device->send(device, &next, sent++ ? timing : first_timing);
        for (DriverReport report; device->take_report(device, &report); ended++) {
            const Batch planned = nth_batch(ended, first_ns);
            late_ns = report.start_ns - batch_start_ns(&planned);
            assert_true(late_ns >= 0);
            assert_true(llabs(report.end_ns - late_ns - batch_end_ns(&planned)) <= NS_PER_MS);
            assert_int_equal(report.steps[planned.segments[0].joint],
                             planned.segments[0].target_steps);
        }
    }
    assert_int_equal(steps_made, 2 * BATCHES * STROKE_STEPS);
    for (uint8_t channel = 0; channel < 2 * WRISTS; channel += 2)
        assert_int_equal(engine_position(&board.engine, channel), BATCHES / 2 * STROKE_STEPS);
    return late_ns;
}

TEST(overlapping_batches_lose_no_time_even_behind_a_slow_usb_adapter)
{
    for (int usb_delay_ms = 0; usb_delay_ms <= 16; usb_delay_ms += 16) {
        make_ready(usb_delay_ms);
        assert_int_equal(stream(TIMING_EXACT, TIMING_EXACT), 0);
        device->free(device);
    }
}

TEST(on_a_noisy_line_no_move_is_lost_made_twice_or_out_of_order)
{
    for (int seed = 0; seed < 4; seed++) {
        make_ready(seed % 2 * 16);
        noise.state = (uint64_t)seed;
        bad_byte_in = 500;
        stream(TIMING_LOOSE, TIMING_FOLLOWS);
        device->free(device);
    }
}

TEST(a_new_estimate_of_the_clock_does_not_cut_the_ramp_of_a_move_that_follows_another)
{
    make_ready(0);
    Batch first = nth_batch(0, now_ns() + 20 * NS_PER_MS);
    first.segments[0].duration_ns = 5 * NS_PER_SECOND;
    device->send(device, &first, TIMING_LOOSE);
    tick_ns = 50200;
    run_ms(4900);
    const Batch second = nth_batch(2, batch_end_ns(&first) - STROKE_MS * NS_PER_MS);
    device->send(device, &second, TIMING_FOLLOWS);
    run_ms(20);
    const SpeedProfile *profile = &board.engine.motors[0].last->segment.profile;
    assert_int_equal(board.engine.motors[0].last->segment.target, 2 * STROKE_STEPS);
    assert_true(profile->first < profile->top / 5);
    device->free(device);
}

TEST(a_batch_for_exact_timing_that_is_sent_too_late_is_a_fault_and_moves_nothing)
{
    make_ready(0);
    const Batch batch = nth_batch(0, now_ns());
    device->send(device, &batch, TIMING_EXACT);
    run_ms(100);
    assert_string_equal(device->status.fault.message, "it fell out of step with the other devices");
    assert_int_equal(device->status.positions_lost.kind, ERROR_NONE);
    assert_int_equal(steps_made, 0);
    device->free(device);
}

TEST(braking_keeps_the_positions_and_a_halt_at_speed_loses_them)
{
    for (StopKind kind = STOP_BRAKE; kind <= STOP_AT_ONCE; kind++) {
        make_ready(0);
        const Batch batch = nth_batch(0, now_ns() + 20 * NS_PER_MS);
        device->send(device, &batch, TIMING_EXACT);
        run_ms(22);
        bad_byte_in = 1; // the first copy of the stop is lost
        device->stop(device, kind, now_ns());
        bad_byte_in = 0;
        while (device->status.is_busy)
            run_ms(1);
        assert_int_equal(device->status.steps[0] + device->status.steps[2], steps_made);
        assert_in_range(steps_made, 1, kind == STOP_BRAKE ? 2 * STROKE_STEPS : STROKE_STEPS / 2);
        assert_int_equal(device->status.fault.kind, ERROR_NONE);
        assert_string_equal(device->status.positions_lost.message,
                            kind == STOP_BRAKE ? "" : "its motors were halted without a ramp");
        device->free(device);
    }
}

// Answers a hello with the number 1 in the bytes of release 0.1.0's firmware, on a board with id 1.
static bool write_to_old_board(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    static const uint8_t HELLO[] = {0xc0, 0x00, 0x01, 0x69, 0x22, 0xde, 0x36, 0xc0};
    static const uint8_t STATUS[] = {
        0xc0, 0x80, 0x01, 0x01, 0x01, 0x01, 0x00, 0x00, 0x39, 0x30, 0x00, 0x00, 0x00,
        0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x00, 0x00, 0x00, 0x77, 0x34, 0x42, 0x13, 0xc0};
    (void)port, (void)failure;
    assert_int_equal(count, sizeof HELLO);
    assert_memory_equal(bytes, HELLO, sizeof HELLO);
    line_put(&to_host, STATUS, sizeof STATUS, now_ns());
    return true;
}

TEST(a_board_with_the_first_protocol_is_told_to_be_reflashed)
{
    Port port = {
        .read = read_bytes, .write = write_to_old_board, .free = free_nothing, .name = "/dev/old"};
    assert_refused(connect_to(&port),
                   "board uno on /dev/old has firmware version 1, not 2; to reflash "
                   "it, run fourfold flash --port /dev/old --model uno --id 1");
}

RUN_TESTS(CASE(overlapping_batches_lose_no_time_even_behind_a_slow_usb_adapter),
          CASE(on_a_noisy_line_no_move_is_lost_made_twice_or_out_of_order),
          CASE(a_new_estimate_of_the_clock_does_not_cut_the_ramp_of_a_move_that_follows_another),
          CASE(a_batch_for_exact_timing_that_is_sent_too_late_is_a_fault_and_moves_nothing),
          CASE(braking_keeps_the_positions_and_a_halt_at_speed_loses_them),
          CASE(a_board_with_the_first_protocol_is_told_to_be_reflashed))
