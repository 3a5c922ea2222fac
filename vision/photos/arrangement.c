// Asks for names where the photos alone do not settle the cube.
//
// Six mirrored photos always make a legal cube: the mirror image of the real one. Only its colour
// scheme, which is mirrored too, gives that away.
#include "vision/photos/arrangement.h"

#include "vision/inference/colour_names.h"

static const double MISFIT_COST = 100; // more than the prior cost of any mapping
static const char SEVERAL_FIT[] =
    "different cubes fit these photos, depending on which face each shows";

static bool ask_for_names(const char *cause, Scan *scan, Error *error)
{
    *scan = (Scan){0};
    error_record(error, ERROR_FAILED, "%s", cause);
    return FAIL_ADVISING(error, "name the photos U, R, F, D, L and B after their faces, and hold "
                                "each upright as in the net");
}

// A face given twice leaves another unseen, and five faces often fit together in several ways.
static bool has_alike_faces(const Cube *seen)
{
    const int area = seen->size * seen->size;
    for (int one = 0; one < FACE_COUNT; one++)
        for (int other = 0; other < one; other++)
            for (int quarters = 0; quarters < 4; quarters++) {
                int place = 0;
                while (place < area &&
                       seen->colour[one * area + place] ==
                           seen->colour[turns_seen_at(seen->size, other * area + place, quarters)])
                    place++;
                if (place == area)
                    return true;
            }
    return false;
}

static bool is_own_mirror_image(const Cube *cube)
{
    for (int symmetry = ROTATION_COUNT; symmetry < SYMMETRY_COUNT; symmetry++) {
        Cube mirrored = *cube;
        cube_rotate(&mirrored, (Symmetry)symmetry);
        if (cube_equals_up_to_colours(&mirrored, cube))
            return true;
    }
    return false;
}

// Lists the mappings under which the colours that were seen make whole pieces. They have no turn
// that changes nothing.
static void list_exact_mappings(const Cube *seen, StickerCosts *costs, MappingList *mappings)
{
    *costs = (StickerCosts){.size = seen->size};
    for (int sticker = 0; sticker < sticker_count(seen->size); sticker++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            costs->cost[sticker][colour] = colour == seen->colour[sticker] ? 0 : MISFIT_COST;
    MappingQuery query = mappings_query(CAPTURE_UNNAMED, MAPPINGS_MAX, MISFIT_COST);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        query.quarters[face] = (uint8_t)((1 << turns_period(seen, face)) - 1);
    mappings_list(costs, &query, mappings);
}

// What is known of the arrangements that give one state.
typedef struct {
    SchemeKind commonest;
    bool is_tied; // two with the commonest scheme need the cube to be held in different ways
    bool may_be_mirrored;
} Arrangements;

// Where faces can change places, several arrangements give one state, in different colours or held
// in different ways. This gives the hypothesis the one with the commonest scheme.
static Arrangements choose_commonest(Hypothesis *hypothesis, const PreparedReadings *prepared)
{
    StickerCosts costs;
    MappingList mappings;
    list_exact_mappings(&hypothesis->seen, &costs, &mappings);
    Arrangements found = {
        .commonest = colour_names_scheme(&hypothesis->model, hypothesis->mapping.scheme, prepared)};
    for (int i = 0; i < mappings.count; i++) {
        const StickerMapping mapping = mappings.items[i].mapping;
        Cube cube;
        if (mapping_assign(&costs, mapping, MISFIT_COST, &cube) >= MISFIT_COST ||
            !hypothesis_has_cube(hypothesis, &cube))
            continue;
        const SchemeKind scheme = colour_names_scheme(&hypothesis->model, mapping.scheme, prepared);
        found.may_be_mirrored |= scheme == SCHEME_MIRRORED;
        if (scheme == found.commonest)
            found.is_tied |= !cube_equals_up_to_colours(&cube, &hypothesis->cube);
        if (scheme < found.commonest) {
            found.commonest = scheme;
            found.is_tied = false;
            hypothesis->cube = cube;
            hypothesis->mapping = mapping;
        }
    }
    return found;
}

void arrangement_choose(Hypotheses *hypotheses)
{
    choose_commonest(&hypotheses->items[hypotheses->best - hypotheses->items],
                     &hypotheses->prepared);
}

bool arrangement_check(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                       bool is_accepted, Scan *scan, Error *error)
{
    if (!is_accepted)
        return odds_against->same_colour_odds > odds_against->total / 2 &&
               ask_for_names(SEVERAL_FIT, scan, error);
    if (has_alike_faces(&hypotheses->best->seen))
        return ask_for_names("two photos show the same colours, and may be of one face", scan,
                             error);
    Hypothesis chosen = *hypotheses->best;
    const Arrangements found = choose_commonest(&chosen, &hypotheses->prepared);
    if (found.commonest == SCHEME_MIRRORED ||
        (found.may_be_mirrored && !is_own_mirror_image(&scan->cube)))
        return ask_for_names("the cube's colours come out in mirror image, as if a phone's front "
                             "camera had mirrored all six photos. If it did, take them again with "
                             "mirroring off",
                             scan, error);
    if (found.is_tied)
        return ask_for_names(SEVERAL_FIT, scan, error);
    // With a photo of some other cube among them, the faces of a 2x2x2 still often fit together,
    // but seldom in a common scheme.
    if (found.commonest == SCHEME_RARE && chosen.cube.size == SIZE_SMALLEST)
        return ask_for_names("these photos fit together only in an unusual colour scheme, so one "
                             "may be of another cube",
                             scan, error);
    scan->cube = colour_names_apply(&chosen, &hypotheses->prepared);
    scan->turns = chosen.mapping.turns;
    scan->rests_on_order = found.commonest == SCHEME_RARE;
    return true;
}
