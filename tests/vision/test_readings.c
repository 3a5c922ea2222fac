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

RUN_TESTS(CASE(the_number_of_readings_gives_the_size),
          CASE(a_bad_file_of_readings_is_refused_with_the_cause))
