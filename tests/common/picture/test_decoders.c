// Tests the reading of each format of picture file, and the shrinking of large pictures.
#include "common/picture/decoders/decoding.h"
#include "common/picture/picture_file.h"
#include "tests/support/support.h"

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>

enum { WIDTH = 128, HEIGHT = 64 };

// The test picture is black, but for an orange top left quarter.
static const uint8_t ORANGE[3] = {250, 120, 20};
// EXIF data which says that the picture needs a clockwise quarter turn.
static const uint8_t TURN[] = {'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0,
                               3,   0,   0, 0,  1, 0, 6, 0, 0, 0, 0, 0,    0};

static uint8_t level_at(int x, int y, int channel)
{
    return x < WIDTH / 2 && y < HEIGHT / 2 ? ORANGE[channel] : 0;
}

static void assert_shows_mark(const void *bytes, size_t size, int shrink, bool is_turned)
{
    Picture picture;
    assert_ok(picture_decode(bytes, size, WIDTH / shrink, &picture, &error));
    assert_int_equal(picture.width, (is_turned ? HEIGHT : WIDTH) / shrink);
    assert_int_equal(picture.height, (is_turned ? WIDTH : HEIGHT) / shrink);
    for (int quarter = 0; quarter < 4; quarter++) {
        const uint8_t *pixel = picture_at(&picture, picture.width * (1 + 2 * (quarter % 2)) / 4,
                                          picture.height * (1 + 2 * (quarter / 2)) / 4);
        for (int channel = 0; channel < 3; channel++)
            assert_true(abs(pixel[channel] - (quarter == is_turned ? ORANGE[channel] : 0)) < 8);
    }
    picture_release(&picture);
}

static void assert_cut_is_refused(const void *bytes, size_t size, const char *words)
{
    assert_refused(picture_decode(bytes, size, 0, &(Picture){0}, &error), words);
}

static uint8_t *make_jpeg(J_COLOR_SPACE stored, bool is_progressive, unsigned long *size)
{
    const int channels = stored == JCS_YCbCr ? 3 : 4;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    uint8_t *bytes = NULL;
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, size);
    encoder.image_width = WIDTH;
    encoder.image_height = HEIGHT;
    encoder.input_components = channels;
    encoder.in_color_space = channels == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&encoder);
    jpeg_set_colorspace(&encoder, stored);
    if (is_progressive)
        jpeg_simple_progression(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[4 * WIDTH];
        // Adobe's CMYK is inverted, and here the black ink alone makes the black.
        for (int i = 0; i < channels * WIDTH; i++)
            row[i] = channels == 3 ? level_at(i / 3, y, i % 3)
                     : i % 4 < 3   ? ORANGE[i % 4]
                                   : 255 * (level_at(i / 4, y, 0) > 0);
        jpeg_write_scanlines(&encoder, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return bytes;
}

TEST(cmyk_and_progressive_jpegs_are_read_at_every_scale)
{
    const J_COLOR_SPACE spaces[] = {JCS_YCbCr, JCS_CMYK, JCS_YCCK};
    for (size_t i = 0; i < 2 * COUNT_OF(spaces); i++) {
        unsigned long size = 0;
        uint8_t *bytes = make_jpeg(spaces[i / 2], i % 2, &size);
        for (int shrink = 1; shrink <= 8; shrink *= 2)
            assert_shows_mark(bytes, size, shrink, false);
        assert_cut_is_refused(bytes, size - 20, "cannot read this JPEG");
        free(bytes);
    }
}

static char *make_png(int interlace, bool has_exif_last, size_t *size)
{
    static uint8_t pixels[HEIGHT][3 * WIDTH];
    png_bytep rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = pixels[y];
        for (int i = 0; i < 3 * WIDTH; i++)
            pixels[y][i] = level_at(i / 3, y, i % 3);
    }
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, 8, PNG_COLOR_TYPE_RGB, interlace, 0, 0);
    png_write_info(png, info);
    if (!has_exif_last)
        png_write_chunk(png, (png_const_bytep) "eXIf", TURN, sizeof TURN);
    png_write_image(png, rows);
    if (has_exif_last)
        png_write_chunk(png, (png_const_bytep) "eXIf", TURN, sizeof TURN);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return bytes;
}

TEST(a_png_is_turned_as_its_exif_says)
{
    for (int i = 0; i < 4; i++) {
        size_t size = 0;
        char *bytes = make_png(i % 2 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, i / 2, &size);
        assert_shows_mark(bytes, size, 1, true);
        assert_cut_is_refused(bytes, size / 2, "cannot read this PNG");
        free(bytes);
    }
}

static void put(FILE *stream, uint32_t value, int count)
{
    for (int i = 0; i < count; i++)
        fputc((int)(value >> 8 * i & 255), stream);
}

TEST(a_webp_is_read_and_turned_as_its_exif_says)
{
    static uint8_t pixels[3 * WIDTH * HEIGHT];
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        pixels[i] = level_at(i / 3 % WIDTH, i / 3 / WIDTH, i % 3);
    uint8_t *plain = NULL;
    const size_t plain_size = WebPEncodeRGB(pixels, WIDTH, HEIGHT, 3 * WIDTH, 90, &plain);
    assert_shows_mark(plain, plain_size, 1, false);
    assert_cut_is_refused(plain, plain_size / 2, "cannot read this WebP");
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    fputs("RIFF", stream);
    put(stream, (uint32_t)(plain_size - 8 + 18 + 8 + sizeof TURN), 4);
    fputs("WEBPVP8X", stream);
    put(stream, 10, 4);
    put(stream, 8, 4); // there is EXIF data
    put(stream, WIDTH - 1, 3);
    put(stream, HEIGHT - 1, 3);
    fwrite(plain + 12, 1, plain_size - 12, stream);
    fputs("EXIF", stream);
    put(stream, sizeof TURN, 4);
    fwrite(TURN, 1, sizeof TURN, stream);
    fclose(stream);
    assert_shows_mark(bytes, size, 1, true);
    free(bytes);
    WebPFree(plain);
}

// The alpha is spoilt, which only a decoder that takes memory for it can notice.
TEST(a_lossy_webp_is_read_without_its_alpha)
{
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        pixels[i] = i % 4 == 3 ? 200 : level_at(i / 4 % WIDTH, i / 4 / WIDTH, i % 4);
    uint8_t *bytes = NULL;
    const size_t size = WebPEncodeRGBA(pixels, WIDTH, HEIGHT, 4 * WIDTH, 90, &bytes);
    uint8_t *alpha = memmem(bytes, size, "ALPH", 4);
    assert_non_null(alpha);
    alpha[8] = 0xff;
    assert_shows_mark(bytes, size, 1, false);
    WebPFree(bytes);
}

// With 16 bits, it has masks of 5, 6 and 5 bits.
static char *make_bmp(int bits, bool runs_down, size_t *size)
{
    const uint32_t orange = (uint32_t)(ORANGE[0] << 16 | ORANGE[1] << 8 | ORANGE[2]);
    const uint32_t mark = bits <= 8 ? 1 : bits == 16 ? 30 << 11 | 30 << 5 | 2 : orange;
    // The file's size, the start of the pixels, the info header, and the masks or the palette.
    const uint32_t words[] = {0,
                              0,
                              66,
                              40,
                              WIDTH,
                              (uint32_t)(runs_down ? -HEIGHT : HEIGHT),
                              (uint32_t)bits << 16 | 1,
                              bits == 16 ? 3 : 0,
                              0,
                              0,
                              0,
                              0,
                              0,
                              0xf800 * (bits == 16),
                              bits == 16 ? 0x7e0 : orange,
                              0x1f};
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    fputs("BM", stream);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put(stream, words[i], 4);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x += bits < 8 ? 8 / bits : 1) {
            const uint32_t on = bits == 1 ? 0xff : bits == 4 ? 0x11 : mark;
            put(stream, level_at(x, runs_down ? y : HEIGHT - 1 - y, 0) ? on : 0, (bits + 7) / 8);
        }
    fclose(stream);
    return bytes;
}

TEST(a_bmp_of_any_depth_is_read)
{
    const int depths[] = {1, 4, 8, 16, 24, 32};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        size_t size = 0;
        char *bytes = make_bmp(depths[i], i % 2, &size);
        assert_shows_mark(bytes, size, 1, false);
        assert_cut_is_refused(bytes, size - 1, "cannot read this BMP: it is damaged or cut short");
        bytes[21] = 1; // the highest byte of the width
        assert_cut_is_refused(bytes, size, "too large");
        bytes[30] = 4; // a JPEG inside
        assert_cut_is_refused(bytes, size, "of a rare kind");
        free(bytes);
    }
}

// The rows run upwards. The coding jumps over the black half, and ends rows early.
TEST(a_run_length_coded_bmp_is_read)
{
    for (int bits = 4; bits <= 8; bits += 4) {
        size_t size = 0;
        char *plain = make_bmp(bits, false, &size);
        plain[30] = bits == 8 ? 1 : 2;
        const uint32_t mark = bits == 8 ? 1 : 0x11;
        char *bytes = NULL;
        FILE *stream = open_memstream(&bytes, &size);
        fwrite(plain, 66, 1, stream);
        put(stream, 2 << 8 | HEIGHT / 2 << 24, 4);
        for (int y = 0; y < HEIGHT / 2; y++) {
            put(stream, 31 | mark << 8, 2);
            put(stream, 5 << 8, 2); // five pixels one by one, and a byte of padding
            for (int i = 0; i < (bits == 8 ? 6 : 4); i++)
                put(stream, mark, 1);
            put(stream, 28 | mark << 8, 2);
            put(stream, y < HEIGHT / 2 - 1 ? 0 : 1 << 8, 2);
        }
        fclose(stream);
        assert_shows_mark(bytes, size, 1, false);
        assert_cut_is_refused(bytes, size - 3, "cannot read this BMP: it is damaged");
        free(bytes);
        free(plain);
    }
}

// Only the last rows come, each in two passes. The last column of the result covers one pixel.
TEST(a_large_picture_is_shrunk_to_the_means_of_its_pixels)
{
    enum { LARGE_WIDTH = 4001, LARGE_HEIGHT = 2002 };
    static uint8_t row[3 * LARGE_WIDTH];
    Decoding decoding = {.wanted_side = 400};
    assert_ok(decoding_begin(&decoding, LARGE_WIDTH, LARGE_HEIGHT, &error));
    for (int i = 0; i < 4; i++) {
        memset(row, i % 2 ? 100 : 200, sizeof row);
        decoding_add(&decoding, i % 2, 2, LARGE_HEIGHT - 1 - i / 2, row,
                     (LARGE_WIDTH + !(i % 2)) / 2);
    }
    Picture picture;
    assert_ok(decoding_finish(&decoding, &picture, &error));
    assert_true(picture.width == 401 && picture.height == 201);
    assert_int_equal(*picture_at(&picture, 399, 200), 150);
    assert_int_equal(*picture_at(&picture, 400, 200), 200);
    assert_int_equal(*picture_at(&picture, 400, 199), 0);
    picture_release(&picture);
    decoding_release(&decoding);
}

RUN_TESTS(CASE(a_run_length_coded_bmp_is_read), CASE(a_lossy_webp_is_read_without_its_alpha),
          CASE(cmyk_and_progressive_jpegs_are_read_at_every_scale),
          CASE(a_png_is_turned_as_its_exif_says), CASE(a_webp_is_read_and_turned_as_its_exif_says),
          CASE(a_bmp_of_any_depth_is_read),
          CASE(a_large_picture_is_shrunk_to_the_means_of_its_pixels))
