// Scrambles, made by undoing a solution.
#include "solver/scramble.h"

#include <string.h>

static void add_inverse(const Solution *solution, Scramble *scramble)
{
    for (int i = solution->length - 1; i >= 0; i--)
        scramble->turns[scramble->count++] = turn_inverse(solution->turns[i]);
}

Scramble scramble_undoing(const Solution *solution)
{
    Scramble scramble = {0};
    add_inverse(solution, &scramble);
    return scramble;
}

Scramble scramble_from_solution(const Cube *cube, const Solution *solution)
{
    Cube solved = *cube;
    cube_apply(&solved, solution->turns, solution->length);
    Scramble scramble = {0};
    // A choice is two digits in base 12, each an axis and 0 to 3 quarter turns of the whole cube.
    // Choices with fewer rotations come first.
    for (int choice = 0; choice < 12 * 12; choice++) {
        Cube held = cube_solved(cube->size);
        scramble.count = 0;
        for (int rest = choice; rest; rest /= 12)
            if (rest % 4)
                scramble.turns[scramble.count++] =
                    turn_make((Face)(rest % 12 / 4), 1, cube->size, rest % 4);
        cube_apply(&held, scramble.turns, scramble.count);
        if (memcmp(held.colour, solved.colour, (size_t)sticker_count(cube->size)) == 0)
            break;
    }
    add_inverse(solution, &scramble);
    return scramble;
}
