// The routes that the robot has begun since it last solved a timed attempt.
#include "controller/history/record.h"
#include "controller/history/storage/database.h"

// Older routes are dropped. Each one adds to the chance that a 2x2x2 is on it by luck.
enum { ROUTES_KEPT = 4 };

bool history_add_route(History *history, const CubeRoute *route, Error *error)
{
    json_t *values =
        json_pack("{so so sb si}", "state", record_state(&route->scrambled), "moves",
                  record_moves(route->moves.turns, route->moves.count, route->scrambled.size),
                  "is_scramble", route->is_scramble, "kept", ROUTES_KEPT);
    const bool ok = database_run_all(
        history,
        (const char *const[]){"INSERT INTO routes VALUES (NULL, :state, :moves, :is_scramble)",
                              "DELETE FROM routes WHERE id <= last_insert_rowid() - :kept", NULL},
        values, error);
    json_decref(values);
    return ok;
}

CubeOrigin history_trace_cube(History *history, const Cube *cube, Scramble *scramble)
{
    json_t *rows =
        database_rows(history, "SELECT * FROM routes ORDER BY id DESC", NULL, &(Error){0});
    CubeOrigin origin = ORIGIN_UNKNOWN;
    for (size_t i = 0; origin == ORIGIN_UNKNOWN && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        CubeRoute route;
        if (!scrambled_read_route(json_string_value(json_object_get(row, "state")),
                                  json_string_value(json_object_get(row, "moves")), &route))
            continue;
        if (scrambled_is_part_way(cube, &route)) {
            origin = ORIGIN_PART_WAY;
        } else if (json_integer_value(json_object_get(row, "is_scramble")) &&
                   scrambled_is_same(cube, &route.scrambled)) {
            origin = ORIGIN_SCRAMBLE;
            *scramble = scramble_undoing(route.moves.turns, route.moves.count);
        }
    }
    json_decref(rows);
    return origin;
}
