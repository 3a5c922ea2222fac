// Converts between the stickers of a cube and those of its turned pictures.
#include "vision/inference/turns.h"

#include "common/puzzle/permutation.h"

#include <math.h>
#include <string.h>

// Up to rotation, 0 is on U and the lowest of the four beside it is on R.
void turns_arrangement(int arrangement, uint8_t on_face[FACE_COUNT])
{
    const uint8_t below = (uint8_t)(1 + arrangement / (3 * 2));
    uint8_t sides[4];
    for (int i = 0; i < 4; i++)
        sides[i] = (uint8_t)(i + 1 + (i + 1 >= below));
    uint8_t order[3];
    permutation_unrank((uint32_t)arrangement % (3 * 2), order, 3);
    memcpy(on_face,
           (uint8_t[]){0, sides[0], sides[1 + order[0]], below, sides[1 + order[1]],
                       sides[1 + order[2]]},
           FACE_COUNT);
}

void turns_pictures(FaceTurns turns, uint8_t pictures[FACE_COUNT])
{
    if (turns.order)
        turns_arrangement(turns.order - 1, pictures);
    else
        memcpy(pictures, (uint8_t[]){0, 1, 2, 3, 4, 5}, FACE_COUNT);
}

bool turns_are_upright(FaceTurns turns)
{
    return memcmp(&turns, &(FaceTurns){0}, sizeof turns) == 0;
}

// That all six are upright is taken to be as likely as all other ways together. Pictures without
// names have the same cost in every arrangement.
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

void turns_places(FaceTurns turns, int size, uint8_t places[STICKERS_MAX])
{
    const int area = size * size;
    uint8_t pictures[FACE_COUNT];
    turns_pictures(turns, pictures);
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const int picture = pictures[sticker / area];
        places[sticker] =
            (uint8_t)turns_seen_at(size, picture * area + sticker % area, turns.quarters[picture]);
    }
}

Cube turns_as_seen(const Cube *cube, FaceTurns turns)
{
    uint8_t places[STICKERS_MAX] = {0};
    turns_places(turns, cube->size, places);
    Cube seen = *cube;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        seen.colour[places[sticker]] = cube->colour[sticker];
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
