// A scene: where a fixed camera's pictures always have an edge, and where they never have one. It
// tells one camera's pictures from another's in any light, since it compares only neighbours.
#pragma once

#include "common/picture/picture.h"

enum { SCENE_SIDE = 32, SCENE_MARKS = 2 * SCENE_SIDE * SCENE_SIDE };

// A picture is cut into SCENE_SIDE rows of as many cells. Each cell has a mark for its neighbour to
// the right, and then one for its neighbour below. The last has the first for its neighbour.
typedef struct {
    char marks[SCENE_MARKS + 1];
} ViewScene;

// The neighbour is brighter, darker or alike, or that changes from picture to picture.
#define SCENE_SYMBOLS "+-=."

// How a picture may be rearranged. Each is its own inverse.
typedef enum {
    SCENE_AS_IT_IS,
    SCENE_MIRRORED,
    SCENE_FLIPPED, // from top to bottom
    SCENE_UPSIDE_DOWN,
    SCENE_SIDES_SWAPPED, // as when two cameras side by side change places
    SCENE_ENDS_SWAPPED, // the same, for one above the other
    SCENE_LAYOUTS,
} SceneLayout;

// Returns the scene of one camera's pictures.
ViewScene scene_learn(const Picture *pictures, int count);
// Returns the scene that the camera would have with its pictures rearranged.
ViewScene scene_rearranged(const ViewScene *scene, SceneLayout layout);
// Returns whether the picture's own scene is clearly like `other`, and unlike `usual`. It is false
// if those two are too alike to tell, and for a picture that is like neither.
bool scene_is_other(const ViewScene *picture, const ViewScene *usual, const ViewScene *other);
