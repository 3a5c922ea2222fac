// Finding a face by its outline and its inner lines, for cubes whose stickers merge into a few
// large patches: stickerless cubes, the white stickers of white cubes, and plain faces.
#pragma once

#include "vision/grid/candidate.h"

// Checks the outline of each candidate that the blobs gave, and lowers the merit of those that have
// none. Adds the better faces that overlap them.
void outline_check_lattices(const Picture *picture, FaceWanted wanted, Candidates *found);
// Tries every patch of one colour as a part of a face, and adds what it finds. It is slow. Returns
// false if the picture cannot be processed.
bool outline_search_patches(const Picture *picture, FaceWanted wanted, Candidates *found,
                            Error *error);
