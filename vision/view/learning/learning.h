// Learns a view file from a folder of examples, as `fourfold learn` does, and tests the result.
#pragma once

#include "vision/view/files/view_file.h"
#include "vision/view/learning/example_folder.h"

typedef struct {
    int left_out_count;
    char left_out[EXAMPLE_FOLDERS_MAX][NAME_MAX + 1]; // examples whose pictures show another cube
    // Of the examples that were kept, how many are read by colours that were learnt without them.
    int read;
    bool is_seen[STICKERS_MAX];
} LearningReport;

// Fills the file and a zeroed report. It renames the colours of examples that name them otherwise
// than the rest, and removes the examples that disagree with their pictures. A camera that sees no
// sticker is left out of the file. Returns false if the result could not read a cube.
bool learning_run(ExampleFolder *examples, ViewFile *file, LearningReport *report, Error *error);
