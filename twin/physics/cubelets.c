// The twin's model of a puzzle. A turn multiplies the rotation matrices of a layer's cubelets.
#include "twin/physics/cubelets.h"

#include <string.h>

static const RotationMatrix IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Point cubelet_move_point(const Cubelet *cubelet, Point at_home)
{
    Point moved = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            moved.at[row] += cubelet->rotation.at[row][column] * at_home.at[column];
    return moved;
}

static RotationMatrix multiply(const RotationMatrix *left, const RotationMatrix *right)
{
    RotationMatrix result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int i = 0; i < 3; i++)
                result.at[row][column] += left->at[row][i] * right->at[i][column];
    return result;
}

// Returns the matrix of so many right-handed quarter turns about an axis.
static RotationMatrix rotation_about(Axis axis, int quarters)
{
    static const int cosine[] = {1, 0, -1, 0};
    const unsigned a = (axis + 1) % AXIS_COUNT;
    const unsigned b = (axis + 2) % AXIS_COUNT;
    RotationMatrix rotation = IDENTITY;
    rotation.at[a][a] = rotation.at[b][b] = cosine[quarters & 3];
    rotation.at[b][a] = cosine[(quarters - 1) & 3];
    rotation.at[a][b] = -rotation.at[b][a];
    return rotation;
}

// Returns the cubelet that has this home, after adding an unpainted one if there is none.
static Cubelet *find_or_add(Cubelets *cubelets, Point home)
{
    for (int i = 0; i < cubelets->count; i++)
        if (memcmp(&cubelets->items[i].home, &home, sizeof home) == 0)
            return &cubelets->items[i];
    Cubelet *cubelet = &cubelets->items[cubelets->count++];
    *cubelet = (Cubelet){.home = home, .rotation = IDENTITY};
    memset(cubelet->paint, UNPAINTED, sizeof cubelet->paint);
    return cubelet;
}

Cubelets cubelets_from_cube(const Cube *cube)
{
    Cubelets cubelets = {.size = cube->size};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++) {
        const Face face = sticker_face(cube->size, sticker);
        Point home = sticker_point(cube->size, sticker);
        home.at[face_axis(face)] -= face_side(face);
        find_or_add(&cubelets, home)->paint[face] = cube->colour[sticker];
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
                cube.colour[sticker_at(cube.size, cubelet_move_point(cubelet, surface))] =
                    cubelet->paint[side];
        }
    return cube;
}

static RotationMatrix matrix_of(Symmetry symmetry)
{
    RotationMatrix rotation;
    for (int column = 0; column < 3; column++) {
        Point unit = {0};
        unit.at[column] = 1;
        for (int row = 0; row < 3; row++)
            rotation.at[row][column] = symmetry_move_point(symmetry, unit).at[row];
    }
    return rotation;
}

// Returns the rotation that has taken the piece in a slot there from its home. Of the rotations
// that keep the y axis, only one takes a corner or an edge to a given slot.
static Symmetry rotation_into_slot(const Domino *domino, int slot)
{
    const int piece = domino->piece[slot];
    if (piece % DOMINO_LAYER == DOMINO_CENTRE)
        return domino->centre[piece / DOMINO_LAYER];
    Symmetry rotation = 0;
    while (face_axis(symmetry_move_face(rotation, FACE_U)) != AXIS_Y ||
           domino_move_slot(rotation, piece) != slot)
        rotation++;
    return rotation;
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
        *cubelet = (Cubelet){.home = centre_of_slot(piece),
                             .rotation = matrix_of(rotation_into_slot(domino, slot))};
        memset(cubelet->paint, UNPAINTED, sizeof cubelet->paint);
        cubelet->paint[outer_side(piece)] = piece;
    }
    return cubelets;
}

int cubelet_layer(const Cubelets *cubelets, const Cubelet *cubelet, Axis axis)
{
    return (cubelet_move_point(cubelet, cubelet->home).at[axis] + cubelets->size - 1) / 2;
}

void cubelets_turn_layer(Cubelets *cubelets, Axis axis, int layer, int quarters)
{
    const RotationMatrix turn = rotation_about(axis, quarters);
    for (Cubelet *cubelet = cubelets->items; cubelet < cubelets->items + cubelets->count; cubelet++)
        if (cubelet_layer(cubelets, cubelet, axis) == layer)
            cubelet->rotation = multiply(&turn, &cubelet->rotation);
}

int cubelets_layer_quarters(int size, int layer, Turn turn)
{
    const int from_face = face_side(turn.face) > 0 ? size - layer : layer + 1;
    if (from_face < turn.first || from_face > turn.last)
        return 0;
    const int clockwise = turn.quarters == 3 ? -1 : turn.quarters;
    return -face_side(turn.face) * clockwise;
}

void cubelets_turn(Cubelets *cubelets, Turn turn)
{
    for (int layer = 0; layer < cubelets->size; layer++)
        cubelets_turn_layer(cubelets, face_axis(turn.face), layer,
                            cubelets_layer_quarters(cubelets->size, layer, turn));
}
