// The Domino's tutor, which solves it step by step as a person would. It needs no tables.
#pragma once

#include "solver/tutor/lesson.h"

// Writes the lesson that solves a Domino by a method. The phase for the centres comes only with
// pictures. Returns false with the error set if it cannot.
bool tutor_teach(const Domino *domino, TutorMethod method, Lesson *lesson, Error *error);
