// A view: what has been learnt of one fixed camera from pictures of known cubes. It knows which
// pixels show each sticker, and how the six colours look there. It holds no pointers.
//
// A place is where a sticker can be in front of the camera. Places are numbered as stickers are, in
// the rig's frame. A colour has the number of its home face, and is one plastic in all examples.
#pragma once

#include "vision/view/colours/light.h"
#include "vision/view/patch.h"

typedef struct {
    int size; // of the cube
    Patch patches[STICKERS_MAX];
    Appearance appearance; // set by view_fit
} View;

// Returns whether the view has pixels for the place.
static inline bool view_sees(const View *view, int place)
{
    return view->patches[place].count > 0;
}

// Returns the readings of all places in a picture of any resolution. Unseen places are zeroed.
ViewSample view_sample(const View *view, const Picture *picture);
// Returns the example that a picture of a known cube makes. No place is marked as hidden.
ViewExample view_example(const View *view, const Picture *picture, const Cube *cube);
// Learns how the colours look from the examples, of which one of each colour at each place is
// enough. Returns false if there is no memory. The caller keeps the examples.
bool view_fit(View *view, const ViewExample *examples, int count, Error *error);
// Returns whether the last view_fit had examples of all six colours. Only then can the view read.
bool view_has_colours(const View *view);
// Fills `light` with that of the example's picture. The view must have colours, and outlive it.
void view_light(const View *view, const ViewExample *example, Light *light);
// Fills `rgb` with how a colour looks at a seen place, in the usual light.
void view_colour(const View *view, int place, int colour, float rgb[3]);
// Returns how far a reading of a colour at a seen place usually is from it, in levels a channel.
double view_noise(const View *view, int place, int colour);
// Returns the distance between two colours at a seen place, in times the noise.
double view_separation(const View *view, int place, int one, int other);
