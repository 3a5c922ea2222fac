// Learns a cube's appearance to a fixed camera from examples.
#pragma once

#include "common/base/error.h"
#include "vision/view/colours/appearance.h"

// Fills the appearance for the places in `sees`. It has no colours unless the examples show all
// six. Returns false if there is no memory.
bool appearance_fit(Appearance *appearance, int size, const bool sees[STICKERS_MAX],
                    const ViewExample *examples, int count, Error *error);
