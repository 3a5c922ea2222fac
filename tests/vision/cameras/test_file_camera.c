// Tests the camera that reads a picture file: which pictures count as new, and its errors.
#include "common/base/clock.h"
#include "tests/support/jpeg_writer.h"
#include "tests/support/support.h"
#include "vision/cameras/cameras.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>

static const char *folder;
static char path[128];

static Cameras *open_on_new_folder(void)
{
    folder = scratch_folder();
    snprintf(path, sizeof path, "%s/now.jpg", folder);
    Rig rig = rig_named("quad");
    snprintf(rig.cameras.at[0].device, sizeof rig.cameras.at[0].device, "file:%s", path);
    Cameras *cameras = cameras_open(&rig.cameras, &error);
    assert_ok(cameras);
    return cameras;
}

// The width tells the pictures apart.
static void show(int width)
{
    static uint8_t black[3 * 64];
    size_t size = 0;
    uint8_t *bytes = jpeg_of(&(Picture){width, 8, 0, black}, true, &size);
    write_file(folder, "now.jpg", bytes, size);
    free(bytes);
}

static void *show_later(void *unused)
{
    nanosleep(&(struct timespec){.tv_nsec = 200 * NS_PER_MS}, NULL);
    show(32);
    return unused;
}

TEST(a_picture_from_within_a_period_of_the_time_is_passed_over)
{
    Cameras *cameras = open_on_new_folder();
    Camera *camera = cameras_get(cameras, 0);
    show(16);
    Frame frame;
    assert_ok(camera->frame_after(camera, clock_real_ns() - 60 * NS_PER_SECOND, &frame, &error));
    assert_int_equal(frame.width, 16);
    assert_true(frame.exposure_start_ns <= clock_real_ns() - NS_PER_SECOND / 30);
    const int64_t asked_ns = frame.exposure_start_ns + NS_PER_SECOND / 30;
    camera->give_back(camera, &frame);

    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, show_later, NULL), 0);
    const bool ok = camera->frame_after(camera, asked_ns, &frame, &error);
    pthread_join(writer, NULL);
    assert_ok(ok);
    assert_int_equal(frame.width, 32);
    assert_true(frame.exposure_start_ns >= asked_ns);
    cameras_free(cameras);
}

TEST(a_damaged_picture_is_passed_over_for_the_next)
{
    Cameras *cameras = open_on_new_folder();
    Camera *camera = cameras_get(cameras, 0);
    write_file(folder, "now.jpg", "\xff\xd8\xff", 3);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, show_later, NULL), 0);
    Frame frame;
    const bool ok = camera->frame_after(camera, INT64_MIN, &frame, &error);
    pthread_join(writer, NULL);
    assert_ok(ok);
    assert_int_equal(frame.width, 32);
    cameras_free(cameras);
}

TEST(a_file_that_stays_the_same_is_a_stall)
{
    Cameras *cameras = open_on_new_folder();
    Camera *camera = cameras_get(cameras, 0);
    show(16);
    Frame frame;
    const int64_t asked_ns = clock_real_ns();
    assert_refused(camera->frame_after(camera, asked_ns, &frame, &error),
                   "[camera]: the camera stalled");
    assert_true(clock_real_ns() - asked_ns >= 2 * NS_PER_SECOND);
    cameras_free(cameras);
}

TEST(a_file_from_the_future_or_without_a_picture_is_refused)
{
    Cameras *cameras = open_on_new_folder();
    Camera *camera = cameras_get(cameras, 0);
    Frame frame;
    write_file(folder, "now.jpg", "hello", 5);
    assert_refused(camera->frame_after(camera, INT64_MIN, &frame, &error), "not a JPEG, PNG, HEIC");
    const struct timespec later = {.tv_sec = time(NULL) + 3600};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){later, later}, 0), 0);
    assert_refused(camera->frame_after(camera, 0, &frame, &error), "dated in the future");
    cameras_free(cameras);
}

TEST(the_path_must_be_given)
{
    Rig rig = rig_named("quad");
    strcpy(rig.cameras.at[0].device, "file:");
    assert_refused(cameras_open(&rig.cameras, &error), "needs a path");
    cameras_free(NULL);
}

RUN_TESTS(CASE(a_picture_from_within_a_period_of_the_time_is_passed_over),
          CASE(a_damaged_picture_is_passed_over_for_the_next),
          CASE(a_file_that_stays_the_same_is_a_stall),
          CASE(a_file_from_the_future_or_without_a_picture_is_refused),
          CASE(the_path_must_be_given))
