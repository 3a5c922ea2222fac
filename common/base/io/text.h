// Text as people save and paste it, and as the program builds it.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

// UTF-8 with \n line ends and no byte order mark, from UTF-8, UTF-16 or Windows-1252. For free().
char *text_decode(const char *bytes, size_t size, Error *error);
// Decodes, then turns look-alikes into ASCII: every prime into ', every space into a plain one,
// full-width and raised characters into ordinary ones. Invisible characters go. For free().
char *text_normalise(const char *text, Error *error);
// Reads one character of valid UTF-8 and steps past it.
int32_t text_next_character(const char **text);
int32_t text_upper_character(int32_t character);
// Cuts the spaces off both ends, in place.
char *text_trim(char *text);
// A decimal number with a point or a comma, and nothing after it.
bool text_to_number(const char *text, double *number);

// A user's words, fit for a message: cut at a character's end, without control characters.
typedef struct {
    char text[48];
} TextExcerpt;

// Returns an excerpt of the first `size` bytes of the text.
TextExcerpt text_excerpt(const char *text, size_t size);
// Returns an excerpt of the whole text.
TextExcerpt text_quote(const char *text);

// Appends to the string in `buffer`; what does not fit is cut off.
void text_append(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
