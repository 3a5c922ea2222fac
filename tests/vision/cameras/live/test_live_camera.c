// Opens Raspberry Pi cameras and a USB camera, through the stand-ins for libcamera and the kernel.
#include "common/base/clock.h"
#include "common/base/io/text.h"
#include "controller/doctor/camera_checks.h"
#include "tests/support/support.h"
#include "tests/vision/cameras/doubles/doubles.h"
#include "vision/cameras/cameras.h"

#include <linux/videodev2.h>
#include <math.h>

static Rig rig;
static RigCamera *const settings = &rig.cameras.at[0];
static char findings[4096];

// With every value given but the focus, which a lens without a motor does not need.
static void reset_rig(void)
{
    rig.cameras.count = 1;
    *settings = (RigCamera){.name = "camera",
                            .width = 640,
                            .height = 480,
                            .fps = 30,
                            .exposure_ms = 10,
                            .gain = 200,
                            .red_gain = 150,
                            .blue_gain = 150,
                            .focus_dioptres = RIG_AUTOMATIC};
}

static void plug_in_module(const PiModule *module)
{
    reset_rig();
    fake_plug_in_module(module);
    if (module->has_lens_motor)
        settings->focus_dioptres = 700;
}

static void plug_in_webcam(void)
{
    reset_rig();
    fake_plug_in_webcam();
    settings->focus_dioptres = 700;
}

static void note(void *context, const Finding *finding)
{
    static const char *const statuses[] = {"ok", "skipped", "warning", "fault"};
    text_append(context, sizeof findings, "%s %s: %s: %s\n", finding->check,
                statuses[finding->status], finding->detail, finding->remedy);
}

// Opens the camera and closes it.
static void examine(void)
{
    findings[0] = '\0';
    doctor_check_cameras(&(Doctor){note, findings}, &rig);
    assert_int_equal(fake_camera.open_count, 0);
    if (!strstr(findings, "camera ok"))
        fail_msg("%s", findings);
}

#define assert_found(words)                                                                        \
    (strstr(findings, words) ? (void)0 : fail_at(__FILE__, __LINE__, findings))

static int32_t value_of(uint32_t id)
{
    return fake_control(id)->value;
}

TEST(each_pi_camera_shows_all_that_the_frames_shape_allows)
{
    static const struct {
        const PiModule *module;
        int width, height, fps;
        int mode_width;
        const char *mode_format, *view;
    } cases[] = {
        {&MODULE_1, 640, 480, 30, 1296, "SGBRG10_CSI2P", "100% of its width and 100%"},
        {&MODULE_1, 1920, 1080, 30, 1296, "SGBRG10_CSI2P", "100% of its width and 75%"},
        {&MODULE_2, 320, 240, 30, 1640, "SRGGB10_CSI2P", "100% of its width and 100%"},
        {&MODULE_2, 640, 480, 30, 1640, "SRGGB10_CSI2P", "100% of its width and 100%"},
        {&MODULE_2, 1920, 1080, 30, 1640, "SRGGB10_CSI2P", "100% of its width and 75%"},
        {&MODULE_2, 1920, 1080, 20, 3280, "SRGGB10_CSI2P", "100% of its width and 75%"},
        {&MODULE_2_WITH_8_BITS, 640, 480, 30, 1640, "SRGGB10_CSI2P", "100% of its width and 100%"},
        {&MODULE_2_WITH_8_BITS, 640, 480, 60, 1640, "SRGGB8", "100% of its width and 100%"},
        {&MODULE_3, 640, 480, 30, 2304, "SRGGB10_CSI2P", "3456 by 2592 pixels from (576, 0)"},
        {&MODULE_3, 640, 360, 50, 2304, "SRGGB10_CSI2P", "100% of its width and 100%"},
        {&MODULE_HQ, 640, 480, 30, 2028, "SRGGB12_CSI2P", "100% of its width and 100%"},
        {&MODULE_HQ, 1280, 720, 30, 2028, "SRGGB12_CSI2P", "100% of its width and 75%"},
        {&MODULE_GLOBAL_SHUTTER, 640, 480, 60, 1456, "SRGGB10_CSI2P",
         "100% of its width and 100%"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plug_in_module(cases[i].module);
        settings->width = cases[i].width;
        settings->height = cases[i].height;
        settings->fps = cases[i].fps;
        examine();
        assert_int_equal(fake_camera.mode->width, cases[i].mode_width);
        assert_string_equal(fake_camera.mode->format, cases[i].mode_format);
        assert_found(cases[i].view);
        assert_found("camera crop ok");
        assert_found("camera locks ok");
    }
}

TEST(a_frame_rate_that_needs_a_narrow_mode_gives_way_and_is_reported)
{
    plug_in_module(&MODULE_2);
    settings->fps = 90;
    examine();
    assert_found("100% of its width");
    assert_found("camera locks warning: [camera] runs at 41.9 frames a second, and not at the 90");
}

TEST(a_view_that_release_0_1_calibrated_keeps_its_crop)
{
    plug_in_module(&MODULE_2);
    settings->has_legacy_view = true;
    examine();
    assert_found("camera crop warning: [camera] shows 1280 by 960 pixels from (1000, 752) of a "
                 "sensor of 3280 by 2464: 39% of its width");
    assert_found("run fourfold calibrate camera");
    plug_in_module(&MODULE_3);
    settings->has_legacy_view = true;
    examine();
    assert_found("50% of its width");
    plug_in_module(&MODULE_HQ);
    settings->has_legacy_view = true;
    examine();
    assert_found("camera crop ok");
}

TEST(a_value_that_a_pi_camera_cannot_take_is_reported)
{
    plug_in_module(&MODULE_2);
    settings->gain = 1600;
    settings->focus_dioptres = 500;
    examine();
    assert_found("has a gain of 10.7, and not the 16.0");
    assert_found("has no control for its focus");
    plug_in_module(&MODULE_3);
    settings->focus_dioptres = 2000;
    examine();
    assert_found("is focused at 15.0 dioptres, and not at the 20.0");
}

TEST(a_colour_gain_of_zero_does_not_leave_the_white_balance_automatic)
{
    plug_in_module(&MODULE_2);
    settings->red_gain = 0;
    examine();
    assert_false(fake_camera.is_balance_automatic);
}

// Returns what the user is told as the camera opens.
static const char *notice_in_light(double light)
{
    static Error notice;
    fake_camera.light = light;
    settings->gain = RIG_AUTOMATIC;
    Cameras *cameras = cameras_open(&rig.cameras, &error);
    assert_ok(cameras);
    const bool has_notice = cameras_take_notice(cameras, &notice);
    assert_false(cameras_take_notice(cameras, &(Error){0}));
    cameras_free(cameras);
    return has_notice ? notice.message : "";
}

TEST(an_automatic_gain_that_meets_a_limit_is_reported)
{
    plug_in_module(&MODULE_2);
    assert_string_equal(notice_in_light(50), "");
    assert_int_equal(lround(fake_camera.metadata.gain), 5);
    assert_string_equal(notice_in_light(213),
                        "[camera] has its automatic gain at the limit of 10.7, so the picture is "
                        "50% as bright as the camera chose: add light, or raise exposure_ms");
    assert_non_null(
        strstr(notice_in_light(2), "500% as bright as the camera chose: dim the light"));
}

TEST(a_usb_camera_is_locked_at_what_it_chose)
{
    plug_in_webcam();
    settings->gain = settings->red_gain = settings->blue_gain = RIG_AUTOMATIC;
    settings->focus_dioptres = RIG_AUTOMATIC;
    settings->fps = 15;
    fake_camera.light = 35;
    fake_camera.focused_ns = clock_real_ns() + 1800 * NS_PER_MS;
    fake_control(V4L2_CID_AUTO_WHITE_BALANCE)->value = 0; // from the last time
    fake_control(V4L2_CID_FOCUS_AUTO)->value = 0;
    examine();
    assert_found("camera crop skipped");
    assert_found("camera locks ok");
    assert_int_equal(fake_camera.fps, 15);
    assert_int_equal(value_of(V4L2_CID_EXPOSURE_AUTO_PRIORITY), 0);
    assert_int_equal(value_of(V4L2_CID_EXPOSURE_AUTO), V4L2_EXPOSURE_MANUAL);
    assert_int_equal(value_of(V4L2_CID_EXPOSURE_ABSOLUTE), 100);
    assert_int_equal(value_of(V4L2_CID_AUTO_WHITE_BALANCE), 0);
    assert_int_equal(value_of(V4L2_CID_WHITE_BALANCE_TEMPERATURE), 3150);
    assert_int_equal(value_of(V4L2_CID_FOCUS_AUTO), 0);
    assert_int_equal(value_of(V4L2_CID_FOCUS_ABSOLUTE), 85);
    assert_in_range(lround(fake_webcam_level()), 110, 130);
}

TEST(a_usb_camera_takes_the_rigs_values)
{
    plug_in_webcam();
    fake_camera.has_shutter_priority = true;
    settings->blue_gain = 300;
    examine();
    assert_found("camera locks ok");
    assert_int_equal(value_of(V4L2_CID_EXPOSURE_AUTO), V4L2_EXPOSURE_MANUAL);
    assert_int_equal(value_of(V4L2_CID_GAIN), 85);
    assert_int_equal(value_of(V4L2_CID_FOCUS_ABSOLUTE), 125);
    assert_in_range(value_of(V4L2_CID_WHITE_BALANCE_TEMPERATURE), 2700, 3000);
    settings->red_gain = 3000;
    settings->focus_dioptres = 3200;
    examine();
    assert_int_equal(value_of(V4L2_CID_WHITE_BALANCE_TEMPERATURE), 6500);
    assert_int_equal(value_of(V4L2_CID_FOCUS_ABSOLUTE), 250);
}

TEST(what_release_0_1_calibrated_but_could_not_set_on_usb_is_left_to_the_camera)
{
    plug_in_webcam();
    settings->has_legacy_view = true;
    settings->blue_gain = 800;
    examine();
    assert_int_equal(value_of(V4L2_CID_WHITE_BALANCE_TEMPERATURE), 3150);
    assert_int_equal(value_of(V4L2_CID_FOCUS_ABSOLUTE), 85);
}

TEST(a_usb_camera_in_too_little_light_is_reported)
{
    plug_in_webcam();
    assert_non_null(strstr(notice_in_light(300), "automatic gain at the limit of 4.0"));
    assert_int_equal(value_of(V4L2_CID_GAIN), 255);
}

TEST(each_lock_that_a_usb_camera_lacks_or_refuses_is_reported)
{
    plug_in_webcam();
    settings->fps = 60;
    fake_control(V4L2_CID_AUTO_WHITE_BALANCE)->is_stuck = true;
    fake_control(V4L2_CID_FOCUS_ABSOLUTE)->is_stuck = true;
    fake_control(V4L2_CID_EXPOSURE_ABSOLUTE)->is_stuck = true;
    fake_control(V4L2_CID_GAIN)->id = 0;
    examine();
    assert_found("runs at 30.0 frames a second, and not at the 60");
    assert_found("refuses to turn its automatic white balance off");
    assert_found("refuses a value for its focus");
    assert_found("has an exposure of 25.0 ms, and not the 10");
    assert_found("has no control for its gain");
    plug_in_webcam();
    fake_control(V4L2_CID_EXPOSURE_AUTO_PRIORITY)->is_stuck = true;
    fake_control(V4L2_CID_AUTO_WHITE_BALANCE)->id = 0;
    fake_control(V4L2_CID_WHITE_BALANCE_TEMPERATURE)->id = 0;
    fake_control(V4L2_CID_FOCUS_AUTO)->id = fake_control(V4L2_CID_FOCUS_ABSOLUTE)->id = 0;
    examine();
    assert_found("cannot lock its frame rate");
    assert_found("has no control for its white balance");
    assert_found("has no control for its focus");
}

TEST(without_a_device_number_a_usb_camera_is_found_by_its_port_but_never_guessed)
{
    plug_in_webcam();
    fake_camera.hides_device = true;
    examine();
    assert_found("camera locks ok");
    plug_in_webcam();
    fake_camera.hides_device = fake_camera.has_twin_on_other_bus = true;
    examine();
    assert_found("has no control for its white balance");
    assert_int_equal(value_of(V4L2_CID_AUTO_WHITE_BALANCE), 1);
}

RUN_TESTS(CASE(each_pi_camera_shows_all_that_the_frames_shape_allows),
          CASE(a_frame_rate_that_needs_a_narrow_mode_gives_way_and_is_reported),
          CASE(a_view_that_release_0_1_calibrated_keeps_its_crop),
          CASE(a_value_that_a_pi_camera_cannot_take_is_reported),
          CASE(a_colour_gain_of_zero_does_not_leave_the_white_balance_automatic),
          CASE(an_automatic_gain_that_meets_a_limit_is_reported),
          CASE(a_usb_camera_is_locked_at_what_it_chose), CASE(a_usb_camera_takes_the_rigs_values),
          CASE(what_release_0_1_calibrated_but_could_not_set_on_usb_is_left_to_the_camera),
          CASE(a_usb_camera_in_too_little_light_is_reported),
          CASE(each_lock_that_a_usb_camera_lacks_or_refuses_is_reported),
          CASE(without_a_device_number_a_usb_camera_is_found_by_its_port_but_never_guessed))
