// Tests of decoding text, reading numbers and quoting excerpts.
#include "common/base/io/text.h"
#include "tests/support/support.h"

static void check_decodes(const char *bytes, size_t size, const char *expected)
{
    char *text = text_decode(bytes, size, &error);
    assert_ok(text);
    assert_string_equal(text, expected);
    free(text);
}

TEST(text_is_the_same_in_every_encoding_and_line_end)
{
    check_decodes("\xef\xbb\xbfR’\r\nU\r", 11, "R’\nU\n");
    check_decodes("R\x92\nU", 4, "R’\nU");
    check_decodes("\xff\xfeR\0\x19\x20\r\0\n\0", 10, "R’\n");
    check_decodes("\xfe\xff\0R\x20\x19", 6, "R’");
    check_decodes("R\0U\0", 4, "RU");
    check_decodes("\0R\0U", 4, "RU");
    check_decodes("\xff\xfe\x7d\x76", 4, "白");
    check_decodes("", 0, "");
    assert_refused(text_decode("ab\0cd", 5, &error), "not text");
}

TEST(numbers_take_a_decimal_comma_but_no_ambiguous_one)
{
    double number = 0;
    assert_true(text_to_number("62,5", &number) && number == 62.5);
    assert_true(text_to_number("+62.5", &number) && number == 62.5);
    const char *const bad[] = {"1,000", "", "1e3", "nan", "0x10", "1.2.3", "-", "9 0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(text_to_number(bad[i], &number));
}

TEST(an_excerpt_is_short_and_cannot_steer_a_terminal)
{
    assert_string_equal(text_excerpt("a\033[2Jb\xff", 7).text, "a?[2Jb?");
    const char *long_text = "éééééééééééééééééééééééééééééééééééééééé";
    assert_string_equal(text_excerpt(long_text, strlen(long_text)).text, "éééééééééééééééééééé...");
}

RUN_TESTS(CASE(text_is_the_same_in_every_encoding_and_line_end),
          CASE(numbers_take_a_decimal_comma_but_no_ambiguous_one),
          CASE(an_excerpt_is_short_and_cannot_steer_a_terminal))
