// Tests of reading a cube's stickers as people type and paste them.
#include "common/base/io/text.h"
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "common/puzzle/text/state.h"
#include "tests/support/support.h"

static Cube some_cube(void)
{
    return pieces_random_cube(4, &(Random){.state = 7});
}

static const char *spell(const Cube *cube, const char *const symbols[6], const char *gap,
                         const char *row_gap)
{
    static char text[STATE_BYTES_MAX];
    text[0] = '\0';
    for (int sticker = 0; sticker < 96; sticker++)
        text_append(text, sizeof text, "%s%s", symbols[cube->colour[sticker]],
                    sticker % 4 == 3 ? row_gap : gap);
    return text;
}

static void check_reads_as(const char *text, const char *order, const Cube *meant)
{
    Cube cube;
    assert_ok(state_parse(text, 4, order, &cube, &error));
    assert_true(cube_equals_up_to_colours(&cube, meant));
}

TEST(any_six_symbols_and_any_gaps_will_do)
{
    static const char *const alphabets[][6] = {{"u", "R", "f", "D", "l", "B"},
                                               {"3", "1", "4", "5", "9", "2"},
                                               {"⬜️", "🟥", "🟩", "🟨", "🟧", "🟦"},
                                               {"白", "赤", "緑", "黄", "橙", "青"},
                                               {"-", "+", ".", "/", "#", "|"}};
    static const char *const gaps[][2] = {
        {"", ""}, {"", "\r\n"}, {", ", ",\n"}, {"\t", "\xc2\xa0"}};
    const Cube cube = some_cube();
    for (size_t i = 0; i < COUNT_OF(alphabets) * COUNT_OF(gaps); i++)
        check_reads_as(spell(&cube, alphabets[i / 4], gaps[i % 4][0], gaps[i % 4][1]), NULL, &cube);
    check_reads_as(spell(&cube, alphabets[0], ";", " | "), NULL, &cube);
    check_reads_as(spell(&cube,
                         (const char *[]){"white", "red", "green", "yellow", "orange", "blue"},
                         "\", \"", "\"], [\""),
                   NULL, &cube);
}

TEST(case_does_not_matter_and_colour_letters_keep_their_colour)
{
    const Cube cube = some_cube();
    char text[97];
    for (int sticker = 0; sticker < 96; sticker++)
        text[sticker] = (sticker % 2 ? "wrgyob" : "WRGYOB")[cube.colour[sticker]];
    text[96] = '\0';
    Cube read;
    assert_ok(state_parse(text, 4, NULL, &read, &error));
    assert_memory_equal(read.colour, cube.colour, 96);
}

TEST(case_matters_where_only_it_makes_six_colours)
{
    const Cube cube = some_cube();
    check_reads_as(spell(&cube, (const char *[]){"a", "A", "b", "B", "c", "C"}, "", ""), NULL,
                   &cube);
    check_reads_as(spell(&cube, (const char *[]){"W", "r", "g", "y", "R", "b"}, " ", "\n"), NULL,
                   &cube);
    check_reads_as(spell(&cube, (const char *[]){"up", "UP", "é", "É", "x", "y"}, ",", ","), NULL,
                   &cube);
}

TEST(a_label_before_a_state_is_left_out)
{
    const Cube cube = some_cube();
    char text[128];
    snprintf(text, sizeof text, "4x4x4 state: %s", state_format(&cube).text);
    check_reads_as(text, NULL, &cube);
    snprintf(text, sizeof text, "3x3: %s", state_format(&cube).text);
    assert_refused(state_parse(text, 0, NULL, &(Cube){0}, &error), "another puzzle");
    check_reads_as(spell(&cube, (const char *[]){"a", "c", "g", "h", "k", ":"}, "", ""), NULL,
                   &cube);
}

TEST(a_net_on_one_line_is_named_and_is_read_when_asked)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const Cube cube = pieces_random_cube(size, &(Random){.state = 7});
        const StateText state = state_format(&cube);
        char net[100] = "";
        for (int row = 0; row < 3 * size; row++)
            for (const char *face = row < size ? "U" : row < 2 * size ? "LFRB" : "D"; *face; face++)
                text_append(net, sizeof net, "%.*s", size,
                            state.text + (ptrdiff_t)size *
                                             (size * (int)face_from_letter(*face) + row % size));
        Cube read;
        assert_refused(state_parse(net, 0, NULL, &read, &error), "give --order net");
        assert_ok(state_parse(net, 0, "net", &read, &error));
        assert_true(cube_equals_up_to_colours(&read, &cube));
    }
}

TEST(a_drawn_net_is_read_as_drawn)
{
    const Cube cube = some_cube();
    const StateText state = state_format(&cube);
    char net[400] = "";
    for (int line = 0; line < 12; line++) {
        for (const char *face = line < 4 ? "U" : line < 8 ? "LFRB" : "D"; *face; face++)
            text_append(net, sizeof net, " %.4s",
                        &state.text[16 * (int)face_from_letter(*face) + 4 * (line % 4)]);
        text_append(net, sizeof net, "\n");
    }
    check_reads_as(net, NULL, &cube);
}

TEST(another_face_order_is_read_when_asked_and_suggested_when_not)
{
    static const char *const orders[] = {"ULFRBD", "FRBLUD", "UDFBLR"};
    const Cube cube = some_cube();
    const StateText state = state_format(&cube);
    Cube read;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        char text[97] = "";
        for (const char *face = orders[i]; *face; face++)
            text_append(text, sizeof text, "%.16s",
                        &state.text[(size_t)16 * face_from_letter(*face)]);
        check_reads_as(text, orders[i], &cube);
        assert_refused(state_parse(text, 4, NULL, &read, &error), orders[i]);
    }
    assert_refused(state_parse(state.text, 4, "UURFDL", &read, &error), "each of U R F D L B once");
}

TEST(a_wrong_count_of_stickers_or_colours_is_named)
{
    const Cube cube = cube_solved(4);
    StateText state = state_format(&cube);
    Cube read;
    assert_refused(state_parse(state.text + 1, 4, NULL, &read, &error),
                   "has 96 stickers, but this has 95");
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_refused(state_parse(state.text + 42, 4, NULL, &read, &error), "like a 3x3x3");
    state.text[20] = 'X';
    assert_refused(state_parse(state.text, 4, NULL, &read, &error), "1 of X (first at symbol 21)");
    state.text[20] = 'U';
    assert_refused(state_parse(state.text, 4, NULL, &read, &error), "U has 17, R has 15");
    assert_int_equal(error.kind, ERROR_IMPOSSIBLE);
    static char huge[STATE_BYTES_MAX + 2];
    memset(huge, 'U', STATE_BYTES_MAX + 1);
    assert_refused(state_parse(huge, 4, NULL, &read, &error), "the limit is 8192");
}

static int count_marks(void)
{
    int marks = 0;
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        marks += error.stickers[sticker];
    return marks;
}

TEST(a_sticker_of_the_wrong_colour_is_marked_and_the_colours_are_named)
{
    Random random = {.state = 3};
    for (int i = 0; i < 12; i++) {
        Cube cube = pieces_random_cube(2 + i % 3, &random);
        const int wrong = (int)(random_next(&random) % (uint64_t)sticker_count(cube.size));
        cube.colour[wrong] = (uint8_t)((cube.colour[wrong] + 1 + i % 5) % COLOUR_COUNT);
        StateText draft;
        assert_false(state_parse_draft(state_format(&cube).text, 0, NULL, &draft, &error));
        assert_string_equal(draft.text, state_format(&cube).text);
        assert_true(error.stickers[wrong]);
        assert_in_range(count_marks(), 1, 6);
    }
    StateText draft;
    assert_refused(state_parse_draft("UUUU RRRR FFFF DDDL LLLL BBBB", 0, NULL, &draft, &error),
                   "yellow has 3, orange has 5");
}

TEST(a_symbol_that_is_no_colour_is_left_open_in_its_place)
{
    StateText draft;
    assert_refused(state_parse_draft("wwww oooo gxgg rrrr bbbb yyyy", 0, "ULFRBD", &draft, &error),
                   "1 of x");
    assert_string_equal(draft.text, "UUUURRRRF?FFDDDDLLLLBBBB");
    assert_true(error.stickers[9]);
    assert_int_equal(count_marks(), 1);
}

TEST(a_symbol_that_is_left_out_or_typed_twice_is_found)
{
    const Cube cube = pieces_random_cube(3, &(Random){.state = 5});
    const StateText right = state_format(&cube);
    for (int place = 0; place < 54; place += 13) {
        char text[64];
        StateText draft;
        snprintf(text, sizeof text, "%.*s%.54s", place, right.text, right.text + place + 1);
        assert_refused(state_parse_draft(text, 0, NULL, &draft, &error), "seems to be missing");
        assert_string_equal(draft.text, right.text);
        assert_true(error.stickers[place]);
        snprintf(text, sizeof text, "%.*s%.54s", place + 1, right.text, right.text + place);
        assert_refused(state_parse_draft(text, 3, NULL, &draft, &error), "seems to be too many");
        assert_string_equal(draft.text, right.text);
        assert_true(error.stickers[place]);
    }
}

RUN_TESTS(CASE(a_sticker_of_the_wrong_colour_is_marked_and_the_colours_are_named),
          CASE(a_symbol_that_is_no_colour_is_left_open_in_its_place),
          CASE(a_symbol_that_is_left_out_or_typed_twice_is_found),
          CASE(any_six_symbols_and_any_gaps_will_do),
          CASE(case_does_not_matter_and_colour_letters_keep_their_colour),
          CASE(case_matters_where_only_it_makes_six_colours),
          CASE(a_label_before_a_state_is_left_out),
          CASE(a_net_on_one_line_is_named_and_is_read_when_asked),
          CASE(a_drawn_net_is_read_as_drawn),
          CASE(another_face_order_is_read_when_asked_and_suggested_when_not),
          CASE(a_wrong_count_of_stickers_or_colours_is_named))
