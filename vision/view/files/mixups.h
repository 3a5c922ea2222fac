// Notices pictures that are not as their cameras gave them in the examples: swapped, mirrored or
// upside down. Two corner cameras can show a legal cube even so, and it would be the wrong one.
#pragma once

#include "vision/view/files/view_file.h"

// Fails, and names the mix-up, if the pictures show one. There is a picture for each of the file's
// cameras, and `verdict` is how they were read.
bool mixups_check(const ViewFile *file, const Picture *pictures, ViewVerdict verdict, Error *error);
