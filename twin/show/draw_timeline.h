// The chart of a plan's timeline, for `fourfold show`.
#pragma once

#include "common/picture/picture.h"
#include "twin/show/show_spec.h"

// Draws the chart over the picture, from the column `left` to its right edge, with a cursor at
// `now_ms`. A negative time gives the whole plan with no cursor. Returns false if a label cannot be
// drawn.
bool draw_timeline(Picture *picture, int left, const ShowSpec *spec, double now_ms, Error *error);
// Returns the time at which the last joint motion ends, which is the length of the chart.
int draw_timeline_end_ms(const ShowSpec *spec);
