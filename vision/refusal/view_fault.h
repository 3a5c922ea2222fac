// The faults of a fixed camera's picture, judged against what its view has learnt.
#pragma once

#include "vision/view/shift.h"

extern const char FAULT_LOST[]; // the camera has moved too far to say how far

typedef struct {
    const char *text; // as in picture_fault.h; NULL if the camera has only moved, or has no fault
    double moved_stickers; // as shift_measure gives it; 0 unless that is the fault
} ViewFault;

// Returns what best explains why the view could not read a picture: it is too dark, too bright,
// blurred or mirrored, or the cube is covered, or the camera has moved. It takes some milliseconds.
ViewFault view_fault(const View *view, const Landmarks *landmarks, const Picture *picture);
