// Tests that a scene tells rearranged pictures from ones whose light or background has changed.
#include "tests/support/support.h"
#include "vision/view/files/scene.h"

#include <math.h>

enum { SIDE = 64, BLOCK = 4 };

// Returns the scene of a picture of random grey blocks, at that gain and in that layout.
static ViewScene scene_of(uint64_t seed, double gain, SceneLayout layout)
{
    static uint8_t pixels[SIDE][SIDE][3];
    Random random = {.state = seed};
    for (int block = 0; block < SIDE * SIDE / (BLOCK * BLOCK); block++) {
        const int level = (int)fmin(UINT8_MAX, gain * (double)random_below(&random, 256));
        for (int i = 0; i < BLOCK * BLOCK; i++) {
            int x = block % (SIDE / BLOCK) * BLOCK + i % BLOCK;
            int y = block / (SIDE / BLOCK) * BLOCK + i / BLOCK;
            x = layout == SCENE_MIRRORED || layout == SCENE_UPSIDE_DOWN ? SIDE - 1 - x : x;
            y = layout == SCENE_FLIPPED || layout == SCENE_UPSIDE_DOWN ? SIDE - 1 - y : y;
            x = layout == SCENE_SIDES_SWAPPED ? (x + SIDE / 2) % SIDE : x;
            y = layout == SCENE_ENDS_SWAPPED ? (y + SIDE / 2) % SIDE : y;
            memset(pixels[y][x], level, 3);
        }
    }
    return scene_learn(&(Picture){SIDE, SIDE, sizeof *pixels, (uint8_t *)pixels}, 1);
}

TEST(each_layout_is_told_from_the_others_in_any_light)
{
    const ViewScene usual = scene_of(1, 1, SCENE_AS_IT_IS);
    for (SceneLayout tried = SCENE_MIRRORED; tried < SCENE_LAYOUTS; tried++) {
        const ViewScene other = scene_rearranged(&usual, tried);
        assert_string_equal(other.marks, scene_of(1, 1, tried).marks);
        for (SceneLayout real = SCENE_AS_IT_IS; real < SCENE_LAYOUTS; real++) {
            const ViewScene seen = scene_of(1, real % 2 ? 0.3 : 1.5, real);
            assert_int_equal(scene_is_other(&seen, &usual, &other), real == tried);
        }
    }
}

TEST(a_new_background_or_a_dark_picture_is_not_another_cameras)
{
    const ViewScene plain = scene_of(1, 0, SCENE_AS_IT_IS);
    const ViewScene cluttered = scene_of(1, 1, SCENE_AS_IT_IS);
    const ViewScene changed = scene_of(2, 1, SCENE_AS_IT_IS);
    assert_true(scene_is_other(&cluttered, &plain, &cluttered));
    assert_false(scene_is_other(&changed, &plain, &cluttered));
    assert_false(scene_is_other(&plain, &cluttered, &plain));
    assert_false(scene_is_other(&cluttered, &cluttered, &cluttered));
}

RUN_TESTS(CASE(each_layout_is_told_from_the_others_in_any_light),
          CASE(a_new_background_or_a_dark_picture_is_not_another_cameras))
