// A rig's identity, by which a calibration file says which rig it was made for: the file's "rig"
// object. docs/guides/calibration.md has the rules for matching it.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// How a calibration's rig is related to the one in use, from worst to best.
typedef enum {
    MATCH_NONE,
    MATCH_SIMILAR, // another rig that is wired alike
    MATCH_UNSURE, // it may be this robot or another
    MATCH_NEW_PORT, // this rig file, with another port in it
    MATCH_MOVED, // this rig, whose file had another path
    MATCH_EXACT,
} IdentityMatch;

// Returns a new reference to a rig's identity, or NULL if the text is no rig with motors for that
// size of cube. `file` is the rig file's real path, or empty if it has none. `twin` has a flawed
// twin's flaws and seed, and is NULL for a real robot.
json_t *rig_identity_describe(const char *rig_text, const char *file, int size, const json_t *twin);
// Returns whether two identities have the same name and motors, and are both real or the same twin.
bool rig_identity_is_alike(const json_t *one, const json_t *other);
// Returns how the identity that a file records is related to that of the rig in use. Sets `why` to
// a constant text that says how they differ.
IdentityMatch rig_identity_match(const json_t *recorded, const json_t *current, int size,
                                 const char **why);

typedef struct {
    char text[96];
} FileStem;

// Returns how the names of this rig's files begin. Rigs that are alike share it.
FileStem rig_identity_file_stem(const json_t *identity, int size);
