// The tests of a scrambled cube: its distance, its stickers, its solution, and where it came from.
#include "controller/history/scrambled.h"

#include "common/puzzle/target.h"
#include "common/puzzle/text/notation.h"

#include <string.h>

// By size: a solution of fewer moves shows that the cube was not a random one. About one random
// 3x3x3 in 75,000 has such a solution, and far fewer 4x4x4s. A 2x2x2 has only the least distance.
static const int PLAUSIBLE_MOVES[SIZE_LARGEST + 1] = {[3] = 14, [4] = 30};

bool scrambled_read_cube(const char *state, Cube *cube)
{
    *cube = (Cube){0};
    if (!state)
        return false;
    const size_t length = strspn(state, FACE_LETTERS);
    for (int size = 2; size <= SIZE_LARGEST; size++)
        if (length == (size_t)sticker_count(size) && !state[length])
            cube->size = size;
    for (size_t i = 0; cube->size && i < length; i++)
        cube->colour[i] = (uint8_t)face_from_letter(state[i]);
    return cube->size != 0;
}

bool scrambled_read_route(const char *state, const char *moves, CubeRoute *route)
{
    Moves parsed;
    if (!moves || !scrambled_read_cube(state, &route->scrambled) ||
        !notation_parse(moves, route->scrambled.size, LOWERCASE_UNSAID, &parsed, &(Error){0}) ||
        parsed.count > SCRAMBLE_MAX)
        return false;
    route->moves.count = parsed.count;
    memcpy(route->moves.turns, parsed.turns, (size_t)parsed.count * sizeof(Turn));
    return true;
}

// Returns one and the same cube for all ways of holding this one and of naming its colours.
static Cube standard_form(const Cube *cube)
{
    Cube least = {0};
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube held = *cube;
        cube_rotate(&held, (Symmetry)rotation);
        cube_canonicalise_colours(&held);
        if (!rotation || memcmp(held.colour, least.colour, (size_t)sticker_count(cube->size)) < 0)
            least = held;
    }
    return least;
}

bool scrambled_is_same(const Cube *cube, const Cube *other)
{
    return cube->size == other->size && target_is_reached(cube, other);
}

// A robot may make two turns of one axis in either order, so a stop may leave the cube beside the
// route. Every cube on the route is also beside the next one.
bool scrambled_is_part_way(const Cube *cube, const CubeRoute *route)
{
    if (cube->size != route->scrambled.size || scrambled_is_same(cube, &route->scrambled))
        return false;
    Cube beside[SCRAMBLE_NEIGHBOURS_MAX];
    const int count = scramble_neighbours(cube, beside);
    for (int i = 0; i < count; i++)
        beside[i] = standard_form(&beside[i]);
    Cube on_route = route->scrambled;
    for (int move = 0; move < route->moves.count; move++) {
        cube_turn(&on_route, route->moves.turns[move]);
        const Cube form = standard_form(&on_route);
        for (int i = 0; i < count; i++)
            if (cube_equals_up_to_colours(&beside[i], &form))
                return true;
    }
    return false;
}

static bool check_scrambled(const ScrambleFacts *facts, Error *error)
{
    const Cube *cube = &facts->cube;
    const int distance = scramble_distance(cube);
    if (distance == 0)
        return FAIL(error, ERROR_INPUT, "it was already solved");
    if (distance < scramble_least_distance(cube->size))
        return FAIL(error, ERROR_INPUT, "it was %d move%s from solved", distance,
                    distance == 1 ? "" : "s");
    if (facts->is_drawn)
        return true;
    const Cube due = facts->given ? scramble_result(facts->given, cube->size) : *cube;
    if (facts->given && !scrambled_is_same(cube, &due))
        return FAIL(error, ERROR_INPUT, "it did not match its scramble");
    if (facts->is_part_way)
        return FAIL(error, ERROR_INPUT, "an unfinished solve or scramble left it");
    if (facts->solved_in && facts->solved_in < PLAUSIBLE_MOVES[cube->size])
        return FAIL(error, ERROR_INPUT, "it was solved in only %d moves", facts->solved_in);
    if (scramble_is_orderly(cube))
        return FAIL(error, ERROR_INPUT, "too many neighbouring stickers matched");
    return true;
}

TextExcerpt scrambled_find_fault(const ScrambleFacts *facts)
{
    Error fault;
    return text_quote(!facts->cube.size || check_scrambled(facts, &fault) ? "" : fault.message);
}
