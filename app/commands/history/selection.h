// Which history a request means, and which of its attempts.
#pragma once

#include "app/commands/command.h"
#include "controller/history/history.h"

extern const Parameter PARAMETER_ID, PARAMETER_KIND, PARAMETER_OF_PUZZLE, PARAMETER_SETUP,
    PARAMETER_WITH_LABEL, PARAMETER_HISTORY_FILE, PARAMETER_OWN;

// Returns the history that the request names, or else that of the state folder, as history_open
// does.
History *selection_open(const json_t *parameters, bool to_write, Error *error);

// Does a command's work on a history that is open for reading. The query is only lent.
typedef bool HistoryReader(App *app, History *history, HistoryQuery *query,
                           const json_t *parameters, json_t **result, Error *error);
// Calls the reader with the request's history, and a query of its kind, puzzle, set-up, label and
// id.
bool selection_read(HistoryReader *read, App *app, const json_t *parameters, json_t **result,
                    Error *error);
