// Links to cube viewers, such as alg.cubing.net, Twizzle and CubeDB, which hold the moves in their
// query. Nothing is fetched.
#pragma once

#include "common/puzzle/text/names.h"

// Returns whether the text is one link with a query, and nothing else.
bool link_is_alone(const char *text);
// Replaces the link with its moves, in place. Sets `puzzle` if the link names one.
bool link_take_moves(char *text, Puzzle *puzzle, Error *error);
