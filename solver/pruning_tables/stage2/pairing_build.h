// The builder of stage 2's pruning table of wings, which pairing.h describes.
#pragma once

#include "solver/pruning_tables/stage2/pairing.h"

// Fills a zeroed PairingTable. Returns false with the error set if it cannot.
bool pairing_table_build(void *table, const Progress *progress, Error *error);
