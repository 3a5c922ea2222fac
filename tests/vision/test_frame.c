// Tests the conversion of each pixel format to RGB.
#include "tests/support/jpeg_writer.h"
#include "tests/support/support.h"
#include "vision/frame.h"

// Four blocks of 16 by 16, two by two, with padding after each row.
enum { BLOCK = 16, SIDE = 2 * BLOCK, STRIDE = 4 * SIDE + 13, PADDING = 0x5a };

static const uint8_t RGB[4][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {191, 191, 0}};

// The same colours as the standards give them.
static const struct {
    bool full_range, rec709;
    uint8_t yuv[4][3];
} ENCODINGS[] = {
    {false, false, {{81, 90, 240}, {145, 54, 34}, {41, 240, 110}, {161, 44, 142}}},
    {false, true, {{63, 102, 240}, {173, 42, 26}, {32, 240, 118}, {168, 44, 136}}},
    {true, false, {{76, 85, 255}, {150, 44, 21}, {29, 255, 107}, {169, 33, 144}}},
};

static uint8_t bytes[SIDE * STRIDE];
static uint8_t chroma[SIDE / 2 * STRIDE];

static size_t block_at(size_t x, size_t y)
{
    return y / BLOCK * 2 + x / BLOCK;
}

static Frame blank(FrameFormat format)
{
    memset(bytes, PADDING, sizeof bytes);
    memset(chroma, PADDING, sizeof chroma);
    return (Frame){format, SIDE, SIDE, .stride = STRIDE, .bytes = bytes, .chroma = chroma};
}

static Frame rgb_frame(FrameFormat format, const char *order)
{
    const Frame frame = blank(format);
    assert_int_equal(frame_row_bytes(&frame), SIDE * strlen(order));
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++)
            for (size_t channel = 0; channel < 3; channel++)
                bytes[y * STRIDE + x * strlen(order) +
                      strcspn(order, (char[]){"RGB"[channel], 0})] = RGB[block_at(x, y)][channel];
    return frame;
}

// Leaves out `margin` pixels at each block's edge.
static void assert_blocks(const Frame *frame, int tolerance, size_t margin)
{
    Picture picture;
    assert_ok(frame_to_picture(frame, &picture, &error));
    assert_true(picture.width == SIDE && picture.height == SIDE);
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++) {
            if ((x + margin) % BLOCK < 2 * margin || (y + margin) % BLOCK < 2 * margin)
                continue;
            const uint8_t *pixel = picture_at(&picture, (int)x, (int)y);
            for (int channel = 0; channel < 3; channel++)
                assert_in_range(abs(pixel[channel] - RGB[block_at(x, y)][channel]), 0, tolerance);
        }
    picture_release(&picture);
}

TEST(rgb_comes_in_four_orders)
{
    const char *const orders[] = {[FRAME_RGB24] = "RGB",
                                  [FRAME_BGR24] = "BGR",
                                  [FRAME_RGBX32] = "RGBX",
                                  [FRAME_BGRX32] = "BGRX"};
    for (size_t format = 0; format < COUNT_OF(orders); format++) {
        const Frame frame = rgb_frame((FrameFormat)format, orders[format]);
        assert_blocks(&frame, 0, 0);
    }
}

static void assert_yuv(FrameFormat format)
{
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++) {
        Frame frame = blank(format);
        frame.full_range = ENCODINGS[i].full_range;
        frame.rec709 = ENCODINGS[i].rec709;
        for (size_t y = 0; y < SIDE; y++)
            for (size_t x = 0; x < SIDE; x++) {
                const uint8_t *yuv = ENCODINGS[i].yuv[block_at(x, y)];
                if (format == FRAME_NV12) {
                    bytes[y * STRIDE + x] = yuv[0];
                    chroma[y / 2 * STRIDE + x] = yuv[1 + x % 2];
                } else {
                    bytes[y * STRIDE + 2 * x] = yuv[0];
                    bytes[y * STRIDE + 2 * x + 1] = yuv[1 + x % 2];
                }
            }
        assert_blocks(&frame, 2, 0);
    }
}

TEST(nv12_follows_its_range_and_matrix)
{
    assert_yuv(FRAME_NV12);
}

TEST(yuyv_follows_its_range_and_matrix)
{
    assert_yuv(FRAME_YUYV);
}

TEST(mjpeg_needs_no_huffman_tables_but_must_be_whole)
{
    rgb_frame(FRAME_RGB24, "RGB");
    for (int with_tables = 0; with_tables < 2; with_tables++) {
        Frame frame = {.format = FRAME_MJPEG, .width = SIDE, .height = SIDE};
        frame.bytes = jpeg_of(&(Picture){SIDE, SIDE, STRIDE, bytes}, with_tables, &frame.size);
        assert_int_equal(memmem(frame.bytes, frame.size, "\xff\xc4", 2) != NULL, with_tables);
        assert_blocks(&frame, 6, 2);
        Picture picture;
        frame.height++;
        assert_refused(frame_to_picture(&frame, &picture, &error), "too small a size");
        frame.height--;
        frame.size -= 20;
        assert_refused(frame_to_picture(&frame, &picture, &error), "sent a damaged frame");
        free(frame.bytes);
    }
}

RUN_TESTS(CASE(rgb_comes_in_four_orders), CASE(nv12_follows_its_range_and_matrix),
          CASE(yuyv_follows_its_range_and_matrix),
          CASE(mjpeg_needs_no_huffman_tables_but_must_be_whole))
