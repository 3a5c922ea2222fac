// Why a rig cannot scan its cube, in words that its builder can act on.
#pragma once

#include "motion/plan/poses/routes.h"

// Records why no scan plan from this node shows enough stickers: which of them the cameras never
// see, what is in the way, and what to change.
void blind_spots_explain(const Routes *routes, const RigCameras *cameras, RouteNode start,
                         Error *error);
