// Tests the parsing of files of readings.
#include "common/base/io/text.h"
#include "tests/support/support.h"
#include "vision/readings.h"

static Readings readings;

TEST(the_number_of_readings_gives_the_size)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        char json[1024] = "{\"rgb\": [[1,2,3]";
        for (int sticker = 1; sticker < sticker_count(size); sticker++)
            text_append(json, sizeof json, ",[1,2,3]");
        text_append(json, sizeof json, "]}");
        assert_ok(readings_parse(json, &readings, &error));
        assert_int_equal(readings.size, size);
    }
    assert_refused(readings_parse("{\"size\": 5, \"rgb\": []}", &readings, &error), "2, 3 or 4");
}

TEST(a_bad_file_of_readings_is_refused_with_the_cause)
{
    assert_refused(readings_parse("[1, 2", &readings, &error), "line 1: not JSON");
    assert_refused(readings_parse("{}", &readings, &error), "expected {");
    assert_refused(readings_parse("{\"size\": 4, \"rgb\": [[1, 2, 3]]}", &readings, &error),
                   "has 1 readings");
    static char deep[5000];
    memset(deep, '[', sizeof deep - 1);
    assert_refused(readings_parse(deep, &readings, &error), "nested too deeply");
}

// Sticker n of the file has n for its red.
static bool parse_numbered(int count, int unseen)
{
    char json[4096] = "";
    for (int number = count; number > 0; number--)
        text_append(json, sizeof json, number <= unseen ? "%s\"%d\": null" : "%s\"%d\": [%d, 0, 0]",
                    number == count ? "{" : ",", number, number);
    text_append(json, sizeof json, "}");
    return readings_parse(json, &readings, &error);
}

TEST(the_trackers_numbers_run_over_u_l_f_r_b_and_d)
{
    const int first_numbers[] = {1, 28, 19, 46, 10, 37}; // of U, R, F, D, L and B
    assert_ok(parse_numbered(54, 2));
    assert_true(readings.size == 3 && readings.count == 52 && readings.may_be_turned);
    for (const Reading *reading = readings.items; reading < readings.items + 52; reading++)
        assert_int_equal((int)reading->rgb[0],
                         first_numbers[reading->sticker / 9] + reading->sticker % 9);
    assert_refused(parse_numbered(150, 0), "has 150 readings");
    assert_refused(parse_numbered(9, 0), "24, 54 or 96 stickers; give all six faces");
    char from_zero[512] = "{\"0\": null";
    for (int number = 1; number < 24; number++)
        text_append(from_zero, sizeof from_zero, ",\"%d\": null%s", number, number < 23 ? "" : "}");
    assert_refused(readings_parse(from_zero, &readings, &error), "reading 24 is missing");
    assert_refused(parse_numbered(24, 13), "only 11 of the 24 stickers were seen");
}

RUN_TESTS(CASE(the_trackers_numbers_run_over_u_l_f_r_b_and_d),
          CASE(the_number_of_readings_gives_the_size),
          CASE(a_bad_file_of_readings_is_refused_with_the_cause))
