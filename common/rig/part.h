// What an arm is like, such as a gripper or a tray. Each mechanism describes its own parts, in
// common/rig/kinds/. All other code asks for one of these properties, and never for the name.
#pragma once

#include <stdbool.h>

// How far a part can slide.
typedef enum {
    TRAVEL_NONE, // it has no slide
    TRAVEL_ONE_STROKE, // to depth 1, in a time of its own; [arm all] does not apply to it
    TRAVEL_TO_MIDDLE, // over half of the layers
    TRAVEL_ALL_BUT_ONE,
} PartTravel;

// The choices of the key `clash`.
typedef enum { CLASH_NEVER, CLASH_SIDEWAYS, CLASH_ALWAYS } ForkClash;

// What pictures draw for a part.
typedef enum {
    SHAPE_FORK,
    SHAPE_WIDE_FORK,
    SHAPE_DISH,
    SHAPE_RING,
    SHAPE_LEVER,
    SHAPE_SHAFT
} PartShape;

typedef struct {
    const char *name; // as messages and records give it; NULL on a side that has no arm
    PartShape shape;
    PartTravel travel;
    bool has_wrist;
    int usual_depth; // at the start, unless the rig file says otherwise; 0 if it does not grip
    ForkClash usual_clash;
    bool needs_hold_depth; // it holds the cube from the rig's hold_depth, and not from depth 1
    bool is_sideways_at_odd_quarters; // it then grips other pieces than at even ones
    bool only_holds; // it holds and squares the cube, and is too thin to hide a face
    bool carries_cube; // the cube lies in it, and it turns the layers that the opposite arm leaves
    bool tips_cube; // its slide rolls the whole cube over, and then returns
    bool blocks_view; // while it is in, cameras see little of the cube
    bool is_fixed_to_centre; // it turns its own face, and can never let go
    bool is_implied; // a plan's actions leave its name out
} Part;
