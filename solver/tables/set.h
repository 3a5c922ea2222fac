// The tables as the search sees them.
#pragma once

#include "solver/coordinates/near_solved.h"
#include "solver/sieves/sieves.h"
#include "solver/signposts/dense.h"
#include "solver/signposts/sparse.h"
#include "solver/tables.h"
#include "solver/vector/kernels.h"

struct Tables {
    CentreTable *centres;
    OrientationTable *orientation;
    PairingTable *pairing;
    FaceTable *faces;
    DominoTable *domino;
    NearTable *near;
    CentrePosts *inner_posts;
    PartingSieve *partings;
    Perimeter *perimeters[PERIMETER_COUNT]; // all but the first are large tables
    ShuffleSieve *shuffles;
    // The large tables; NULL without them.
    CentrePosts *outer_posts;
    OrientationPosts *orientation_posts;
    TablesSummary summary;
};
