// Text as people save and paste it, and as the program builds it.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

// Returns the bytes as UTF-8, with \n line ends and no byte order mark. They may be UTF-8, UTF-16
// or Windows-1252. Returns NULL if they are none of those. The caller frees the text.
char *text_decode(const char *bytes, size_t size, Error *error);
// Decodes the text, and turns look-alikes into ASCII: every prime into ', every space into a plain
// one, and full-width and raised characters into ordinary ones. Invisible characters are dropped.
// Returns the new text, which the caller frees, or NULL.
char *text_normalise(const char *text, Error *error);
// Returns the code point at the start of valid UTF-8 text, and steps past it.
int32_t text_next_character(const char **text);
// Returns the code point in upper case.
int32_t text_upper_character(int32_t character);
// Cuts the spaces off both ends, in place. Returns a pointer into the text.
char *text_trim(char *text);
// Reads a decimal number with a point or a comma. Returns false if anything follows it, or if it is
// ambiguous, as 1,000 is.
bool text_to_number(const char *text, double *number);

// A user's words, fit for a message: cut at a character's end, and without control characters.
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
