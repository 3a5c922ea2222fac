// Tries the faults in an order in which none passes for a later one. A picture without light or
// focus has no edges by which to find a shift. A camera that has moved reads the background, which
// may be dark, bright or blank.
#include "vision/refusal/view_fault.h"

#include "vision/refusal/framing.h"
#include "vision/refusal/picture_fault.h"

// The brightest readings of a dark picture are under this share of the dimmest colour's level. So a
// cube that shows only its dimmest colour is not taken for one in the dark.
static const double DARK_SHARE = 0.75;
// A bright picture has clipped this share of the channels that the learnt colours leave unclipped.
static const double BRIGHT_SHARE = 0.4;
static const double COVERED_SHARE = 0.15; // of the places that the view sees

static double level_of(const float rgb[3])
{
    return fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
}

static const char *fault_of_light(const View *view, const Picture *picture)
{
    if (!view_has_colours(view))
        return NULL;
    const ViewSample sample = view_sample(view, picture);
    int seen = 0;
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
        const uint8_t *rgb = sample.rgb[place];
        const double level = level_of((float[3]){rgb[0], rgb[1], rgb[2]});
        seen++;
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

static bool is_covered(const View *view, const Picture *picture, int most_level)
{
    Point2 middles[STICKERS_MAX];
    int count = 0;
    for (int place = 0; place < sticker_count(view->size); place++)
        if (view_sees(view, place))
            middles[count++] = patch_middle(&view->patches[place]);
    return framing_count_blank(picture, most_level, middles, count) > COVERED_SHARE * count;
}

ViewFault view_fault(const View *view, const Landmarks *landmarks, const Picture *picture)
{
    const char *fault = picture_fault(picture);
    if (fault)
        return (ViewFault){.text = fault};
    const char *light = fault_of_light(view, picture);
    if (light != FAULT_DARK && is_covered(view, picture, COVER_LEVEL))
        return (ViewFault){.text = FAULT_COVERED};
    const double moved = shift_measure(view, landmarks, picture);
    if (moved > 0)
        return (ViewFault){.moved_stickers = moved};
    return (ViewFault){.text =
                           !light && is_covered(view, picture, UINT8_MAX) ? FAULT_COVERED : light};
}
