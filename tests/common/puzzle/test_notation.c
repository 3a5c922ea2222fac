// Tests of reading moves as people type and paste them.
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

static void check_refused(const char *const cases[][2], size_t count, int size)
{
    for (size_t i = 0; i < count; i++) {
        assert_refused(notation_parse(cases[i][0], size, LOWERCASE_UNSAID, &moves, &error),
                       cases[i][1]);
        assert_int_equal(error.kind, ERROR_INPUT);
    }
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
        {"```text\nR U'\n```\n", "R U'"},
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
    check_refused(cases, COUNT_OF(cases), 4);
}

TEST(a_solvers_count_is_checked_and_is_never_a_move)
{
    static const char *const counts[] = {
        "(3f)",      "(3f*)",   "(3)",   "( 3 )", "(3h)",    "(4q*)",
        "(3f*, 4q)", "(3s)",    "[3]",   "(2)",   "(3 HTM)", "(3 FTM)",
        "(3 moves)", "3 moves", "(3/3)", "(3F*)", "(3f).",   "(3f) // found in 2 ms"};
    for (size_t i = 0; i < COUNT_OF(counts) * 3; i++) {
        char text[64];
        snprintf(text, sizeof text, "R1 L3 . U2 %s", counts[i / 3]);
        check_reads(text, 2 + (int)(i % 3), LOWERCASE_UNSAID, "R L' U2");
    }
    check_reads("R1 U3 (2f)", 4, LOWERCASE_WIDE, "R U'");
    check_reads("R1U3(2f)", 3, LOWERCASE_UNSAID, "R U'");
    check_reads("R U (2f)x", 3, LOWERCASE_UNSAID, "R U x");
    check_reads("R U F 3f", 4, LOWERCASE_WIDE, "R U F 3Fw");
    check_reads("(0f)", 3, LOWERCASE_UNSAID, "");
    check_reads("(U D') F' (R L2) (3)", 3, LOWERCASE_UNSAID, "U D' F' R L2");
    check_reads("R U (2f) F (1f)\nD L // cross (2)\nB (1/6)", 3, LOWERCASE_UNSAID, "R U F D L B");
    check_reads("M x U (3f)", 3, LOWERCASE_UNSAID, "2L x U");
    check_reads("R U (2f)2 (2f)' (2f U) (2F)", 4, LOWERCASE_WIDE, "R U Fw Fw Fw' Fw U 2F");
    static const char *const refused[][2] = {{"R1 (2f)", "\"(2f)\" counts the moves before it"},
                                             {"R U F D (3f)", "there are 4"},
                                             {"(2f)", "there are 0"},
                                             {"R U F (18f*)", "check that none is missing"},
                                             {"R1 U3 2f", "could be a count"},
                                             {"R1 U3 (2F)", "could be a count"}};
    check_refused(refused, COUNT_OF(refused), 3);
}

TEST(i_is_a_prime_after_every_kind_of_move)
{
    check_reads("Mi Ei Si Ri Rwi ri xi R2i Si2 (R U)i SiMi", 3, LOWERCASE_UNSAID,
                "2L' 2D' 2F' R' Rw' Rw' x' R2 2F2 U' R' 2F' 2L'");
    assert_refused(notation_parse("Six", 3, LOWERCASE_UNSAID, &moves, &error), "is not a move");
}

TEST(a_label_is_left_out_but_never_takes_moves_with_it)
{
    static const char *const labels[] = {"4x4x4:",
                                         "4x4:",
                                         "4×4×4 :",
                                         "444:",
                                         "Scramble:",
                                         "scramble 2:",
                                         "Scramble #3:",
                                         "1. Scramble:",
                                         "打乱：",
                                         "Mélange:",
                                         "Solution (2 moves):",
                                         "Cross on D:",
                                         "4x4 scramble:\n",
                                         "F2L 1:",
                                         "Phase 1:"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        char text[64];
        snprintf(text, sizeof text, "%s Rw U2", labels[i]);
        check_reads(text, 4, LOWERCASE_UNSAID, "Rw U2");
    }
    check_reads("Cross: R\nF2L: U\nOLL: [F: D]", 4, LOWERCASE_UNSAID, "R U F D F'");
    check_reads("Scramble: \"rw u2\" # note: F", 4, LOWERCASE_UNSAID, "Rw U2");
    static const char *const refused[][2] = {
        {"R U: F", "is not a move"},
        {"RUF: D", "is not a move"},
        {"R Scramble: F", "is not a move"},
        {"Scramble R U: F", "is not a move"},
        {"Scramble: R\nSolution: R'", "\"Solution:\" begins a second sequence"},
        {"Scramble: R\nCross: U", "second sequence"},
        {"4x4x4: R\n4x4x4: U", "second sequence"},
        {"3x3x3: R U", "for the 3x3x3, not the 4x4x4"},
        {"5x5x5: R U", "another puzzle"},
        {"Pyraminx: R U", "another puzzle"}};
    check_refused(refused, COUNT_OF(refused), 4);
    assert_int_equal(notation_puzzle("3x3 scramble: R"), PUZZLE_3X3X3);
    assert_int_equal(notation_puzzle("Scramble 3: R"), PUZZLE_UNSAID);
}

TEST(a_viewers_link_gives_its_moves_and_its_puzzle)
{
    static const char *const links[] = {
        "https://alg.cubing.net/?puzzle=4x4x4&setup=Rw_U2-_F-_2%26%2345%3B3Lw",
        "<http://alg.cubing.net/?alg=r_U2_%2F%2F_first%0AF-_2-3Lw&puzzle=4x4x4&title=a_b>\n",
        "alg.cubing.net/?setup=Rw_U2_F-_2-3Lw&amp;alg=&amp;puzzle=4x4x4",
        "https://alpha.twizzle.net/edit/?puzzle=4x4x4&setup-alg=Rw+U2+F%27+2-3Lw#top",
        "https://cubedb.net/?puzzle=4x4&scramble=Rw%20U2%20F'%202-3Lw"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        check_reads(links[i], 4, LOWERCASE_UNSAID, "Rw U2 F' 2-3Lw");
        assert_int_equal(notation_puzzle(links[i]), PUZZLE_4X4X4);
    }
    assert_int_equal(notation_puzzle("https://alg.cubing.net/?alg=R"), PUZZLE_3X3X3);
    check_reads("R // https://alg.cubing.net/?alg=U", 4, LOWERCASE_UNSAID, "R");
    static const char *const refused[][2] = {
        {"https://alg.cubing.net/?setup=R&alg=U", "both \"setup\" and \"alg\""},
        {"https://alg.cubing.net/?puzzle=3x3x3&alg=U", "for the 3x3x3"},
        {"https://alg.cubing.net/?puzzle=5x5x5&alg=U", "another puzzle"},
        {"https://alg.cubing.net/?view=playback", "no moves"},
        {"https://alg.cubing.net/?alg=R%00U", "is not a move"},
        {"https://alg.cubing.net/", "a link must be given alone"},
        {"Scramble: https://alg.cubing.net/?alg=R", "a link must be given alone"}};
    check_refused(refused, COUNT_OF(refused), 4);
}

TEST(limits_are_kept_and_named)
{
    assert_int_equal(moves_of("(R U)5000")->count, MOVES_MAX);
    assert_int_equal(moves_of("((((((((((((((((R))))))))))))))))")->count, 1);
    assert_refused(notation_parse("(R U)5000 F", 4, 0, &moves, &error), "the limit is 10000");
    assert_refused(notation_parse("65536(R U)65536", 4, 0, &moves, &error), "the limit is 10000");
    assert_refused(notation_parse("((R)9999999999999)9999999999", 4, 0, &moves, &error),
                   "the limit is 10000");
    assert_refused(notation_parse("(((((((((((((((((R)))))))))))))))))", 4, 0, &moves, &error),
                   "the limit is 16");
    static char text[NOTATION_BYTES_MAX + 2];
    memset(text, ' ', NOTATION_BYTES_MAX + 1);
    assert_refused(notation_parse(text, 4, 0, &moves, &error), "the limit is 65536 bytes");
}

RUN_TESTS(CASE(moves_are_read_as_people_paste_them), CASE(lower_case_means_what_was_asked),
          CASE(what_is_unclear_is_refused_by_name),
          CASE(a_solvers_count_is_checked_and_is_never_a_move),
          CASE(i_is_a_prime_after_every_kind_of_move),
          CASE(a_label_is_left_out_but_never_takes_moves_with_it),
          CASE(a_viewers_link_gives_its_moves_and_its_puzzle), CASE(limits_are_kept_and_named))
