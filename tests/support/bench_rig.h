// A twin on the virtual clock with an executor, for tests that move things.
#pragma once

#include "motion/executor.h"
#include "motion/plan/planner.h"
#include "twin/twin.h"

typedef struct {
    Rig rig;
    Clock clock;
    Planner *planner;
    RigState state;
    Twin *twin;
    Executor *executor;
} BenchRig;

BenchRig *bench_rig_new(const Rig *rig, const Cube *cube, uint64_t seed);
void bench_rig_free(BenchRig *bench);
// Straight to the twin's driver, past the interlock.
bool bench_rig_force(BenchRig *bench, const Group *group, Error *failure);
// One pair at these depths, and every other joint at 0.
Pose gripping(Arm arm, int depth, int opposite_depth);
Group group_between(const Rig *rig, const Pose *from, Pose to);
