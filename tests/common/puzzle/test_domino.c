// Tests of turning, reading and printing Rubik's Domino.
#include "common/puzzle/domino/numbers.h"
#include "tests/support/support.h"

#define TOP "w1 w2 w3 w4 w5 w6 w7 w8 w9 "

static Domino parsed(const char *text, DominoBottom bottom)
{
    Domino domino;
    assert_ok(domino_parse(text, bottom, &domino, &error));
    return domino;
}

TEST(each_numbering_has_its_own_solved_bottom)
{
    static const char *const texts[] = {TOP "b3 b2 b1 b6 b5 b4 b9 b8 b7",
                                        TOP "b1 b2 b3 b4 b5 b6 b7 b8 b9"};
    for (int i = 0; i < 4; i++) {
        const Domino domino = parsed(texts[i / 2], (DominoBottom)(i % 2));
        assert_int_equal(domino_is_solved(&domino), i / 2 == i % 2);
    }
}

TEST(a_side_turns_by_a_half_and_a_domino_is_solved_held_any_way)
{
    Domino domino = domino_after("R", false);
    assert_string_equal(domino_format(&domino, BOTTOM_MIRROR).text,
                        "U1 U2 D9 U4 U5 D6 U7 U8 D3 U9 D2 D1 U6 D5 D4 U3 D8 D7");
    assert_false(domino_is_solved(&domino));
    static const char *const nothings[] = {"R R", "U D'", "x y z", "R M L", "r L", "(R U2)6"};
    for (size_t i = 0; i < COUNT_OF(nothings); i++) {
        domino = domino_after(nothings[i], true);
        assert_true(domino_is_solved(&domino));
    }
}

TEST(only_pictures_show_a_turned_centre)
{
    for (int has_pictures = 0; has_pictures < 2; has_pictures++) {
        const Domino domino = domino_after("(R F U2 R F R U2 R F U)2", has_pictures);
        assert_int_equal(domino_is_solved(&domino), !has_pictures);
    }
}

TEST(what_is_printed_reads_back_however_it_is_held)
{
    Random random = {.state = 1};
    for (int i = 0; i < 400; i++) {
        const DominoBottom bottom = (DominoBottom)(i % 2);
        Domino domino = domino_random(i / 2 % 2, &random);
        domino_apply(&domino, (Turn[]){turn_make(FACE_R, 1, 3, 2)}, i / 4 % 2);
        const Domino again = parsed(domino_format(&domino, bottom).text, bottom);
        assert_memory_equal(again.piece, domino.piece, sizeof domino.piece);
        assert_int_equal(again.has_pictures, domino.has_pictures);
        if (domino.has_pictures)
            assert_memory_equal(again.centre, domino.centre, sizeof domino.centre);
    }
}

TEST(pieces_are_read_as_people_type_them)
{
    static const char *const texts[] = {
        "\xef\xbb\xbfW1,W2,W3\r\nW4,W5,W6\r\nW7,W8,W9\r\nB3,B2,B1\r\nB6,B5,B4\r\nB9,B8,B7\r\n",
        "1 2 3 4 5 6 7 8 9 b3 b2 b1 b6 b5 b4 b9 b8 b7",
        "U1U2U3 U4U5U6 U7U8U9 / D3D2D1 D6D5D4 D9D8D7",
        "red1 red2 red3 red4 red5 red6 red7 red8 red9; b3 b2 b1 b6 b5 b4 b9 b8 b7"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_memory_equal(parsed(texts[i], BOTTOM_MIRROR).piece, domino_solved(false).piece,
                            DOMINO_SLOTS);
}

TEST(an_impossible_domino_is_refused_with_the_pieces_concerned)
{
    static const char *const cases[][2] = {
        {TOP "b3 b2 b1 b6 b5 b4 b9 b8 w7", "each colour needs 9 pieces"},
        {TOP "b3 b2 b1 b6 b5 b4 b9 b8 g7", "it has 2 colours"},
        {TOP "b3 b2 b1 b6 b5 b4 b9 b8 b9",
         "b9 at bottom 9 is the same piece as the one at bottom 7"},
        {TOP "b2 b3 b1 b6 b5 b4 b9 b8 b7", "b2 at bottom 1 is an edge in the place of a corner"},
        {TOP "b3 b2 b1 b6 b5@90 b4 b9 b8 b7", "a centre is a quarter turn out"}};
    Domino domino;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(domino_parse(cases[i][0], BOTTOM_MIRROR, &domino, &error), cases[i][1]);
        assert_int_equal(error.kind, ERROR_IMPOSSIBLE);
    }
    assert_refused(domino_parse(TOP, BOTTOM_MIRROR, &domino, &error), "18 pieces, but this has 9");
    assert_refused(domino_parse("w1@90", BOTTOM_MIRROR, &domino, &error), "only a 5 takes an @");
}

RUN_TESTS(CASE(each_numbering_has_its_own_solved_bottom),
          CASE(a_side_turns_by_a_half_and_a_domino_is_solved_held_any_way),
          CASE(only_pictures_show_a_turned_centre),
          CASE(what_is_printed_reads_back_however_it_is_held),
          CASE(pieces_are_read_as_people_type_them),
          CASE(an_impossible_domino_is_refused_with_the_pieces_concerned))
