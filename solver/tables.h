// Every table that the 4x4x4 solver needs.
#pragma once

#include "solver/tables/store.h"

typedef struct Tables Tables;

typedef struct {
    size_t bytes;
    int count;
    int built; // how many had to be made
    bool are_large;
} TablesSummary;

// Reads the tables, and builds any that are missing or bad. They never change afterwards.
Tables *tables_open(const TableStore *store, Error *error);
void tables_free(Tables *tables);
TablesSummary tables_summary(const Tables *tables);
