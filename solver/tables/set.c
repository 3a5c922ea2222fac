// Lists and loads the tables.
#include "solver/tables/set.h"

#include "common/base/memory.h"

static const TableSpec CENTRES = {"centres", 1, sizeof(CentreTable), centre_table_build};
static const TableSpec ORIENTATION = {"orientation", 1, sizeof(OrientationTable),
                                      orientation_table_build};
static const TableSpec PAIRING = {"pairing", 1, sizeof(PairingTable), pairing_table_build};
static const TableSpec FACES = {"faces", 1, sizeof(FaceTable), face_table_build};
static const TableSpec DOMINO = {"domino", 1, sizeof(DominoTable), domino_table_build};
static const TableSpec NEAR = {"near-solved", 1, sizeof(NearTable), near_table_build};

static void *load(Tables *tables, const TableStore *store, const TableSpec *spec, Error *error)
{
    bool built = false;
    void *table = table_store_load(store, spec, &built, error);
    tables->summary.bytes += spec->bytes;
    tables->summary.count++;
    tables->summary.built += built;
    return table;
}

Tables *tables_open(const TableStore *store, Error *error)
{
    Tables *tables = memory_new(1, sizeof *tables, error);
    // The largest come first, while there is most memory to build them in.
    if (tables && (tables->centres = load(tables, store, &CENTRES, error)) &&
        (tables->orientation = load(tables, store, &ORIENTATION, error)) &&
        (tables->pairing = load(tables, store, &PAIRING, error)) &&
        (tables->faces = load(tables, store, &FACES, error)) &&
        (tables->domino = load(tables, store, &DOMINO, error)) &&
        (tables->near = load(tables, store, &NEAR, error)))
        return tables;
    tables_free(tables);
    return NULL;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    memory_free_huge(tables->centres, CENTRES.bytes);
    memory_free_huge(tables->orientation, ORIENTATION.bytes);
    memory_free_huge(tables->pairing, PAIRING.bytes);
    memory_free_huge(tables->faces, FACES.bytes);
    memory_free_huge(tables->domino, DOMINO.bytes);
    memory_free_huge(tables->near, NEAR.bytes);
    free(tables);
}

TablesSummary tables_summary(const Tables *tables)
{
    return tables->summary;
}
