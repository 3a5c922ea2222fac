// Tests that a calibration's keys keep the names, the order and the bounds that files were saved
// with, whatever happens to the rig file's tables that they come from.
#include "calibration/storage/calibrated_keys.h"
#include "common/base/io/text.h"
#include "common/rig/keys/tables.h"
#include "tests/support/support.h"

static void assert_keys(CalibratedKeys keys, const char *expected)
{
    char listed[1024] = "";
    for (int i = 0; i < keys.count; i++)
        text_append(listed, sizeof listed, "%s %d %d; ", keys.at[i].name, keys.at[i].least,
                    keys.at[i].most);
    assert_string_equal(listed, expected);
}

#define SPEED "speed 1 15000; "
#define ACCELERATION "acceleration 1 100000000; "
#define HOME "dir_pin_inverted 0 1; home_offset -51200 51200; "
#define TURN "steps_per_turn 16 51200; backlash 0 51200; overshoot 0 51200; "
// A rig file's depths start at 0, but a calibration's may be negative.
#define DEPTH(layer) "depth_" #layer " -51200 51200; "

TEST(each_kind_of_motor_has_its_released_keys)
{
    const int wrist = joint_of_wrist(ARM_R);
    const int slide = joint_of_slide(ARM_R);
    assert_keys(calibrated_keys_of_motor(&(RigMotor){0}, wrist), SPEED ACCELERATION HOME TURN);
    assert_keys(calibrated_keys_of_motor(&(RigMotor){.is_servo = true}, wrist), SPEED HOME TURN);
    assert_keys(calibrated_keys_of_motor(&(RigMotor){.layers = 3}, slide),
                SPEED DEPTH(0) DEPTH(1) DEPTH(2) DEPTH(3) ACCELERATION HOME);
    assert_keys(calibrated_keys_of_motor(&(RigMotor){.is_servo = true, .layers = 1}, slide),
                SPEED DEPTH(0) DEPTH(1));
}

TEST(a_camera_has_its_released_keys)
{
    assert_keys(calibrated_keys_of_section(&CAMERA_SECTION),
                "exposure_ms 1 1000; settle_ms 0 10000; gain_hundredths 100 6400; "
                "red_gain_hundredths 0 3200; blue_gain_hundredths 0 3200; "
                "focus_dioptres_hundredths 0 3200; ");
}

RUN_TESTS(CASE(each_kind_of_motor_has_its_released_keys), CASE(a_camera_has_its_released_keys))
