// What the service's displays show of its robot: a model that follows the driver's commands.
#pragma once

#include "app/core/app.h"
#include "twin/physics/mechanics.h"

// Starts zeroed, and then does nothing.
typedef struct {
    Host *host;
    const Rig *rig;
    bool knows_cube;
    Mechanics mechanics; // after all that has been submitted
    int unfinished;
    Mechanics before[DRIVER_QUEUE]; // each group that has not ended, the oldest first
} Shadow;

// From now on the host's supervisor tells it of all motion. The rig must outlive it.
void shadow_attach(Shadow *shadow, Host *host, const Rig *rig);
void shadow_detach(Shadow *shadow);
// At rest. `cube` is as it lies in the rig, or NULL if that is not known.
void shadow_paint(Shadow *shadow, const Cube *cube);
// The robot has come to rest, or been stopped, at these steps.
void shadow_settle(Shadow *shadow, const int32_t steps[JOINT_COUNT]);
