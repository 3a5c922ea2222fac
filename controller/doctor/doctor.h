// The checks of `fourfold doctor`: what a robot needs, and how to put right what is missing. No
// check moves a motor.
#pragma once

#include "common/rig/rig.h"

typedef enum { FINDING_OK, FINDING_SKIPPED, FINDING_WARNING, FINDING_FAULT } FindingStatus;

// The result of one check. Its texts last only until `report` returns.
typedef struct {
    const char *check;
    FindingStatus status;
    const char *detail;
    const char *remedy; // empty if there is nothing to do
} Finding;

// Where the checks send their findings.
typedef struct {
    void (*report)(void *context, const Finding *finding);
    void *context;
} Doctor;

// Reports an error as a finding. It has the usual remedy if the error has none of its own.
void doctor_report_error(const Doctor *doctor, const char *check, FindingStatus status,
                         const Error *why, const char *usual_remedy);
// Reports whether the solver's tables have been built.
void doctor_check_tables(const Doctor *doctor);
// Reports on power, throttling, the processor's governor and real-time rights. `root` is as in
// power.h.
void doctor_check_host(const Doctor *doctor, const char *root);
// Reports on the rig's GPIO chips, PWM channels, ports, firmware, emergency stop, cameras and
// latch.
void doctor_check_rig(const Doctor *doctor, const Rig *rig);
// Warns if the rig's fixed cameras cannot see enough of the cube. The rig must be finished.
void doctor_check_scan(const Doctor *doctor, const Rig *rig);
// Reports on the rig's ports, but opens none. It is for a rig that the service has.
void doctor_check_rig_in_use(const Doctor *doctor, const Rig *rig);
