// Direct control of a twin's joints, for a test whose twin follows real pins and not its own
// driver.
#pragma once

#include "twin/motors/motors_state.h"
#include "twin/twin.h"

// Moves the joints a little way, to positions in quarter turns and layers. Returns false if that
// drops or jams the cube.
static inline bool twin_move_joints(Twin *twin, const double joint[JOINT_COUNT], Error *failure)
{
    TwinMotors *motors = (TwinMotors *)twin_driver(twin);
    pthread_mutex_lock(&motors->lock);
    const bool ok = mechanics_move(&motors->mechanics, joint, failure);
    pthread_mutex_unlock(&motors->lock);
    return ok;
}

// Tells the twin that all joints have come to rest but these, which are given as bits.
static inline void twin_rest_joints(Twin *twin, unsigned moving_joints)
{
    TwinMotors *motors = (TwinMotors *)twin_driver(twin);
    pthread_mutex_lock(&motors->lock);
    mechanics_rest(&motors->mechanics, moving_joints);
    pthread_mutex_unlock(&motors->lock);
}
