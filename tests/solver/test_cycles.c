// Tests of the cycles and the order of a sequence of moves.
#include "common/puzzle/text/notation.h"
#include "solver/cycles.h"
#include "tests/support/support.h"

static Cycles cycles_of(Puzzle puzzle, const char *text)
{
    static Moves moves;
    Cycles cycles;
    assert_ok(notation_parse(text, (int)puzzle, LOWERCASE_UNSAID, &moves, &error));
    cycles_find(puzzle, true, moves.turns, moves.count, &cycles);
    return cycles;
}

TEST(known_sequences_have_their_known_orders)
{
    static const struct {
        Puzzle puzzle;
        const char *moves;
        int order, solved_after;
    } cases[] = {{PUZZLE_3X3X3, "", 1, 1},
                 {PUZZLE_3X3X3, "R U", 105, 105},
                 {PUZZLE_3X3X3, "R U'", 63, 63},
                 {PUZZLE_3X3X3, "R U2 D' B D'", 1260, 1260},
                 {PUZZLE_3X3X3, "x", 4, 1},
                 {PUZZLE_2X2X2, "R U", 15, 15},
                 {PUZZLE_2X2X2, "R L'", 4, 1},
                 {PUZZLE_DOMINO, "R U2", 6, 6},
                 {PUZZLE_DOMINO, "(R F U2 R F R U2 R F U)2", 2, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Cycles cycles = cycles_of(cases[i].puzzle, cases[i].moves);
        assert_int_equal(cycles.order, cases[i].order);
        assert_int_equal(cycles.solved_after, cases[i].solved_after);
    }
}

TEST(a_corner_turned_in_place_has_its_direction)
{
    const Cycles cycles = cycles_of(PUZZLE_2X2X2, "(R' D' R D)4 U (R' D' R D)2 U'");
    Cube cube = cube_solved(2);
    const Moves *moves = moves_of("(R' D' R D)4 U (R' D' R D)2 U'");
    cube_apply(&cube, moves->turns, moves->count);
    assert_int_equal(cycles.cycle_count, 2);
    assert_string_equal(cycles.places[cycles.cycles[1].first].text, "UFR");
    // It is clockwise if the U sticker has gone to R.
    assert_int_equal(cycles.cycles[1].degrees, cube.colour[4] == FACE_U ? 120 : 240);
    assert_int_equal(cycles.cycles[0].degrees + cycles.cycles[1].degrees, 360);
}

TEST(the_order_is_when_the_stickers_are_first_all_back)
{
    Random random = {.state = 1};
    for (int i = 0; i < 60; i++) {
        const int size = 2 + i % 3;
        Turn turns[3];
        Cube numbered = {.size = size};
        for (int k = 0; k < sticker_count(size); k++)
            numbered.colour[k] = (uint8_t)k;
        for (size_t k = 0; k < COUNT_OF(turns); k++)
            turns[k] = random_turn(&random, size);
        Cycles cycles;
        cycles_find((Puzzle)size, false, turns, COUNT_OF(turns), &cycles);
        Cube cube = numbered;
        int repeats = 0;
        do {
            cube_apply(&cube, turns, COUNT_OF(turns));
            repeats++;
        } while (memcmp(cube.colour, numbered.colour, (size_t)sticker_count(size)) != 0);
        assert_int_equal(cycles.order, repeats);
    }
}

RUN_TESTS(CASE(known_sequences_have_their_known_orders),
          CASE(a_corner_turned_in_place_has_its_direction),
          CASE(the_order_is_when_the_stickers_are_first_all_back))
