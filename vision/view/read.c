// Turns frames into sticker costs, finds the likeliest legal cube, and weighs its alternatives.
#include "vision/view/read.h"

#include "vision/inference/mistakes/search.h"
#include "vision/refusal/advice.h"
#include "vision/refusal/refusal.h"
#include "vision/view/colours/way_up.h"

#include <stdlib.h>

enum { STICKERS_AN_OVERRULING = 16 };

static const double STRANGE_NOISE = 4; // as Light.noise; a refusal is then put down to the frame
static const double MOST_NOISE = 25;
static const double STRANGE_SQUARES = 40;
static const double CLEAR_COST = 3; // by which a colour must be beaten to count as overruled
static const double KNOWN_COST = 30; // of another colour on a centre that cannot move
static const double CENTRES_DOUBT = 1; // the lead of another way up, from which none is assumed
static const double ALTERNATIVE_MARGIN = 14;
static const double MOST_ODDS = 1e-3;
// Reflections that the examples lacked make small odds too small, by ten times or more.
static const double WEAK_ODDS = 1e-6;

const char VIEW_TURNED_CUBE[] =
    "the cube is another way up than when the cameras were learnt, and too little of its centres "
    "is seen to tell which way. Put it in the same way up as then";
static const char ILLEGAL[] = "the colours seen make no legal cube";

typedef struct {
    StickerCosts costs;
    bool is_seen[STICKERS_MAX];
    bool rests_on_centres; // hidden ones that are assumed, and that the seen ones do not settle
    bool is_turned_unknown_way; // the seen centres are not as usual, and do not settle the rest
    bool rests_on_assembly;
    double worst_noise;
    double log_likelihood, readings; // of each reading's best colour, and how many they are
    double changes, levels; // sums of squares, for the drift
    Cube cube;
    double cost, odds;
    double sticker_odds[STICKERS_MAX];
    struct {
        StickerMapping mapping;
        Cube cube;
        double cost;
    } mistaken; // the cheapest alternative with a mistake
    bool
        may_be_misbuilt; // such an alternative fits the readings nearly as well, however rare it is
    bool doubtful[STICKERS_MAX]; // where those alternatives differ
} Look;

static int compare_numbers(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

// In a light that the examples did not have, all readings miss by more. Each then counts for less.
static void rescale_noise(Light *light, const uint8_t *colours)
{
    double squares[STICKERS_MAX];
    size_t count = 0;
    for (int place = 0; place < sticker_count(light->appearance->size); place++) {
        ColourMatch matches[COLOUR_COUNT];
        if (colours[place] == VIEW_HIDDEN)
            continue;
        const ColourMatch *best = &matches[light_match_all(light, place, matches)];
        if (best->channels)
            squares[count++] = colour_match_noise(best);
    }
    qsort(squares, count, sizeof *squares, compare_numbers);
    if (count)
        light->noise = fmax(1, light->noise * squares[count / 2]);
}

// Returns how many frames show the sticker that this frame has at a place, at that same place. They
// have the same reflection on it, and so repeat each other's error. Together they count as one.
static int count_repeats(const ViewFrame *frames, int count, const ViewFrame *frame, int place)
{
    int repeats = 0;
    for (const ViewFrame *other = frames; other < frames + count; other++)
        repeats += other->view == frame->view && other->stickers[place] == frame->stickers[place];
    return repeats;
}

// Adds the costs of one of the frames to the look, and returns its noise. Unless `guess` is NULL,
// the estimate of the light starts from that cube's colours.
static double add_frame(Look *look, const ViewFrame *frames, int count, const ViewFrame *frame,
                        const Cube *guess)
{
    const View *view = frame->view;
    uint8_t colours[STICKERS_MAX];
    uint8_t guessed[STICKERS_MAX];
    for (int place = 0; place < STICKERS_MAX; place++) {
        const bool is_seen = view_sees(view, place) && frame->stickers[place] >= 0;
        colours[place] = is_seen ? LIGHT_ANY_COLOUR : VIEW_HIDDEN;
        guessed[place] = is_seen && guess ? guess->colour[frame->stickers[place]] : colours[place];
    }
    Light light;
    light_start(&light, &view->appearance, &frame->sample, colours);
    for (int round = 0; round < LIGHT_ROUNDS; round++) {
        light_update(&light, round < LIGHT_ROUNDS - 1 ? guessed : colours);
        if (round % 2)
            rescale_noise(&light, colours);
    }
    for (int place = 0; place < sticker_count(view->size); place++) {
        if (colours[place] == VIEW_HIDDEN)
            continue;
        const int sticker = frame->stickers[place];
        ColourMatch matches[COLOUR_COUNT];
        const int best = light_match_all(&light, place, matches);
        const int repeats = count_repeats(frames, count, frame, place);
        look->is_seen[sticker] = true;
        look->log_likelihood += log(matches[best].likelihood);
        look->readings++;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            look->costs.cost[sticker][colour] +=
                colour_match_lead(&matches[best], &matches[colour]) / repeats;
        float usual[3];
        view_colour(view, place, best, usual);
        for (int channel = 0; channel < 3; channel++) {
            look->changes += pow((float)frame->sample.rgb[place][channel] - usual[channel], 2);
            look->levels += pow(usual[channel], 2);
        }
    }
    return light.noise;
}

// A centre that no frame shows is where it usually was in the examples, unless another one is not.
static void assume_centres(Look *look, const ViewFrame *frames, int count)
{
    const uint8_t *usual = frames->view->appearance.centres;
    for (int i = 0; i < count; i++)
        if (!frames[i].view->appearance.has_fixed_centres)
            return;
    const WayUp way = way_up_likeliest(&look->costs, usual);
    const bool is_settled = way.lead > -log(MOST_ODDS);
    if (way.lead_over_usual > CENTRES_DOUBT) {
        look->is_turned_unknown_way = !is_settled && way.lead_over_usual > CLEAR_COST;
        return;
    }
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const int centre = view_centre(look->costs.size, face);
        for (int colour = 0; !look->is_seen[centre] && colour < COLOUR_COUNT; colour++)
            look->costs.cost[centre][colour] = colour == usual[face] ? 0 : KNOWN_COST;
    }
    look->rests_on_centres = !is_settled;
}

// Marks the stickers that clearly look unlike their colours on this cube, and returns how many.
static int mark_overruled(const Look *look, const Cube *seen, bool *marks)
{
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(seen->size); sticker++) {
        const double *costs = look->costs.cost[sticker];
        bool is_overruled = false;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            is_overruled |= costs[colour] + CLEAR_COST < costs[seen->colour[sticker]];
        marks[sticker] |= is_overruled;
        count += is_overruled;
    }
    return count;
}

static void add_odds(Look *look, const Cube *seen, double cost)
{
    const double odds = exp(look->cost - cost);
    look->odds += odds;
    for (int sticker = 0; sticker < sticker_count(seen->size); sticker++)
        if (seen->colour[sticker] != look->cube.colour[sticker])
            look->sticker_odds[sticker] += odds;
}

static void count_alternative(void *context, const Cube *alternative)
{
    Look *look = context;
    add_odds(look, alternative, costs_of_cube(&look->costs, alternative));
}

static void count_mistake(MistakeSearch *search, StickerMapping mapping, const Cube *cube,
                          double cost)
{
    Look *look = search->context;
    const Cube seen = mapping_as_seen(cube, mapping);
    bool shows = false;
    for (int sticker = 0; sticker < sticker_count(seen.size); sticker++)
        shows |= look->is_seen[sticker] && seen.colour[sticker] != look->cube.colour[sticker];
    look->rests_on_assembly |= !shows;
    if (!shows)
        return;
    add_odds(look, &seen, cost);
    // Among so many pairs of stickers, some pair seems swapped by chance.
    if (mapping.mistake.kind != MISTAKE_SWAPPED_STICKERS &&
        costs_of_cube(&look->costs, &seen) < look->cost + CLEAR_COST) {
        look->may_be_misbuilt = true;
        for (int sticker = 0; sticker < sticker_count(seen.size); sticker++)
            look->doubtful[sticker] |= seen.colour[sticker] != look->cube.colour[sticker];
    }
    if (cost < look->mistaken.cost) {
        look->mistaken.mapping = mapping;
        look->mistaken.cube = *cube;
        look->mistaken.cost = cost;
    }
}

static void weigh_alternatives(Look *look, StickerMapping mapping)
{
    assign_alternatives(&look->costs, mapping.scheme, ALTERNATIVE_MARGIN, count_alternative, look);
    MistakeSearch search = {.costs = &look->costs,
                            .limit = look->cost + ALTERNATIVE_MARGIN,
                            .found = count_mistake,
                            .context = look,
                            .is_thorough = true};
    mistakes_search_assembly(&search, mapping);
    mistakes_search_near(&search, mapping, &look->cube);
}

static ViewVerdict refuse(ViewVerdict verdict, const char *why, const Scan *scan, Error *error)
{
    error_record(error, ERROR_FAILED, "%s", why);
    if (verdict != VIEW_UNFAMILIAR)
        refusal_append_doubts(scan, error);
    return verdict;
}

// With its centres hidden, a cube that is a quarter turn from the usual way up looks like one with
// two swapped pieces. Swapping two would then spoil it.
static ViewVerdict refuse_misbuilt(const Look *look, const Scan *scan, Error *error)
{
    const StickerMapping mapping = look->mistaken.mapping;
    if (look->rests_on_centres && mapping.mistake.kind == MISTAKE_SWAPPED_PIECES) {
        error_record(error, ERROR_FAILED,
                     "%s. The centres are hidden, so the cube must be the same way up as when the "
                     "cameras were learnt. If it is, two of its pieces are swapped",
                     ILLEGAL);
        return VIEW_MISBUILT;
    }
    refuse(VIEW_MISBUILT, ILLEGAL, scan, error);
    advice_append(mapping, &look->mistaken.cube, true, error);
    return VIEW_MISBUILT;
}

static ViewVerdict judge(Look *look, Scan *scan, Error *error)
{
    const char *const unfamiliar = "the colours seen are unlike those that were learnt";
    const StickerMapping mapping = {.scheme = {{0, 1, 2, 3, 4, 5}}};
    const int stickers = sticker_count(look->costs.size);
    look->cost = assign_cube(&look->costs, mapping.scheme, INFINITY, &look->cube);
    *scan = (Scan){.cube = look->cube};
    const int overruled = mark_overruled(look, &look->cube, scan->doubtful);
    const int most_overruled = stickers / STICKERS_AN_OVERRULING;
    // One mistake changes at most 4 stickers.
    if (look->worst_noise > MOST_NOISE || overruled > most_overruled + 4)
        return refuse(VIEW_UNFAMILIAR, unfamiliar, scan, error);
    if (look->is_turned_unknown_way) {
        error_record(error, ERROR_FAILED, "%s", VIEW_TURNED_CUBE);
        return VIEW_MISBUILT;
    }
    weigh_alternatives(look, mapping);
    scan->confidence = 1 / (1 + look->odds);
    if (look->odds < MOST_ODDS && !look->may_be_misbuilt && overruled <= most_overruled) {
        *scan = (Scan){.cube = look->cube,
                       .confidence = scan->confidence,
                       .rests_on_upright = look->rests_on_centres,
                       .rests_on_assembly = look->rests_on_assembly};
        for (int sticker = 0; sticker < stickers; sticker++)
            scan->weak[sticker] = look->sticker_odds[sticker] > WEAK_ODDS;
        return VIEW_SURE;
    }
    for (int sticker = 0; sticker < stickers; sticker++)
        scan->doubtful[sticker] |= look->doubtful[sticker] ||
                                   look->sticker_odds[sticker] > look->odds / 10 + MOST_ODDS / 10;
    if (look->mistaken.cost < look->cost) {
        const Cube seen = mapping_as_seen(&look->mistaken.cube, look->mistaken.mapping);
        if (!mark_overruled(look, &seen, scan->doubtful))
            return refuse_misbuilt(look, scan, error);
    }
    if (look->worst_noise > STRANGE_NOISE)
        return refuse(VIEW_UNFAMILIAR, unfamiliar, scan, error);
    return refuse(VIEW_UNSURE, overruled > most_overruled ? ILLEGAL : "the scan is too unsure",
                  scan, error);
}

ViewFrame view_frame(const View *view, const ViewSample *sample)
{
    ViewFrame frame = {.view = view, .sample = *sample};
    for (int place = 0; place < STICKERS_MAX; place++)
        frame.stickers[place] = place;
    return frame;
}

static ViewOutcome read_from(const Cube *guess, const ViewFrame *frames, int count, Scan *scan,
                             Error *error)
{
    Look look = {.costs.size = frames[0].view->size, .mistaken.cost = INFINITY};
    ViewOutcome outcome = {0};
    for (int i = 0; i < count; i++) {
        const double noise = add_frame(&look, frames, count, &frames[i], guess);
        outcome.worst_frame = noise > look.worst_noise ? i : outcome.worst_frame;
        look.worst_noise = fmax(look.worst_noise, noise);
    }
    assume_centres(&look, frames, count);
    outcome.drift = sqrt(look.changes / fmax(1, look.levels));
    outcome.verdict = judge(&look, scan, error);
    return outcome;
}

// A face of few colours can be taken for others in another light, such as orange for red. The
// likeliest legal cube then gives the light a better start.
ViewOutcome view_read(const ViewFrame *frames, int count, Scan *scan, Error *error)
{
    const ViewOutcome outcome = read_from(NULL, frames, count, scan, error);
    if (outcome.verdict == VIEW_SURE || outcome.verdict == VIEW_MISBUILT)
        return outcome;
    const Cube guess = scan->cube;
    return read_from(&guess, frames, count, scan, error);
}

double view_log_likelihood(const ViewFrame *frames, int count)
{
    Look look = {0};
    for (int i = 0; i < count; i++)
        add_frame(&look, frames, count, &frames[i], NULL);
    return look.log_likelihood / fmax(1, look.readings);
}

void view_match(const View *view, const ViewExample *example, bool matches[STICKERS_MAX])
{
    Light light;
    view_light(view, example, &light);
    for (int place = 0; place < STICKERS_MAX; place++) {
        matches[place] = false;
        if (!view_sees(view, place) || example->colours[place] == VIEW_HIDDEN)
            continue;
        ColourMatch all[COLOUR_COUNT];
        const int best = light_match_all(&light, place, all);
        const ColourMatch *own = &all[example->colours[place]];
        matches[place] =
            own->squares < STRANGE_SQUARES && colour_match_lead(&all[best], own) < CLEAR_COST;
    }
}
