// Finds which colour is which in examples that each name the colours in their own way, as face
// letters do if the cube was put in any way up.
#pragma once

#include "vision/view/learning/example_folder.h"

// Fills `named` with the examples' cubes, each renamed so that its pictures look most like a cube
// of the usual colours. Returns false if there is no memory.
bool naming_by_usual_colours(const ExampleFolder *examples, Cube *named, Error *error);
