// The probe of one tolerance: a slow plan in which each joint of one kind stays short of its stop,
// by that tolerance, for the whole of the next group.
//
// Overlapping moves alone cannot measure a tolerance. One joint's spare room, and the settling,
// make up for another joint that is too far off, until the plan or the speed changes.
#pragma once

#include "calibration/sequence/sequence.h"

// Makes the turns, and goes back to the starting pose, with the slides or else the wrists left
// short. Afterwards the sequence needs sequence_restart.
bool probe_run(CalibrationSequence *sequence, bool of_slides, const Turn *turns, int count);
