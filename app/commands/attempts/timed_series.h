// What `attempt` and `sweep` share: a series whose attempts are kept in the history.
#pragma once

#include "app/commands/command.h"
#include "app/commands/robot/series_events.h"

extern const Parameter PARAMETER_MAX_DNFS, PARAMETER_PAUSE;

// Makes the attempts that the parameters of `attempt` ask for. Returns whether it made them all,
// even if some were DNFs. `events` starts as its header says, and then has their count.
bool timed_series_run(SeriesEvents *events, const json_t *parameters, Error *error);
