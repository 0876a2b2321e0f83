/* Drags and the gizmo. */

#include "check.h"

static pick3d_object_info placed;

static const double *transform_of_the_cube(void) {
    placed = pick3d_default_object_info();
    OK(pick3d_object_get_info(scene, cube, &placed));
    return placed.world_transform;
}

static const double *origin_of_the_cube(void) {
    return transform_of_the_cube() + 12;
}

/* From 100 pixels to the right of the cube's centre to another cursor, and then back. */
static pick3d_motion dragged(pick3d_constraint constraint, const double *direction, double x, double y) {
    pick3d_motion motion = pick3d_default_motion();
    pick3d_drag drag;
    OK(pick3d_drag_create(view, 500, 300, V(0, 0, 0), constraint, direction, &drag));
    OK(pick3d_drag_carry(drag, scene, &cube, 1));
    OK(pick3d_drag_update(drag, &query, x, y, &motion));
    transform_of_the_cube();
    for (int i = 0; i < 16; i++) NEAR(placed.world_transform[i], motion.matrix[i]);
    OK(pick3d_drag_cancel(drag));
    CHECK(!memcmp(transform_of_the_cube(), pick3d_default_motion().matrix, sizeof motion.matrix));
    OK(pick3d_drag_destroy(drag));
    FAILS(pick3d_drag_cancel(drag), STALE_HANDLE, "drag");
    return motion;
}

static void each_constraint_moves_as_it_says(void) {
    pick3d_motion motion = dragged(PICK3D_CONSTRAINT_SCREEN, NULL, 600, 100);
    pick3d_drag drag;
    NEAR3(motion.translation, 1, 2, 0);
    motion = dragged(PICK3D_CONSTRAINT_AXIS, V(0, 3, 0), 600, 100);
    NEAR3(motion.translation, 0, 2, 0);
    motion = dragged(PICK3D_CONSTRAINT_PLANE, V(1, 0, 1), 600, 100);
    NEAR3(motion.translation, 1, 2, -1);
    NEAR(dragged(PICK3D_CONSTRAINT_ROUND, V(0, 0, 1), 400, 100).angle, 2 * atan(1));
    motion = dragged(PICK3D_CONSTRAINT_SCALE, NULL, 600, 300);
    NEAR3(V(motion.scale, motion.matrix[0], motion.matrix[5]), 2, 2, 2);
    motion = dragged(PICK3D_CONSTRAINT_STRETCH, V(1, 0, 0), 600, 300);
    NEAR3(V(motion.scale, motion.matrix[0], motion.matrix[5]), 2, 2, 1);
    place(mesh, 7, 3, 0, -1);
    motion = dragged(PICK3D_CONSTRAINT_SURFACES, NULL, 800, 300);
    NEAR3(motion.translation, 3, 0, 1);

    FAILS(pick3d_drag_create(view, 0, 0, V(0, 0, 0), PICK3D_CONSTRAINT_AXIS, NULL, &drag), NULL_POINTER, "`direction`");
    FAILS(pick3d_drag_create(view, 0, 0, V(0, 0, 0), 7, NULL, &drag), INVALID, "pick3d_constraint");
}

static void a_drag_steps_and_snaps_and_stays_in_its_scene(void) {
    pick3d_snapping snapping = pick3d_default_snapping();
    pick3d_snapped snapped = pick3d_default_snapped();
    pick3d_motion motion = pick3d_default_motion();
    pick3d_drag drag;
    place(mesh, 7, 3, 0, -1);
    OK(pick3d_drag_create(view, 400, 300, V(0, 0, 1), PICK3D_CONSTRAINT_SCREEN, NULL, &drag));
    FAILS(pick3d_drag_carry(drag, scene, &(pick3d_object){0}, 1), UNKNOWN_OBJECT, "");
    OK(pick3d_drag_carry(drag, scene, &cube, 1));
    snapping.grid = 0.5;
    snapping.features = PICK3D_SNAP_VERTEX;
    OK(pick3d_drag_set_snapping(drag, &snapping));

    OK(pick3d_drag_aim(drag, &query, 460, 300, &motion));
    NEAR3(motion.translation, 0.5, 0, 0);
    NEAR3(origin_of_the_cube(), 0, 0, 0);
    OK(pick3d_drag_place(drag, V(0.25, 0, 0)));
    NEAR3(origin_of_the_cube(), 0.25, 0, 0);
    OK(pick3d_drag_place(drag, NULL));
    NEAR3(origin_of_the_cube(), 0.5, 0, 0);
    OK(pick3d_drag_snapped(drag, &snapped));
    CHECK(!snapped.object.id);

    OK(pick3d_drag_update(drag, &query, 603, 203, NULL));
    OK(pick3d_drag_snapped(drag, &snapped));
    CHECK(snapped.tag == 7 && snapped.vertex == 6);
    NEAR3(origin_of_the_cube(), 2, 1, -1);

    snapping.angle = -1;
    FAILS(pick3d_drag_set_snapping(drag, &snapping), INVALID, "angle step");
    OK(pick3d_scene_clone(scene, &query.scene));
    FAILS(pick3d_drag_update(drag, &query, 400, 300, NULL), INVALID, "not of the scene");
    OK(pick3d_scene_destroy(query.scene));
    OK(pick3d_drag_destroy(drag));
    NEAR3(origin_of_the_cube(), 2, 1, -1);
}

static pick3d_gizmo_handle handle_at(const pick3d_gizmo *gizmo, double x, double y) {
    pick3d_gizmo_handle handle = -1;
    OK(pick3d_gizmo_handle_at(gizmo, view, x, y, &handle));
    return handle;
}

static void the_gizmo_is_drawn_where_it_is_dragged(void) {
    pick3d_gizmo gizmo = pick3d_default_gizmo();
    pick3d_gizmo_line lines[32], active[32];
    pick3d_gizmo_triangle triangles[128];
    pick3d_motion motion = pick3d_default_motion();
    pick3d_drag drag;
    size_t count, changed = 0;
    double reach = 0;
    CHECK(handle_at(&gizmo, 470, 302) == PICK3D_GIZMO_X && handle_at(&gizmo, 402, 230) == PICK3D_GIZMO_Y);
    CHECK(handle_at(&gizmo, 400, 300) == PICK3D_GIZMO_SCREEN && handle_at(&gizmo, 435, 265) == PICK3D_GIZMO_XY);
    CHECK(handle_at(&gizmo, 580, 300) == PICK3D_GIZMO_NONE);

    gizmo.size = 200;
    lines[0] = active[0] = pick3d_default_gizmo_line();
    OK(pick3d_gizmo_lines(&gizmo, view, PICK3D_GIZMO_NONE, lines, 32, &count));
    OK(pick3d_gizmo_lines(&gizmo, view, PICK3D_GIZMO_X, active, 32, &count));
    for (size_t i = 0; i < count; i++) {
        if (!memcmp(lines[i].color, active[i].color, 4)) continue;
        CHECK(lines[i].ends[3] > 1 && lines[i].ends[4] == 0);
        CHECK(lines[i].width > 0 && lines[i].color[0] > lines[i].color[1]);
        changed++;
    }
    CHECK(changed == 1);
    triangles[0] = pick3d_default_gizmo_triangle();
    OK(pick3d_gizmo_triangles(&gizmo, view, PICK3D_GIZMO_NONE, triangles, 128, &count));
    for (size_t i = 0; i < 3 * count; i++) reach = fmax(reach, triangles[i / 3].corners[3 * (i % 3)]);
    NEAR(reach, 2);

    /* A quarter turn, which takes the object's x to the world's y. */
    memcpy(gizmo.transform, (const double[]){0, 1, 0, 0, -1, 0}, 6 * sizeof(double));
    CHECK(handle_at(&gizmo, 400, 150) == PICK3D_GIZMO_Y);
    gizmo.local_axes = 1;
    CHECK(handle_at(&gizmo, 400, 150) == PICK3D_GIZMO_X);
    for (gizmo.tool = 0; gizmo.tool < 3; gizmo.tool++) {
        int turns = gizmo.tool == PICK3D_TOOL_ROTATE;
        OK(pick3d_gizmo_drag(&gizmo, view, 400, 200, turns ? PICK3D_GIZMO_Z : PICK3D_GIZMO_X, &drag));
        OK(pick3d_drag_update(drag, &query, 200, 100, &motion));
        NEAR3(motion.translation, 0, gizmo.tool == PICK3D_TOOL_TRANSLATE, 0);
        NEAR(motion.angle, turns ? atan(1) : 0);
        NEAR(motion.scale, gizmo.tool == PICK3D_TOOL_SCALE ? 2 : 1);
        OK(pick3d_drag_destroy(drag));
    }
    FAILS(pick3d_gizmo_drag(&gizmo, view, 0, 0, PICK3D_GIZMO_X, &drag), INVALID, "pick3d_tool");
    FAILS(pick3d_gizmo_drag(&gizmo, view, 0, 0, PICK3D_GIZMO_NONE, &drag), INVALID, "cannot be dragged");
}

static void a_drag_carries_others_only_once_it_is_cancelled(void) {
    pick3d_object both[] = {cube, place(mesh, 7, 0, 5, 0)};
    pick3d_drag drag;
    OK(pick3d_drag_create(view, 400, 300, V(0, 0, 0), PICK3D_CONSTRAINT_SCREEN, NULL, &drag));
    OK(pick3d_drag_carry(drag, scene, &cube, 1));
    OK(pick3d_drag_update(drag, &query, 500, 300, NULL));
    FAILS(pick3d_drag_carry(drag, scene, both, 2), INVALID, "cancel it");
    OK(pick3d_drag_cancel(drag));
    OK(pick3d_drag_carry(drag, scene, both, 2));
    OK(pick3d_drag_update(drag, &query, 500, 300, NULL));
    NEAR3(transform_of_the_cube() + 12, 1, 0, 0);
    OK(pick3d_drag_destroy(drag));
}

void test_drags(void) {
    RUN(a_drag_carries_others_only_once_it_is_cancelled);
    RUN(each_constraint_moves_as_it_says);
    RUN(a_drag_steps_and_snaps_and_stays_in_its_scene);
    RUN(the_gizmo_is_drawn_where_it_is_dragged);
}
