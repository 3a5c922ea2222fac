// The searches of one `solve` request, and the result of each.
#pragma once

#include "app/commands/solving/target.h"
#include "controller/rig_score.h"

// How the cubes of one size are searched.
typedef struct {
    SearchOptions options;
    Rig rig;
    Planner *planner; // NULL until it is needed
    RigScore score;
} SearchSetup;

typedef struct {
    App *app;
    const json_t *parameters;
    Target target;
    SearchSetup setups[SIZE_LARGEST + 1];
} SolveRequest;

// Gets ready to search for that puzzle. Fails if the request's rig cannot turn it.
bool solutions_prepare(SolveRequest *request, Puzzle puzzle, Error *error);
// Solves a position whose puzzle has been prepared. Returns a new reference to the result, or NULL
// with the error set.
json_t *solutions_find(SolveRequest *request, const Position *position, Error *error);
// Frees what solutions_prepare has made.
void solutions_release(SolveRequest *request);
