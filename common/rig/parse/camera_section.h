// The [camera] and [camera NAME] sections of a rig file.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/drafts.h"

// Reads an entry of a [camera] section, and adds the camera if it is new. Fails as entry_read does,
// or if there are too many cameras.
bool camera_section_read(CamerasDraft *drafts, const IniEntry *entry, Error *error);
// Fills in the cameras. `file_size` is the size of the cube that the file's numbers are for. Fails
// if a camera's keys do not fit each other or the arms.
bool camera_section_complete(RigCameras *cameras, CamerasDraft *drafts,
                             const Kinematics *kinematics, int file_size, Error *error);
