// What a camera of the twin sees. Each part is a box, placed where the mechanics say.
#include "twin/camera/scene.h"

#include "common/rig/cameras/visibility.h"
#include "twin/physics/mechanics.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static const double PLAY_DEGREES = 2; // of an outer layer in a realistic scene

// Coloured plastic is duller than a sticker's print. Its red and orange differ mostly in
// brightness, and its green leans to blue.
static const uint8_t PLASTIC_RGB[COLOUR_COUNT][3] = {
    {230, 230, 228}, {155, 30, 28}, {40, 160, 115}, {228, 215, 60}, {240, 100, 45}, {30, 65, 160},
};

// The robot's printed parts may have just the colour of a sticker, or any other.
static FloatRgb choose_finger_colour(const TwinSettings *settings, const SceneColours *colours,
                                     Random random)
{
    const int any = random_below(&random, FINGER_COLOUR_COUNT + 2);
    const int usual = settings->is_realistic ? any : FINGER_GREY;
    const int colour = settings->finger_colour < 0 ? usual : settings->finger_colour;
    if (colour < COLOUR_COUNT)
        return colours->stickers[colour];
    FloatRgb rgb = colour == FINGER_GREY ? (FloatRgb){{150, 152, 160}} : (FloatRgb){{30, 30, 32}};
    for (int channel = 0; colour >= FINGER_COLOUR_COUNT && channel < 3; channel++)
        rgb.at[channel] = (float)random_between(&random, 20, 240);
    return rgb;
}

SceneColours scene_choose_colours(const TwinSettings *settings, Random *random)
{
    SceneColours colours = {.body = {{18, 18, 20}}};
    const bool is_plastic = settings->is_realistic && settings->cube_body == CUBE_BODY_STICKERLESS;
    const uint8_t(*rgb)[3] = is_plastic ? PLASTIC_RGB : CUBE_STANDARD_RGB;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int channel = 0; channel < 3; channel++)
            colours.stickers[colour].at[channel] =
                (float)(rgb[colour][channel] + random_between(random, -12, 12));
    if (settings->is_realistic && settings->cube_body == CUBE_BODY_WHITE)
        colours.body = (FloatRgb){{228, 226, 220}};
    colours.finger = choose_finger_colour(settings, &colours, *random);
    return colours;
}

Box scene_cubelet_box(const Cubelet *cubelet)
{
    Box box = {.centre = vector_from_point(cubelet_move_point(cubelet, cubelet->home))};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        for (int i = 0; i < AXIS_COUNT; i++)
            box.half[axis].at[i] = cubelet->rotation.at[i][axis];
    return box;
}

Box scene_turn_with_layers(Box box, const Cubelets *cubelets, const Cubelet *cubelet,
                           const LayerAngles *angles)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double quarters = angles->quarters[axis][cubelet_layer(cubelets, cubelet, axis)];
        if (quarters != 0)
            box = box_rotate(box, axis, quarters);
    }
    return box;
}

static bool are_layers_square(const LayerAngles *angles)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        for (int layer = 0; layer < SIZE_LARGEST; layer++)
            if (fabs(angles->quarters[axis][layer]) > MECHANICS_EPSILON)
                return false;
    return true;
}

// Each sticker is painted with its own place, so that the solids are the same for every cube.
static void add_pieces(SceneSolids *scene, const LayerAngles *angles)
{
    Cube places = {.size = scene->cube.size};
    for (int sticker = 0; sticker < sticker_count(places.size); sticker++)
        places.colour[sticker] = (uint8_t)sticker;
    const Cubelets cubelets = cubelets_from_cube(&places);
    scene->is_square = are_layers_square(angles);
    for (const Cubelet *cubelet = cubelets.items; cubelet < cubelets.items + cubelets.count;
         cubelet++) {
        SceneSolid *piece = &scene->items[scene->count++];
        *piece = (SceneSolid){.solid.box = scene_turn_with_layers(scene_cubelet_box(cubelet),
                                                                  &cubelets, cubelet, angles),
                              .home = cubelet->home};
        memcpy(piece->paint, cubelet->paint, sizeof piece->paint);
    }
}

static void add_arm_part(SceneSolids *scene, Solid solid, int paint)
{
    SceneSolid *part = &scene->items[scene->count++];
    *part = (SceneSolid){.solid = solid};
    memset(part->paint, paint, sizeof part->paint);
    scene->arm_count = scene->count;
}

// Returns the finger of a square wrist that lies over the camera's face, along the row or column
// that the rig file gives.
static Box finger_box(int size, const RigCamera *camera, Arm arm, double depth)
{
    const double half_length = size;
    const double half_width = 0.88;
    const double half_thickness = 0.12;
    const Axis axis = face_axis(arm_face(arm));
    const int line = camera->finger_line[arm];
    const Axis normal = face_axis(camera->face);
    const int sticker = (int)camera->face * size * size +
                        (camera_finger_is_in_row(camera, arm) ? line * size : line);
    Box box = {.centre = vector_from_point(sticker_point(size, sticker))};
    box.centre.at[axis] = face_side(arm_face(arm)) * (size - 2 * depth + 0.1 + half_length);
    box.centre.at[normal] += face_side(camera->face) * half_thickness;
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        box.half[i].at[i] = half_width;
    box.half[normal].at[normal] = half_thickness;
    box.half[axis].at[axis] = half_length;
    return box;
}

// Returns a square bar that points outwards from the middle of a face, and starts `gap` away from
// it.
static Solid bar(int size, Face face, double gap, double length, double half_width)
{
    Solid solid = {.axis = face_axis(face)};
    solid.box.centre.at[solid.axis] = face_side(face) * (size + length / 2 + gap);
    for (Axis i = AXIS_X; i < AXIS_COUNT; i++)
        solid.box.half[i].at[i] = i == solid.axis ? length / 2 : half_width;
    return solid;
}

static void add_bar(SceneSolids *scene, Face face, double gap, double half_width)
{
    const int size = scene->cube.size;
    add_arm_part(scene, bar(size, face, gap, 2 * size, half_width), UNPAINTED);
}

// A hub that is fixed to a centre has that centre's colour. A holder presses a smaller hub on the
// middle of its face, with a thin shaft.
static void add_hub(SceneSolids *scene, const Mechanics *mechanics, Arm arm)
{
    const int size = scene->cube.size;
    const Face face = arm_face(arm);
    const Part *part = &mechanics->kinematics->arms[arm].part;
    const double gap = 1 - fmin(1, mechanics->joint[joint_of_slide(arm)]);
    Solid hub =
        part->is_fixed_to_centre ? bar(size, face, 0, 1, 0.8) : bar(size, face, gap, 0.5, 0.6);
    hub.is_round = true;
    if (part->is_fixed_to_centre) {
        add_arm_part(scene, hub, (int)face * size * size + size * size / 2);
    } else if (part->only_holds) {
        add_arm_part(scene, hub, UNPAINTED);
        add_bar(scene, face, gap, 0.16);
    }
}

// Adds an arm that stands between the camera and a face that it sees. If the rig file says where a
// corner camera sees the cube (`span_percent`), its builder has kept the open arms out of the way.
static void add_arm_of_seen_face(SceneSolids *scene, const Mechanics *mechanics,
                                 const RigCamera *camera, Arm arm)
{
    const int size = mechanics->cubelets.size;
    const Part *part = &mechanics->kinematics->arms[arm].part;
    const bool is_in = mechanics->effective[joint_of_slide(arm)] > 0;
    if (part->is_fixed_to_centre)
        add_bar(scene, arm_face(arm), 0, 0.22);
    else if (is_in && !part->only_holds && (camera->span_percent || !camera->other_faces))
        add_bar(scene, arm_face(arm), 0.1, size);
    else if (camera->other_faces && !camera->span_percent)
        add_bar(scene, arm_face(arm), 1, 0.5);
}

// A gripper looks the same every quarter turn, so one finger leaves the face as the next arrives.
static void add_fingers(SceneSolids *scene, const Mechanics *mechanics, const RigCamera *camera,
                        Arm arm)
{
    const Box square_finger =
        finger_box(mechanics->cubelets.size, camera, arm, mechanics->joint[joint_of_slide(arm)]);
    const double quarters = -face_side(arm_face(arm)) * mechanics->joint[joint_of_wrist(arm)];
    const double past_square = quarters - floor(quarters);
    const int count = past_square > 0 ? 2 : 1;
    for (int finger = 0; finger < count; finger++) {
        const Box box = box_rotate(square_finger, face_axis(arm_face(arm)), past_square - finger);
        add_arm_part(scene, (Solid){.box = box}, UNPAINTED);
    }
}

// A real cube has play, so each turn leaves its layers a little out of line. Here the cube's state
// picks one of three ways to rest. With so few, the renderer can keep them all in its cache.
static void add_play(LayerAngles *angles, const Cube *cube)
{
    const Axis axis =
        (Axis)(XXH64(cube->colour, (size_t)sticker_count(cube->size), 0) % AXIS_COUNT);
    for (int layer = 0; layer < cube->size / 2; layer++) {
        const double quarters = PLAY_DEGREES / 90 / (1 + layer);
        angles->quarters[axis][layer] += axis == AXIS_X ? quarters : -quarters;
        angles->quarters[axis][cube->size - 1 - layer] += axis == AXIS_Y ? -quarters : quarters;
    }
}

void scene_list(SceneSolids *scene, const Mechanics *mechanics, const RigCamera *camera,
                bool is_realistic)
{
    *scene = (SceneSolids){.cube = cubelets_to_cube(&mechanics->cubelets)};
    EACH_ARM (arm, mechanics->kinematics) {
        if (camera_sees_face(camera, arm_face(arm)))
            add_arm_of_seen_face(scene, mechanics, camera, arm);
        if (camera_sees_face(camera, arm_face(arm)) && is_realistic)
            add_hub(scene, mechanics, arm);
        if (camera->finger_line[arm] != FINGER_UNSEEN)
            add_fingers(scene, mechanics, camera, arm);
    }
    LayerAngles angles = mechanics_layer_angles(mechanics);
    if (is_realistic)
        add_play(&angles, &scene->cube);
    if (!mechanics->is_out_of_view)
        add_pieces(scene, &angles);
}

void scene_list_in_hand(SceneSolids *scene, const Cube *cube, Face shown, const RigCamera *camera)
{
    *scene = (SceneSolids){.cube = *cube};
    if (shown == FACE_COUNT)
        return;
    const int area = cube->size * cube->size;
    Symmetry rotation = 0;
    while (symmetry_move_sticker(rotation, cube->size, (int)shown * area) !=
           (int)camera->face * area)
        rotation++;
    cube_rotate(&scene->cube, rotation);
    add_pieces(scene, &(LayerAngles){0});
}
