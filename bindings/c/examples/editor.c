/* What an editor does with the mouse: click, click again to reach behind, drag by the gizmo, and select with a box. */

#include <pick3d.h>
#include <stdio.h>
#include <stdlib.h>

static void must(pick3d_status status) {
    if (status != PICK3D_OK) {
        fprintf(stderr, "%s: %s\n", pick3d_status_name(status), pick3d_error_message());
        exit(EXIT_FAILURE);
    }
}

/* Three instances of one ball, in a row along z. Their tags are 1, 2 and 3. */
static pick3d_scene make_scene(void) {
    pick3d_scene scene;
    must(pick3d_scene_create(&scene));

    pick3d_shape ball = pick3d_default_shape();
    ball.kind = PICK3D_SHAPE_SPHERE;
    ball.radius = 0.5;
    pick3d_object_def def = pick3d_default_object_def();
    must(pick3d_scene_add_shape(scene, &ball, &def.geometry));

    for (def.tag = 1; def.tag <= 3; def.tag++) {
        const double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2.0 * (double)def.tag, 1};
        def.transform = pick3d_doubles(matrix, 1);
        must(pick3d_scene_add_object(scene, &def, NULL));
    }
    return scene;
}

/* Each click in the same place reaches the next object behind. */
static pick3d_object click_twice(const pick3d_query *query, double x, double y) {
    pick3d_cycler cycler;
    pick3d_snapped clicked = pick3d_default_snapped();
    must(pick3d_cycler_create(3, &cycler));
    for (int click = 1; click <= 2; click++) {
        must(pick3d_cycler_click(cycler, query, x, y, 8, &clicked));
        printf("click %d: ball %d\n", click, (int)clicked.tag);
    }
    must(pick3d_cycler_destroy(cycler));
    return clicked.object;
}

/* A press on the object's gizmo, one move in steps of half a unit, and the release. */
static void drag_by_gizmo(const pick3d_query *query, pick3d_object object, double from_x, double to_x, double y) {
    pick3d_object_info info = pick3d_default_object_info();
    must(pick3d_object_get_info(query->scene, object, &info));
    pick3d_gizmo gizmo = pick3d_default_gizmo();
    memcpy(gizmo.transform, info.world_transform, sizeof gizmo.transform);

    pick3d_gizmo_handle handle;
    must(pick3d_gizmo_handle_at(&gizmo, query->view, from_x, y, &handle));
    if (handle == PICK3D_GIZMO_NONE) return;

    pick3d_drag drag;
    pick3d_snapping snapping = pick3d_default_snapping();
    snapping.grid = 0.5;
    must(pick3d_gizmo_drag(&gizmo, query->view, from_x, y, handle, &drag));
    must(pick3d_drag_carry(drag, query->scene, &object, 1));
    must(pick3d_drag_set_snapping(drag, &snapping));

    pick3d_motion motion = pick3d_default_motion();
    must(pick3d_drag_update(drag, query, to_x, y, &motion));
    printf("drag: %.1f along x\n", motion.translation[0]);
    must(pick3d_drag_destroy(drag));
}

/* The query is a copy, so this changes nobody else's. */
static void select_visible(pick3d_query query) {
    pick3d_selection selection;
    query.visibility = PICK3D_VISIBILITY_VISIBLE_ONLY;
    must(pick3d_select_rectangle(&query, 0, 0, 800, 600, PICK3D_TARGET_OBJECT, &selection));

    /* First how many, and then which. */
    size_t count;
    must(pick3d_selection_objects(selection, NULL, 0, &count));
    pick3d_object *objects = malloc(count * sizeof *objects);
    must(pick3d_selection_objects(selection, objects, count, &count));
    printf("visible:");
    for (size_t i = 0; i < count; i++) {
        pick3d_object_info info = pick3d_default_object_info();
        must(pick3d_object_get_info(query.scene, objects[i], &info));
        printf(" ball %d", (int)info.tag);
    }
    printf("\n");
    free(objects);
    must(pick3d_selection_destroy(selection));
}

int main(void) {
    pick3d_view_def camera = pick3d_default_view_def();
    camera.eye[2] = 3;
    camera.width = 800;
    camera.height = 600;

    pick3d_query query = pick3d_default_query();
    query.scene = make_scene();
    must(pick3d_view_create(&camera, &query.view));

    pick3d_object second = click_twice(&query, 400, 300);
    drag_by_gizmo(&query, second, 470, 670, 300);
    select_visible(query);

    must(pick3d_view_destroy(query.view));
    must(pick3d_scene_destroy(query.scene));
    return 0;
}
