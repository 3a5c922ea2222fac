// The builders of the endgame filters. Each fills zeroed memory, and takes as `tables` the Tables,
// in which the pruning tables that it needs must be loaded already.
#pragma once

#include "solver/pruning_tables/pruning_table.h"

// Fills a WingSplitFilter. Returns false with the error set if it cannot.
bool wing_split_filter_build(void *filter, const void *tables, const Progress *progress,
                             Error *error);
// Fills the PerimeterFilter of radius 8. Returns false with the error set if it cannot.
bool perimeter_8_build(void *filter, const void *tables, const Progress *progress, Error *error);
// Fills the PerimeterFilter of radius 9. Returns false with the error set if it cannot.
bool perimeter_9_build(void *filter, const void *tables, const Progress *progress, Error *error);
// Fills the PerimeterFilter of radius 10. Returns false with the error set if it cannot.
bool perimeter_10_build(void *filter, const void *tables, const Progress *progress, Error *error);
// Fills a Phase5Filter. Returns false with the error set if it cannot.
bool phase5_filter_build(void *filter, const void *tables, const Progress *progress, Error *error);
