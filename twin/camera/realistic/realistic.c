// Traces a scene, keeps the surfaces that it found, and colours them.
//
// Tracing takes most of the time. A robot scans every cube in the same few poses, so the surfaces
// of the scenes that were used last are kept in a cache.
#include "twin/camera/realistic/realistic.h"

#include "common/base/memory.h"
#include "twin/camera/realistic/tracing.h"

#include <pthread.h>
#include <xxhash.h>

// The cache has a place for one scene, and for as many more as fit in CACHE_SPARE_BYTES.
enum { CACHE_SCENES_MAX = 24, CACHE_SPARE_BYTES = 12 << 20 };

typedef struct {
    uint64_t scene_hash;
    uint64_t last_use; // 0 if it holds no scene
    Surface *surfaces;
} CachedScene;

struct Realistic {
    Surroundings surroundings;
    Colouring colouring;
    pthread_mutex_t lock; // of the lens and the cache
    uint64_t uses;
    CachedScene cache[CACHE_SCENES_MAX];
};

Realistic *realistic_new(const Rig *rig, const RigCamera *camera, const Viewpoint *view,
                         const SceneColours *colours, Random *random, Error *error)
{
    Realistic *realistic = memory_new(1, sizeof *realistic, error);
    if (!realistic)
        return NULL;
    pthread_mutex_init(&realistic->lock, NULL);
    Surroundings *surroundings = &realistic->surroundings;
    surroundings->lens =
        (Lens){*view, camera->width, camera->height, random_between(random, 0.03, 0.1)};
    surroundings->room = room_choose(view->eye, rig->kinematics.size, random);
    surroundings->is_stickerless = rig->twin.cube_body == CUBE_BODY_STICKERLESS;
    backdrop_paint(&surroundings->backdrop, &surroundings->lens, random);
    colouring_choose(&realistic->colouring, colours, random);
    return realistic;
}

void realistic_free(Realistic *realistic)
{
    if (!realistic)
        return;
    for (int i = 0; i < CACHE_SCENES_MAX; i++)
        free(realistic->cache[i].surfaces);
    pthread_mutex_destroy(&realistic->lock);
    free(realistic);
}

void realistic_aim(Realistic *realistic, const Viewpoint *view)
{
    pthread_mutex_lock(&realistic->lock);
    realistic->surroundings.lens.view = *view;
    for (int i = 0; i < CACHE_SCENES_MAX; i++)
        realistic->cache[i].last_use = 0;
    pthread_mutex_unlock(&realistic->lock);
}

// The boxes tell scenes apart, since the rig fixes the shape and the paint of each.
static uint64_t hash_scene(const SceneSolids *scene)
{
    uint64_t hash = 0;
    for (const SceneSolid *item = scene->items; item < scene->items + scene->count; item++)
        hash = XXH64(&item->solid.box, sizeof item->solid.box, hash);
    return hash;
}

// Returns a scene's surfaces, which the cache owns, or NULL if memory is short. A new scene takes
// the place of the one that was used longest ago.
static const Surface *surfaces_of(Realistic *realistic, const SceneSolids *scene, Error *error)
{
    const Lens *lens = &realistic->surroundings.lens;
    const size_t pixel_count = (size_t)lens->width * (size_t)lens->height;
    const size_t places = 1 + CACHE_SPARE_BYTES / sizeof(Surface) / pixel_count;
    const uint64_t hash = hash_scene(scene);
    CachedScene *oldest = realistic->cache;
    for (size_t i = 0; i < places && i < CACHE_SCENES_MAX; i++) {
        CachedScene *cached = &realistic->cache[i];
        if (cached->last_use && cached->scene_hash == hash) {
            cached->last_use = ++realistic->uses;
            return cached->surfaces;
        }
        if (cached->last_use < oldest->last_use)
            oldest = cached;
    }
    if (!oldest->surfaces)
        oldest->surfaces = memory_new(pixel_count, sizeof *oldest->surfaces, error);
    if (!oldest->surfaces ||
        !tracing_find_surfaces(&realistic->surroundings, scene, oldest->surfaces, error))
        return NULL;
    oldest->scene_hash = hash;
    oldest->last_use = ++realistic->uses;
    return oldest->surfaces;
}

bool realistic_draw(Realistic *realistic, const SceneSolids *scene, const Moment *moment,
                    Picture *picture, Error *error)
{
    pthread_mutex_lock(&realistic->lock);
    const Surface *surfaces = surfaces_of(realistic, scene, error);
    if (surfaces)
        colouring_paint(&realistic->colouring, moment, &scene->cube, surfaces, picture);
    pthread_mutex_unlock(&realistic->lock);
    return surfaces;
}
