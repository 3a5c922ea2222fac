// Attempts as CSV, by RFC 4180.
#pragma once

#include <jansson.h>

void csv_write_header(FILE *stream);
void csv_write_row(FILE *stream, const json_t *result);
