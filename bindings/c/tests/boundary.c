/* Handles, pointers, sizes, lists and threads. */

#include <pthread.h>
#include <stdio.h>

#include "check.h"

static void the_library_is_the_headers(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", PICK3D_VERSION_MAJOR, PICK3D_VERSION_MINOR, PICK3D_VERSION_PATCH);
    CHECK(!strcmp(pick3d_version(), version));
    CHECK(!strcmp(pick3d_status_name(PICK3D_BUSY), "PICK3D_BUSY"));
    CHECK(!strcmp(pick3d_status_name(-1), "unknown"));
}

static void a_stale_handle_never_names_another(void) {
    pick3d_scene gone, next;
    pick3d_hit hit = pick3d_default_hit();
    OK(pick3d_scene_create(&gone));
    OK(pick3d_scene_destroy(gone));
    OK(pick3d_scene_create(&next));
    CHECK(pick3d_handle_count() == 3);
    FAILS(pick3d_scene_set_caps(gone, 1), STALE_HANDLE, "was destroyed");
    FAILS(pick3d_scene_destroy(gone), STALE_HANDLE, "was destroyed");
    FAILS(pick3d_scene_destroy((pick3d_scene){view.id}), STALE_HANDLE, "never was a scene");
    CHECK(under(0, 0).tag == 42);
    OK(pick3d_scene_destroy(next));

    query.view.id = 0;
    FAILS(pick3d_pick(&query, 0, 0, &hit), STALE_HANDLE, "the view is null");
    query.scene = gone;
    FAILS(pick3d_nearest(&query, V(0, 0, 0), 1, &hit), STALE_HANDLE, "the scene");

    OK(pick3d_object_remove(scene, cube));
    OK(pick3d_geometry_remove(scene, mesh));
    place(ball(1), 1, 0, 0, 0);
    FAILS(pick3d_object_set_tag(scene, cube, 1), UNKNOWN_OBJECT, "not in this scene");
    FAILS(pick3d_object_set_tag(scene, (pick3d_object){0}, 1), UNKNOWN_OBJECT, "not in this scene");
    FAILS(pick3d_geometry_remove(scene, mesh), UNKNOWN_GEOMETRY, "not in this scene");
}

static void a_bad_pointer_or_size_is_named_before_anything_changes(void) {
    pick3d_hit hit = pick3d_default_hit();
    pick3d_object_def def = pick3d_default_object_def();
    size_t count;
    FAILS(pick3d_pick(NULL, 0, 0, &hit), NULL_POINTER, "pick3d_pick: `query` is NULL");
    FAILS(pick3d_pick(&query, 0, 0, NULL), NULL_POINTER, "`hit` is NULL");
    FAILS(pick3d_pick_all(&query, 0, 0, NULL, 1, &count), NULL_POINTER, "`hits` is NULL");
    FAILS(pick3d_pick_all(&query, 0, 0, &hit, 1, NULL), NULL_POINTER, "`count` is NULL");
    FAILS(pick3d_object_set_hidden_groups(scene, cube, NULL, 1), NULL_POINTER, "`groups` is NULL");
    FAILS(pick3d_object_set_hidden_groups(scene, cube, SQUARES, SIZE_MAX), INVALID, "no memory can hold");
    FAILS(pick3d_object_set_name(scene, cube, "\xff"), INVALID, "not UTF-8");

    hit.struct_size = 0;
    FAILS(pick3d_pick(&query, 400, 300, &hit), BAD_STRUCT_SIZE, "`hit` has a size of 0");
    FAILS(pick3d_pick_all(&query, 400, 300, &hit, 1, &count), BAD_STRUCT_SIZE, "`hits`");
    FAILS(pick3d_init_hit(&hit, sizeof hit + 8), BAD_STRUCT_SIZE, "as new as the header");
    CHECK(hit.struct_size == 0 && hit.object.id == 0);
    def.struct_size += 8;
    FAILS(pick3d_scene_add_object(scene, &def, NULL), BAD_STRUCT_SIZE, "`def`");
    OK(pick3d_scene_objects(scene, NULL, 0, &count));
    CHECK(count == 1);
}

static void a_short_list_gets_what_fits_and_the_count(void) {
    uint32_t groups[7] = {0};
    size_t count = 0;
    OK(pick3d_geometry_groups(scene, mesh, NULL, 0, &count));
    CHECK(count == 6);
    count = 0;
    FAILS(pick3d_geometry_groups(scene, mesh, groups, 2, &count), BUFFER_TOO_SMALL, "room for 2, but there are 6");
    CHECK(count == 6 && groups[1] == 11 && groups[2] == 0);
    OK(pick3d_geometry_groups(scene, mesh, groups, 6, &count));
    CHECK(groups[5] == 15 && groups[6] == 0);
}

static void a_bad_array_is_named(void) {
    pick3d_geometry points;
    FAILS(pick3d_scene_add_points(scene, pick3d_no_array(), &points), NULL_POINTER, "`positions` is absent");
    FAILS(pick3d_scene_add_points(scene, pick3d_floats(NULL, 1), &points), NULL_POINTER, "`positions.data` is NULL");
    FAILS(pick3d_scene_add_points(scene, pick3d_strided(CORNERS, 99, 1, 0), &points), INVALID, "pick3d_component");
    FAILS(pick3d_scene_add_points(scene, pick3d_strided(CORNERS, PICK3D_FLOAT, 2, 3), &points), INVALID, "stride of 3");
    FAILS(pick3d_scene_add_points(scene, pick3d_floats(CORNERS, SIZE_MAX), &points), INVALID, "no memory can hold");
    FAILS(pick3d_object_set_transform(scene, cube, pick3d_floats(CORNERS, 16)), INVALID, "count of 1");
    OK(pick3d_scene_add_points(scene, pick3d_floats(NULL, 0), &points));
}

static pick3d_bool read_and_try_to_change(void *calls, pick3d_object object, uint64_t tag) {
    pick3d_object_info info = pick3d_default_object_info();
    OK(pick3d_object_get_info(query.scene, object, &info));
    CHECK(info.tag == tag);
    FAILS(pick3d_object_remove(query.scene, object), BUSY, "another call is using the scene");
    return ++*(int *)calls;
}

static pick3d_bool destroy_the_scene(void *unused, pick3d_object object, uint64_t tag) {
    (void)unused, (void)object, (void)tag;
    OK(pick3d_scene_destroy(scene));
    scene.id = 0;
    return 1;
}

static void a_filter_can_read_or_destroy_the_scene_but_not_change_it(void) {
    int calls = 0;
    query.filter = read_and_try_to_change;
    query.user = &calls;
    CHECK(under(0, 0).tag == 42 && calls > 0);
    query.filter = destroy_the_scene;
    CHECK(under(0, 0).tag == 42 && scene.id == 0);
}

static void *pick_many(void *right) {
    for (int round = 0; round < 50; round++) {
        pick3d_hit hit = pick3d_default_hit();
        *(int *)right += pick3d_pick(&query, 400, 300, &hit) == PICK3D_OK && hit.tag == 42;
    }
    *(int *)right += !*pick3d_error_message();
    *(int *)right += pick3d_scene_create(NULL) == PICK3D_NULL_POINTER;
    return NULL;
}

static void threads_share_a_scene_and_each_has_its_own_message(void) {
    pthread_t threads[3];
    int right[3] = {0};
    FAILS(pick3d_view_create(NULL, NULL), NULL_POINTER, "pick3d_view_create");
    for (int i = 0; i < 3; i++) CHECK(!pthread_create(&threads[i], NULL, pick_many, &right[i]));
    for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL) && right[i] == 52);
    CHECK(strstr(pick3d_error_message(), "pick3d_view_create"));
}

void test_boundary(void) {
    RUN(the_library_is_the_headers);
    RUN(a_stale_handle_never_names_another);
    RUN(a_bad_pointer_or_size_is_named_before_anything_changes);
    RUN(a_short_list_gets_what_fits_and_the_count);
    RUN(a_bad_array_is_named);
    RUN(a_filter_can_read_or_destroy_the_scene_but_not_change_it);
    RUN(threads_share_a_scene_and_each_has_its_own_message);
}
