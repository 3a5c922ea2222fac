// Takes the sequence that gains most, after any setup; or two, if the first only makes way.
#include "solver/tutor/methods.h"

#include "common/base/memory.h"
#include "common/puzzle/text/notation.h"

#include <string.h>

enum { CHOICES_MAX = 128, SETUPS = 4 * 4 * 4 };

typedef struct {
    LessonStep step;
    Domino effect;
    unsigned only_at;
} Choice;

typedef struct {
    const TutorCourse *course;
    const TutorPhase *phase;
    Lesson *lesson;
    Domino domino;
    int count;
    Choice choices[CHOICES_MAX];
    Moves parsed;
} Tutor;

// Two bits for each of holding, the top and the bottom.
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
    for (const Sequence *sequence = tutor->phase->sequences; sequence->purpose; sequence++) {
        if (!notation_parse(sequence->moves, PUZZLE_DOMINO, LOWERCASE_WIDE, &tutor->parsed, error))
            return false;
        Domino effect = domino_solved(true);
        domino_apply(&effect, moves->turns, moves->count);
        for (int setup = 0; setup < SETUPS; setup++) {
            Choice choice = {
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

static bool suits(const Choice *choice, int progress)
{
    return !choice->only_at || (progress >= 0 && choice->only_at >> progress & 1);
}

// NULL if none gets beyond `progress`.
static const Choice *best_choice(const Tutor *tutor, const Domino *domino, int progress)
{
    const Choice *best = NULL;
    int most = progress;
    for (const Choice *choice = tutor->choices; choice < tutor->choices + tutor->count; choice++) {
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

// The shortest after which another gains.
static const Choice *best_preparation(const Tutor *tutor, int progress)
{
    const Choice *best = NULL;
    for (const Choice *choice = tutor->choices; choice < tutor->choices + tutor->count; choice++) {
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

static bool line_up(Tutor *tutor, Error *error)
{
    const Domino upright = domino_upright(&tutor->domino);
    const int top = tutor_layer_turn(&upright, 0);
    const int bottom = tutor_layer_turn(&upright, 1);
    const Turn turn = turn_make(tutor->course->lines_up_with, 1, 1, bottom - top);
    return top < 0 || bottom < 0 || top == bottom ||
           take_step(tutor, &(LessonStep){0, "line the layers up", 0, 1, {turn}}, error);
}

static bool teach_phase(Tutor *tutor, Error *error)
{
    static const LessonStep over = {0, "turn it over", 0, 1, {{FACE_R, 1, DOMINO_WIDTH, 2}}};
    const TutorPhase *phase = tutor->phase;
    int progress = progress_of(tutor, &tutor->domino);
    bool ok =
        progress == phase->complete ||
        (list_choices(tutor, error) && (!phase->turns_over || take_step(tutor, &over, error)));
    for (; ok && progress < phase->complete; progress = progress_of(tutor, &tutor->domino)) {
        const Choice *choice = best_choice(tutor, &tutor->domino, progress);
        choice = choice ? choice : best_preparation(tutor, progress);
        ok = take_step(tutor, choice ? &choice->step : NULL, error);
    }
    return ok && line_up(tutor, error);
}

bool tutor_teach(const Domino *domino, TutorMethod method, Lesson *lesson, Error *error)
{
    Tutor *tutor = memory_new(1, sizeof *tutor, error);
    if (!tutor)
        return false;
    const TutorCourse *course = tutor->course = &TUTOR_COURSES[method];
    *lesson = (Lesson){.name = course->name};
    tutor->lesson = lesson;
    tutor->domino = *domino;
    bool ok = true;
    for (; ok && lesson->phase_count < course->phase_count - !domino->has_pictures;
         lesson->phase_count++) {
        tutor->phase = &course->phases[lesson->phase_count];
        ok = teach_phase(tutor, error);
        lesson->goals[lesson->phase_count] = tutor->phase->goal;
        lesson->after[lesson->phase_count] = tutor->domino;
    }
    free(tutor);
    return ok;
}
