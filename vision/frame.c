// Converts the cameras' formats to RGB.
#include "vision/frame.h"

#include "common/picture/picture_file.h"

#include <string.h>

enum { ONE = 1 << 16 };

// The coefficients from YUV to RGB, in fixed point with units of 1 / ONE.
typedef struct {
    int black; // the luma of black, as a plain level
    int luma, red_v, green_u, green_v, blue_u;
} YuvMatrix;

static YuvMatrix matrix_of(const Frame *frame)
{
    const double red = frame->rec709 ? 0.2126 : 0.299;
    const double blue = frame->rec709 ? 0.0722 : 0.114;
    const double green = 1 - red - blue;
    const double chroma = 2 * ONE * (frame->full_range ? 1 : 255.0 / 224);
    return (YuvMatrix){.black = frame->full_range ? 0 : 16,
                       .luma = frame->full_range ? ONE : ONE * 255 / 219,
                       .red_v = (int)(chroma * (1 - red)),
                       .green_u = (int)(chroma * (1 - blue) * blue / green),
                       .green_v = (int)(chroma * (1 - red) * red / green),
                       .blue_u = (int)(chroma * (1 - blue))};
}

static uint8_t level_of(int value)
{
    return (uint8_t)(value < 0 ? 0 : value >= 255 * ONE ? 255 : value / ONE);
}

static void convert_yuv_row(const Frame *frame, const YuvMatrix *matrix, size_t y, uint8_t *out)
{
    const bool planar = frame->format == FRAME_NV12;
    const size_t step = planar ? 1 : 2;
    const uint8_t *lumas = frame->bytes + y * frame->stride;
    const uint8_t *chromas = planar ? frame->chroma + y / 2 * frame->stride : lumas + 1;
    for (size_t x = 0; x < (size_t)frame->width; x++, out += 3) {
        const uint8_t *pair = chromas + x / 2 * 2 * step;
        const int luma = (lumas[x * step] - matrix->black) * matrix->luma + ONE / 2;
        const int u = pair[0] - 128;
        const int v = pair[step] - 128;
        out[0] = level_of(luma + matrix->red_v * v);
        out[1] = level_of(luma - matrix->green_u * u - matrix->green_v * v);
        out[2] = level_of(luma + matrix->blue_u * u);
    }
}

static void convert_rgb_row(const Frame *frame, size_t y, uint8_t *out)
{
    const FrameFormat format = frame->format;
    const size_t step = format == FRAME_RGBX32 || format == FRAME_BGRX32 ? 4 : 3;
    const int red = format == FRAME_BGR24 || format == FRAME_BGRX32 ? 2 : 0;
    const uint8_t *in = frame->bytes + y * frame->stride;
    if (format == FRAME_RGB24) {
        memcpy(out, in, 3 * (size_t)frame->width);
        return;
    }
    for (int x = 0; x < frame->width; x++, in += step, out += 3) {
        out[0] = in[red];
        out[1] = in[1];
        out[2] = in[2 - red];
    }
}

// Many USB cameras leave the Huffman tables out; libjpeg-turbo then takes the standard ones.
static bool decode_mjpeg(const Frame *frame, Picture *picture, Error *error)
{
    const int side = frame->width > frame->height ? frame->width : frame->height;
    if (picture_decode(frame->bytes, frame->size, side, picture, error)) {
        if (picture->width >= frame->width && picture->height >= frame->height)
            return true;
        picture_release(picture);
        error_record(error, ERROR_FAILED, "its header gives too small a size");
    }
    error->kind = ERROR_FAILED;
    return FAIL_IN(error, "the camera sent a damaged frame");
}

bool frame_to_picture(const Frame *frame, Picture *picture, Error *error)
{
    if (frame->format == FRAME_MJPEG)
        return decode_mjpeg(frame, picture, error);
    if (!picture_create(picture, frame->width, frame->height, error)) {
        picture_release(picture);
        return false;
    }
    const YuvMatrix matrix = matrix_of(frame);
    for (int y = 0; y < frame->height; y++)
        if (frame->format == FRAME_NV12 || frame->format == FRAME_YUYV)
            convert_yuv_row(frame, &matrix, (size_t)y, picture_at(picture, 0, y));
        else
            convert_rgb_row(frame, (size_t)y, picture_at(picture, 0, y));
    return true;
}

bool frame_take_picture(Camera *camera, int64_t time_ns, Picture *picture, Error *error)
{
    Frame frame;
    if (!camera->frame_after(camera, time_ns, &frame, error))
        return false;
    const bool ok = frame_to_picture(&frame, picture, error);
    camera->give_back(camera, &frame);
    return ok;
}

Frame frame_of_picture(const Picture *picture, int64_t exposure_start_ns)
{
    return (Frame){.format = FRAME_RGB24,
                   .width = picture->width,
                   .height = picture->height,
                   .stride = picture->stride,
                   .bytes = picture->pixels,
                   .exposure_start_ns = exposure_start_ns};
}

double frame_mean_level(const Picture *picture)
{
    uint64_t sum = 0;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = picture_at(picture, 0, y);
        for (int i = 0; i < 3 * picture->width; i++)
            sum += row[i];
    }
    return (double)sum / (3.0 * picture->width * picture->height);
}

size_t frame_row_bytes(const Frame *frame)
{
    static const size_t pair_bytes[] = {
        [FRAME_RGB24] = 6, [FRAME_BGR24] = 6, [FRAME_RGBX32] = 8, [FRAME_BGRX32] = 8,
        [FRAME_NV12] = 2,  [FRAME_YUYV] = 4,  [FRAME_MJPEG] = 0};
    const bool paired = frame->format == FRAME_NV12 || frame->format == FRAME_YUYV;
    return (size_t)(frame->width + (paired ? frame->width % 2 : 0)) * pair_bytes[frame->format] / 2;
}
