// Trapezoidal moves, which speed up evenly, cruise, and slow down evenly. Units are steps and
// seconds. An acceleration of 0 means that there are no ramps.
#pragma once

// Returns the least time that a move takes, with that top speed and acceleration.
double ramp_least_seconds(double steps, double speed, double acceleration);
// Returns how long each of the two ramps lasts when the move is to take `seconds`.
double ramp_seconds(double steps, double seconds, double acceleration);
// Returns when a move that takes `seconds` has made `part` of its steps.
double ramp_time_at(double steps, double seconds, double acceleration, double part);
