// The sections of a rig file that describe no motor or camera: [attempt], [history], [console],
// [display] and [twin].
#pragma once

#include "common/rig/joints.h"

enum { RIG_TEXT_MAX = 192, RIG_AUTOMATIC = -1, COUNTDOWN_S_MAX = 60 };

typedef struct {
    int think_ms; // or RIG_AUTOMATIC
    int countdown_s, recoveries;
    int keeps_learning; // whether confirmed solves teach the cameras
    int frames_mb; // that the history keeps
} AttemptSettings;

// The keys of [console], as they are written. The service interprets them.
typedef struct {
    char listen[RIG_TEXT_MAX], names[RIG_TEXT_MAX];
    int always_token;
} ConsoleSettings;

typedef struct {
    char device[RIG_TEXT_MAX]; // a framebuffer's path, or a part of its name; empty for none
    int rotation; // clockwise quarter turns
} DisplaySettings;

typedef enum { CUBE_BODY_STICKERLESS, CUBE_BODY_BLACK, CUBE_BODY_WHITE } CubeBody;

// The colours that fingers may have. The first six are the cube's, in the order of its faces.
enum { FINGER_GREY = 6, FINGER_BLACK, FINGER_COLOUR_COUNT };

typedef enum {
    CAMERA_SOUND,
    CAMERA_DARK,
    CAMERA_BRIGHT,
    CAMERA_BLURRED,
    CAMERA_MIRRORED,
    CAMERA_COVERED,
    CAMERA_MOVED,
} CameraFault;

typedef struct {
    int slip_hundredths; // of a degree, by which each turn leaves the layers out of line
    int jam_hundredths; // of a degree, past which such layers jam
    // The cube's true limits, in hundredths of a degree and of a percent. Each is negative if the
    // rig's tolerance is to be believed.
    int corner_cut_hundredths, reverse_cut_hundredths, clearance_hundredths;
    int is_realistic; // the cameras' pictures are as hard to read as real ones
    int cube_body; // a CubeBody, for realistic pictures
    int finger_colour; // negative to leave it to the twin
    int camera_fault; // a CameraFault, of the first camera
} TwinSettings;
