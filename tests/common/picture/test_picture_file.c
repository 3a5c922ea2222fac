// Tests of reading and writing JPEG and PNG files.
#include "common/base/io/file.h"
#include "common/picture/picture_file.h"
#include "tests/support/support.h"

#include <jpeglib.h>

// 64 by 32 and black, but for a white top left quarter.
static Picture marked_picture(void)
{
    Picture picture;
    assert_ok(picture_create(&picture, 64, 32, &error));
    for (int y = 0; y < 16; y++)
        memset(picture_at(&picture, 0, y), 255, (size_t)3 * 32);
    return picture;
}

static uint8_t *jpeg_with_orientation(uint8_t code, unsigned long *size)
{
    Picture picture = marked_picture();
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    uint8_t *bytes = NULL;
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, size);
    encoder.image_width = 64;
    encoder.image_height = 32;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    const uint8_t exif[] = {'E', 'x',  'i', 'f', 0, 0, 'M', 'M', 0, 42,   0, 0, 0, 8, 0, 1,
                            1,   0x12, 0,   3,   0, 0, 0,   1,   0, code, 0, 0, 0, 0, 0, 0};
    jpeg_write_marker(&encoder, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < 32; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){picture_at(&picture, 0, y)}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    picture_release(&picture);
    return bytes;
}

TEST(a_jpeg_is_turned_as_its_exif_says)
{
    // Where EXIF puts the stored top left corner: bit 0 is right, bit 1 is bottom.
    const int corners[] = {[1] = 0, 1, 3, 2, 0, 1, 3, 2};
    for (uint8_t code = 1; code <= 8; code++) {
        unsigned long size = 0;
        uint8_t *bytes = jpeg_with_orientation(code, &size);
        Picture picture;
        assert_ok(picture_decode(bytes, size, 640, &picture, &error));
        assert_int_equal(picture.width, code < 5 ? 64 : 32);
        for (int corner = 0; corner < 4; corner++) {
            const uint8_t *pixel = picture_at(&picture, corner & 1 ? picture.width - 1 : 0,
                                              corner & 2 ? picture.height - 1 : 0);
            assert_int_equal(pixel[0] > 128, corner == corners[code]);
        }
        picture_release(&picture);
        free(bytes);
    }
}

TEST(a_cut_or_huge_jpeg_is_refused)
{
    unsigned long size = 0;
    uint8_t *bytes = jpeg_with_orientation(1, &size);
    Picture picture;
    assert_refused(picture_decode(bytes, size - 30, 640, &picture, &error),
                   "cannot read this JPEG");
    uint8_t *frame = memmem(bytes, size, "\xff\xc0", 2);
    memset(frame + 5, 0x7f, 4);
    assert_refused(picture_decode(bytes, size, 640, &picture, &error),
                   "the limit is 64 megapixels");
    free(bytes);
}

TEST(a_png_comes_back_as_written_whatever_its_name)
{
    Picture picture = marked_picture();
    Picture read;
    char path[PATH_MAX];
    const char *folder = scratch_folder();
    assert_ok(file_join_path(path, folder, "U.jpg", &error));
    assert_ok(picture_write_png(&picture, path, &error));
    assert_ok(picture_read(path, 640, &read, &error));
    assert_memory_equal(read.pixels, picture.pixels, picture.stride * 32);
    picture_release(&read);
    picture_release(&picture);
    assert_refused(picture_read(write_file(folder, "F.png", "hello", 5), 640, &read, &error),
                   "F.png: not a JPEG, PNG, HEIC");
}

RUN_TESTS(CASE(a_jpeg_is_turned_as_its_exif_says), CASE(a_cut_or_huge_jpeg_is_refused),
          CASE(a_png_comes_back_as_written_whatever_its_name))
