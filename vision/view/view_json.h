// A view's patches and examples as JSON, for the view file and the calibration file. The colours
// are not stored: view_fit learns them from the examples again.
#pragma once

#include "vision/view/view.h"

#include <jansson.h>

// Returns a new string with the patch's points, or NULL if there is no memory.
json_t *view_points_to_json(const Patch *patch);
// Sets the patch's points from such a string. Returns false if it is damaged or has none.
bool view_points_from_json(const json_t *points, Patch *patch);
// Returns a new object with a member for each seen place, or NULL if there is no memory.
json_t *view_patches_to_json(const View *view);
// Fills the view of a cube of that size with patches, and no colours. Returns false if the object
// is damaged. The caller keeps `object`.
bool view_patches_from_json(const json_t *object, int size, View *view, Error *error);
// Returns a new array with a string for each example, or NULL if there is no memory. A string has
// only the places that the view sees.
json_t *view_examples_to_json(const View *view, const ViewExample *examples, int count);
// Fills `examples` and `count` from an array that was made for the same patches. Returns false if
// it is damaged or has more than `most`. The caller keeps `array`.
bool view_examples_from_json(const json_t *array, const View *view, int most, ViewExample *examples,
                             int *count, Error *error);
