// A typed state as a list of symbols: letters, words, or whatever else stands for the colours.
#pragma once

#include "common/puzzle/legality.h"

#include <stddef.h>

enum { SYMBOLS_MAX = STICKERS_MAX + 1 }; // with room for one that was typed twice

typedef struct {
    const char *start;
    size_t size;
} Symbol;

typedef struct {
    int count; // may be more than are kept
    Symbol symbols[SYMBOLS_MAX];
    bool case_matters;
} Symbols;

// Returns the text's characters or words, which point into it. `gaps` are no part of any.
Symbols symbols_split(const char *text, const char *gaps, bool into_words);
// Returns the first of the symbols that occur least often. There must be 1 to SYMBOLS_MAX.
const Symbol *symbols_rarest(const Symbols *found);

// The rest need as many symbols as a cube has stickers.

// Decides whether case matters, and returns how many different symbols there then are.
int symbols_count_kinds(Symbols *found);
// Fails, and lists the different symbols, unless there are six.
bool symbols_check_kinds(const Symbols *found, int size, Error *error);
// Takes the six commonest symbols as the colours of `cube`, which must have its size. `strays` gets
// a 1 for each other symbol. Returns false if there are fewer than six.
bool symbols_to_colours(const Symbols *found, Cube *cube, Cube *strays, ColourNames *names);
