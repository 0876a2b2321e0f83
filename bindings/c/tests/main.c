/* Runs the tests. Its argument is samples/chess.glb, as `pick3d bake` wrote it. */

#include <stdio.h>
#include <stdlib.h>

#include "check.h"

pick3d_scene scene;
pick3d_geometry mesh;
pick3d_object cube;
pick3d_view view;
pick3d_query query;

const float CORNERS[24] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
const uint32_t SQUARES[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};

static const char *running;
static int tests, failures;

void check(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: in %s: %s\n", file, line, running, text);
        failures++;
    }
}

void check_status(pick3d_status found, pick3d_status expected, const char *words, const char *file, int line) {
    const char *message = found == PICK3D_OK ? "" : pick3d_error_message();
    char text[1000];
    snprintf(text, sizeof text, "expected %s \"%s\", and got %s \"%s\"", pick3d_status_name(expected), words,
             pick3d_status_name(found), message);
    check(found == expected && strstr(message, words), text, file, line);
}

int is_near(const double *found, double x, double y, double z) {
    return fabs(found[0] - x) + fabs(found[1] - y) + fabs(found[2] - z) < 1e-6;
}

pick3d_view_def view_from_above(void) {
    pick3d_view_def def = pick3d_default_view_def();
    def.camera = PICK3D_CAMERA_ORTHOGRAPHIC;
    def.eye[2] = 5;
    def.near_plane = 1;
    def.orthographic_height = 6;
    def.width = 800;
    def.height = 600;
    return def;
}

pick3d_object place(pick3d_geometry geometry, uint64_t tag, double x, double y, double z) {
    pick3d_object_def def = pick3d_default_object_def();
    pick3d_object object = {0};
    def.geometry = geometry;
    def.tag = tag;
    def.transform = pick3d_doubles(MOVED(x, y, z), 1);
    OK(pick3d_scene_add_object(scene, &def, &object));
    return object;
}

pick3d_geometry ball(double radius) {
    pick3d_shape shape = pick3d_default_shape();
    pick3d_geometry geometry = {0};
    shape.radius = radius;
    OK(pick3d_scene_add_shape(scene, &shape, &geometry));
    return geometry;
}

pick3d_hit under(double x, double y) {
    pick3d_hit hit = pick3d_default_hit();
    OK(pick3d_pick(&query, 400 + 100 * x, 300 - 100 * y, &hit));
    return hit;
}

double random_number(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / 9007199254740992.0;
}

void run(const char *name, void (*test)(void)) {
    pick3d_mesh_def def = pick3d_default_mesh_def();
    pick3d_view_def camera = view_from_above();
    running = name;
    def.positions = pick3d_floats(CORNERS, 8);
    def.indices = pick3d_uint32s(SQUARES, 24);
    def.face_sizes = pick3d_uint32s(NUMBERS(4, 4, 4, 4, 4, 4), 6);
    def.groups = pick3d_uint32s(NUMBERS(10, 11, 12, 13, 14, 15), 6);
    OK(pick3d_scene_create(&scene));
    OK(pick3d_scene_add_mesh(scene, &def, &mesh));
    cube = place(mesh, 42, 0, 0, 0);
    OK(pick3d_view_create(&camera, &view));
    query = pick3d_default_query();
    query.scene = scene;
    query.view = view;

    test();

    OK(pick3d_scene_destroy(scene));
    OK(pick3d_view_destroy(view));
    /* To valgrind, a lost handle is still reachable. */
    CHECK(pick3d_handle_count() == 0);
    tests++;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: tests chess.baked\n");
        return EXIT_FAILURE;
    }
    RUN(test_every_function);
    test_boundary();
    test_geometry();
    test_objects();
    test_edits();
    test_rays();
    test_snaps();
    test_selections();
    test_nearness();
    test_drags();
    test_baked(arguments[1]);
    printf("%d tests, %d failed checks\n", tests, failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
