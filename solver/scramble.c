// Draws random cubes, and finds scrambles for them by undoing the solution of another cube.
#include "solver/scramble.h"

#include "common/puzzle/pieces.h"

#include <string.h>
#include <xxhash.h>

enum { DETOUR_TURNS = 5 };
// No 2x2x2 needs more moves than this, so a longer scramble is never a shortest solution undone.
enum { DIAMETER_2X2X2 = 11 };

// By size: the fewest matching pairs of neighbouring stickers that make a cube orderly. Fewer than
// one random cube in 100,000 has so many. A solved 3x3x3 has 72, and a solved 4x4x4 has 144.
static const int ORDERLY_PAIRS[SIZE_LARGEST + 1] = {[3] = 30, [4] = 47};

int scramble_least_distance(int size)
{
    return size == 2 ? 4 : 2;
}

// U, R and F are enough, since a turn of the opposite block differs only by a rotation.
int scramble_neighbours(const Cube *cube, Cube neighbours[SCRAMBLE_NEIGHBOURS_MAX])
{
    const int count = 9 * (cube->size - 1);
    for (int i = 0; i < count; i++) {
        neighbours[i] = *cube;
        cube_turn(&neighbours[i], turn_make((Face)(i % 3), 1, 1 + i / 9, 1 + i / 3 % 3));
    }
    return count;
}

static bool is_within(const Cube *cube, int moves)
{
    if (cube_is_solved(cube))
        return true;
    Cube neighbours[SCRAMBLE_NEIGHBOURS_MAX];
    const int count = moves ? scramble_neighbours(cube, neighbours) : 0;
    for (int i = 0; i < count; i++)
        if (is_within(&neighbours[i], moves - 1))
            return true;
    return false;
}

int scramble_distance(const Cube *cube)
{
    if (cube->size > 2 && !scramble_is_orderly(cube)) // one move leaves most pairs matching
        return scramble_least_distance(cube->size);
    int moves = 0;
    while (moves < scramble_least_distance(cube->size) && !is_within(cube, moves))
        moves++;
    return moves;
}

Cube scramble_draw_cube(int size, Random *random)
{
    for (;;) {
        const Cube cube = pieces_random_cube(size, random);
        if (scramble_distance(&cube) == scramble_least_distance(size))
            return cube;
    }
}

bool scramble_is_orderly(const Cube *cube)
{
    const int size = cube->size;
    int pairs = 0;
    for (int i = 0; i < sticker_count(size); i++) {
        pairs += i % size > 0 && cube->colour[i] == cube->colour[i - 1];
        pairs += i / size % size > 0 && cube->colour[i] == cube->colour[i - size];
    }
    return ORDERLY_PAIRS[size] && pairs >= ORDERLY_PAIRS[size];
}

Scramble scramble_undoing(const Turn *turns, int count)
{
    Scramble scramble = {.count = count};
    for (int i = 0; i < count; i++)
        scramble.turns[i] = turn_inverse(turns[count - 1 - i]);
    return scramble;
}

Cube scramble_result(const Scramble *scramble, int size)
{
    Cube cube = cube_solved(size);
    cube_apply(&cube, scramble->turns, scramble->count);
    return cube;
}

// Returns up to two rotations that turn a solved cube into this one, which is solved too.
static Scramble rotations_to(const Cube *solved)
{
    Scramble scramble = {0};
    // A choice is two digits in base 12, each an axis and 0 to 3 quarter turns of the whole cube.
    // Choices with fewer rotations come first.
    for (int choice = 0; choice < 12 * 12; choice++) {
        scramble.count = 0;
        for (int rest = choice; rest; rest /= 12)
            if (rest % 4)
                scramble.turns[scramble.count++] =
                    turn_make((Face)(rest % 12 / 4), 1, solved->size, rest % 4);
        const Cube held = scramble_result(&scramble, solved->size);
        if (memcmp(held.colour, solved->colour, (size_t)sticker_count(solved->size)) == 0)
            return scramble;
    }
    return (Scramble){0}; // the cube has another colour scheme
}

static void add_turns(Scramble *scramble, const Scramble *more)
{
    for (int i = 0; i < more->count; i++)
        scramble->count = moves_append(scramble->turns, 0, scramble->count, more->turns[i]);
}

// Returns random turns of U, R and F, each about another axis than the one before.
static Scramble draw_detour(int size, int count, Random *random)
{
    Scramble detour = {.count = count};
    int face = random_below(random, 3);
    for (int i = 0; i < count; i++) {
        face = (face + 1 + random_below(random, 2)) % 3;
        const int layers = 1 + random_below(random, size / 2);
        detour.turns[i] = turn_make((Face)face, 1, layers, 1 + random_below(random, 3));
    }
    return detour;
}

// Gives the scramble that ends with the detour.
static bool find_by_way_of(const Scramble *detour, const Cube *cube, bool may_rotate,
                           CubeSolver *solve, void *context, Scramble *scramble, Error *error)
{
    const Scramble back = scramble_undoing(detour->turns, detour->count);
    Cube before = *cube;
    cube_apply(&before, back.turns, back.count);
    Solution solution;
    if (!solve(context, &before, &solution, error))
        return false;
    cube_apply(&before, solution.turns, solution.length);
    *scramble = may_rotate ? rotations_to(&before) : (Scramble){0};
    const Scramble route = scramble_undoing(solution.turns, solution.length);
    add_turns(scramble, &route);
    add_turns(scramble, detour);
    return true;
}

bool scramble_find(const Cube *cube, bool may_rotate, CubeSolver *solve, void *context,
                   Scramble *scramble, Error *error)
{
    const int size = cube->size;
    if (scramble_is_orderly(cube) || scramble_distance(cube) < scramble_least_distance(size))
        return find_by_way_of(&(Scramble){0}, cube, may_rotate, solve, context, scramble, error);
    // The cube seeds its detour, so that a seed draws the same cubes whatever is done with them.
    Random random = {.state = XXH3_64bits(cube->colour, (size_t)sticker_count(size))};
    for (int count = DETOUR_TURNS;; count++) {
        const Scramble detour = draw_detour(size, count, &random);
        if (!find_by_way_of(&detour, cube, may_rotate, solve, context, scramble, error))
            return false;
        Twist twists[SCRAMBLE_MAX];
        if (size > 2 ||
            moves_to_twists(scramble->turns, scramble->count, size, twists) > DIAMETER_2X2X2)
            return true;
    }
}
