// Tests that the twin's cubelets make moves just as the models in common/puzzle/ do.
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "twin/physics/cubelets.h"

TEST(rotation_matrices_and_stickers_agree)
{
    Random random = {.state = 1};
    for (int size = 2; size <= 4; size++) {
        Cube cube = pieces_random_cube(size, &random);
        Cubelets cubelets = cubelets_from_cube(&cube);
        for (int i = 0; i < 200; i++) {
            const Turn turn = random_turn(&random, size);
            cubelets_turn(&cubelets, turn);
            cube_turn(&cube, turn);
            assert_memory_equal(cubelets_to_cube(&cubelets).colour, cube.colour,
                                (size_t)sticker_count(size));
        }
    }
}

static bool points_are_equal(Point one, Point other)
{
    return memcmp(one.at, other.at, sizeof one.at) == 0;
}

static bool is_rotated_by(const Cubelet *cubelet, Symmetry rotation)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        Point unit = {0};
        unit.at[axis] = 1;
        if (!points_are_equal(cubelet_move_point(cubelet, unit),
                              symmetry_move_point(rotation, unit)))
            return false;
    }
    return true;
}

// Reads a Domino back from its cubelets.
static Domino domino_of(const Cubelets *cubelets)
{
    Domino domino = {0};
    for (uint8_t piece = 0; piece < DOMINO_SLOTS; piece++) {
        const Cubelet *cubelet = &cubelets->items[piece];
        Point outer_side = cubelet_move_point(cubelet, cubelet->home);
        outer_side.at[AXIS_Y] += outer_side.at[AXIS_Y] > 0 ? 1 : -1;
        for (int slot = 0; slot < DOMINO_SLOTS; slot++)
            if (points_are_equal(domino_slot_point(slot), outer_side))
                domino.piece[slot] = piece;
        if (piece % DOMINO_LAYER != DOMINO_CENTRE)
            continue;
        for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++)
            if (is_rotated_by(cubelet, rotation))
                domino.centre[piece / DOMINO_LAYER] = rotation;
    }
    return domino;
}

TEST(rotation_matrices_and_pieces_agree_on_a_domino_with_pictures)
{
    Random random = {.state = 2};
    Domino domino = domino_random(true, &random);
    Cubelets cubelets = cubelets_from_domino(&domino);
    for (int i = 0; i < 400; i++) {
        Turn turn = random_turn(&random, DOMINO_WIDTH);
        turn.quarters = face_axis(turn.face) == AXIS_Y ? turn.quarters : 2;
        cubelets_turn(&cubelets, turn);
        domino_apply(&domino, &turn, 1);
        const Domino seen = domino_of(&cubelets);
        assert_memory_equal(seen.piece, domino.piece, sizeof seen.piece);
        assert_memory_equal(seen.centre, domino.centre, sizeof seen.centre);
    }
}

RUN_TESTS(CASE(rotation_matrices_and_stickers_agree),
          CASE(rotation_matrices_and_pieces_agree_on_a_domino_with_pictures))
