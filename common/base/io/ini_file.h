// A reader of INI text, which puts a line number on every fault.
#pragma once

#include "common/base/error.h"

enum { INI_FILE_LINE_MAX = 190 };

// One `key = value` line, or a section's heading, which has no key and no values.
// Its texts last only until the handler returns.
typedef struct {
    int line;
    const char *section; // section and key are in lower case, with single spaces or underscores
    const char *key;
    const char *value; // without comment or quotes, and with look-alikes turned into ASCII
    const char *as_typed; // the value with its own characters, for text that is only shown
} IniEntry;

typedef bool IniHandler(void *context, const IniEntry *entry, Error *error);

// Calls the handler for each heading and each key, and stops at the first fault.
bool ini_file_parse(const char *text, IniHandler *handler, void *context, Error *error);
