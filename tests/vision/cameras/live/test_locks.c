// Tests which controls are chosen to lock a camera.
#include "tests/support/support.h"
#include "vision/cameras/live/locks.h"

#include <math.h>

enum { ABSENT = -1 };

static const RigCamera AUTOMATIC = {.fps = 50,
                                    .exposure_ms = 5,
                                    .gain = RIG_AUTOMATIC,
                                    .red_gain = RIG_AUTOMATIC,
                                    .blue_gain = RIG_AUTOMATIC,
                                    .focus_dioptres = RIG_AUTOMATIC};
static const FrameMetadata CHOSEN = {
    .exposure_us = 10000, .gain = 1.5, .red_gain = 1.75, .blue_gain = 2.25, .focus_dioptres = 6};

static long hundredths(Controls controls, const char *name, int index)
{
    for (int i = 0; i < controls.count; i++)
        if (strcmp(controls.items[i].name, name) == 0)
            return lround(100 * controls.items[i].values[index]);
    return ABSENT;
}

TEST(what_the_camera_chose_is_kept_at_the_rigs_exposure)
{
    assert_int_equal(hundredths(locks_opening(&AUTOMATIC), "FrameDurationLimits", 1), 100 * 20000);
    const Controls controls = locks_final(&AUTOMATIC, &CHOSEN);
    assert_int_equal(hundredths(controls, "AeEnable", 0), 0);
    assert_int_equal(hundredths(controls, "AwbEnable", 0), 0);
    assert_int_equal(hundredths(controls, "AfMode", 0), 0);
    assert_int_equal(hundredths(controls, "ExposureTime", 0), 100 * 5000);
    assert_int_equal(hundredths(controls, "AnalogueGain", 0), 300);
    assert_int_equal(hundredths(controls, "ColourGains", 0), 175);
    assert_int_equal(hundredths(controls, "LensPosition", 0), 600);
}

TEST(the_rigs_values_come_first)
{
    RigCamera settings = AUTOMATIC;
    settings.gain = 400;
    settings.blue_gain = 150;
    settings.focus_dioptres = 0;
    const Controls controls = locks_final(&settings, &CHOSEN);
    assert_int_equal(hundredths(controls, "AnalogueGain", 0), 400);
    assert_int_equal(hundredths(controls, "ColourGains", 0), 175);
    assert_int_equal(hundredths(controls, "ColourGains", 1), 150);
    assert_int_equal(hundredths(controls, "LensPosition", 0), 0);
}

TEST(a_camera_that_tells_nothing_is_only_frozen)
{
    const Controls controls =
        locks_final(&AUTOMATIC, &(FrameMetadata){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN});
    assert_int_equal(controls.count, locks_manual().count + 1);
    assert_int_equal(hundredths(controls, "ExposureTime", 0), 100 * 5000);
}

RUN_TESTS(CASE(what_the_camera_chose_is_kept_at_the_rigs_exposure),
          CASE(the_rigs_values_come_first), CASE(a_camera_that_tells_nothing_is_only_frozen))
