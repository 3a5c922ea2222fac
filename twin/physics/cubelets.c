// Turns cubelets by multiplying matrices. It shares no move logic with the sticker model.
#include "twin/physics/cubelets.h"

#include <string.h>

static const Rotation IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Point rotation_apply(const Rotation *rotation, Point point)
{
    Point moved = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            moved.at[row] += rotation->at[row][column] * point.at[column];
    return moved;
}

static Rotation product(const Rotation *left, const Rotation *right)
{
    Rotation result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int i = 0; i < 3; i++)
                result.at[row][column] += left->at[row][i] * right->at[i][column];
    return result;
}

static Rotation about(Axis axis, int quarters)
{
    static const int cosine[] = {1, 0, -1, 0};
    const unsigned a = (axis + 1) % AXIS_COUNT;
    const unsigned b = (axis + 2) % AXIS_COUNT;
    Rotation rotation = IDENTITY;
    rotation.at[a][a] = rotation.at[b][b] = cosine[quarters & 3];
    rotation.at[b][a] = cosine[(quarters - 1) & 3];
    rotation.at[a][b] = -rotation.at[b][a];
    return rotation;
}

Cubelets cubelets_from_cube(const Cube *cube)
{
    Cubelets cubelets = {.size = cube->size};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++) {
        const Face face = sticker_face(cube->size, sticker);
        Point home = sticker_point(cube->size, sticker);
        home.at[face_axis(face)] -= face_side(face);
        Cubelet *cubelet = cubelets.items;
        while (cubelet < cubelets.items + cubelets.count &&
               memcmp(&cubelet->home, &home, sizeof home) != 0)
            cubelet++;
        if (cubelet == cubelets.items + cubelets.count) {
            *cubelet = (Cubelet){home, IDENTITY, {0}};
            memset(cubelet->paint, UNPAINTED, sizeof cubelet->paint);
            cubelets.count++;
        }
        cubelet->paint[face] = cube->colour[sticker];
    }
    return cubelets;
}

Cube cubelets_to_cube(const Cubelets *cubelets)
{
    Cube cube = {.size = cubelets->size};
    for (const Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count;
         cubelet++)
        for (Face side = FACE_U; side < FACE_COUNT; side++) {
            Point surface = cubelet->home;
            surface.at[face_axis(side)] += face_side(side);
            if (cubelet->paint[side] != UNPAINTED)
                cube.colour[sticker_at(cube.size, rotation_apply(&cubelet->rotation, surface))] =
                    cubelet->paint[side];
        }
    return cube;
}

static Rotation matrix_of(Symmetry symmetry)
{
    Rotation rotation;
    for (int column = 0; column < 3; column++) {
        Point unit = {0};
        unit.at[column] = 1;
        for (int row = 0; row < 3; row++)
            rotation.at[row][column] = symmetry_move_point(symmetry, unit).at[row];
    }
    return rotation;
}

// Of the rotations that keep the y axis, only one takes a corner or an edge to a given slot.
static Symmetry way_to(const Domino *domino, int slot)
{
    const int piece = domino->piece[slot];
    if (piece % DOMINO_LAYER == DOMINO_CENTRE)
        return domino->centre[piece / DOMINO_LAYER];
    Symmetry way = 0;
    while (face_axis(symmetry_move_face(way, FACE_U)) != AXIS_Y ||
           domino_move_slot(way, piece) != slot)
        way++;
    return way;
}

static Face outer_side(int piece)
{
    return piece < DOMINO_LAYER ? FACE_U : FACE_D;
}

static Point centre_of_slot(int slot)
{
    Point point = domino_slot_point(slot);
    point.at[AXIS_Y] -= face_side(outer_side(slot));
    return point;
}

Cubelets cubelets_from_domino(const Domino *domino)
{
    Cubelets cubelets = {.size = DOMINO_WIDTH, .count = DOMINO_SLOTS};
    for (int slot = 0; slot < DOMINO_SLOTS; slot++) {
        const uint8_t piece = domino->piece[slot];
        Cubelet *cubelet = &cubelets.items[piece];
        *cubelet = (Cubelet){centre_of_slot(piece), matrix_of(way_to(domino, slot)), {0}};
        memset(cubelet->paint, UNPAINTED, sizeof cubelet->paint);
        cubelet->paint[outer_side(piece)] = piece;
    }
    return cubelets;
}

Domino cubelets_look_at_domino(const Cubelets *cubelets)
{
    Domino domino = {0};
    for (uint8_t piece = 0; piece < DOMINO_SLOTS; piece++) {
        const Cubelet *cubelet = &cubelets->items[piece];
        const Point at = rotation_apply(&cubelet->rotation, cubelet->home);
        for (int slot = 0; slot < DOMINO_SLOTS; slot++)
            if (memcmp(centre_of_slot(slot).at, at.at, sizeof at.at) == 0)
                domino.piece[slot] = piece;
        for (Symmetry way = 0; way < ROTATION_COUNT && piece % DOMINO_LAYER == DOMINO_CENTRE; way++)
            if (memcmp(matrix_of(way).at, cubelet->rotation.at, sizeof(Rotation)) == 0)
                domino.centre[piece / DOMINO_LAYER] = way;
    }
    return domino;
}

int cubelet_layer(const Cubelets *cubelets, const Cubelet *cubelet, Axis axis)
{
    return (rotation_apply(&cubelet->rotation, cubelet->home).at[axis] + cubelets->size - 1) / 2;
}

void cubelets_turn_layer(Cubelets *cubelets, Axis axis, int layer, int quarters)
{
    const Rotation turn = about(axis, quarters);
    for (Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count; cubelet++)
        if (cubelet_layer(cubelets, cubelet, axis) == layer)
            cubelet->rotation = product(&turn, &cubelet->rotation);
}

int cubelets_layer_quarters(int size, int layer, Turn turn)
{
    const int from_face = face_side(turn.face) > 0 ? size - layer : layer + 1;
    const int clockwise = turn.quarters == 3 ? -1 : turn.quarters;
    return from_face >= turn.first && from_face <= turn.last ? -face_side(turn.face) * clockwise
                                                             : 0;
}

void cubelets_turn(Cubelets *cubelets, Turn turn)
{
    for (int layer = 0; layer < cubelets->size; layer++)
        cubelets_turn_layer(cubelets, face_axis(turn.face), layer,
                            cubelets_layer_quarters(cubelets->size, layer, turn));
}
