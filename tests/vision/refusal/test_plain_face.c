// Tests the outlier check of plain faces.
#include "tests/support/support.h"
#include "vision/refusal/plain_face.h"

// One white face in a gradient of light, with some stickers' channels scaled.
static bool finds_outliers(int count, float green, float blue, const Cube *seen, bool *doubtful)
{
    static Readings readings;
    readings = (Readings){.size = 4, .frames = 1, .count = 16};
    for (uint8_t i = 0; i < 16; i++) {
        const float light = 150 + 3 * (float)i;
        readings.items[i] =
            (Reading){.sticker = i,
                      .place = i,
                      .rgb = {light * (i < count ? green : 1), light * (i < count ? green : 1),
                              light * (i < count ? blue : 1)}};
    }
    return plain_face_mark_outliers(&readings, seen, doubtful);
}

TEST(two_yellow_stickers_on_a_white_face_are_in_doubt_but_not_a_logo_shade_or_glare)
{
    Cube seen = cube_solved(4);
    bool doubtful[STICKERS_MAX] = {0};
    assert_false(finds_outliers(1, 1, 0.6F, &seen, doubtful));
    assert_false(finds_outliers(3, 0.6F, 0.6F, &seen, doubtful));
    assert_false(finds_outliers(3, 1, 1.5F, &seen, doubtful));
    assert_true(finds_outliers(2, 1, 0.7F, &seen, doubtful));
    assert_memory_equal(doubtful, ((bool[STICKERS_MAX]){true, true}), sizeof doubtful);
    seen.colour[0] = seen.colour[1] = FACE_D;
    assert_false(finds_outliers(2, 1, 0.7F, &seen, doubtful));
}

RUN_TESTS(CASE(two_yellow_stickers_on_a_white_face_are_in_doubt_but_not_a_logo_shade_or_glare))
