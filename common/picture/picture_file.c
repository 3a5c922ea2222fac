// Chooses the decoder for a picture file, and writes pictures with libjpeg and libpng.
#include "common/picture/picture_file.h"

#include "common/base/memory.h"
#include "common/picture/decoders/formats.h"
#include "common/picture/decoders/jpeg_errors.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <strings.h>

// Each format is known by some bytes near the start of its files. A film starts much as a HEIF
// does, but has another brand after "ftyp".
typedef struct {
    size_t offset;
    const char *signature;
    bool (*decode)(Decoding *decoding, Error *error);
} PictureFormat;

static const PictureFormat FORMATS[] = {
    {0, "\xff\xd8\xff", jpeg_file_decode}, {0, "\x89PNG", png_file_decode},
    {8, "WEBP", webp_file_decode},         {4, "ftyphe", heif_file_decode},
    {4, "ftypmi", heif_file_decode},       {4, "ftypmsf1", heif_file_decode},
    {4, "ftypavi", heif_file_decode},      {0, "BM", bmp_file_decode},
};

// Returns the format of the stream, which it leaves at its start, or NULL.
static const PictureFormat *find_format(FILE *stream, Error *error)
{
    char start[12] = {0};
    const size_t size = fread(start, 1, sizeof start, stream);
    if (ferror(stream) || fseek(stream, 0, SEEK_SET) != 0) {
        error_record(error, ERROR_INPUT, "%s", strerror(errno));
        return NULL;
    }
    for (const PictureFormat *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (memcmp(start + format->offset, format->signature, strlen(format->signature)) == 0)
            return format;
    error_record(error, ERROR_INPUT,
                 size ? "not a JPEG, PNG, HEIC, WebP or BMP picture; convert it to one of those"
                      : "the file is empty; " DAMAGED_FILE_ADVICE);
    return NULL;
}

bool picture_has_ending(const char *name)
{
    static const char *const endings[] = {".jpg",  ".jpeg", ".jfif", ".png",  ".heic",
                                          ".heif", ".hif",  ".avif", ".webp", ".bmp"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

bool picture_has_signature(const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    Error ignored;
    const bool is_known = find_format(stream, &ignored) != NULL;
    fclose(stream);
    return is_known;
}

// Decodes the stream, and closes it. If it is NULL, errno says why.
static bool decode_stream(FILE *stream, int wanted_side, Picture *picture, Error *error)
{
    *picture = (Picture){0};
    if (!stream)
        return FAIL(error, ERROR_INPUT, "%s", strerror(errno));
    Decoding decoding = {.stream = stream, .wanted_side = wanted_side};
    const PictureFormat *format = find_format(stream, error);
    const bool ok =
        format && format->decode(&decoding, error) && decoding_finish(&decoding, picture, error);
    decoding_release(&decoding);
    fclose(stream);
    if (!ok)
        picture_release(picture);
    return ok;
}

bool picture_decode(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                    Error *error)
{
    return decode_stream(fmemopen((void *)bytes, size, "r"), wanted_side, picture, error);
}

bool picture_read(const char *path, int wanted_side, Picture *picture, Error *error)
{
    return decode_stream(fopen(path, "re"), wanted_side, picture, error) ||
           FAIL_IN(error, "%s", path);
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
    errors.manager.error_exit = jpeg_errors_escape;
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
