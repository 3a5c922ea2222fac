// Tries the faults in an order in which none passes for a later one. A picture without light or
// focus has no edges by which to find a shift. A camera that has moved reads the background, which
// may be dark, bright or blank.
#include "vision/refusal/view_fault.h"

#include "vision/refusal/framing.h"
#include "vision/refusal/picture_fault.h"

#include <stdlib.h>

const char FAULT_LOST[] =
    "the stickers are not where they were learnt: the camera has moved far, or there is no cube. "
    "Put the camera and the cube in their places";

// The brightest readings of a dark picture are under this share of the dimmest colour's level. So a
// cube that shows only its dimmest colour is not taken for one in the dark.
static const double DARK_SHARE = 0.75;
// A bright picture has clipped this share of the channels that the learnt colours leave unclipped.
static const double BRIGHT_SHARE = 0.4;
static const double BLANK_SHARE = 0.15; // of the places that the view sees
static const double LOST_SHARE = 0.55; // of the same
// A point is unlike its patch if its channels differ by more than this from the reading, in all.
enum { UNLIKE_LEVELS = 60 };

static double level_of(const float rgb[3])
{
    return fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
}

static int count_seen(const View *view)
{
    int count = 0;
    for (int place = 0; place < sticker_count(view->size); place++)
        count += view_sees(view, place);
    return count;
}

static const char *fault_of_light(const View *view, const ViewSample *sample)
{
    if (!view_has_colours(view))
        return NULL;
    const int seen = count_seen(view);
    int dark = 0;
    double clipped = 0;
    double usually_clipped = 0;
    for (int place = 0; place < sticker_count(view->size); place++) {
        if (!view_sees(view, place))
            continue;
        double dimmest = UINT8_MAX;
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            float rgb[3];
            view_colour(view, place, colour, rgb);
            dimmest = fmin(dimmest, level_of(rgb));
            usually_clipped += (level_of(rgb) >= CLIPPED_LEVEL) / (double)COLOUR_COUNT;
        }
        const uint8_t *rgb = sample->rgb[place];
        const double level = level_of((float[3]){rgb[0], rgb[1], rgb[2]});
        dark += level < DARK_SHARE * dimmest;
        clipped += level >= CLIPPED_LEVEL;
    }
    if (dark > 0.8 * seen)
        return FAULT_DARK;
    return clipped - usually_clipped > BRIGHT_SHARE * (seen - usually_clipped) &&
                   clipped > 0.7 * seen
               ? FAULT_BRIGHT
               : NULL;
}

static BlankCounts blank_places(const View *view, const Picture *picture)
{
    Point2 middles[STICKERS_MAX];
    int count = 0;
    for (int place = 0; place < sticker_count(view->size); place++)
        if (view_sees(view, place))
            middles[count++] = patch_middle(&view->patches[place]);
    return framing_count_blank(picture, UINT8_MAX, middles, count);
}

// Counts the patches that lie on edges, or on something too dark to be a sticker. Another cube
// or another light leaves each patch of one colour.
static int count_lost(const View *view, const ViewSample *sample, const Picture *picture)
{
    int lost = 0;
    for (int place = 0; place < sticker_count(view->size); place++) {
        const Patch *patch = &view->patches[place];
        const uint8_t *rgb = sample->rgb[place];
        int unlike = 0;
        for (int i = 0; i < patch->count; i++) {
            const uint8_t *pixel = patch_pixel(patch->points[i], picture);
            unlike += abs(pixel[0] - rgb[0]) + abs(pixel[1] - rgb[1]) + abs(pixel[2] - rgb[2]) >
                      UNLIKE_LEVELS;
        }
        lost += patch->count &&
                (4 * unlike > patch->count || rgb[0] + rgb[1] + rgb[2] < 4 * COVER_LEVEL);
    }
    return lost;
}

ViewFault view_fault(const View *view, const Landmarks *landmarks, const Picture *picture)
{
    const char *fault = picture_fault(picture);
    if (fault)
        return (ViewFault){.text = fault};
    const ViewSample sample = view_sample(view, picture);
    const char *light = fault_of_light(view, &sample);
    if (light && light == picture_fault_of_cube(picture)) // so it is not only under the patches
        return (ViewFault){.text = light};
    const int seen = count_seen(view);
    const BlankCounts blanks = blank_places(view, picture);
    if (!light && blanks.covered > BLANK_SHARE * seen)
        return (ViewFault){.text = FAULT_COVERED};
    const Shift shift = shift_measure(view, landmarks, picture);
    if (shift.is_mirrored && !light)
        return (ViewFault){.text = FAULT_MIRRORED};
    if (shift.stickers > 0)
        return (ViewFault){.moved_stickers = shift.stickers};
    const int lost = (int)fmax(blanks.background, count_lost(view, &sample, picture));
    if (!shift.is_in_place && lost > LOST_SHARE * seen)
        return (ViewFault){.text = FAULT_LOST};
    if (light)
        return (ViewFault){.text = light};
    // The rest of the cube is in its place, so this is a cover of the background's colour.
    return (ViewFault){.text = blanks.background > BLANK_SHARE * seen ? FAULT_COVERED : NULL};
}
