// The room's light. The ranges are chosen by eye, to look like a real robot's frames.
#include "twin/camera/realistic/room.h"

// The lamp's highlight fades out at this cosine from its middle. It is wide, since the rounded
// edges that catch it are worn.
static const double HIGHLIGHT_COSINE = 0.99;

static Vector3 random_vector(Random *random, double most)
{
    Vector3 vector;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        vector.at[axis] = random_between(random, -most, most);
    return vector;
}

// Puts a window where the eye sees it reflected in a random point of the face. The reflection is
// larger than a sticker.
static RoomWindow choose_window(Vector3 eye, int size, Face face, Reflection reflection,
                                Random *random)
{
    const Axis axis = face_axis(face);
    Vector3 point = random_vector(random, size);
    point.at[axis] = face_side(face) * size;
    Vector3 direction = vector_add_scaled(point, -1, eye);
    const double distance = sqrt(vector_dot(direction, direction));
    direction.at[axis] = -direction.at[axis];
    RoomWindow window = {.direction = vector_normalise(direction), .reflection = reflection};
    const Vector3 across = vector_normalise(vector_cross(direction, random_vector(random, 1)));
    window.across = vector_scale(distance / random_between(random, 1.5, 3.2), across);
    window.along = vector_scale(distance / random_between(random, 1.1, 2),
                                vector_cross(window.direction, across));
    return window;
}

// The faces that the eye sees share the windows. Every third window stands for a person near the
// robot, whose colour changes.
static void choose_windows(Room *room, Vector3 eye, int size, Random *random)
{
    Face seen[FACE_COUNT];
    int seen_count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (face_side(face) * eye.at[face_axis(face)] > size)
            seen[seen_count++] = face;
    for (int i = 0; i < WINDOW_COUNT; i++) {
        Reflection reflection = {(Material)(MATERIAL_WINDOW + i),
                                 random_between(random, 0.08, 0.24)};
        if (i % 3 == 0)
            reflection = (Reflection){MATERIAL_PASSER_BY, MIRRORED_SHARE};
        room->windows[i] =
            choose_window(eye, size, seen[i * seen_count / WINDOW_COUNT], reflection, random);
    }
}

Room room_choose(Vector3 eye, int size, Random *random)
{
    Room room = {.lamp = vector_add_scaled(eye, size, random_vector(random, 2.5))};
    room.lamp_direction = vector_normalise(room.lamp);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        room.lamp_share[face] = random_between(random, 0.12, 0.5);
        room.daylight_share[face] = random_between(random, 0.12, 0.5);
        room.sheen[face] = random_between(random, 0.02, 0.08);
    }
    choose_windows(&room, eye, size, random);
    return room;
}

// Mixes the shares of the three faces that a normal lies between.
static double share_at(const double shares[FACE_COUNT], Vector3 normal)
{
    double share = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const double facing = face_side(face) * normal.at[face_axis(face)];
        share += facing > 0 ? facing * facing * shares[face] : 0;
    }
    return share;
}

double room_lamp_at(const Room *room, Vector3 point, Vector3 normal)
{
    const Vector3 to_lamp = vector_add_scaled(room->lamp, -1, point);
    return share_at(room->lamp_share, normal) * 0.8 * vector_dot(room->lamp, room->lamp) /
           vector_dot(to_lamp, to_lamp);
}

double room_daylight_at(const Room *room, Vector3 normal)
{
    return share_at(room->daylight_share, normal);
}

// Returns 0 below 0, and rises to 1 over a short way.
static double soft_step(double value)
{
    return value < 0 ? 0 : value > 0.12 ? 1 : value / 0.12;
}

static double window_brightness(const RoomWindow *window, Vector3 direction)
{
    const double across = vector_dot(window->across, direction);
    const double along = vector_dot(window->along, direction);
    if (fabs(across) > 1 || fabs(along) > 1 || vector_dot(window->direction, direction) < 0)
        return 0;
    return window->reflection.brightness * soft_step(1 - fabs(across)) *
           soft_step(1 - fabs(along)) * soft_step(fabs(across - 0.5) - 0.03);
}

// Where reflections overlap, the brightest is taken.
Reflection room_reflection(const Room *room, Face face, Vector3 direction)
{
    const double highlight =
        (vector_dot(room->lamp_direction, direction) - HIGHLIGHT_COSINE) / (1 - HIGHLIGHT_COSINE);
    Reflection brightest = {MATERIAL_WALL + face, room->sheen[face]};
    if (highlight > 0 && pow(highlight, 8) > brightest.brightness)
        brightest = (Reflection){MATERIAL_LAMP, pow(highlight, 8)};
    for (int i = 0; i < WINDOW_COUNT; i++) {
        const double brightness = window_brightness(&room->windows[i], direction);
        if (brightness > brightest.brightness)
            brightest = (Reflection){room->windows[i].reflection.material, brightness};
    }
    return brightest;
}
