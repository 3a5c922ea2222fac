// The chart of a plan's timeline: a lane for each arm, with a bar for each joint motion.
//
// An arm's turns are in the upper half of its lane and its slides in the lower, since the two may
// overlap. An animation of a long plan shows it a page at a time.
#include "twin/show/draw_timeline.h"

#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "twin/show/palette.h"

#include <math.h>

enum { PAGE_MS = 2000 };

static const FloatRgb LANE = {{52, 60, 84}};
static const FloatRgb CURSOR = {{244, 244, 244}};

typedef struct {
    Picture *picture;
    int left, right, top, lane_height;
    double first_ms, span_ms; // of the page that is shown
    double text_height; // in pixels
} TimelineChart;

// `left` and `top` are inside the rectangle, and `right` and `bottom` are not. It is clipped to the
// picture.
static void fill_rectangle(Picture *picture, int left, int top, int right, int bottom,
                           FloatRgb colour)
{
    for (int y = top > 0 ? top : 0; y < bottom && y < picture->height; y++)
        for (int x = left > 0 ? left : 0; x < right && x < picture->width; x++)
            for (int channel = 0; channel < 3; channel++)
                picture_at(picture, x, y)[channel] = (uint8_t)colour.at[channel];
}

static bool draw_text(Picture *picture, const char *text, double x, double y, double height,
                      Error *error)
{
    return opencv_draw_label(picture, text, x, y, height, PALETTE_TEXT, error);
}

int draw_timeline_end_ms(const ShowSpec *spec)
{
    int end_ms = 0;
    for (const JointMotion *motion = spec->joint_motions;
         motion < spec->joint_motions + spec->joint_motion_count; motion++)
        if (motion->start_ms + motion->ms > end_ms)
            end_ms = motion->start_ms + motion->ms;
    return end_ms;
}

static int column_of(const TimelineChart *chart, double ms)
{
    const double share = fmin(1, fmax(0, (ms - chart->first_ms) / chart->span_ms));
    return chart->left + (int)lround(share * (chart->right - chart->left));
}

static bool draw_lane(const TimelineChart *chart, const ShowSpec *spec, Arm arm, int top,
                      Error *error)
{
    const int bottom = top + chart->lane_height * 3 / 4;
    const int middle = (top + bottom) / 2;
    fill_rectangle(chart->picture, chart->left, top, chart->right, bottom, LANE);
    for (const JointMotion *motion = spec->joint_motions;
         motion < spec->joint_motions + spec->joint_motion_count; motion++) {
        const int left = column_of(chart, motion->start_ms);
        const int right = column_of(chart, motion->start_ms + motion->ms);
        const int gap = right - left > 2 ? 1 : 0; // parts this bar from the next
        if (motion->joint == joint_of_wrist(arm))
            fill_rectangle(chart->picture, left, top, right - gap, middle, PALETTE_TURNING);
        if (motion->joint == joint_of_slide(arm))
            fill_rectangle(chart->picture, left, middle, right - gap, bottom, PALETTE_SLIDING);
    }
    return draw_text(chart->picture, (char[]){arm_letter(arm), 0},
                     chart->left - 1.5 * chart->text_height, (top + bottom) / 2.0,
                     chart->text_height, error);
}

static bool draw_time_axis(const TimelineChart *chart, int top, Error *error)
{
    for (int tick = 0; tick <= 4; tick++) {
        const double ms = chart->first_ms + tick * chart->span_ms / 4;
        char text[24] = "";
        text_append(text, sizeof text, "%.*f", chart->span_ms < PAGE_MS ? 2 : 1, ms / 1000);
        if (!draw_text(chart->picture, text, column_of(chart, ms), top + chart->text_height / 2,
                       0.8 * chart->text_height, error))
            return false;
    }
    return true;
}

// Draws a square of a colour and its meaning, below the time axis that starts at `top`.
static bool draw_legend_entry(const TimelineChart *chart, int top, int index, FloatRgb colour,
                              const char *meaning, Error *error)
{
    const int side = (int)chart->text_height;
    const int left = chart->left + 7 * index * side;
    fill_rectangle(chart->picture, left, top + 3 * side, left + side, top + 4 * side, colour);
    return draw_text(chart->picture, meaning, left + 3.2 * side, top + 3.5 * side, 0.9 * side,
                     error);
}

bool draw_timeline(Picture *picture, int left, const ShowSpec *spec, double now_ms, Error *error)
{
    const int height = picture->height;
    const double end_ms = fmax(1, draw_timeline_end_ms(spec));
    int lanes = 0;
    EACH_ARM (arm, &spec->rig->kinematics)
        lanes++;
    TimelineChart chart = {.picture = picture,
                           .left = left + height / 10,
                           .right = picture->width - height / 12,
                           .lane_height = height / 11,
                           .span_ms = now_ms < 0 || end_ms < 2 * PAGE_MS ? end_ms : PAGE_MS,
                           .text_height = height / 32.0};
    chart.top = (height - lanes * chart.lane_height) / 2;
    chart.first_ms = chart.span_ms * floor(fmax(0, fmin(now_ms, end_ms - 1)) / chart.span_ms);
    fill_rectangle(picture, left, 0, picture->width, height, PALETTE_BACKGROUND);
    int top = chart.top;
    EACH_ARM (arm, &spec->rig->kinematics) {
        if (!draw_lane(&chart, spec, arm, top, error))
            return false;
        top += chart.lane_height;
    }
    if (now_ms >= 0)
        fill_rectangle(picture, column_of(&chart, now_ms) - 1, chart.top - height / 50,
                       column_of(&chart, now_ms) + 1, top, CURSOR);
    char title[32] = "";
    text_append(title, sizeof title, "%.2f s planned", (now_ms < 0 ? end_ms : now_ms) / 1000);
    const int axis_top = top + height / 100;
    return draw_time_axis(&chart, axis_top, error) &&
           draw_legend_entry(&chart, axis_top, 0, PALETTE_TURNING, "turn", error) &&
           draw_legend_entry(&chart, axis_top, 1, PALETTE_SLIDING, "slide", error) &&
           draw_text(picture, title, (chart.left + chart.right) / 2.0,
                     chart.top - 3 * chart.text_height, 1.5 * chart.text_height, error);
}
