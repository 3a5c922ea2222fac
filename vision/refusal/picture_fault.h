// The plain faults of a whole picture, which explain why no cube could be read in it.
#pragma once

#include "common/picture/picture.h"

// Returns what is wrong with the picture and what to do about it, as a static text: it is nearly
// black, washed out, blank or out of focus. Returns NULL if it has none of those faults.
const char *picture_fault(const Picture *picture);
// Returns the picture's fault, or else the general advice for a picture in which no face was found.
const char *picture_fault_of_missing_face(const Picture *picture);
