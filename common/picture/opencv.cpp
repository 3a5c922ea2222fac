// The wrapper around OpenCV. Each cv::Mat is a view of the caller's memory.
#include "common/picture/opencv.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <array>
#include <cmath>
#include <string_view>
#include <vector>

namespace
{

cv::Mat view(const Picture *picture)
{
    return {picture->height, picture->width, CV_8UC3, picture->pixels, picture->stride};
}

// Runs the work, and turns an exception into an error.
template <typename Work> bool guarded(Error *error, Work work)
{
    try {
        // The pictures are small, and a thread pool would compete with the solver's.
        static const bool alone = (cv::setNumThreads(0), true);
        work();
        return alone;
    } catch (const std::exception &exception) {
        return FAIL(error, ERROR_FAILED, "OpenCV failed: %s", exception.what());
    }
}

} // namespace

bool opencv_resize(const Picture *picture, int width, int height, Picture *resized, Error *error)
{
    return picture_create(resized, width, height, error) && guarded(error, [&] {
               cv::resize(view(picture), view(resized), {width, height}, 0, 0,
                          width > picture->width ? cv::INTER_LINEAR : cv::INTER_AREA);
           });
}

bool opencv_rotate(const Picture *picture, bool mirror, int quarters, Picture *turned, Error *error)
{
    const bool sideways = quarters % 2 != 0;
    return picture_create(turned, sideways ? picture->height : picture->width,
                          sideways ? picture->width : picture->height, error) &&
           guarded(error, [&] {
               cv::Mat mirrored;
               if (mirror)
                   cv::flip(view(picture), mirrored, 1);
               const cv::Mat source = mirror ? mirrored : view(picture);
               if (quarters == 0)
                   source.copyTo(view(turned));
               else
                   cv::rotate(source, view(turned), cv::ROTATE_90_CLOCKWISE + quarters - 1);
           });
}

bool opencv_warp(const Picture *picture, const double h[9], int width, int height, Picture *warped,
                 Error *error)
{
    return picture_create(warped, width, height, error) && guarded(error, [&] {
               cv::warpPerspective(view(picture), view(warped), cv::Matx33d(h), {width, height},
                                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
           });
}

bool opencv_remove_glare(const Picture *picture, Picture *pure, Error *error)
{
    return picture_create(pure, picture->width, picture->height, error) && guarded(error, [&] {
               std::array<cv::Mat, 3> channels;
               cv::split(view(picture), channels.data());
               const cv::Mat white = cv::min(cv::min(channels[0], channels[1]), channels[2]);
               for (cv::Mat &channel : channels)
                   channel -= white;
               cv::merge(channels.data(), channels.size(), view(pure));
           });
}

bool opencv_draw_polygon(Picture *picture, const double (*corners)[2], int count,
                         const uint8_t rgb[3], int thickness, Error *error)
{
    return guarded(error, [&] {
        std::vector<cv::Point> points(static_cast<size_t>(count));
        for (size_t i = 0; i < points.size(); i++)
            points[i] = cv::Point2d(corners[i][0], corners[i][1]);
        cv::polylines(view(picture), points, true, cv::Scalar(rgb[0], rgb[1], rgb[2]), thickness,
                      cv::LINE_AA);
    });
}

static bool draw_text(Picture *picture, const char *text, double x, double y, double height,
                      const uint8_t rgb[3], bool is_edged, Error *error)
{
    return guarded(error, [&] {
        const int font = cv::FONT_HERSHEY_SIMPLEX;
        const int stroke = std::max(1, (is_edged ? 1 : 0) + cvRound(height / 14));
        const double scale = cv::getFontScaleFromHeight(font, cvRound(height), stroke);
        const cv::Size size = cv::getTextSize(text, font, scale, stroke, nullptr);
        const cv::Point start = cv::Point2d(x - size.width / 2.0, y + size.height / 2.0);
        if (is_edged)
            cv::putText(view(picture), text, start, font, scale, cv::Scalar(0, 0, 0), stroke + 3,
                        cv::LINE_AA);
        cv::putText(view(picture), text, start, font, scale, cv::Scalar(rgb[0], rgb[1], rgb[2]),
                    stroke, cv::LINE_AA);
    });
}

bool opencv_draw_text(Picture *picture, const char *text, double x, double y, double height,
                      const uint8_t rgb[3], Error *error)
{
    return draw_text(picture, text, x, y, height, rgb, true, error);
}

bool opencv_draw_label(Picture *picture, const char *text, double x, double y, double height,
                       const uint8_t rgb[3], Error *error)
{
    return draw_text(picture, text, x, y, height, rgb, false, error);
}

// Returns the rows that a text's strokes cover at a scale of 1, counted from its base line.
// cv::getTextSize does not give them exactly.
static cv::Range rows_of_text(const char *text, int font)
{
    const int base = 40;
    cv::Mat scratch = cv::Mat::zeros(2 * base, 3 * base, CV_8UC1);
    cv::putText(scratch, text, {0, base}, font, 1, 255);
    const cv::Rect ink = cv::boundingRect(scratch);
    return {ink.y - base, ink.y + ink.height - 1 - base};
}

bool opencv_draw_in_box(Picture *picture, const char *text, const int box[4], const uint8_t rgb[3],
                        Error *error)
{
    return guarded(error, [&] {
        const cv::Rect area(box[0], box[1], box[2], box[3]);
        const int font = area.height < 16 ? cv::FONT_HERSHEY_PLAIN : cv::FONT_HERSHEY_SIMPLEX;
        const bool has_tails = std::string_view(text).find_first_of("gjpqy,;") != std::string::npos;
        const cv::Range rows = rows_of_text(has_tails || area.height < 16 ? "Hfg" : "Hf0", font);
        const double wide = std::max(1, cv::getTextSize(text, font, 10, 0, nullptr).width) / 10.0;
        const double roughly = std::min(1.0 * area.height / rows.size(), area.width / wide);
        const int stroke = 1 + static_cast<int>(roughly * rows.size()) / 18;
        const int margin = stroke > 1 ? stroke + 1 : 1;
        const double scale =
            std::min((area.height - margin - 0.5) / rows.size(), (area.width - margin) / wide);
        const cv::Point start(cvRound((area.width - scale * wide) / 2),
                              cvCeil((area.height - 1 - scale * (rows.start + rows.end)) / 2));
        cv::putText(view(picture)(area), text, start, font, scale,
                    cv::Scalar(rgb[0], rgb[1], rgb[2]), stroke, cv::LINE_8);
    });
}

bool opencv_blur(Picture *picture, double sigma_pixels, Error *error)
{
    return guarded(error,
                   [&] { cv::GaussianBlur(view(picture), view(picture), {}, sigma_pixels); });
}

bool opencv_edge_strength(const Picture *picture, uint8_t *strength, Error *error)
{
    return guarded(error, [&] {
        std::array<uint8_t, 256> lift{};
        for (size_t value = 0; value < lift.size(); value++)
            lift[value] = cv::saturate_cast<uint8_t>(
                20 * (std::sqrt(static_cast<double>(value) + 12) - std::sqrt(12)));
        cv::Mat lifted;
        cv::GaussianBlur(view(picture), lifted, {3, 3}, 0);
        cv::LUT(lifted, lift, lifted);
        cv::morphologyEx(lifted, lifted, cv::MORPH_GRADIENT,
                         cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
        std::array<cv::Mat, 3> channels;
        cv::split(lifted, channels.data());
        cv::Mat strongest(picture->height, picture->width, CV_8U, strength);
        cv::max(cv::max(channels[0], channels[1]), channels[2], strongest);
        // This mends small gaps in an edge, and rids noise of countless tiny regions.
        cv::morphologyEx(strongest, strongest, cv::MORPH_CLOSE, cv::Mat());
    });
}

using Outline = std::vector<cv::Point>;

static std::vector<Outline> flat_outlines(const uint8_t *strength, int width, int height, int limit,
                                          int least_area)
{
    const cv::Mat flat = cv::Mat(height, width, CV_8U, const_cast<uint8_t *>(strength)) < limit;
    std::vector<Outline> outlines;
    cv::findContours(flat, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    // A hole's outline runs the other way round, and so has the other sign.
    std::erase_if(outlines, [&](const Outline &outline) {
        return outline.size() < 4 || -cv::contourArea(outline, true) < least_area;
    });
    return outlines;
}

bool opencv_flat_regions(const uint8_t *strength, int width, int height, int limit, int least_area,
                         void (*found)(void *context, const PixelRegion *region), void *context,
                         Error *error)
{
    return guarded(error, [&] {
        for (const Outline &outline : flat_outlines(strength, width, height, limit, least_area)) {
            const cv::Moments sums = cv::moments(outline);
            const double area = sums.m00;
            const PixelRegion region = {sums.m10 / area,  sums.m01 / area,  area,
                                        sums.mu20 / area, sums.mu11 / area, sums.mu02 / area};
            found(context, &region);
        }
    });
}

// Each side of the smallest parallelogram lies along an edge of the convex hull. So it is where two
// of the strips cross that just hold the hull. Returns a fullness of 0 if there is none.
static PixelBox box_around(const Outline &outline)
{
    struct Strip {
        cv::Point2d along;
        double middle, width; // across it
    };
    Outline hull;
    cv::convexHull(outline, hull);
    std::vector<Strip> strips;
    for (size_t i = 0; i < hull.size(); i++) {
        const cv::Point2d edge = hull[(i + 1) % hull.size()] - hull[i];
        const cv::Point2d along = edge / cv::norm(edge);
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        for (const cv::Point &point : hull) {
            least = std::min(least, along.cross(point));
            most = std::max(most, along.cross(point));
        }
        strips.push_back({along, (least + most) / 2, most - least});
    }
    const double area = cv::contourArea(outline);
    PixelBox best = {};
    for (const Strip &one : strips)
        for (const Strip &other : strips) {
            const double sine = one.along.cross(other.along);
            const double fullness = area * sine / (one.width * other.width);
            // The slight favour for right angles settles ties, as on a staircase of squares.
            if (sine < 0.6 || fullness * (9 + sine) <= best.fullness * 10)
                continue;
            const cv::Point2d middle = (one.middle * other.along - other.middle * one.along) / sine;
            const cv::Point2d first = one.along * other.width / sine;
            const cv::Point2d second = other.along * one.width / sine;
            best = {middle.x,
                    middle.y,
                    {{first.x, first.y}, {second.x, second.y}},
                    fullness * (9 + sine) / 10};
        }
    return best;
}

bool opencv_flat_boxes(const uint8_t *strength, int width, int height, int limit, int least_area,
                       void (*found)(void *context, const PixelBox *box), void *context,
                       Error *error)
{
    return guarded(error, [&] {
        for (const Outline &outline : flat_outlines(strength, width, height, limit, least_area)) {
            const PixelBox box = box_around(outline);
            found(context, &box);
        }
    });
}

bool opencv_least_squares(const double *a, const double *b, int rows, int columns, double *x)
{
    Error ignored;
    bool solved = false;
    // OpenCV does not form the normal equations of a square system.
    const int method = rows == columns ? cv::DECOMP_LU : cv::DECOMP_NORMAL | cv::DECOMP_CHOLESKY;
    return rows >= columns &&
           guarded(&ignored,
                   [&] {
                       solved = cv::solve(cv::Mat(rows, columns, CV_64F, const_cast<double *>(a)),
                                          cv::Mat(rows, 1, CV_64F, const_cast<double *>(b)),
                                          cv::Mat(columns, 1, CV_64F, x), method);
                   }) &&
           solved;
}

double opencv_solve_definite(const double *a, const double *b, int rows, double *x)
{
    Error ignored;
    double determinant = 0;
    guarded(&ignored, [&] {
        const cv::Mat matrix(rows, rows, CV_64F, const_cast<double *>(a));
        if (cv::solve(matrix, cv::Mat(rows, 1, CV_64F, const_cast<double *>(b)),
                      cv::Mat(rows, 1, CV_64F, x), cv::DECOMP_CHOLESKY))
            determinant = cv::determinant(matrix);
    });
    return determinant;
}
