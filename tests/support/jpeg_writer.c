// Encodes pictures with libjpeg.
#include "tests/support/jpeg_writer.h"

#include <stdio.h>

#include <jpeglib.h>

uint8_t *jpeg_of(const Picture *picture, bool with_tables, size_t *size)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    uint8_t *bytes = NULL;
    unsigned long length = 0;
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, &length);
    encoder.image_width = (unsigned)picture->width;
    encoder.image_height = (unsigned)picture->height;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 92, TRUE);
    for (int i = 0; i < 2; i++)
        encoder.dc_huff_tbl_ptrs[i]->sent_table = encoder.ac_huff_tbl_ptrs[i]->sent_table =
            !with_tables;
    jpeg_start_compress(&encoder, FALSE);
    for (int y = 0; y < picture->height; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){picture_at(picture, 0, y)}, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    *size = length;
    return bytes;
}
