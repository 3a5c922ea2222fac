// domino tutor: a solution that a person can learn from.
#include "solver/tutor/tutor.h"
#include "app/commands/parameters.h"
#include "app/commands/solving/position.h"
#include "app/core/reply.h"

#include <string.h>

static json_t *moves_json(const Turn *turns, int count)
{
    return record_moves(turns, count, PUZZLE_DOMINO);
}

// Adds the phase's turns to `all`.
static json_t *phase_json(const Lesson *lesson, int phase, Position position, Moves *all)
{
    const int first = all->count;
    json_t *steps = json_array();
    for (const LessonStep *step = lesson->steps; step < lesson->steps + lesson->step_count;
         step++) {
        if (step->phase != phase)
            continue;
        json_array_append_new(
            steps, json_pack("{ss so so}", "purpose", step->purpose, "setup",
                             moves_json(step->turns, step->setup), "sequence",
                             moves_json(step->turns + step->setup, step->count - step->setup)));
        memcpy(all->turns + all->count, step->turns, (size_t)step->count * sizeof(Turn));
        all->count += step->count;
    }
    position.domino = lesson->after[phase];
    return json_pack("{si ss so so si so}", "phase", phase + 1, "goal", lesson->goals[phase],
                     "steps", steps, "moves", moves_json(all->turns + first, all->count - first),
                     "length",
                     domino_length(all->turns + first, all->count - first, METRIC_HALF_TURN),
                     "state", position_state(&position));
}

static bool teach(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    Position position;
    Lesson lesson;
    const TutorMethod method = (TutorMethod)(request_integer(parameters, "method", 1) - 1);
    if (!request_one_of(parameters, (const char *[]){"state", "scramble", NULL}, true, error) ||
        !position_read(parameters, PUZZLE_DOMINO, &position, error) ||
        !tutor_teach(&position.domino, method, &lesson, error))
        return false;
    Moves all;
    all.count = 0;
    json_t *phases = json_array();
    for (int phase = 0; phase < lesson.phase_count; phase++)
        json_array_append_new(phases, phase_json(&lesson, phase, position, &all));
    *result =
        json_pack("{ss so so si so}", "method", lesson.name, "state", position_state(&position),
                  "solution", moves_json(all.turns, all.count), "length",
                  domino_length(all.turns, all.count, METRIC_HALF_TURN), "phases", phases);
    return reply_made(*result, error);
}

static const Parameter STATE = {
    .name = "state",
    .type = PARAMETER_TEXT,
    .value = "STATE",
    .help = "the 18 pieces, as in w1 w2 b7; - reads them from standard input",
    .is_operand = true};
static const Parameter METHOD = {
    .name = "method",
    .type = PARAMETER_INTEGER,
    .value = "1|2",
    .help = "1: corners first (the default); 2: Stefan Pochmann's, layer by layer",
    .least = 1,
    .most = TUTOR_METHOD_COUNT};

const Command COMMAND_DOMINO_TUTOR = {
    .name = "domino tutor",
    .summary = "Solve a Domino step by step, as a person would",
    .usage = "STATE [--method 1|2]\n--scramble MOVES [--method 1|2]",
    .examples = "fourfold domino tutor --scramble \"R U F U2 L D' B\" --method 2",
    .parameters = (const Parameter *const[]){&STATE, &PARAMETER_SCRAMBLE, &METHOD,
                                             &PARAMETER_BOTTOM, &PARAMETER_PICTURES, NULL},
    .is_served = true,
    .handler = teach,
};
