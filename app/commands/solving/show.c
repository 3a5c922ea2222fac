// show: a position, what moves do to it, and pictures of both.
#include "twin/show/show.h"
#include "app/commands/parameters.h"
#include "app/commands/solving/position.h"
#include "app/core/reply.h"
#include "common/base/memory.h"
#include "solver/cycles.h"

enum { PNG_HEIGHT = 720, GIF_HEIGHT = 360 };

typedef struct {
    const json_t *parameters;
    Position start;
    Moves moves;
    bool has_moves;
    Rig rig;
    JointMotion *strokes;
    ShowSpec show;
} Showing;

// A scramble that has no moves after it is itself the sequence.
static bool read_request(Showing *showing, Error *error)
{
    const json_t *parameters = showing->parameters;
    const char *name = request_text(parameters, "moves") ? "moves" : "scramble";
    json_t *start = json_copy((json_t *)parameters);
    json_object_del(start, name);
    showing->rig.kinematics.size = SIZE_DEFAULT;
    showing->has_moves = request_text(parameters, name) != NULL;
    const bool has_rig = request_text(parameters, "rig") != NULL;
    const bool rig_decides =
        has_rig && !request_text(parameters, "state") && !request_text(parameters, "puzzle");
    Puzzle named = PUZZLE_UNSAID;
    const bool ok =
        reply_made(start, error) && request_puzzle(parameters, &named, error) &&
        request_one_of(parameters, (const char *[]){"state", "scramble", NULL}, false, error) &&
        request_one_of(parameters, (const char *[]){"rig", "build-up", NULL}, false, error) &&
        (!rig_decides || request_rig(parameters, 0, &showing->rig, error)) &&
        position_read(start, named ? named : (Puzzle)showing->rig.kinematics.size, &showing->start,
                      error) &&
        (!has_rig || request_rig(parameters, (int)showing->start.puzzle, &showing->rig, error)) &&
        (!showing->has_moves ||
         request_moves(parameters, name, (int)showing->start.puzzle, &showing->moves, error));
    json_decref(start);
    return ok;
}

static bool plan_strokes(Showing *showing, Error *error)
{
    Planner *planner = planner_new(&showing->rig.kinematics, error);
    Plan plan = {0};
    const bool ok =
        planner &&
        planner_plan(planner, &(RigState){mechanism_start_pose(&showing->rig.kinematics), 0},
                     showing->moves.turns, showing->moves.count, &plan, error) &&
        (showing->strokes = memory_new(plan.count * JOINT_COUNT + 1, sizeof(JointMotion), error));
    int start_ms = 0;
    for (const Group *group = plan.groups; ok && group && group < plan.groups + plan.count;
         start_ms += group_ms(group++))
        for (const Action *action = group->actions; action < group->actions + group->count;
             action++)
            showing->strokes[showing->show.joint_motion_count++] =
                (JointMotion){action->joint, action->from, action->to, start_ms + action->delay_ms,
                              action->duration_ms};
    showing->show.rig = &showing->rig;
    showing->show.joint_motions = showing->strokes;
    plan_release(&plan);
    planner_free(planner);
    return ok;
}

static ShownPuzzle exhibit_of(const Position *position)
{
    if (position->puzzle != PUZZLE_DOMINO)
        return (ShownPuzzle){.cubelets = cubelets_from_cube(&position->cube)};
    ShownPuzzle exhibit = {
        cubelets_from_domino(&position->domino), true, position->domino.has_pictures, {0}};
    for (int piece = 0; piece < DOMINO_SLOTS; piece++)
        exhibit.pips[piece] = (uint8_t)domino_number(piece, position->bottom);
    return exhibit;
}

static bool write_pictures(Showing *showing, const Position *end, json_t *result, Error *error)
{
    const json_t *parameters = showing->parameters;
    const char *png = request_text(parameters, "png");
    const char *gif = request_text(parameters, "gif");
    const bool builds_up = request_flag(parameters, "build-up");
    const bool has_rig = request_text(parameters, "rig") != NULL;
    if (!png && !gif)
        return !(builds_up || has_rig) ||
               FAIL(error, ERROR_INPUT, "--%s is for a picture: give --png FILE or --gif FILE",
                    has_rig ? "rig" : "build-up");
    ShowSpec *show = &showing->show;
    *show = (ShowSpec){.puzzle = exhibit_of(builds_up ? end : &showing->start),
                       .turns = showing->moves.turns,
                       .turn_count = showing->moves.count,
                       .builds_up = builds_up,
                       .from_behind = request_flag(parameters, "behind"),
                       .height = (int)request_integer(parameters, "height", GIF_HEIGHT),
                       .speed_percent = (int)request_integer(parameters, "speed", 0)};
    int frames = 0;
    if ((has_rig && !plan_strokes(showing, error)) ||
        (gif && !show_write_gif(show, gif, &frames, error)))
        return false;
    if (gif)
        json_object_set_new(result, "frames", json_integer(frames));
    show->height = (int)request_integer(parameters, "height", PNG_HEIGHT);
    return !png || show_write_png(show, png, error);
}

static json_t *cycles_json(const Cycles *cycles)
{
    json_t *list = json_array();
    for (const Cycle *cycle = cycles->cycles; cycle < cycles->cycles + cycles->cycle_count;
         cycle++) {
        json_t *places = json_array();
        for (int i = 0; i < cycle->count; i++)
            json_array_append_new(places, json_string(cycles->places[cycle->first + i].text));
        json_array_append_new(list, json_pack("{ss so si}", "kind", cycle->kind, "places", places,
                                              "degrees", cycle->degrees));
    }
    return list;
}

static json_t *sequence_json(const Showing *showing)
{
    const Position *start = &showing->start;
    const Moves *moves = &showing->moves;
    Cycles cycles;
    cycles_find(start->puzzle, start->domino.has_pictures, moves->turns, moves->count, &cycles);
    Moves inverse;
    for (int i = 0; i < moves->count; i++)
        inverse.turns[i] = turn_inverse(moves->turns[moves->count - 1 - i]);
    return json_pack("{so si so si si so}", "moves",
                     record_moves(moves->turns, moves->count, (int)start->puzzle), "length",
                     position_length(start, showing->parameters, moves->turns, moves->count),
                     "inverse", record_moves(inverse.turns, moves->count, (int)start->puzzle),
                     "order", cycles.order, "solved_after", cycles.solved_after, "cycles",
                     cycles_json(&cycles));
}

static bool show(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    Showing showing = {.parameters = parameters};
    if (!read_request(&showing, error))
        return false;
    Position end = showing.start;
    position_apply(&end, showing.moves.turns, showing.moves.count);
    json_t *reply = json_pack("{ss so so sb}", "puzzle", puzzle_name(end.puzzle), "start",
                              position_state(&showing.start), "state", position_state(&end),
                              "solved", position_is_solved(&end));
    if (showing.has_moves)
        json_object_update_new(reply, sequence_json(&showing));
    const bool ok = reply_made(reply, error) && write_pictures(&showing, &end, reply, error);
    *result = ok ? json_incref(reply) : NULL;
    json_decref(reply);
    free(showing.strokes);
    return ok;
}

static const Parameter MOVES = {"moves", PARAMETER_TEXT, "MOVES",
                                .help = "the moves to make on it, and to describe"};
static const Parameter PNG = {"png", PARAMETER_TEXT, "FILE", .help = "write a picture in 3D",
                              .is_local = true};
static const Parameter GIF = {"gif", PARAMETER_TEXT, "FILE", .help = "write an animation",
                              .is_local = true};
static const Parameter BUILD_UP = {
    "build-up", PARAMETER_FLAG, .help = "picture it being built: core, centres, edges and corners"};
static const Parameter BEHIND = {"behind", PARAMETER_FLAG,
                                 .help = "look at D, L and B, not at U, R and F"};
static const Parameter HEIGHT = {
    "height",    PARAMETER_INTEGER,
    "PIXELS",    "of the picture (default 720, and 360 for an animation)",
    .least = 64, .most = 1440};
static const Parameter SPEED = {
    "speed",
    PARAMETER_INTEGER,
    "PERCENT",
    "of the animation: of a rig's real speed, or of two moves a second (default: one to follow)",
    .least = 1,
    .most = 1000};

const Command COMMAND_SHOW = {
    .name = "show",
    .summary = "Draw a puzzle, describe moves, or animate them or their plan",
    .usage = "[STATE] [--moves MOVES]\n--scramble MOVES [--moves MOVES]",
    .examples = "fourfold show --puzzle 3x3x3 --moves \"R U R' U'\"\n"
                "fourfold show --scramble \"Rw U2 F' y Lw D\" --png cube.png --gif cube.gif\n"
                "fourfold show --puzzle domino --build-up --png parts.png\n"
                "fourfold show --rig quad --moves \"Rw U F2\" --gif plan.gif",
    .parameters =
        (const Parameter *const[]){&PARAMETER_STATE, &PARAMETER_SCRAMBLE, &MOVES, &PARAMETER_ORDER,
                                   &PARAMETER_LOWERCASE, &PARAMETER_PUZZLE, &PARAMETER_BOTTOM,
                                   &PARAMETER_PICTURES, &PNG, &GIF, &BUILD_UP, &PARAMETER_RIG,
                                   &BEHIND, &HEIGHT, &SPEED, NULL},
    .is_served = true,
    .handler = show,
};
