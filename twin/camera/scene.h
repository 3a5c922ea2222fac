// What a camera of the twin sees: the cube and the arms, as a list of solids.
#pragma once

#include "common/base/maths/random.h"
#include "common/rig/rig.h"
#include "twin/physics/mechanics_state.h"
#include "twin/render/solid.h"

enum { SCENE_SOLIDS_MAX = CUBELETS_MAX + 5 * ARM_COUNT };

typedef struct {
    Solid solid;
    Point home; // of a piece: its centre while the layers are square
    // For each side, the place on the cube whose colour it has, or UNPAINTED. All sides of a part
    // of an arm are alike.
    uint8_t paint[FACE_COUNT];
} SceneSolid;

typedef struct {
    Cube cube;
    bool is_square; // no layer is in the middle of a turn
    int count;
    int arm_count; // the parts of the arms come first, and then the cube's pieces
    SceneSolid items[SCENE_SOLIDS_MAX];
} SceneSolids;

// The colours of things, which all of a twin's cameras share.
typedef struct {
    FloatRgb stickers[COLOUR_COUNT];
    FloatRgb body, finger;
} SceneColours;

// Returns a cubelet as a box where it now is. The box's axes are the cubelet's own, so each side of
// the box has the index of its paint.
Box scene_cubelet_box(const Cubelet *cubelet);
// Returns a cubelet's box, turned as the layers are that the cubelet is in.
Box scene_turn_with_layers(Box box, const Cubelets *cubelets, const Cubelet *cubelet,
                           const LayerAngles *angles);
// Returns the colours that the rig file asks for, in random shades.
SceneColours scene_choose_colours(const TwinSettings *settings, Random *random);
// Lists the cube's pieces, unless it is out of view, and the parts of the arms that can hide
// stickers from a camera. A realistic scene also has hubs, and its layers are a little out of line.
void scene_list(SceneSolids *scene, const Mechanics *mechanics, const RigCamera *camera,
                bool is_realistic);
// Lists the pieces of a cube in a person's hand, turned so that the shown face is where the camera
// looks. With FACE_COUNT, the scene is empty.
void scene_list_in_hand(SceneSolids *scene, const Cube *cube, Face shown, const RigCamera *camera);
