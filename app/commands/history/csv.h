// Attempts as CSV, by RFC 4180.
#pragma once

#include <jansson.h>

// Writes the line that names the columns.
void csv_write_header(FILE *stream);
// Writes an attempt's record as one line.
void csv_write_row(FILE *stream, const json_t *result);
