// Tells a person what mistake was made, and how to put it right.
#pragma once

#include "common/base/error.h"
#include "vision/fit/layouts.h"

// Appends sentences to the message that name the layout's mistake and the next step. `cube` is the
// legal cube that the layout shows. Unless the mistake `is_likely`, a second scan is advised first.
void advice_append(Layout layout, const Cube *cube, bool is_likely, Error *error);
