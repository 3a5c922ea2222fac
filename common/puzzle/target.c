// Turns the problem of reaching a target into that of solving, by finding each piece's place in the
// target.
#include "common/puzzle/target.h"

#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"

// If the target's slot `to` holds the piece that the cube has in slot `from`, names that piece's
// stickers in `relabelled`, and returns true.
static bool match_piece(const Cube *cube, const Cube *target, const Orbit *orbit, int from, int to,
                        Cube *relabelled)
{
    for (int twist = 0; twist < orbit->twists; twist++) {
        int facet = 0;
        for (; facet < orbit->facets; facet++) {
            const int own = orbit->sticker[from][facet];
            const int goal = orbit->sticker[to][(facet + twist) % orbit->facets];
            if (cube->colour[own] != target->colour[goal])
                break;
            relabelled->colour[own] = (uint8_t)sticker_face(cube->size, goal);
        }
        if (facet == orbit->facets)
            return true;
    }
    return false;
}

// Returns whether every piece has a place in the target.
static bool match_cube(const Cube *cube, const Cube *target, Cube *relabelled)
{
    *relabelled = *cube;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = orbit_of(cube->size, kind);
        for (int from = 0; from < orbit->slots; from++) {
            int to = 0;
            while (to < orbit->slots && !match_piece(cube, target, orbit, from, to, relabelled))
                to++;
            if (to == orbit->slots)
                return false;
        }
    }
    return true;
}

bool target_has_same_colours(const Cube *cube, const Cube *target)
{
    return match_cube(cube, target, &(Cube){0});
}

Cube target_in_colours_of(const Cube *cube, const Cube *target)
{
    if (target_has_same_colours(cube, target))
        return *target;
    Cube by_face = *cube;
    Cube pattern = *target;
    legality_name_colours_by_face(&by_face, &(Error){0});
    legality_name_colours_by_face(&pattern, &(Error){0});
    uint8_t colour_of_face[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        colour_of_face[by_face.colour[sticker]] = cube->colour[sticker];
    cube_recolour(&pattern, colour_of_face);
    return pattern;
}

bool target_has_plain_centres(const Cube *target)
{
    const Orbit *centres = orbit_of(target->size, ORBIT_CENTRES);
    for (int slot = 0; slot < centres->slots; slot++) {
        const int first = slot - slot % (centres->slots / FACE_COUNT);
        if (target->colour[centres->sticker[slot][0]] != target->colour[centres->sticker[first][0]])
            return false;
    }
    return true;
}

Cube target_relabel(const Cube *cube, const Cube *target)
{
    const Cube goal = target_in_colours_of(cube, target);
    Cube relabelled;
    match_cube(cube, &goal, &relabelled);
    return relabelled;
}

bool target_is_reached(const Cube *cube, const Cube *target)
{
    if (!target)
        return cube_is_solved(cube);
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube held = *target;
        cube_rotate(&held, rotation);
        if (cube_equals_up_to_colours(cube, &held))
            return true;
    }
    return false;
}
