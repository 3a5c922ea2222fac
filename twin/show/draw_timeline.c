// A lane for each arm, with a bar for each stroke. A film turns the page every few seconds.
#include "twin/show/shading.h"

#include "common/base/io/text.h"

#include <math.h>

enum { PAGE_MS = 2000 };

static const FloatRgb LANE = {{52, 60, 84}};
static const FloatRgb NOW = {{244, 244, 244}};

typedef struct {
    Picture *picture;
    int left, right, top, lane_height;
    double first_ms, span_ms;
    double letters; // their height
} Chart;

int timeline_ms(const ShowSpec *show)
{
    int end_ms = 0;
    for (const JointMotion *stroke = show->joint_motions; stroke < show->joint_motions + show->joint_motion_count;
         stroke++)
        end_ms = stroke->start_ms + stroke->ms > end_ms ? stroke->start_ms + stroke->ms : end_ms;
    return end_ms;
}

static int column_of(const Chart *chart, double ms)
{
    const double share = fmin(1, fmax(0, (ms - chart->first_ms) / chart->span_ms));
    return chart->left + (int)lround(share * (chart->right - chart->left));
}

static bool draw_lane(const Chart *chart, const ShowSpec *show, Arm arm, int top, Error *error)
{
    const int bottom = top + chart->lane_height * 3 / 4;
    stage_fill(chart->picture, chart->left, top, chart->right, bottom, LANE);
    for (const JointMotion *stroke = show->joint_motions; stroke < show->joint_motions + show->joint_motion_count;
         stroke++) {
        const int left = column_of(chart, stroke->start_ms);
        const int right = column_of(chart, stroke->start_ms + stroke->ms);
        if (joint_arm(stroke->joint) == arm)
            stage_fill(chart->picture, left, top, right - (right - left > 2), bottom,
                       joint_is_slide(stroke->joint) ? STAGE_SLIDING : STAGE_TURNING);
    }
    return stage_write(chart->picture, (char[]){arm_letter(arm), 0},
                       chart->left - 1.5 * chart->letters, (top + bottom) / 2.0, chart->letters,
                       error);
}

static bool draw_scale(const Chart *chart, int top, Error *error)
{
    bool ok = true;
    for (int tick = 0; ok && tick <= 4; tick++) {
        const double ms = chart->first_ms + tick * chart->span_ms / 4;
        char text[24] = "";
        text_append(text, sizeof text, "%.*f", chart->span_ms < PAGE_MS ? 2 : 1, ms / 1000);
        ok = stage_write(chart->picture, text, column_of(chart, ms), top + chart->letters / 2,
                         0.8 * chart->letters, error);
    }
    const int side = (int)chart->letters;
    for (int i = 0; ok && i < 2; i++) {
        const int left = chart->left + 7 * i * side;
        stage_fill(chart->picture, left, top + 3 * side, left + side, top + 4 * side,
                   i ? STAGE_SLIDING : STAGE_TURNING);
        ok = stage_write(chart->picture, i ? "slide" : "turn", left + 3.2 * side, top + 3.5 * side,
                         0.9 * side, error);
    }
    return ok;
}

bool timeline_draw(Picture *picture, int left, const ShowSpec *show, double now_ms, Error *error)
{
    const int height = picture->height;
    const double end_ms = fmax(1, timeline_ms(show));
    int lanes = 0;
    EACH_ARM (arm, &show->rig->kinematics)
        lanes++;
    Chart chart = {picture,
                   left + height / 10,
                   picture->width - height / 12,
                   0,
                   height / 11,
                   .span_ms = now_ms < 0 || end_ms < 2 * PAGE_MS ? end_ms : PAGE_MS,
                   .letters = height / 32.0};
    chart.top = (height - lanes * chart.lane_height) / 2;
    chart.first_ms = chart.span_ms * floor(fmax(0, fmin(now_ms, end_ms - 1)) / chart.span_ms);
    stage_fill(picture, left, 0, picture->width, height, STAGE_BACKGROUND);
    int top = chart.top;
    bool ok = true;
    EACH_ARM (arm, &show->rig->kinematics) {
        ok = ok && draw_lane(&chart, show, arm, top, error);
        top += chart.lane_height;
    }
    if (now_ms >= 0)
        stage_fill(picture, column_of(&chart, now_ms) - 1, chart.top - height / 50,
                   column_of(&chart, now_ms) + 1, top, NOW);
    char title[32] = "";
    text_append(title, sizeof title, "%.2f s planned", (now_ms < 0 ? end_ms : now_ms) / 1000);
    return ok && draw_scale(&chart, top + height / 100, error) &&
           stage_write(picture, title, (chart.left + chart.right) / 2.0,
                       chart.top - 3 * chart.letters, 1.5 * chart.letters, error);
}
