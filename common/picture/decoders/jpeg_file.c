// Decodes JPEG files with libjpeg.
#include "common/picture/decoders/formats.h"
#include "common/picture/decoders/jpeg_errors.h"

#include <jerror.h>
#include <string.h>

enum { SCALE_MAX = DCTSIZE, EXIF_MARKER = JPEG_APP0 + 1, BLOCKS_MAX = 1 << 20 };

// libjpeg keeps all 64 coefficients of every block of a progressive file: up to 6 bytes a pixel. At
// an eighth of the size, a block's first one (DC, its mean) is enough. This stands in for libjpeg's
// "virtual array" of one component's blocks, and keeps only those.
typedef struct {
    JDIMENSION columns;
    JCOEF *means;
    JBLOCKARRAY lent; // whole blocks, for the rows that libjpeg is working on
    JDIMENSION first_lent, rows_lent;
} BlockMeans;

static jvirt_barray_ptr make_block_means(j_common_ptr decoder, int pool, boolean zeroed,
                                         JDIMENSION columns, JDIMENSION rows, JDIMENSION most_lent)
{
    (void)zeroed;
    const size_t size = sizeof(JCOEF) * columns * rows;
    BlockMeans *array = decoder->mem->alloc_small(decoder, pool, sizeof *array);
    *array = (BlockMeans){.columns = columns,
                          .means = memset(decoder->mem->alloc_large(decoder, pool, size), 0, size),
                          .lent = decoder->mem->alloc_barray(decoder, pool, columns, most_lent)};
    return (jvirt_barray_ptr)array;
}

static JBLOCKARRAY lend_blocks(j_common_ptr decoder, jvirt_barray_ptr handle, JDIMENSION first,
                               JDIMENSION rows, boolean writable)
{
    (void)decoder;
    (void)writable;
    BlockMeans *array = (BlockMeans *)handle;
    const size_t columns = array->columns;
    for (size_t row = 0; row < array->rows_lent; row++)
        for (size_t column = 0; column < columns; column++)
            array->means[(array->first_lent + row) * columns + column] =
                array->lent[row][column][0];
    for (size_t row = 0; row < rows; row++) {
        memset(array->lent[row], 0, columns * sizeof(JBLOCK));
        for (size_t column = 0; column < columns; column++)
            array->lent[row][column][0] = array->means[(first + row) * columns + column];
    }
    array->first_lent = first;
    array->rows_lent = rows;
    return array->lent;
}

// Starts the output once every component has its means. They come in the file's first scans.
static void start_from_means(struct jpeg_decompress_struct *decoder)
{
    decoder->mem->request_virt_barray = make_block_means;
    decoder->mem->access_virt_barray = lend_blocks;
    decoder->buffered_image = TRUE;
    decoder->do_block_smoothing = FALSE;
    jpeg_start_decompress(decoder);
    for (int component = 0; component < decoder->num_components; component++)
        while (decoder->coef_bits[component][0] < 0 && !jpeg_input_complete(decoder))
            jpeg_consume_input(decoder);
    jpeg_start_output(decoder, decoder->input_scan_number);
}

// Treats libjpeg's warnings as errors, since it would paint missing data grey and only warn. The
// three that are let through, such as stray bytes between parts, do no harm.
static void on_message(j_common_ptr decoder, int level)
{
    const int code = decoder->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL)
        jpeg_errors_escape(decoder);
}

// Files with Adobe's marker, which nearly all have, store how much of each ink is absent.
static void cmyk_to_rgb(uint8_t *row, size_t count, bool is_inverted)
{
    const int flip = is_inverted ? 0 : 255;
    for (size_t x = 0; x < count; x++) {
        const int light = row[4 * x + 3] ^ flip;
        for (size_t channel = 0; channel < 3; channel++)
            row[3 * x + channel] = (uint8_t)((row[4 * x + channel] ^ flip) * light / 255);
    }
}

static size_t count_blocks(const struct jpeg_decompress_struct *decoder)
{
    size_t count = 0;
    for (int i = 0; i < decoder->num_components; i++)
        count +=
            (size_t)decoder->comp_info[i].width_in_blocks * decoder->comp_info[i].height_in_blocks;
    return count;
}

static void start(struct jpeg_decompress_struct *decoder, Decoding *decoding)
{
    const unsigned side =
        decoder->image_width > decoder->image_height ? decoder->image_width : decoder->image_height;
    decoder->out_color_space = decoder->num_components == 4 ? JCS_CMYK : JCS_RGB;
    while (decoding->wanted_side > 0 && decoder->scale_denom < SCALE_MAX &&
           side / (2 * decoder->scale_denom) >= (unsigned)decoding->wanted_side)
        decoder->scale_denom *= 2;
    // Past 128 MiB of blocks, the picture is made smaller than was wanted.
    if (decoder->progressive_mode &&
        (decoder->scale_denom == SCALE_MAX ||
         (decoder->scale_denom > 1 && count_blocks(decoder) > BLOCKS_MAX))) {
        decoder->scale_denom = SCALE_MAX;
        start_from_means(decoder);
        return;
    }
    if (jpeg_has_multiple_scans(decoder))
        decoding_run_alone(decoding);
    jpeg_start_decompress(decoder);
}

static bool read_rows(struct jpeg_decompress_struct *decoder, Decoding *decoding, Error *error)
{
    jpeg_save_markers(decoder, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(decoder, TRUE);
    if (!decoding_check_size(decoder->image_width, decoder->image_height, error))
        return false;
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (decoding_read_exif(decoding, marker->data, marker->data_length))
            break;
    start(decoder, decoding);
    if (!decoding_begin(decoding, decoder->output_width, decoder->output_height, error))
        return false;
    JSAMPARRAY row = decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE,
                                                4 * decoder->output_width, 1);
    for (int y = 0; y < decoding->height; y++) {
        jpeg_read_scanlines(decoder, row, 1);
        if (decoder->out_color_space == JCS_CMYK)
            cmyk_to_rgb(*row, decoder->output_width, decoder->saw_Adobe_marker);
        decoding_add(decoding, 0, 1, y, *row, decoding->width);
    }
    return true;
}

bool jpeg_file_decode(Decoding *decoding, Error *error)
{
    JpegErrors errors;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors.manager)};
    errors.manager.error_exit = jpeg_errors_escape;
    errors.manager.emit_message = on_message;
    if (setjmp(errors.escape)) {
        char reason[JMSG_LENGTH_MAX];
        errors.manager.format_message((j_common_ptr)&decoder, reason);
        jpeg_destroy_decompress(&decoder);
        return FAIL(error, ERROR_INPUT, "cannot read this JPEG: %s; " DAMAGED_FILE_ADVICE, reason);
    }
    jpeg_create_decompress(&decoder);
    jpeg_stdio_src(&decoder, decoding->stream);
    const bool ok = read_rows(&decoder, decoding, error);
    jpeg_destroy_decompress(&decoder);
    return ok;
}
