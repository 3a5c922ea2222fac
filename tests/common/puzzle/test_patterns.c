// Tests of the built-in patterns.
#include "common/puzzle/patterns.h"
#include "common/puzzle/text/state.h"
#include "tests/support/support.h"

TEST(the_patterns_of_each_size_are_unsolved_and_all_different)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        Cube cubes[8] = {cube_solved(size)};
        int count = 1;
        for (const Pattern *pattern = patterns_for(size); pattern->name; pattern++, count++) {
            assert_ok(pattern_cube(size, pattern->name, &cubes[count], &error));
            for (int earlier = 0; earlier < count; earlier++)
                assert_false(cube_equals_up_to_colours(&cubes[earlier], &cubes[count]));
        }
        assert_true(count > 3);
    }
}

TEST(a_pattern_is_found_as_people_type_its_name)
{
    Cube cube;
    assert_ok(pattern_cube(3, "Six Spots", &cube, &error));
    assert_string_equal(state_format(&cube).text,
                        "FFFFUFFFFUUUURUUUURRRRFRRRRBBBBDBBBBDDDDLDDDDLLLLBLLLL");
    assert_null(pattern_find(3, "six"));
    assert_refused(pattern_cube(2, "superflip", &cube, &error),
                   "the 2x2x2 has no pattern \"superflip\", but it has checkerboard, stripes,");
}

RUN_TESTS(CASE(the_patterns_of_each_size_are_unsolved_and_all_different),
          CASE(a_pattern_is_found_as_people_type_its_name))
