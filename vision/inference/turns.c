// Converts between the stickers of a cube and those of its turned pictures.
#include "vision/inference/turns.h"

#include <math.h>
#include <string.h>

bool turns_are_upright(FaceTurns turns)
{
    return memcmp(&turns, &(FaceTurns){0}, sizeof turns) == 0;
}

// That all six are upright is taken to be as likely as all other ways together.
double turns_cost(FaceTurns turns)
{
    return turns_are_upright(turns) ? 0 : log(pow(4, FACE_COUNT) - 1);
}

int turns_seen_at(int size, int sticker, int quarters)
{
    int place = sticker % (size * size);
    const int first = sticker - place;
    for (int i = 0; i < quarters; i++)
        place = (size - 1 - place % size) * size + place / size;
    return first + place;
}

static int seen_at(int size, int sticker, FaceTurns turns)
{
    return turns_seen_at(size, sticker, turns.quarters[sticker_face(size, sticker)]);
}

Cube turns_as_seen(const Cube *cube, FaceTurns turns)
{
    Cube seen = *cube;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        seen.colour[seen_at(cube->size, sticker, turns)] = cube->colour[sticker];
    return seen;
}

int turns_period(const Cube *cube, Face face)
{
    FaceTurns turns = {0};
    for (turns.quarters[face] = 1; turns.quarters[face] < 4; turns.quarters[face] *= 2)
        if (memcmp(turns_as_seen(cube, turns).colour, cube->colour, sizeof cube->colour) == 0)
            break;
    return turns.quarters[face];
}
