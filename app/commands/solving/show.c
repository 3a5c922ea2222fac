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
    JointMotion *motions;
    ShowSpec show;
} ShowRequest;

// Reads the starting position from `start`, which lacks the moves, and the rig if there is one.
static bool read_start(ShowRequest *request, const json_t *start, Error *error)
{
    const json_t *parameters = request->parameters;
    const bool has_rig = request_text(parameters, "rig") != NULL;
    const bool rig_decides =
        has_rig && !request_text(parameters, "state") && !request_text(parameters, "puzzle");
    Puzzle named = PUZZLE_UNSAID;
    if (!request_puzzle(parameters, &named, error))
        return false;
    if (!request_one_of(parameters, (const char *[]){"state", "scramble", NULL}, false, error))
        return false;
    if (!request_one_of(parameters, (const char *[]){"rig", "build-up", NULL}, false, error))
        return false;
    request->rig.kinematics.size = SIZE_DEFAULT;
    if (rig_decides && !request_rig(parameters, 0, &request->rig, error))
        return false;
    const Puzzle usual = named ? named : (Puzzle)request->rig.kinematics.size;
    if (!position_read(start, usual, &request->start, error))
        return false;
    return !has_rig || request_rig(parameters, (int)request->start.puzzle, &request->rig, error);
}

// A scramble that has no moves after it is itself the sequence.
static bool read_request(ShowRequest *request, Error *error)
{
    const json_t *parameters = request->parameters;
    const char *name = request_text(parameters, "moves") ? "moves" : "scramble";
    json_t *start = json_copy((json_t *)parameters);
    json_object_del(start, name);
    const bool ok = reply_made(start, error) && read_start(request, start, error);
    json_decref(start);
    request->has_moves = request_text(parameters, name) != NULL;
    if (!ok || !request->has_moves)
        return ok;
    return request_moves(parameters, name, (int)request->start.puzzle, &request->moves, error);
}

static bool plan_motions(ShowRequest *request, Error *error)
{
    Planner *planner = planner_new(&request->rig.kinematics, error);
    Plan plan = {0};
    const bool ok =
        planner &&
        planner_plan(planner, &(RigState){mechanism_start_pose(&request->rig.kinematics), 0},
                     request->moves.turns, request->moves.count, &plan, error) &&
        (request->motions = memory_new(plan.count * JOINT_COUNT + 1, sizeof(JointMotion), error));
    int start_ms = 0;
    for (const Group *group = plan.groups; ok && group && group < plan.groups + plan.count;
         group++) {
        start_ms += group > plan.groups ? group_start_after_ms(group - 1, group) : 0;
        for (const Action *action = group->actions; action < group->actions + group->count;
             action++)
            request->motions[request->show.joint_motion_count++] =
                (JointMotion){.joint = action->joint,
                              .from = action->from,
                              .to = action->to,
                              .start_ms = start_ms + action->delay_ms,
                              .ms = action->duration_ms,
                              .command = action->command};
    }
    request->show.rig = &request->rig;
    request->show.joint_motions = request->motions;
    plan_release(&plan);
    planner_free(planner);
    return ok;
}

static ShownPuzzle shown_puzzle_of(const Position *position)
{
    if (position->puzzle != PUZZLE_DOMINO)
        return (ShownPuzzle){.cubelets = cubelets_from_cube(&position->cube)};
    ShownPuzzle shown = {
        cubelets_from_domino(&position->domino), true, position->domino.has_pictures, {0}};
    for (int piece = 0; piece < DOMINO_SLOTS; piece++)
        shown.pips[piece] = (uint8_t)domino_number(piece, position->bottom);
    return shown;
}

static bool write_pictures(ShowRequest *request, const Position *end, json_t *result, Error *error)
{
    const json_t *parameters = request->parameters;
    const char *png = request_text(parameters, "png");
    const char *gif = request_text(parameters, "gif");
    const bool builds_up = request_flag(parameters, "build-up");
    const bool has_rig = request_text(parameters, "rig") != NULL;
    if (!png && !gif)
        return !(builds_up || has_rig) ||
               FAIL(error, ERROR_INPUT, "--%s is for a picture: give --png FILE or --gif FILE",
                    has_rig ? "rig" : "build-up");
    ShowSpec *show = &request->show;
    *show = (ShowSpec){.puzzle = shown_puzzle_of(builds_up ? end : &request->start),
                       .turns = request->moves.turns,
                       .turn_count = request->moves.count,
                       .builds_up = builds_up,
                       .from_behind = request_flag(parameters, "behind"),
                       .height = (int)request_integer(parameters, "height", GIF_HEIGHT),
                       .speed_percent = (int)request_integer(parameters, "speed", 0)};
    int frames = 0;
    if ((has_rig && !plan_motions(request, error)) ||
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

static json_t *sequence_json(const ShowRequest *request)
{
    const Position *start = &request->start;
    const Moves *moves = &request->moves;
    Cycles cycles;
    cycles_find(start->puzzle, start->domino.has_pictures, moves->turns, moves->count, &cycles);
    Moves inverse;
    for (int i = 0; i < moves->count; i++)
        inverse.turns[i] = turn_inverse(moves->turns[moves->count - 1 - i]);
    return json_pack("{so si so si si so}", "moves",
                     record_moves(moves->turns, moves->count, (int)start->puzzle), "length",
                     position_length(start, request->parameters, moves->turns, moves->count),
                     "inverse", record_moves(inverse.turns, moves->count, (int)start->puzzle),
                     "order", cycles.order, "solved_after", cycles.solved_after, "cycles",
                     cycles_json(&cycles));
}

static bool show(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    ShowRequest request = {.parameters = parameters};
    if (!read_request(&request, error))
        return false;
    Position end = request.start;
    position_apply(&end, request.moves.turns, request.moves.count);
    json_t *reply = json_pack("{ss so so sb}", "puzzle", puzzle_name(end.puzzle), "start",
                              position_state(&request.start), "state", position_state(&end),
                              "solved", position_is_solved(&end));
    if (request.has_moves)
        json_object_update_new(reply, sequence_json(&request));
    const bool ok = reply_made(reply, error) && write_pictures(&request, &end, reply, error);
    *result = ok ? json_incref(reply) : NULL;
    json_decref(reply);
    free(request.motions);
    return ok;
}

static const Parameter MOVES = {.name = "moves",
                                .type = PARAMETER_TEXT,
                                .value = "MOVES",
                                .help = "the moves to make on it, and to describe"};
static const Parameter PNG = {.name = "png",
                              .type = PARAMETER_TEXT,
                              .value = "FILE",
                              .help = "write a picture in 3D",
                              .is_local = true};
static const Parameter GIF = {.name = "gif",
                              .type = PARAMETER_TEXT,
                              .value = "FILE",
                              .help = "write an animation",
                              .is_local = true};
static const Parameter BUILD_UP = {.name = "build-up",
                                   .type = PARAMETER_FLAG,
                                   .help =
                                       "picture it being built: core, centres, edges and corners"};
static const Parameter BEHIND = {
    .name = "behind", .type = PARAMETER_FLAG, .help = "look at D, L and B, not at U, R and F"};
static const Parameter HEIGHT = {.name = "height",
                                 .type = PARAMETER_INTEGER,
                                 .value = "PIXELS",
                                 .help = "of the picture (default 720, and 360 for an animation)",
                                 .least = 64,
                                 .most = 1440};
static const Parameter SPEED = {.name = "speed",
                                .type = PARAMETER_INTEGER,
                                .value = "PERCENT",
                                .help = "of the animation: of a rig's real speed, or of two moves "
                                        "a second (default: one to follow)",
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
