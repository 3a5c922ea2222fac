// Finds a camera's stickers from pictures of known cubes. A pixel shows the sticker whose changes
// of colour it follows, so it does not matter how the camera is turned, tilted or mirrored.
#pragma once

#include "vision/robot/vision_calibration.h"

enum { LOCATE_STATES = 24, LOCATE_SIDE = 160, LOCATE_GRIPS = 2 };

typedef struct {
    Cube cubes[LOCATE_STATES]; // as they lay in the rig
    Picture pictures[LOCATE_GRIPS][LOCATE_STATES]; // in each open grip
    double scale;
} KnownPictures;

typedef struct {
    bool has_face[FACE_COUNT];
    bool seen[LOCATE_GRIPS][STICKERS_MAX];
    double spread[STICKERS_MAX]; // how far a reading usually is from the mean of all its colours
} LocatedStickers;

// Fills in the grids of the faces that it finds, and says which stickers each grip shows.
void locate_stickers(const KnownPictures *known, CalibratedCamera *calibrated,
                     LocatedStickers *located);
