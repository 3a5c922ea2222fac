// Checks what a robot needs, and says how to mend it. Nothing moves.
#pragma once

#include "common/rig/rig.h"

typedef enum { FINDING_OK, FINDING_SKIPPED, FINDING_WARNING, FINDING_FAULT } FindingStatus;

typedef struct {
    const char *check;
    FindingStatus status;
    const char *detail;
    const char *remedy; // empty if there is nothing to do
} Finding;

typedef struct {
    void (*report)(void *context, const Finding *finding);
    void *context;
} Doctor;

void doctor_check_tables(const Doctor *doctor);
// Power, throttling, the governor and real-time rights. `root` is as in power.h.
void doctor_check_host(const Doctor *doctor, const char *root);
// Chips, PWM channels, ports, firmware, the stop input, cameras and the latch.
void doctor_check_rig(const Doctor *doctor, const Rig *rig);
