// Tests of turns, their symmetries and lengths, and of ranking permutations.
#include "common/puzzle/permutation.h"
#include "common/puzzle/text/state.h"
#include "tests/support/support.h"

TEST(moves_give_the_known_states)
{
    const Cube wide = scrambled("Rw'");
    assert_string_equal(state_format(&wide).text,
                        "UUBBUUBBUUBBUUBBRRRRRRRRRRRRRRRRFFUUFFUUFFUUFFUU"
                        "DDFFDDFFDDFFDDFFLLLLLLLLLLLLLLLLDDBBDDBBDDBBDDBB");
    const Cube mixed = scrambled("Lw2 F2 R' 3Fw");
    assert_string_equal(state_format(&mixed).text,
                        "DDUBLLLLLLLLRRRRDDDRDDDRUUURBBBLFFFFFFFFBBBBUUUU"
                        "LRRRLRRRLRRRUUDBLUUULUUULDDDLBBBDBFFDBFFDBFFDBFF");
}

TEST(r_u_has_order_105)
{
    Cube cube = cube_solved(4);
    const Moves *moves = moves_of("R U");
    for (int times = 1; times <= 105; times++) {
        cube_apply(&cube, moves->turns, moves->count);
        assert_int_equal(cube_is_solved(&cube), times == 105);
    }
}

TEST(length_is_in_outer_block_turns)
{
    const Moves *moves = moves_of("R Rw 3Rw x 2R 2-3Rw 4R");
    assert_int_equal(moves_length(moves->turns, moves->count, 4), 1 + 1 + 1 + 0 + 2 + 2 + 1);
}

TEST(an_appended_turn_merges_past_its_axis_but_not_into_fixed_turns)
{
    static const struct {
        const char *moves;
        int fixed;
        const char *merged;
    } cases[] = {{"R L R", 0, "R2 L"},
                 {"U R L R' U", 0, "U L U"},
                 {"U R R' U", 0, "U2"},
                 {"R Rw 2R", 0, "R Rw 2R"},
                 {"R L R L", 1, "R L2 R"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Moves *moves = moves_of(cases[i].moves);
        Turn turns[8];
        int count = 0;
        for (int j = 0; j < moves->count; j++)
            count = moves_append(turns, cases[i].fixed, count, moves->turns[j]);
        moves = moves_of(cases[i].merged);
        assert_int_equal(count, moves->count);
        assert_memory_equal(turns, moves->turns, (size_t)count * sizeof *turns);
    }
}

TEST(a_turn_under_a_symmetry_is_its_conjugate)
{
    Random random = {.state = 1};
    for (int i = 0; i < 2000; i++) {
        const int size = 2 + i % 3;
        const Turn turn = random_turn(&random, size);
        const Symmetry symmetry = (Symmetry)(i % SYMMETRY_COUNT);
        const int sticker = random_below(&random, sticker_count(size));
        assert_int_equal(
            symmetry_move_sticker(symmetry, size, turn_move_sticker(turn, size, sticker)),
            turn_move_sticker(turn_conjugate(turn, symmetry), size,
                              symmetry_move_sticker(symmetry, size, sticker)));
    }
}

TEST(twists_do_what_the_moves_do_but_for_a_rotation)
{
    Random random = {.state = 2};
    for (int i = 0; i < 300; i++) {
        const int size = 2 + i % 3;
        Turn turns[12];
        Twist twists[12];
        for (int k = 0; k < 12; k++)
            turns[k] = random_turn(&random, size);
        Cube expected = cube_solved(size);
        Cube twisted = expected;
        cube_apply(&expected, turns, 12);
        const int count = moves_to_twists(turns, 12, size, twists);
        for (int k = 0; k < count; k++) {
            assert_true(k == 0 || twists[k].axis != twists[k - 1].axis);
            for (int cut = 0; cut < size - 1; cut++)
                cube_turn(&twisted, turn_make(face_on(twists[k].axis, 1), 1, cut + 1,
                                              twists[k].quarters[cut]));
        }
        int matches = 0;
        for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
            Cube turned = twisted;
            cube_rotate(&turned, (Symmetry)rotation);
            matches += memcmp(turned.colour, expected.colour, (size_t)sticker_count(size)) == 0;
        }
        assert_int_equal(matches, 1);
    }
}

TEST(moves_that_cancel_leave_no_twist)
{
    const Moves *moves = moves_of("R U F x U' x' U' R' Lw Rw'");
    Twist twists[10];
    assert_int_equal(moves_to_twists(moves->turns, moves->count, 4, twists), 0);
}

TEST(permutations_are_ranked_in_order)
{
    for (uint32_t rank = 0; rank < 720; rank++) {
        uint8_t items[6];
        permutation_unrank(rank, items, 6);
        assert_int_equal(permutation_rank(items, 6), rank);
    }
    assert_int_equal(permutation_rank((const uint8_t[]){2, 0, 1}, 3), 4);
    assert_int_equal(permutation_parity((const uint8_t[]){2, 0, 1}, 3), 0);
    assert_int_equal(permutation_parity((const uint8_t[]){2, 1, 0}, 3), 1);
}

RUN_TESTS(CASE(moves_give_the_known_states), CASE(r_u_has_order_105),
          CASE(length_is_in_outer_block_turns),
          CASE(an_appended_turn_merges_past_its_axis_but_not_into_fixed_turns),
          CASE(a_turn_under_a_symmetry_is_its_conjugate),
          CASE(twists_do_what_the_moves_do_but_for_a_rotation),
          CASE(moves_that_cancel_leave_no_twist), CASE(permutations_are_ranked_in_order))
