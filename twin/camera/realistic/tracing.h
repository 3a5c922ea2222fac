// Finds what each pixel of a realistic picture shows, by tracing its ray.
#pragma once

#include "twin/camera/realistic/backdrop.h"
#include "twin/camera/realistic/room.h"
#include "twin/camera/scene.h"

// What stays the same for a camera from frame to frame.
typedef struct {
    Lens lens;
    Room room;
    Backdrop backdrop;
    bool is_stickerless;
} Surroundings;

// Fills `surfaces` with one for each pixel, row by row. Returns false if memory is short.
bool tracing_find_surfaces(const Surroundings *surroundings, const SceneSolids *scene,
                           Surface *surfaces, Error *error);
