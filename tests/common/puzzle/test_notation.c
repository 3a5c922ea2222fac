#include "common/puzzle/text/notation.h"
#include "tests/support/support.h"

static Moves moves;

static void check_reads(const char *typed, int size, Lowercase lowercase, const char *meant)
{
    assert_ok(notation_parse(typed, size, lowercase, &moves, &error));
    char *text = notation_format(moves.turns, moves.count, size, &error);
    assert_string_equal(text, meant);
    free(text);
}

TEST(moves_are_read_as_people_paste_them)
{
    static const char *const cases[][2] = {
        {"R R' R2 Rw 3Rw 2R x y' z2 2-3Rw'", "R R' R2 Rw 3Rw 2R x y' z2 2-3Rw'"},
        {"R’ U‘ F′ D` L´ Bʼ Ri", "R' U' F' D' L' B' R'"},
        {"R\x92 U", "R' U"},
        {"\xef\xbb\xbfR\xc2\xa0U\xe2\x80\x8b"
         "2F\xe3\x80\x80"
         "D\tL",
         "R U 2F D L"},
        {"Ｒｗ２ Ｕ＇ F²", "Rw2 U' F2"},
        {"RUR'Uw2F", "R U R' Uw2 F"},
        {"R2U R 2U R'2U", "R2 U R 2U R2 U"},
        {"R2' U'2 F3 D1 RW", "R2 U2 F' D Rw"},
        {"R, U; F. D", "R U F D"},
        {"R // U's turn\r\nF # and D\n/* L\nL */ B", "R F B"},
        {"1. R U\n2) F\n10: 2D 11. L", "R U F 2D L"},
        {"1 R U\n2 F\n    17\tD", "R U F D"},
        {"\"R U'\"", "R U'"},
        {"“R U”", "R U"},
        {"(R U)2 F", "R U R U F"},
        {"(R U)' (F)2' (D)'2", "U' R' F' F' D' D'"},
        {"(R)x3 (U) * 2 (F)×2 (D)^2 2(L)", "R R R U U F F D D L L"},
        {"(R U) x2", "R U x2"},
        {"((R)2 U)2 (F)0", "R R U R R U"},
        {"(R, U)", "R U"},
        {"[R, U] [F: D2] [L B]", "R U R' U' F D2 F' L B"},
        {"X Y' Z2 4Rw 4Lw", "x y' z2 x x'"},
        {"r u' rw2 // Phase 0", "R U' Rw2"},
        {"R uw", "R Uw"},
        {" \n// nothing", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_reads(cases[i][0], 4, LOWERCASE_UNSAID, cases[i][1]);
}

TEST(lower_case_means_what_was_asked)
{
    check_reads("r U 3f'", 4, LOWERCASE_WIDE, "Rw U 3Fw'");
    check_reads("r U 3f'", 4, LOWERCASE_SLICE, "2R U 3F'");
    check_reads("r U fw", 4, LOWERCASE_FACE, "R U Fw");
    check_reads("r uw", 4, LOWERCASE_SLICE, "2R Uw");
    check_reads("r M E S'", 3, LOWERCASE_UNSAID, "Rw 2L 2D 2F'");
}

TEST(what_is_unclear_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"r U", "--lowercase"},
        {"r u f // wide", "--lowercase"},
        {"R U Q2 F", "\"Q2\" is not a move"},
        {"R\nU\nF ☃", "line 3: \"☃\""},
        {"R 7Rw", "\"7Rw\" names a layer"},
        {"0R", "layer"},
        {"3-2Rw", "layer"},
        {"R5", "\"R5\""},
        {"R23Rw", "put a space"},
        {"R 2 U", "\"2\" is a number"},
        {"3 Rw", "\"3\" is a number"},
        {"R''", "\"R''\""},
        {"M2", "middle layer"},
        {"(R U", "never closed"},
        {"R U)", "not open"},
        {"(R U]", "not open"},
        {"[R, U, F]", "over two parts"},
        {"(R U)x2", "could repeat or rotate"},
        {"R /* U", "has no */"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(notation_parse(cases[i][0], 4, LOWERCASE_UNSAID, &moves, &error),
                       cases[i][1]);
        assert_int_equal(error.kind, ERROR_INPUT);
    }
}

TEST(limits_are_kept_and_named)
{
    assert_int_equal(moves_of("(R U)5000")->count, MOVES_MAX);
    assert_int_equal(moves_of("((((((((((((((((R))))))))))))))))")->count, 1);
    assert_refused(notation_parse("(R U)5000 F", 4, 0, &moves, &error), "the limit is 10000");
    assert_refused(notation_parse("((R)9999999999999)9999999999", 4, 0, &moves, &error),
                   "the limit is 10000");
    assert_refused(notation_parse("(((((((((((((((((R)))))))))))))))))", 4, 0, &moves, &error),
                   "the limit is 16");
    static char text[NOTATION_BYTES_MAX + 2];
    memset(text, ' ', NOTATION_BYTES_MAX + 1);
    assert_refused(notation_parse(text, 4, 0, &moves, &error), "the limit is 65536 bytes");
}

RUN_TESTS(CASE(moves_are_read_as_people_paste_them), CASE(lower_case_means_what_was_asked),
          CASE(what_is_unclear_is_refused_by_name), CASE(limits_are_kept_and_named))
