// Reads a cube from the samples of learnt views.
#pragma once

#include "vision/scan.h"
#include "vision/view/view.h"

enum { VIEW_FRAMES_MAX = 128 };

// One picture of a look.
typedef struct {
    const View *view; // it must have colours
    ViewSample sample;
    int stickers[STICKERS_MAX]; // the cube's sticker at each place, or -1 if the place is hidden
} ViewFrame;

typedef enum {
    VIEW_SURE, // one legal cube explains the frames, far better than any alternative does
    VIEW_MISBUILT, // a cube with a mistake, such as a twisted corner or a wrong way up, fits
    VIEW_UNSURE, // they show colours that the views know, but some stickers are in doubt
    VIEW_UNFAMILIAR, // a frame is unlike its view's examples: no cube, another cube, a moved camera
} ViewVerdict;

typedef struct {
    ViewVerdict verdict;
    int worst_frame; // the one that is least like its view's examples
    double drift; // how far the samples are from the learnt colours, as a share of their level
} ViewOutcome;

// The refusal of a 3x3x3 that is seen to be another way up, but not which way.
extern const char VIEW_TURNED_CUBE[];

// Returns the frame of a cube whose stickers are at the places of their own numbers, with none
// hidden. The view must outlive it.
ViewFrame view_frame(const View *view, const ViewSample *sample);
// Fills the scan with the likeliest legal cube from one or more frames, and returns how far to
// trust it. Unless the verdict is VIEW_SURE, the error says why, and the scan marks the stickers in
// doubt. If it is, the scan marks those that are weak. The scan rests on upright if a 3x3x3's
// centres had to be taken from the examples, and on assembly if some mistake would change only
// stickers that no frame shows.
ViewOutcome view_read(const ViewFrame *frames, int count, Scan *scan, Error *error);
// Returns the mean log-likelihood of the frames' readings, each with its best colour. It looks for
// no cube, and so is quick also for frames that show none.
double view_log_likelihood(const ViewFrame *frames, int count);
// Sets `matches` for each place at which the example's sample shows its colour. It is false where a
// finger covers the place, and where the colour is VIEW_HIDDEN. The view must have colours.
void view_match(const View *view, const ViewExample *example, bool matches[STICKERS_MAX]);
