// Reads or builds the solver's tables, for one thread at a time.
#include "app/core/tables.h"

#include "app/core/private.h"

#include <malloc.h>

static void on_progress(void *app, const char *table, double fraction)
{
    app_emit(app,
             json_pack("{ss ss sf}", "event", "progress", "table", table, "fraction", fraction));
}

static void on_notice(void *app, const char *message)
{
    app_notice(app, message);
}

TableStore app_table_store(App *app, bool must_save)
{
    const App *owner = app->service ? app->service : app;
    return (TableStore){.folder = owner->tables_folder,
                        .must_save = must_save,
                        .on_progress = on_progress,
                        .on_notice = on_notice,
                        .context = app,
                        .size = owner->tables_size};
}

static bool add_tables(App *app, App *owner, unsigned uses, bool must_save, Error *error)
{
    if (!owner->tables && table_store_default_folder(owner->tables_folder, error))
        owner->tables = tables_new(error);
    if (!owner->tables)
        return false;
    const TableStore store = app_table_store(app, must_save);
    malloc_trim(0); // earlier attempts leave tens of megabytes free in the heap
    if (!tables_add(owner->tables, &store, uses, error))
        return false;
    atomic_fetch_or(&owner->tables_read, uses);
    return true;
}

void app_choose_tables_size(App *app, TablesSize size)
{
    app->tables_size = size;
}

const Tables *app_tables(App *app, unsigned uses, bool must_save, Error *error)
{
    App *owner = app->service ? app->service : app;
    if ((atomic_load(&owner->tables_read) & uses) == uses)
        return owner->tables; // even while another thread builds more
    if (!cancel_lock_mutex(&owner->tables_lock, error))
        return NULL;
    const bool ok = add_tables(app, owner, uses, must_save, error);
    pthread_mutex_unlock(&owner->tables_lock);
    return ok ? owner->tables : NULL;
}

const Tables *app_cube_tables(App *app, int size, Error *error)
{
    return app_tables(app, tables_of_cube(size), false, error);
}
