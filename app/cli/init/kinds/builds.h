// The kinds of robot that `init` offers: the mechanisms, and the usual ways to build each.
#pragma once

#include "app/cli/init/ask.h"

enum { BUILDS_MAX = 3 };

typedef enum {
    CAMERA_NONE,
    CAMERA_BELOW,
    CAMERA_ABOVE,
    CAMERA_SIDE,
    CAMERA_CORNERS,
    CAMERA_BY_HAND
} CameraPlace;

// One way to build a mechanism.
typedef struct {
    const char *keys; // its lines of [rig]
    CameraPlace usual_camera;
} Build;

typedef struct {
    AskChoice choice; // its name is the rig file's word
    int usual_size;
    bool has_own_program; // it takes moves as text, and its motors are not fourfold's concern
    bool usually_has_servo_wrists;
    const char *question; // which build it is; NULL if there is only one
    size_t count;
    AskChoice build_choices[BUILDS_MAX];
    Build builds[BUILDS_MAX];
} MechanismOffer;

enum { MECHANISM_OFFERS = 5 };
extern const MechanismOffer MECHANISM_OFFER_ROWS[MECHANISM_OFFERS];
