// Sticker mappings: how a legal cube comes to show in the pictures. A mapping is one of the 30
// colour schemes, one of the 4,096 ways in which six pictures can be turned, and perhaps a mistake.
// For pictures without names, it is also one of the 30 ways to arrange them.
#pragma once

#include "vision/inference/mistakes/mistake.h"
#include "vision/inference/pieces/assign.h"
#include "vision/inference/turns.h"

enum { MAPPINGS_MAX = 96 };

// How the readings were taken, which decides what can be wrong with them.
typedef enum {
    CAPTURE_ROBOT, // every sticker's place is known, so only the cube can be wrong
    CAPTURE_UPRIGHT, // a frame for each face, which should be upright
    CAPTURE_PHOTOS, // a frame for each face, turned any way
    CAPTURE_UNNAMED, // a frame for each face, turned any way and in any order
} CaptureMethod;

typedef struct {
    ColourScheme scheme;
    FaceTurns turns;
    Mistake mistake;
} StickerMapping;

// Which mappings to list.
typedef struct {
    uint8_t quarters[FACE_COUNT]; // bit n lets a picture need n quarter turns
    bool any_order; // the pictures have no names
    int most; // mappings to list
    double limit; // on their bounds
} MappingQuery;

typedef struct {
    int count;
    struct {
        StickerMapping mapping;
        double bound; // no cube in this mapping costs less, with the cost of its turns
    } items[MAPPINGS_MAX];
} MappingList;

// Returns a query for at most `most` mappings under `limit`, of those that the capture method
// allows.
MappingQuery mappings_query(CaptureMethod capture, int most, double limit);
// Returns how many of the likeliest mappings to try: `usual`, or more where their bounds say
// little.
int mappings_worth_trying(CaptureMethod capture, int size, int usual);
// Fills `mappings` with those that have the lowest bounds, lowest first. None has a mistake.
void mappings_list(const StickerCosts *seen, const MappingQuery *query, MappingList *mappings);
// Returns the prior cost of the mapping's turns and mistake.
double mapping_cost(StickerMapping mapping, int size);
// Returns the cube as the pictures show it.
Cube mapping_as_seen(const Cube *cube, StickerMapping mapping);
// Returns the costs of the cube's stickers, given those of the stickers as seen.
StickerCosts mapping_upright_costs(const StickerCosts *seen, StickerMapping mapping);
// Finds the cheapest legal cube under a mapping, given the costs of the stickers as seen. Returns
// its cost with the mapping's prior; or infinity, and no cube, if that would be `limit` or more.
double mapping_assign(const StickerCosts *seen, StickerMapping mapping, double limit, Cube *cube);
