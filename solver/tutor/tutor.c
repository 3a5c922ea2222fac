// The Domino's tutor, a greedy search. Each step is the sequence that gains most progress, after
// any setup moves. If none gains, the step is the shortest sequence after which another does.
#include "solver/tutor/tutor.h"

#include "common/base/memory.h"
#include "common/puzzle/text/notation.h"
#include "solver/tutor/methods.h"

#include <string.h>

enum { CHOICES_MAX = 128, SETUPS = 4 * 4 * 4 };

// A step that the tutor could take: one sequence with one setup.
typedef struct {
    LessonStep step;
    Domino effect;
    unsigned only_at;
} TutorChoice;

typedef struct {
    const TutorMethodSpec *method_spec;
    const TutorPhase *phase;
    Lesson *lesson;
    Domino domino;
    int count;
    TutorChoice choices[CHOICES_MAX];
    Moves parsed;
} Tutor;

// Adds a setup's turns to a step, or returns false if the phase does not allow them. `setup` has
// two bits each for the quarter turns of the whole puzzle, of the top and of the bottom.
static bool add_setup(unsigned allowed, int setup, LessonStep *step)
{
    static const Turn turns[] = {
        {FACE_U, 1, DOMINO_WIDTH, 0}, {FACE_U, 1, 1, 0}, {FACE_D, 1, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(turns); i++, setup /= 4) {
        if (setup % 4 == 0)
            continue;
        if (!(allowed >> i & 1))
            return false;
        step->turns[step->setup++] = turn_make(turns[i].face, 1, turns[i].last, setup % 4);
    }
    return true;
}

static bool list_choices(Tutor *tutor, Error *error)
{
    const Moves *moves = &tutor->parsed;
    tutor->count = 0;
    for (const TutorSequence *sequence = tutor->phase->sequences; sequence->purpose; sequence++) {
        if (!notation_parse(sequence->moves, PUZZLE_DOMINO, LOWERCASE_WIDE, &tutor->parsed, error))
            return false;
        Domino effect = domino_solved(true);
        domino_apply(&effect, moves->turns, moves->count);
        for (int setup = 0; setup < SETUPS; setup++) {
            TutorChoice choice = {
                {.purpose = sequence->purpose}, domino_solved(true), sequence->only_at};
            if (!add_setup(tutor->phase->setups, setup, &choice.step))
                continue;
            domino_apply(&choice.effect, choice.step.turns, choice.step.setup);
            choice.effect = domino_compose(&choice.effect, &effect);
            memcpy(choice.step.turns + choice.step.setup, moves->turns,
                   (size_t)moves->count * sizeof(Turn));
            choice.step.count = choice.step.setup + moves->count;
            tutor->choices[tutor->count++] = choice;
        }
    }
    return true;
}

static int progress_of(const Tutor *tutor, const Domino *domino)
{
    const Domino upright = domino_upright(domino);
    return tutor->phase->progress(&upright);
}

static bool suits(const TutorChoice *choice, int progress)
{
    return !choice->only_at || (progress >= 0 && choice->only_at >> progress & 1);
}

// Returns the choice that gains most, the shortest among equals, or NULL if none beats `progress`.
static const TutorChoice *best_choice(const Tutor *tutor, const Domino *domino, int progress)
{
    const TutorChoice *best = NULL;
    int most = progress;
    for (const TutorChoice *choice = tutor->choices; choice < tutor->choices + tutor->count;
         choice++) {
        if (!suits(choice, progress))
            continue;
        const Domino after = domino_compose(domino, &choice->effect);
        const int reached = progress_of(tutor, &after);
        if (reached > most || (best && reached == most && choice->step.count < best->step.count)) {
            best = choice;
            most = reached;
        }
    }
    return best;
}

// Returns the shortest choice that keeps the progress and lets another gain, or NULL.
static const TutorChoice *best_preparation(const Tutor *tutor, int progress)
{
    const TutorChoice *best = NULL;
    for (const TutorChoice *choice = tutor->choices; choice < tutor->choices + tutor->count;
         choice++) {
        if (!suits(choice, progress) || (best && choice->step.count >= best->step.count))
            continue;
        const Domino after = domino_compose(&tutor->domino, &choice->effect);
        if (progress_of(tutor, &after) == progress && best_choice(tutor, &after, progress))
            best = choice;
    }
    return best;
}

static bool take_step(Tutor *tutor, const LessonStep *step, Error *error)
{
    Lesson *lesson = tutor->lesson;
    if (!step || lesson->step_count == LESSON_STEPS_MAX)
        return FAIL(error, ERROR_FAILED, "internal fault: the tutor is stuck at %s",
                    tutor->phase->goal);
    lesson->steps[lesson->step_count] = *step;
    lesson->steps[lesson->step_count++].phase = lesson->phase_count;
    domino_apply(&tutor->domino, step->turns, step->count);
    return true;
}

// Turns one layer to meet the other, if the corners of both are in order.
static bool line_up(Tutor *tutor, Error *error)
{
    const Domino upright = domino_upright(&tutor->domino);
    const int top = tutor_layer_turn(&upright, 0);
    const int bottom = tutor_layer_turn(&upright, 1);
    const Turn turn = turn_make(tutor->method_spec->lines_up_with, 1, 1, bottom - top);
    if (top < 0 || bottom < 0 || top == bottom)
        return true;
    const LessonStep step = {.purpose = "line the layers up", .count = 1, .turns = {turn}};
    return take_step(tutor, &step, error);
}

static bool teach_phase(Tutor *tutor, Error *error)
{
    static const LessonStep turn_over = {
        .purpose = "turn it over", .count = 1, .turns = {{FACE_R, 1, DOMINO_WIDTH, 2}}};
    const TutorPhase *phase = tutor->phase;
    int progress = progress_of(tutor, &tutor->domino);
    if (progress == phase->complete)
        return line_up(tutor, error);
    if (!list_choices(tutor, error))
        return false;
    if (phase->turns_over && !take_step(tutor, &turn_over, error))
        return false;
    for (; progress < phase->complete; progress = progress_of(tutor, &tutor->domino)) {
        const TutorChoice *choice = best_choice(tutor, &tutor->domino, progress);
        if (!choice)
            choice = best_preparation(tutor, progress);
        if (!take_step(tutor, choice ? &choice->step : NULL, error))
            return false;
    }
    return line_up(tutor, error);
}

bool tutor_teach(const Domino *domino, TutorMethod method, Lesson *lesson, Error *error)
{
    Tutor *tutor = memory_new(1, sizeof *tutor, error);
    if (!tutor)
        return false;
    const TutorMethodSpec *method_spec = tutor->method_spec = &TUTOR_METHODS[method];
    *lesson = (Lesson){.name = method_spec->name};
    tutor->lesson = lesson;
    tutor->domino = *domino;
    bool ok = true;
    for (; ok && lesson->phase_count < method_spec->phase_count - !domino->has_pictures;
         lesson->phase_count++) {
        tutor->phase = &method_spec->phases[lesson->phase_count];
        ok = teach_phase(tutor, error);
        lesson->goals[lesson->phase_count] = tutor->phase->goal;
        lesson->after[lesson->phase_count] = tutor->domino;
    }
    free(tutor);
    return ok;
}
