// Turns and compares cubes of stickers.
#include "common/puzzle/cube.h"

#include <string.h>

const uint8_t CUBE_STANDARD_RGB[COLOUR_COUNT][3] = {
    {235, 235, 235}, {190, 25, 35}, {20, 160, 70}, {240, 215, 30}, {250, 115, 20}, {20, 75, 190},
};

Cube cube_solved(int size)
{
    Cube cube = {.size = size};
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        cube.colour[sticker] = (uint8_t)sticker_face(size, sticker);
    return cube;
}

bool cube_is_solved(const Cube *cube)
{
    const Cube solved = cube_solved(cube->size);
    return cube_equals_up_to_colours(cube, &solved);
}

bool cube_equals_up_to_colours(const Cube *cube, const Cube *other)
{
    Cube first = *cube;
    Cube second = *other;
    cube_canonicalise_colours(&first);
    cube_canonicalise_colours(&second);
    return first.size == second.size &&
           memcmp(first.colour, second.colour, (size_t)sticker_count(first.size)) == 0;
}

void cube_turn(Cube *cube, Turn turn)
{
    const Cube before = *cube;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        cube->colour[turn_move_sticker(turn, cube->size, sticker)] = before.colour[sticker];
}

void cube_apply(Cube *cube, const Turn *turns, int count)
{
    for (int i = 0; i < count; i++)
        cube_turn(cube, turns[i]);
}

void cube_rotate(Cube *cube, Symmetry rotation)
{
    const Cube before = *cube;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        cube->colour[symmetry_move_sticker(rotation, cube->size, sticker)] = before.colour[sticker];
}

void cube_recolour(Cube *cube, const uint8_t new_colour[COLOUR_COUNT])
{
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        cube->colour[sticker] = new_colour[cube->colour[sticker]];
}

void cube_canonicalise_colours(Cube *cube)
{
    uint8_t order[COLOUR_COUNT] = {0}; // from 1; 0 while unseen
    uint8_t seen = 0;
    const int count = sticker_count(cube->size);
    for (int sticker = 0; sticker < count; sticker++) {
        uint8_t *place = &order[cube->colour[sticker]];
        if (!*place)
            *place = ++seen;
        cube->colour[sticker] = (uint8_t)(*place - 1);
    }
}

Cube cube_expand_to_4x4x4(const Cube *cube)
{
    static const int source[] = {0, 1, 1, 2};
    Cube expanded = {.size = 4};
    for (int sticker = 0; sticker < sticker_count(4); sticker++)
        expanded.colour[sticker] =
            cube->colour[9 * (sticker / 16) + 3 * source[sticker / 4 % 4] + source[sticker % 4]];
    return expanded;
}

Cube cube_reduce(const Cube *cube)
{
    static const int kept[] = {0, 1, 3};
    Cube reduced = {.size = 3};
    uint8_t home[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(3); sticker++) {
        const int face = sticker / 9;
        reduced.colour[sticker] =
            cube->colour[16 * face + 4 * kept[sticker / 3 % 3] + kept[sticker % 3]];
        if (sticker % 9 == 4)
            home[reduced.colour[sticker]] = (uint8_t)face;
    }
    cube_recolour(&reduced, home);
    return reduced;
}
