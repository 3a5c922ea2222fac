// Decodes PNG files with libpng.
#include "common/base/memory.h"
#include "common/picture/decoders/formats.h"

#include <png.h>

typedef struct {
    png_structp png;
    png_infop info;
    uint8_t *row;
    bool has_pixels;
} PngReader;

static void on_error(png_structp png, const char *message)
{
    error_record(png_get_error_ptr(png), ERROR_INPUT,
                 "cannot read this PNG: %s; " DAMAGED_FILE_ADVICE, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

// Each of the seven passes of an interlaced file has some of the pixels of some of the rows.
static void read_passes(const PngReader *reader, Decoding *decoding)
{
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        const int count = PNG_PASS_COLS(decoding->width, pass);
        for (int y = PNG_PASS_START_ROW(pass); count && y < decoding->height;
             y += PNG_PASS_ROW_OFFSET(pass)) {
            png_read_row(reader->png, reader->row, NULL);
            decoding_add(decoding, PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass), y,
                         reader->row, count);
        }
    }
}

static void read_file(PngReader *reader, Decoding *decoding, Error *error)
{
    png_structp png = reader->png;
    if (setjmp(png_jmpbuf(png)))
        return;
    png_init_io(png, decoding->stream);
    png_read_info(png, reader->info);
    if (!decoding_begin(decoding, png_get_image_width(png, reader->info),
                        png_get_image_height(png, reader->info), error))
        return;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_alpha_mode(png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    png_set_background(png, &(png_color_16){0}, PNG_BACKGROUND_GAMMA_SCREEN, 0, 1);
    png_read_update_info(png, reader->info);
    if (!(reader->row = memory_new(png_get_rowbytes(png, reader->info), 1, error)))
        return;
    if (png_get_interlace_type(png, reader->info) == PNG_INTERLACE_ADAM7)
        read_passes(reader, decoding);
    else
        for (int y = 0; y < decoding->height; y++) {
            png_read_row(png, reader->row, NULL);
            decoding_add(decoding, 0, 1, y, reader->row, decoding->width);
        }
    reader->has_pixels = true;
    png_read_end(png, reader->info); // EXIF data may come last
}

bool png_file_decode(Decoding *decoding, Error *error)
{
    PngReader reader = {
        .png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning)};
    reader.info = png_create_info_struct(reader.png);
    if (reader.info)
        read_file(&reader, decoding, error);
    else
        error_record(error, ERROR_FAILED, "out of memory");
    png_bytep exif = NULL;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(reader.png, reader.info, &size, &exif))
        decoding_read_exif(decoding, exif, size);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    free(reader.row);
    return reader.has_pixels;
}
