// The sections of a rig file. tables.c declares their keys, and says how to add one.
#pragma once

#include "common/rig/devices/device_kinds.h"
#include "common/rig/keys/key.h"

// The longest time that a key may give, and that one move may take.
enum { TIME_MS_MAX = 10000 };
// The widest range that a wrist with limits may have.
enum { WRIST_DEGREES_MAX = 270 };

// The sections that a file has only once, such as [rig] and [turn]. Their draft is a RigDraft. The
// list ends with a NULL name.
extern const Section SINGLE_SECTIONS[];
// [turn] and [slide], which are among them.
extern const Section TURN_SECTION, SLIDE_TIME_SECTION;
// Its draft is an ArmDraft.
extern const Section ARM_SECTION;
// Its draft is a CameraDraft.
extern const Section CAMERA_SECTION;
// Their draft is a MotorDraft.
extern const Section WRIST_SECTION, SLIDE_SECTION;

// Returns the section of a kind of device. Its draft is a RigDevice.
Section section_of_device(const DeviceKind *kind);
