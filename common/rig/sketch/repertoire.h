// The repertoire of a sketch: which turns its listed moves add up to, and whether those solve a
// cube.
//
// Most lists can turn any two layers against each other, if need be after rotating the cube. Such a
// list is complete. Any other has to leave the cube lying as it is, while the solver does without
// the turns that it lacks.
#pragma once

#include "common/base/error.h"
#include "common/rig/sketch/axial.h"

typedef struct {
    AxialTable axial;
    uint32_t rotations; // one bit for each Symmetry that the moves can give the whole cube
    bool is_complete;
    // Of a list that is not complete: the rotation after which Rw, Uw and Fw are the wide turns
    // that it can best make.
    Symmetry wide_frame;
} Repertoire;

// Works out the repertoire. The commands must outlive it. There is nothing to free.
void repertoire_init(Repertoire *repertoire, const SketchCommands *sketch, int size);
// Returns whether a solution must do without this turn, which is named by the robot's sides.
bool repertoire_lacks(const Repertoire *repertoire, Turn turn);
// Fails, naming the moves that are missing, unless the solver can solve every cube with the list.
bool repertoire_check(const Repertoire *repertoire, Error *error);
