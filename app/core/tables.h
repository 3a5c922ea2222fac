// The solver's tables, which the application reads on first use and shares with its jobs.
#pragma once

#include "app/core/app.h"
#include "solver/tables.h"

// Chooses between the small and the large tables. Call it before any are read.
void app_choose_tables_size(App *app, TablesSize size);
// Returns the tables for these uses, which stay the application's, or NULL with the error set. It
// builds those that are missing, with progress events; `must_save` fails if they cannot be kept.
const Tables *app_tables(App *app, unsigned uses, bool must_save, Error *error);
// Returns the store of the tables, which reports to this application and must not outlast it. Call
// it only once there are tables.
TableStore app_table_store(App *app, bool must_save);
// Returns the tables for a cube of this size, as app_tables does.
const Tables *app_cube_tables(App *app, int size, Error *error);
