// The cube that a request to `run` or `attempt` gives, and how a robot learns its cube otherwise.
#pragma once

#include "app/commands/command.h"
#include "app/commands/robot/series_events.h"

extern const Parameter PARAMETER_PHOTOS, PARAMETER_LOAD;

// Returns the application's robot as app_open_robot_to_move does, set up for the size of the
// request's cube. `given` gets that cube, or one of size 0 if the request has none.
Robot *given_cube_open_robot(App *app, const json_t *parameters, Scan *given, Error *error);
// Chooses how the robot learns its cube, once the series' count and scrambles are set. A twin gets
// the given cube. given_cube_check must have passed.
void given_cube_choose_source(SeriesEvents *events, const Scan *given, Series *series);
// Fails if the robot would have no way to learn its cube. It needs no tables.
bool given_cube_check(App *app, const Scan *given, bool is_self_scrambled, json_int_t count,
                      Error *error);
// Reads the request's --scramble for a cube of this size. Fails if it has too many moves.
bool given_cube_read_scramble(const json_t *parameters, int size, Scramble *scramble, Error *error);
// Reads the request's photos, if it names any, and puts their state in their place. The service
// opens no path for a client.
bool given_cube_replace_photos(App *app, json_t *parameters, Error *error);
