// The faults of a whole picture, which explain why no cube could be read in it.
//
// A fault is a static text that says what is wrong and what to do about it.
#pragma once

#include "common/picture/picture.h"

enum { CLIPPED_LEVEL = 250 }; // a channel at this level or above has lost its detail

// The words that lead from a fault to the reason for the refusal that it explains.
#define SCAN_WAS_REFUSED "The scan was refused"

extern const char FAULT_DARK[], FAULT_BRIGHT[], FAULT_COVERED[], FAULT_MIRRORED[];

// Returns a fault that any picture may have: it is too dark, too bright, blank or blurred. Returns
// NULL if it has none of those.
const char *picture_fault(const Picture *picture);
// Returns a fault of a picture that should show a cube in its middle, or NULL. Beyond those of
// picture_fault, something dark may cover the cube.
const char *picture_fault_of_cube(const Picture *picture);
// Returns a fault of a picture in which no face was found, or NULL. Beyond those of
// picture_fault_of_cube, the cube may be partly outside the picture, or behind something pale.
const char *picture_fault_of_framing(const Picture *picture);
// Returns that fault, or else the general advice for a picture in which no face was found.
const char *picture_fault_of_missing_face(const Picture *picture);
