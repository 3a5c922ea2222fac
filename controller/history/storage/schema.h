// The history's tables, and the migration of files that earlier releases wrote.
#pragma once

#include "controller/history/storage/database.h"

// Gives the version of the open file's schema, or 0 if the file is empty. Fails unless this program
// can read the file.
bool schema_read_version(History *history, int *version, Error *error);
// Brings the tables up from that version to the present one. With `in_file` false the file stays as
// it is, and what changes is kept in temporary tables that hide the file's own.
bool schema_upgrade(History *history, int version, bool in_file, Error *error);
