// Tests a live camera's stream against a fake device, and the timing of its frames.
#include "common/base/cancel.h"
#include "tests/support/jpeg_writer.h"
#include "tests/support/support.h"
#include "vision/cameras/live/stream.h"
#include "vision/cameras/timing.h"
#include "vision/frame.h"

enum { SLOTS = 4, PERIOD_MS = 10, EXPOSURE_MS = 4, JPEG_SIDE = 64 };

// Fills the queued slots in turn, and stamps each at the end of its readout.
typedef struct {
    Stream stream;
    pthread_t thread;
    atomic_bool running, silent, refusing;
    atomic_int status;
    atomic_int queued[SLOTS]; // 1, and 1 more for each control
    atomic_int frames_since_controls;
    _Atomic int64_t stamp_lag_ns;
    int64_t exposed_ns[SLOTS]; // each frame's bytes
    uint8_t *jpeg; // if set, that is sent instead
    size_t jpeg_size;
    int whole_every, sent; // the other JPEGs lose their end, unnoticed by the driver
} FakeDevice;

static bool queue(void *context, int slot, const Controls *controls)
{
    return atomic_exchange(&((FakeDevice *)context)->queued[slot], 1 + controls->count) == 0;
}

static void *run_device(void *context)
{
    FakeDevice *device = context;
    for (int slot = 0; device->running; slot = (slot + 1) % SLOTS) {
        nanosleep(&(struct timespec){.tv_nsec = PERIOD_MS * NS_PER_MS}, NULL);
        const int queued = device->silent ? 0 : atomic_exchange(&device->queued[slot], 0);
        if (!queued)
            continue;
        const int64_t stamp_ns = clock_real_ns() - device->stamp_lag_ns;
        device->exposed_ns[slot] = stamp_ns - (PERIOD_MS + EXPOSURE_MS) * NS_PER_MS;
        device->frames_since_controls = queued > 1 ? 0 : device->frames_since_controls + 1;
        CompletedRequest completed = {
            slot,
            queued > 1 && device->refusing ? COMPLETED_CANCELLED : (CompletionStatus)device->status,
            .frame.bytes = (uint8_t *)&device->exposed_ns[slot],
            .metadata = {.sensor_ns = (double)stamp_ns, .exposure_us = 1000 * EXPOSURE_MS}};
        if (device->jpeg)
            completed.frame = (Frame){.format = FRAME_MJPEG,
                                      .width = JPEG_SIDE,
                                      .height = JPEG_SIDE,
                                      .bytes = device->jpeg,
                                      .size = device->jpeg_size -
                                              (++device->sent % device->whole_every ? 20 : 0)};
        stream_deliver(&device->stream, &completed);
    }
    return NULL;
}

static Camera *start(FakeDevice *device)
{
    stream_init(&device->stream, &(RigCamera){.name = "camera", .fps = 1000 / PERIOD_MS}, queue,
                device);
    stream_start(&device->stream, SLOTS, &(Controls){0});
    device->running = true;
    assert_int_equal(pthread_create(&device->thread, NULL, run_device, device), 0);
    return &device->stream.camera;
}

static void stop(FakeDevice *device)
{
    device->running = false;
    pthread_join(device->thread, NULL);
    stream_release(&device->stream);
}

static void assert_fails(FakeDevice *device, const char *words)
{
    Camera *camera = start(device);
    Frame frame;
    const bool ok = camera->frame_after(camera, clock_real_ns(), &frame, &error);
    stop(device);
    assert_refused(ok, words);
}

TEST(a_frame_is_never_from_before_and_stays_whole_while_it_is_lent)
{
    static FakeDevice device;
    Camera *camera = start(&device);
    for (int i = 0; i < 2 * SLOTS; i++) {
        const int64_t asked_ns = clock_real_ns();
        Frame frame;
        int64_t exposed_ns = 0;
        assert_ok(camera->frame_after(camera, asked_ns, &frame, &error));
        memcpy(&exposed_ns, frame.bytes, sizeof exposed_ns);
        assert_true(exposed_ns >= asked_ns && frame.exposure_start_ns >= asked_ns);
        FrameMetadata metadata;
        for (int more = 0; more < SLOTS; more++)
            assert_ok(stream_next_metadata(&device.stream, &metadata, &error));
        assert_memory_equal(frame.bytes, &exposed_ns, sizeof exposed_ns);
        camera->give_back(camera, &frame);
    }
    stop(&device);
}

TEST(each_kind_of_stall_is_named)
{
    assert_fails(&(FakeDevice){.silent = true},
                 "[camera]: the camera stalled: for 2000 ms it sent no");
    assert_fails(&(FakeDevice){.status = COMPLETED_DAMAGED}, "it sent damaged frames");
    assert_fails(&(FakeDevice){.stamp_lag_ns = 5 * NS_PER_SECOND}, "only frames from before");
}

static void load_jpeg(FakeDevice *device)
{
    Picture picture;
    assert_ok(picture_create(&picture, JPEG_SIDE, JPEG_SIDE, &error));
    memset(picture.pixels, 200, picture.stride * JPEG_SIDE);
    device->jpeg = jpeg_of(&picture, false, &device->jpeg_size);
    picture_release(&picture);
}

TEST(a_corrupt_mjpeg_frame_is_passed_over)
{
    static FakeDevice device = {.whole_every = 3};
    load_jpeg(&device);
    Camera *camera = start(&device);
    for (int i = 0; i < 2 * SLOTS; i++) {
        const int64_t asked_ns = clock_real_ns();
        Frame frame;
        Picture picture;
        assert_ok(camera->frame_after(camera, asked_ns, &frame, &error));
        assert_true(frame.exposure_start_ns >= asked_ns);
        assert_ok(frame_to_picture(&frame, &picture, &error));
        assert_in_range(*picture_at(&picture, JPEG_SIDE - 1, JPEG_SIDE - 1), 198, 202);
        picture_release(&picture);
        camera->give_back(camera, &frame);
    }
    stop(&device);
    free(device.jpeg);
}

TEST(nothing_but_corrupt_mjpeg_frames_is_a_stall)
{
    FakeDevice device = {.whole_every = INT32_MAX};
    load_jpeg(&device);
    assert_fails(&device, "it sent damaged frames");
    free(device.jpeg);
}

TEST(a_cancelled_thread_does_not_wait_for_a_silent_camera)
{
    CancelToken token = {0};
    cancel_request(&token, &(Error){.kind = ERROR_FAILED, .message = "told to stop"});
    cancel_attach(&token);
    assert_fails(&(FakeDevice){.silent = true}, "told to stop");
    cancel_attach(NULL);
}

TEST(a_camera_that_has_ended_fails_at_once)
{
    FakeDevice device = {0};
    Camera *camera = start(&device);
    stream_end(&device.stream, "was unplugged");
    Frame frame;
    const bool ok = camera->frame_after(camera, 0, &frame, &error);
    stop(&device);
    assert_refused(ok, "the camera was unplugged");
}

TEST(controls_are_waited_for_and_a_refusal_is_reported)
{
    static FakeDevice device;
    const Controls controls = {1, {{"AeEnable", 1, {0}}}};
    device.frames_since_controls = -1000;
    start(&device);
    assert_ok(stream_apply(&device.stream, &controls, &error));
    assert_true(device.frames_since_controls >= 4);
    device.refusing = true;
    assert_refused(stream_apply(&device.stream, &controls, &error), "refused its settings");
    stop(&device);
}

// For a frame that arrives at 100 s, with a period of 30 ms.
static int64_t start_ms(int64_t sensor_ms, int64_t suspended_ms, int64_t exposure_ms)
{
    return timing_exposure_start_ns(&(FrameTimes){100 * NS_PER_SECOND, suspended_ms * NS_PER_MS,
                                                  sensor_ms * NS_PER_MS, exposure_ms * NS_PER_MS,
                                                  30 * NS_PER_MS}) /
           NS_PER_MS;
}

TEST(a_stamp_on_either_clock_is_read_on_the_early_side)
{
    assert_int_equal(start_ms(99990, 0, 8), 99990 - 30 - 8);
    assert_int_equal(start_ms(99990, 0, 0), 99990 - 30 - 30);
    assert_int_equal(start_ms(99990, 50000, 8), 99990 - 30 - 8);
    assert_int_equal(start_ms(149990, 50000, 8), 99990 - 30 - 8);
    assert_int_equal(start_ms(99990, 5, 8), 99985 - 30 - 8);
    assert_int_equal(start_ms(0, 0, 8), 99940 - 30 - 8);
    assert_int_equal(start_ms(900000, 0, 8), 99940 - 30 - 8);
    assert_int_equal(timing_timeout_ns(&(RigCamera){.fps = 1}), 5 * NS_PER_SECOND);
}

RUN_TESTS(CASE(a_frame_is_never_from_before_and_stays_whole_while_it_is_lent),
          CASE(each_kind_of_stall_is_named), CASE(a_corrupt_mjpeg_frame_is_passed_over),
          CASE(nothing_but_corrupt_mjpeg_frames_is_a_stall),
          CASE(a_cancelled_thread_does_not_wait_for_a_silent_camera),
          CASE(a_camera_that_has_ended_fails_at_once),
          CASE(controls_are_waited_for_and_a_refusal_is_reported),
          CASE(a_stamp_on_either_clock_is_read_on_the_early_side))
