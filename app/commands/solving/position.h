// A position of any puzzle, from a request and back to JSON.
#pragma once

#include "app/commands/command.h"
#include "app/core/request.h"
#include "common/puzzle/domino/numbers.h"
#include "solver/tables.h"

typedef struct {
    Puzzle puzzle;
    Cube cube; // unless it is a Domino
    Cube target; // of the cube; its size is 0 if there is none
    Domino domino;
    DominoBottom bottom;
} Position;

extern const Parameter PARAMETER_BOTTOM, PARAMETER_PICTURES, PARAMETER_METRIC;

// Reads a position from a state, a scramble or neither, which gives a solved one. `usual` is the
// puzzle if nothing says otherwise.
bool position_read(const json_t *parameters, Puzzle usual, Position *position, Error *error);
// Reads a position from a line of text, as position_read does with the request's other parameters.
bool position_parse(const json_t *parameters, const char *text, Position *position, Error *error);
// Makes the turns on the position.
void position_apply(Position *position, const Turn *turns, int count);
// Returns whether the position is solved.
bool position_is_solved(const Position *position);
// Returns a new reference to the position's state as text.
json_t *position_state(const Position *position);

// Returns the metric that --metric chooses for a Domino.
Metric request_metric(const json_t *parameters);
// Returns the length of these turns: a cube's in outer block turns, and a Domino's in the request's
// metric.
int position_length(const Position *position, const json_t *parameters, const Turn *turns,
                    int count);
// Returns the tables that solve the position, which stay the application's, or NULL with the error
// set.
const Tables *position_tables(App *app, const Position *position, Metric metric, Error *error);
