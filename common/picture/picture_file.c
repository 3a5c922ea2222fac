// Reads and writes pictures with libjpeg, libexif and libpng.
#include "common/picture/picture_file.h"

#include "common/base/io/file.h"
#include "common/picture/opencv.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>
#include <libexif/exif-data.h>
#include <png.h>

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} JpegErrors;

static bool check_size(uint64_t width, uint64_t height, Error *error)
{
    return width * height <= PICTURE_PIXELS_MAX ||
           FAIL(error, ERROR_INPUT, "too large: %u by %u pixels, and the limit is %d megapixels",
                (unsigned)width, (unsigned)height, PICTURE_PIXELS_MAX / 1000000);
}

static void on_jpeg_error(j_common_ptr decoder)
{
    longjmp(((JpegErrors *)decoder->err)->escape, 1);
}

// Treats libjpeg's warnings as errors, since it would paint missing data grey and only warn. The
// three that are let through, such as stray bytes between parts, do no harm.
static void on_jpeg_message(j_common_ptr decoder, int level)
{
    const int code = decoder->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL)
        on_jpeg_error(decoder);
}

static bool read_jpeg_rows(struct jpeg_decompress_struct *decoder, int wanted_side,
                           Picture *picture, Error *error)
{
    jpeg_read_header(decoder, TRUE);
    if (!check_size(decoder->image_width, decoder->image_height, error))
        return false;
    const unsigned side =
        decoder->image_width > decoder->image_height ? decoder->image_width : decoder->image_height;
    decoder->out_color_space = JCS_RGB;
    while (decoder->scale_denom < 8 && side / (2 * decoder->scale_denom) >= (unsigned)wanted_side)
        decoder->scale_denom *= 2;
    jpeg_start_decompress(decoder);
    if (!picture_create(picture, (int)decoder->output_width, (int)decoder->output_height, error))
        return false;
    while (decoder->output_scanline < decoder->output_height)
        jpeg_read_scanlines(decoder,
                            &(JSAMPROW){picture_at(picture, 0, (int)decoder->output_scanline)}, 1);
    return true;
}

static bool decode_jpeg(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                        Error *error)
{
    JpegErrors errors;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors.manager)};
    errors.manager.error_exit = on_jpeg_error;
    errors.manager.emit_message = on_jpeg_message;
    if (setjmp(errors.escape)) {
        char reason[JMSG_LENGTH_MAX];
        errors.manager.format_message((j_common_ptr)&decoder, reason);
        jpeg_destroy_decompress(&decoder);
        return FAIL(error, ERROR_INPUT, "cannot read this JPEG: %s", reason);
    }
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, bytes, size);
    const bool ok = read_jpeg_rows(&decoder, wanted_side, picture, error);
    jpeg_destroy_decompress(&decoder);
    return ok;
}

static bool apply_exif_orientation(const uint8_t *bytes, size_t size, Picture *picture,
                                   Error *error)
{
    ExifData *exif = exif_data_new_from_data(bytes, (unsigned)size);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    const int code = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                         ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                         : 1;
    exif_data_unref(exif);
    if (code < 2 || code > 8)
        return true;
    static const int quarters[] = {[3] = 2, [4] = 2, [5] = 3, [6] = 1, [7] = 1, [8] = 3};
    Picture stored = *picture;
    const bool mirrored = code == 2 || code == 4 || code == 5 || code == 7;
    const bool ok = opencv_rotate(&stored, mirrored, quarters[code], picture, error);
    picture_release(&stored);
    return ok;
}

static bool decode_png(const uint8_t *bytes, size_t size, Picture *picture, Error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool readable = png_image_begin_read_from_memory(&image, bytes, size);
    const bool has_room = readable && check_size(image.width, image.height, error) &&
                          picture_create(picture, (int)image.width, (int)image.height, error);
    if (has_room) {
        image.format = PNG_FORMAT_RGB;
        image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        readable = png_image_finish_read(&image, NULL, picture->pixels, 0, NULL);
    }
    if (!readable)
        error_record(error, ERROR_INPUT, "cannot read this PNG: %s", image.message);
    png_image_free(&image);
    return readable && has_room;
}

bool picture_decode(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                    Error *error)
{
    *picture = (Picture){0};
    bool ok = false;
    if (size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0)
        ok = decode_jpeg(bytes, size, wanted_side, picture, error) &&
             apply_exif_orientation(bytes, size, picture, error);
    else if (size >= 8 && png_sig_cmp(bytes, 0, 8) == 0)
        ok = decode_png(bytes, size, picture, error);
    else
        error_record(error, ERROR_INPUT, "not a JPEG or PNG picture; convert it to one of those");
    if (!ok)
        picture_release(picture);
    return ok;
}

bool picture_read(const char *path, int wanted_side, Picture *picture, Error *error)
{
    size_t size = 0;
    char *bytes = file_read(path, PICTURE_BYTES_MAX, &size, error);
    const bool ok = bytes && (picture_decode((uint8_t *)bytes, size, wanted_side, picture, error) ||
                              FAIL_IN(error, "%s", path));
    free(bytes);
    return ok;
}

static void write_jpeg_rows(struct jpeg_compress_struct *encoder, const Picture *picture)
{
    encoder->image_width = (unsigned)picture->width;
    encoder->image_height = (unsigned)picture->height;
    encoder->input_components = 3;
    encoder->in_color_space = JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, 90, TRUE);
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1; // full colour
    jpeg_start_compress(encoder, TRUE);
    for (int y = 0; y < picture->height; y++)
        jpeg_write_scanlines(encoder, &(JSAMPROW){picture_at(picture, 0, y)}, 1);
    jpeg_finish_compress(encoder);
}

static bool encode_jpeg(const Picture *picture, FILE *stream)
{
    JpegErrors errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors.manager)};
    errors.manager.error_exit = on_jpeg_error;
    if (setjmp(errors.escape)) {
        jpeg_destroy_compress(&encoder);
        return false;
    }
    jpeg_create_compress(&encoder);
    jpeg_stdio_dest(&encoder, stream);
    write_jpeg_rows(&encoder, picture);
    jpeg_destroy_compress(&encoder);
    return true;
}

uint8_t *picture_encode_jpeg(const Picture *picture, size_t *size, Error *error)
{
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    const bool encoded = stream && encode_jpeg(picture, stream);
    if (stream && fclose(stream) == 0 && encoded)
        return (uint8_t *)bytes;
    free(bytes);
    error_record(error, ERROR_FAILED, "cannot encode a picture");
    return NULL;
}

bool picture_write_png(const Picture *picture, const char *path, Error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (unsigned)picture->width,
                       .height = (unsigned)picture->height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_file(&image, path, 0, picture->pixels, (int)picture->stride, NULL) ||
           FAIL(error, ERROR_FAILED, "cannot write %s: %s", path, image.message);
}
