// A rig's cameras as its file and its calibration describe them. docs/reference/rig-file.md has the
// keys.
#pragma once

#include "common/rig/kinematics.h"
#include "common/rig/settings.h"

enum { RIG_CAMERAS_MAX = 4, FINGER_UNSEEN = -1 };

typedef struct {
    char name[RIG_NAME_MAX];
    Face face; // that it looks at
    unsigned other_faces; // as bits: up to two more, for a camera at an edge or a corner
    // Of a camera with other faces: the share of the picture's shorter side that one of the cube's
    // edges takes. 0 if only calibration can say where the faces are.
    int span_percent;
    int width, height;
    int rotation; // clockwise quarter turns that bring a frame into the net's layout
    int fps;
    int exposure_ms;
    int settle_ms; // from the end of a motion to a sharp frame
    // The row or column of the face in which an arm beside it hides a sticker for each layer that
    // it grips.
    int finger_line[ARM_COUNT];
    // Part of a libcamera camera's id or model, or file:PATH. Empty for the first that is free.
    char device[RIG_TEXT_MAX];
    char format[8]; // nv12, yuyv, rgb or mjpeg; empty for the best on offer
    // In hundredths. RIG_AUTOMATIC lets the camera choose once at the start, then locks that.
    int gain, red_gain, blue_gain, focus_dioptres;
    // Once the camera is calibrated, the fields below replace its faces, rotation and fingers'
    // lines. Stickers are numbered as in the rig's frame.
    bool is_located;
    // Release 0.1.0 calibrated the camera in libcamera's default sensor mode, which is kept.
    bool has_legacy_view;
    bool sees[STICKERS_MAX];
    uint8_t hidden_from[STICKERS_MAX][ARM_COUNT]; // the depth from which an arm hides it, or 0
} RigCamera;

typedef struct {
    int count; // of the fixed cameras, which see the cube in the robot
    // A person shows the faces to the camera `at[0]`, before loading the cube. `count` is then 0.
    bool is_by_hand;
    RigCamera at[RIG_CAMERAS_MAX];
} RigCameras;

// Returns how many cameras there are to open: the fixed ones, or the one that is shown the faces.
static inline int rig_cameras_in_all(const RigCameras *cameras)
{
    return cameras->count + cameras->is_by_hand;
}
