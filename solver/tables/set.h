// The tables as the search sees them.
#pragma once

#include "solver/coordinates/near_solved.h"
#include "solver/tables.h"
#include "solver/vector/kernels.h"

struct Tables {
    CentreTable *centres;
    OrientationTable *orientation;
    PairingTable *pairing;
    FaceTable *faces;
    DominoTable *domino;
    NearTable *near;
    TablesSummary summary;
};
