// The folder that `fourfold learn` reads. Each folder in it is one example: a cube's state in the
// file `expected`, and a picture of that cube from each camera.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/view/files/picture_set.h"

enum { EXAMPLE_FOLDERS_MAX = 200, EXAMPLE_PICTURES_MAX = 400 };

typedef struct {
    int count, cameras;
    char names[EXAMPLE_FOLDERS_MAX][NAME_MAX + 1];
    // All are in the usual colour scheme. Where it can be, a symbol is one colour in all of them.
    Cube cubes[EXAMPLE_FOLDERS_MAX];
    PictureName camera_names[PICTURE_SET_MAX];
    Picture pictures[PICTURE_SET_MAX][EXAMPLE_FOLDERS_MAX]; // a camera's have one size
} ExampleFolder;

// Fills zeroed `examples`, in order of name. Returns false, and names the example, if one is not as
// it should be. The caller ends them with example_folder_release either way.
bool example_folder_load(const char *folder, ExampleFolder *examples, Error *error);
// Frees the pictures.
void example_folder_release(ExampleFolder *examples);
// Takes an example out, and frees its pictures. The later ones move up.
void example_folder_remove(ExampleFolder *examples, int index);
// Returns the cube with its colours renamed as a rotation moves the faces. That keeps its scheme.
Cube example_renamed(const Cube *cube, Symmetry rotation);
// Returns the legal cube with each colour named after its home face.
Cube example_named_by_face(Cube cube);
