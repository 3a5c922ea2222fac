// Sticker positions, and the symmetry group generated from two rotations and a mirror.
#include "common/puzzle/geometry.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

Axis face_axis(Face face)
{
    static const Axis axes[] = {AXIS_Y, AXIS_X, AXIS_Z};
    return axes[face % 3];
}

int face_side(Face face)
{
    return face < FACE_D ? 1 : -1;
}

Face face_on(Axis axis, int side)
{
    static const Face faces[] = {FACE_R, FACE_U, FACE_F};
    return side > 0 ? faces[axis] : face_opposite(faces[axis]);
}

Face face_opposite(Face face)
{
    return (Face)((face + 3) % FACE_COUNT);
}

Face face_from_letter(int letter)
{
    Face face = FACE_U;
    while (face < FACE_COUNT && FACE_LETTERS[face] != letter)
        face++;
    return face;
}

// In the usual net, the faces that a face's rows and columns run towards.
static const struct {
    Face down, right;
} NET[FACE_COUNT] = {
    [FACE_U] = {FACE_F, FACE_R}, [FACE_R] = {FACE_D, FACE_B}, [FACE_F] = {FACE_D, FACE_R},
    [FACE_D] = {FACE_B, FACE_R}, [FACE_L] = {FACE_D, FACE_F}, [FACE_B] = {FACE_D, FACE_L},
};

static int height_towards(Point point, Face face)
{
    return point.at[face_axis(face)] * face_side(face);
}

static void set_height(Point *point, Face face, int height)
{
    point->at[face_axis(face)] = height * face_side(face);
}

static Face face_of_point(Point point)
{
    Axis longest = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXIS_COUNT; axis++)
        if (abs(point.at[axis]) > abs(point.at[longest]))
            longest = axis;
    return face_on(longest, point.at[longest]);
}

int sticker_count(int size)
{
    return FACE_COUNT * size * size;
}

Face sticker_face(int size, int sticker)
{
    return (Face)(sticker / (size * size));
}

Point sticker_point(int size, int sticker)
{
    const Face face = sticker_face(size, sticker);
    Point point = {0};
    set_height(&point, face, size);
    set_height(&point, NET[face].down, 2 * (sticker / size % size) + 1 - size);
    set_height(&point, NET[face].right, 2 * (sticker % size) + 1 - size);
    return point;
}

int sticker_at(int size, Point point)
{
    const Face face = face_of_point(point);
    const int row = (height_towards(point, NET[face].down) + size - 1) / 2;
    const int column = (height_towards(point, NET[face].right) + size - 1) / 2;
    return ((int)face * size + row) * size + column;
}

int sticker_layer(int size, int sticker, Face face)
{
    const int layer = 1 + (size - height_towards(sticker_point(size, sticker), face)) / 2;
    return layer > size ? size : layer;
}

// A symmetry is known by where it takes each face.
typedef struct {
    uint8_t to[FACE_COUNT];
} FaceMap;

// The symmetry group and its multiplication table. It is constant once make_group has run.
static struct {
    FaceMap maps[SYMMETRY_COUNT];
    Symmetry product[SYMMETRY_COUNT][SYMMETRY_COUNT];
    Symmetry inverse[SYMMETRY_COUNT];
    Symmetry about[FACE_COUNT][4];
} group;

static FaceMap map_compose(FaceMap first, FaceMap second)
{
    for (int face = 0; face < FACE_COUNT; face++)
        first.to[face] = second.to[first.to[face]];
    return first;
}

static FaceMap quarter_map(Face face)
{
    const Face ring[] = {NET[face].right, NET[face].down, face_opposite(NET[face].right),
                         face_opposite(NET[face].down)};
    FaceMap map = {{0, 1, 2, 3, 4, 5}};
    for (int i = 0; i < 4; i++)
        map.to[ring[i]] = (uint8_t)ring[(i + 1) % 4];
    return map;
}

static Symmetry find_map(FaceMap map, int count)
{
    Symmetry found = 0;
    while (found < count && memcmp(&group.maps[found], &map, sizeof map) != 0)
        found++;
    return found;
}

// Finds the 24 rotations by a breadth-first search from quarter turns about U and R, which generate
// them all. Each rotation followed by one mirror gives the other 24 symmetries.
static void make_group(void)
{
    group.maps[0] = (FaceMap){{0, 1, 2, 3, 4, 5}};
    for (int known = 0, count = 1; known < count; known++)
        for (Face face = FACE_U; face <= FACE_R; face++) {
            const FaceMap next = map_compose(group.maps[known], quarter_map(face));
            if (find_map(next, count) == count)
                group.maps[count++] = next;
        }
    const FaceMap mirror = {{FACE_U, FACE_L, FACE_F, FACE_D, FACE_R, FACE_B}};
    for (int i = 0; i < ROTATION_COUNT; i++)
        group.maps[ROTATION_COUNT + i] = map_compose(group.maps[i], mirror);
    for (int first = 0; first < SYMMETRY_COUNT; first++)
        for (int second = 0; second < SYMMETRY_COUNT; second++) {
            const FaceMap both = map_compose(group.maps[first], group.maps[second]);
            group.product[first][second] = find_map(both, SYMMETRY_COUNT);
            if (group.product[first][second] == 0)
                group.inverse[first] = (Symmetry)second;
        }
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const Symmetry quarter = find_map(quarter_map(face), ROTATION_COUNT);
        for (int quarters = 1; quarters < 4; quarters++)
            group.about[face][quarters] = group.product[group.about[face][quarters - 1]][quarter];
    }
}

static void ensure_group(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_group);
}

Symmetry symmetry_about(Face face, int quarters)
{
    ensure_group();
    return group.about[face][quarters & 3];
}

Symmetry symmetry_compose(Symmetry first, Symmetry second)
{
    ensure_group();
    return group.product[first][second];
}

Symmetry symmetry_inverse(Symmetry symmetry)
{
    ensure_group();
    return group.inverse[symmetry];
}

Face symmetry_move_face(Symmetry symmetry, Face face)
{
    ensure_group();
    return group.maps[symmetry].to[face];
}

Point symmetry_move_point(Symmetry symmetry, Point point)
{
    Point moved = {0};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        set_height(&moved, symmetry_move_face(symmetry, face_on(axis, 1)), point.at[axis]);
    return moved;
}

int symmetry_move_sticker(Symmetry symmetry, int size, int sticker)
{
    return sticker_at(size, symmetry_move_point(symmetry, sticker_point(size, sticker)));
}
