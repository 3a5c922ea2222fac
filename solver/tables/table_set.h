// The inside of `Tables`: a pointer to each table, which is NULL until that table is loaded.
#pragma once

#include "solver/filters/perimeter.h"
#include "solver/filters/phase5_filter.h"
#include "solver/filters/wing_split.h"
#include "solver/move_pruning/centre_masks.h"
#include "solver/move_pruning/orientation_masks.h"
#include "solver/pruning_tables/small_puzzles/domino.h"
#include "solver/pruning_tables/small_puzzles/pocket.h"
#include "solver/pruning_tables/stage3/phase5.h"
#include "solver/tables.h"
#include "solver/tables/near_solved.h"

typedef struct CostCache CostCache;

struct Tables {
    CentreTable *centres;
    OrientationTable *orientation;
    PairingTable *pairing;
    FaceTable *faces;
    Phase5Table *phase5;
    NearTable *near;
    CentreMaskTable *inner_centre_masks;
    WingSplitFilter *wing_split_filter;
    PerimeterFilter *perimeters[PERIMETER_COUNT]; // all but the first are large tables
    Phase5Filter *phase5_filter;
    PocketTable *pocket;
    DominoTable *dominoes[2][METRIC_COUNT]; // without and with pictures
    // The large tables; NULL without them.
    CentreMaskTable *outer_centre_masks;
    OrientationMaskTable *orientation_masks;
    CostCache *cost_cache; // never NULL
    uint32_t settled; // the catalogue's entries that have been loaded or passed over, as bits
    TablesSummary summary;
};
