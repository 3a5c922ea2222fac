// Evidence as one ZIP file: the files of its folder, packed and safely unpacked.
#pragma once

#include "common/base/error.h"

#include <limits.h>
#include <stddef.h>

// Takes one file of evidence. The bytes are only lent.
typedef bool EvidenceSink(void *context, const char *name, const void *bytes, size_t size,
                          Error *error);
// Gives each file of some evidence to the sink.
typedef bool EvidenceSource(void *context, EvidenceSink *sink, void *sink_context, Error *error);

// Returns whether the path names an archive: a file, or a name that ends in .zip and is no folder.
bool evidence_is_archive(const char *path);
// Returns the bytes of an archive that has the source's files in this folder, or NULL. The caller
// frees them. The same files always give the same bytes.
char *evidence_pack(EvidenceSource *source, void *context, const char *folder, size_t *size,
                    Error *error);
// Gives the sink each file in an archive whose name `is_wanted`, without its folders. Fails if the
// archive is damaged or past the limits, or if such a name comes twice or is no plain file.
bool evidence_unpack(const char *path, bool (*is_wanted)(const char *name), EvidenceSink *sink,
                     void *context, Error *error);
