// Where a camera of the twin and its lamp stand.
#include "twin/camera/placement.h"

#include "common/rig/cameras/visibility.h"
#include "twin/flaws.h"

#include <math.h>

// Returns a place in front of the camera's face, moved towards any other faces that it must see.
static Vector3 choose_eye(const RigCamera *settings, double distance, bool is_tilted,
                          Random *random)
{
    const Axis normal = face_axis(settings->face);
    Vector3 eye = {0};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        eye.at[axis] = axis == normal ? face_side(settings->face) * distance
                                      : distance * random_between(random, -0.12, 0.12);
    if (is_tilted && !settings->other_faces)
        eye.at[normal == AXIS_X ? AXIS_Z : AXIS_X] += distance * random_between(random, 0.3, 0.5);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (settings->other_faces >> face & 1)
            eye.at[face_axis(face)] += face_side(face) * distance;
    return eye;
}

// A camera that sees several faces stands farther off, and a tilted face needs more room.
static double zoom_of(const RigCamera *settings, bool is_tilted)
{
    if (settings->other_faces)
        return 1.4;
    return is_tilted ? 0.9 : 1;
}

static Viewpoint view_of_face(const RigCamera *settings, int size, bool is_tilted, Random *random)
{
    const double distance = size * random_between(random, 4.5, 5.5);
    const Vector3 eye = choose_eye(settings, distance, is_tilted, random);
    const int first_sticker = (int)settings->face * size * size;
    const Vector3 down_the_face =
        vector_add_scaled(vector_from_point(sticker_point(size, first_sticker + size)), -1,
                          vector_from_point(sticker_point(size, first_sticker)));
    double roll_quarters = settings->rotation + random_between(random, -0.06, 0.06);
    if (is_tilted)
        roll_quarters += random_between(random, 0.7, 3.3);
    const Vector3 down = vector_rotate(down_the_face, face_axis(settings->face),
                                       -face_side(settings->face) * roll_quarters);
    const double face_pixels = fmin(settings->width, settings->height) *
                               random_between(random, 0.6, 0.72) * zoom_of(settings, is_tilted);
    return viewpoint_look_at_origin(eye, down, face_pixels * (distance - size) / (2 * size));
}

// Mounts a corner camera as a builder would who aims for what the rig file says: upright, and near
// to the cube's diagonal. Close to the cube, the far stickers look much smaller than the near ones.
static Viewpoint view_of_corner(const RigCamera *settings, int size, bool is_close, Random *random)
{
    Vector3 direction = vector_from_point(camera_direction(settings));
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        direction.at[axis] += random_between(random, -0.06, 0.06);
    const double distance = size * random_between(random, 7, 9) * (is_close ? 0.55 : 1);
    const Vector3 eye = vector_scale(distance, vector_normalise(direction));
    const double edge_pixels = fmin(settings->width, settings->height) * settings->span_percent /
                               100 * random_between(random, 0.94, 1.06);
    const Viewpoint upright = viewpoint_look_at_origin(eye, (Vector3){{0, -1, 0}}, 1);
    const double roll_radians = M_PI_2 * (settings->rotation + random_between(random, -0.04, 0.04));
    const Vector3 down = vector_add_scaled(vector_scale(cos(roll_radians), upright.down),
                                           -sin(roll_radians), upright.right);
    return viewpoint_look_at_origin(eye, down, edge_pixels * distance / (2 * size));
}

Viewpoint placement_choose_viewpoint(const Rig *rig, const RigCamera *settings, unsigned flaws,
                                     Random *random)
{
    const int size = rig->kinematics.size;
    const bool is_tilted = flaws_include(flaws, FLAW_TILT);
    if (settings->span_percent && !is_tilted)
        return view_of_corner(settings, size, rig->twin.is_realistic, random);
    return view_of_face(settings, size, is_tilted, random);
}

Viewpoint placement_knock(Viewpoint view, const RigCamera *settings, const CameraMishap *mishap)
{
    const double per_percent = fmin(settings->width, settings->height) / 100 / view.focal_pixels;
    const double roll_radians = mishap->knock_roll_degrees * M_PI / 180;
    const Vector3 down = vector_add_scaled(vector_scale(cos(roll_radians), view.down),
                                           sin(roll_radians), view.right);
    view.forward = vector_normalise(vector_add_scaled(
        vector_add_scaled(view.forward, -per_percent * mishap->knock_right_percent, view.right),
        -per_percent * mishap->knock_down_percent, view.down));
    view.right = vector_normalise(vector_cross(down, view.forward));
    view.down = vector_cross(view.forward, view.right);
    return view;
}

// The light fades with the distance from one point of the picture. Warmth adds red and takes blue.
void placement_choose_light(const RigCamera *settings, unsigned flaws, Random *random,
                            FloatRgb *light)
{
    const int width = settings->width;
    const int height = settings->height;
    const bool is_dim = flaws_include(flaws, FLAW_LIGHT);
    const double strength = random_between(random, 0.65, 1.1) * (is_dim ? 0.04 : 1);
    const double warmth = random_between(random, -0.12, 0.12) + (is_dim ? 0.45 : 0);
    const double falloff = random_between(random, 0.3, 1);
    const double lamp_x = width * random_between(random, 0.25, 0.75);
    const double lamp_y = height * random_between(random, 0.25, 0.75);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double distance = hypot(x - lamp_x, y - lamp_y) / fmin(width, height);
            for (int channel = 0; channel < 3; channel++)
                light[y * width + x].at[channel] = (float)(strength * (1 + warmth * (1 - channel)) /
                                                           (1 + falloff * distance * distance));
        }
}
