// The solver's move numbers, derived from the cube's geometry.
#include "solver/coordinates/move_set.h"

Turn move_to_turn(int move)
{
    const int quarters = move % 3 + 1;
    if (move >= MOVE_COUNT)
        return turn_make(face_on((Axis)((move - MOVE_COUNT) / 3), -1), 1, 2, quarters);
    const int kind = move % 9 / 3;
    return turn_make(face_on((Axis)(move / 9), kind == 2 ? -1 : 1), 1, kind == 0 ? 2 : 1, quarters);
}

int move_from_turn(Turn turn)
{
    const int axis = (int)face_axis(turn.face);
    const bool positive = face_side(turn.face) > 0;
    if (turn.last == 2)
        return (positive ? 9 * axis : MOVE_COUNT + 3 * axis) + turn.quarters - 1;
    return 9 * axis + (positive ? 3 : 6) + turn.quarters - 1;
}

int move_conjugate(int move, Symmetry symmetry)
{
    return move_from_turn(turn_conjugate(move_to_turn(move), symmetry));
}

int moves_pick(MoveMask moves, int index)
{
    for (; index > 0; index--)
        moves &= moves - 1;
    return __builtin_ctz(moves);
}

Symmetry axis_cycle(int axis_rotation)
{
    const Symmetry third = symmetry_compose(symmetry_about(FACE_U, -1), symmetry_about(FACE_R, -1));
    Symmetry cycle = 0;
    for (int done = 0; done < axis_rotation; done++)
        cycle = symmetry_compose(cycle, third);
    return cycle;
}
