// The room's light. The ranges are chosen by eye, to look like a real robot's frames.
#include "twin/camera/realistic/room.h"

static Vector3 random_vector(Random *random, double most)
{
    Vector3 vector;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        vector.at[axis] = random_between(random, -most, most);
    return vector;
}

// Puts a window where the eye sees it reflected in a random point of the face. The reflection is
// larger than a sticker.
static RoomWindow choose_window(Vector3 eye, int size, Face face, Random *random)
{
    const Axis axis = face_axis(face);
    Vector3 point = random_vector(random, size);
    point.at[axis] = face_side(face) * size;
    Vector3 direction = vector_add_scaled(point, -1, eye);
    const double distance = sqrt(vector_dot(direction, direction));
    direction.at[axis] = -direction.at[axis];
    RoomWindow window = {.direction = vector_normalise(direction)};
    const Vector3 across = vector_normalise(vector_cross(direction, random_vector(random, 1)));
    window.across = vector_scale(distance / random_between(random, 1.5, 3.2), across);
    window.along = vector_scale(distance / random_between(random, 1.1, 2),
                                vector_cross(window.direction, across));
    window.brightness = random_between(random, 0.08, 0.3);
    return window;
}

Room room_choose(Vector3 eye, int size, Random *random)
{
    Room room = {.lamp = vector_add_scaled(eye, size, random_vector(random, 2.5))};
    room.sheen = random_between(random, 0.01, 0.06);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        room.lamp_share[face] = random_between(random, 0.25, 0.7);
        room.daylight_share[face] = random_between(random, 0.12, 0.6);
        if (face_side(face) * eye.at[face_axis(face)] > size)
            for (int i = 0; i < WINDOWS_PER_FACE; i++)
                room.windows[room.window_count++] = choose_window(eye, size, face, random);
    }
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

double room_reflection(const Room *room, Vector3 direction)
{
    double brightest = 0;
    for (const RoomWindow *window = room->windows; window < room->windows + room->window_count;
         window++) {
        const double across = vector_dot(window->across, direction);
        const double along = vector_dot(window->along, direction);
        if (fabs(across) > 1 || fabs(along) > 1 || vector_dot(window->direction, direction) < 0)
            continue;
        brightest =
            fmax(brightest, window->brightness * soft_step(1 - fabs(across)) *
                                soft_step(1 - fabs(along)) * soft_step(fabs(across - 0.5) - 0.03));
    }
    return room->sheen + brightest;
}
