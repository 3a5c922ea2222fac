// The advice in a refusal: which mistake a person has probably made, and how to put it right.
#pragma once

#include "common/base/error.h"
#include "vision/inference/mappings.h"

// Appends sentences to the message that name the mapping's mistake and the next step. `cube` is the
// legal cube that the mapping shows. Unless the mistake `is_likely`, a second scan is advised
// first.
void advice_append(StickerMapping mapping, const Cube *cube, bool is_likely, Error *error);
