// Draws the twin's realistic pictures, which are as hard to read as those of a real robot.
// docs/guides/twin.md lists what they show.
#pragma once

#include "twin/camera/realistic/colouring.h"

typedef struct Realistic Realistic;

// Returns a renderer for a camera, with a random lens, room and colouring, or NULL if memory is
// short. The caller frees it with realistic_free.
Realistic *realistic_new(const Rig *rig, const RigCamera *camera, const Viewpoint *view,
                         const SceneColours *colours, Random *random, Error *error);
// Frees a renderer. NULL is allowed.
void realistic_free(Realistic *realistic);
// Points the camera another way. The room stays where it is.
void realistic_aim(Realistic *realistic, const Viewpoint *view);
// Draws a scene at one instant, sharp and without noise, into a picture of the camera's size. A
// scene that was drawn lately is drawn again much faster, whatever the cube's colours are. Any
// thread may call it. Returns false if memory is short.
bool realistic_draw(Realistic *realistic, const SceneSolids *scene, const Moment *moment,
                    Picture *picture, Error *error);
