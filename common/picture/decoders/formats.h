// The decoder of each format of picture file. Each reads the decoding's stream from its start, and
// hands over every pixel and the orientation. Each returns false if the file cannot be read.
#pragma once

#include "common/picture/decoders/decoding.h"

// Decodes a grey, colour or CMYK JPEG. It is scaled down by up to 8, as the wanted side allows.
bool jpeg_file_decode(Decoding *decoding, Error *error);
// Decodes any PNG. What is transparent becomes black.
bool png_file_decode(Decoding *decoding, Error *error);
// Decodes a still WebP.
bool webp_file_decode(Decoding *decoding, Error *error);
// Decodes the primary image of a HEIF file, such as a phone's HEIC. An AVIF is refused.
bool heif_file_decode(Decoding *decoding, Error *error);
// Decodes a Windows bitmap.
bool bmp_file_decode(Decoding *decoding, Error *error);
