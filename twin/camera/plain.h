// Draws the twin's plain pictures: flat colours under one lamp, before an even background.
#pragma once

#include "common/picture/picture.h"
#include "twin/camera/scene.h"

typedef struct {
    const Viewpoint *view;
    const SceneColours *colours;
    const FloatRgb *light; // the lamp's factor for each pixel
    FloatRgb gains; // the camera's, with its exposure
} PlainShot;

// Fills a picture with the mean of a scene at some instants, sharp and without noise. Returns false
// if memory is short.
bool plain_draw(const PlainShot *shot, const SceneSolids *instants, int count, Picture *picture,
                Error *error);
