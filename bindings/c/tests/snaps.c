/* Snaps, clicks and cycling. */

#include "check.h"

static pick3d_snapped snap(double x, double y, pick3d_snap_kinds kinds) {
    pick3d_snapped found = pick3d_default_snapped();
    OK(pick3d_snap(&query, 400 + 100 * x, 300 - 100 * y, 8, kinds, &found));
    return found;
}

static pick3d_snapped click(double x, double y, double radius) {
    pick3d_snapped found = pick3d_default_snapped();
    OK(pick3d_click(&query, 400 + 100 * x, 300 - 100 * y, radius, &found));
    return found;
}

static pick3d_object line(double x0, double y0, double x1, double y1, double z) {
    const double ends[6] = {x0, y0, 0, x1, y1, 0};
    pick3d_geometry lines;
    OK(pick3d_scene_add_lines(scene, pick3d_doubles(ends, 2), pick3d_uint32s(NUMBERS(1, 0), 2), &lines));
    return place(lines, 8, 0, 0, z);
}

static void each_kind_on_the_cube_names_its_element(void) {
    pick3d_snapped found = snap(0.97, 0.96, PICK3D_SNAP_VERTEX | PICK3D_SNAP_EDGE);
    uint32_t ends[2];
    CHECK(found.kind == PICK3D_SNAP_VERTEX && found.object.id == cube.id && found.tag == 42 && found.vertex == 7);
    CHECK(found.face == PICK3D_NONE && found.edge_number == PICK3D_NONE && found.section == PICK3D_NONE);
    NEAR3(found.point, 1, 1, 1);
    NEAR3(V(found.position[0], found.position[1], found.pixels), 500, 200, 5);
    NEAR(found.distance, 3);
    found = snap(0.97, 0.96, PICK3D_SNAP_CORNER);
    CHECK(found.kind == PICK3D_SNAP_CORNER && found.vertex == 7);

    found = snap(0.97, 0.5, PICK3D_SNAP_VERTEX | PICK3D_SNAP_EDGE);
    OK(pick3d_geometry_edge(scene, mesh, found.edge_number, ends));
    CHECK(found.kind == PICK3D_SNAP_EDGE && found.edge[0] == 5 && found.edge[1] == 7 && ends[0] == 5 && ends[1] == 7);
    NEAR3(found.point, 1, 0.5, 1);
    found = snap(0.97, 0.03, PICK3D_SNAP_MIDPOINT);
    CHECK(found.kind == PICK3D_SNAP_MIDPOINT);
    NEAR3(found.point, 1, 0, 1);
    found = snap(0.03, 0.03, PICK3D_SNAP_FACE_CENTER);
    CHECK(found.kind == PICK3D_SNAP_FACE_CENTER && found.face == 5);
    NEAR3(found.point, 0, 0, 1);
    found = snap(0.5, 0.5, PICK3D_SNAP_FACE);
    CHECK(found.kind == PICK3D_SNAP_FACE && found.face == 5 && found.group == 15 && found.edge_number == PICK3D_NONE);
    NEAR3(found.normal, 0, 0, 1);

    FAILS(pick3d_snap(&query, 0, 0, 8, PICK3D_SNAP_PERPENDICULAR, &found), INVALID, "perpendicular");
    memcpy(query.perpendicular_from, V(3, 0.5, 1), sizeof query.perpendicular_from);
    found = snap(1, 0.47, PICK3D_SNAP_PERPENDICULAR);
    CHECK(found.kind == PICK3D_SNAP_PERPENDICULAR);
    NEAR3(found.point, 1, 0.5, 1);

    found = snap(2, 2, PICK3D_SNAP_VERTEX);
    CHECK(found.kind == 0 && !found.object.id && found.vertex == PICK3D_NONE);
    query.feature_angle = 2;
    CHECK(snap(0.97, 0.5, PICK3D_SNAP_EDGE).kind == 0);
    FAILS(pick3d_snap(&query, 0, 0, 8, 0, &found), INVALID, "0 is not a pick3d_snap_kinds");
    FAILS(pick3d_snap(&query, 0, 0, 8, 1025, &found), INVALID, "1025 is not");
    FAILS(pick3d_snap(&query, 0, 0, -1, PICK3D_SNAP_VERTEX, &found), INVALID, "radius");
}

static void lines_cross_and_circles_have_centres(void) {
    pick3d_object across = line(2, 2, 3, 2, 0), down = line(2.25, 1, 2.25, 2.5, 0);
    pick3d_object behind = line(2.75, 1, 2.75, 2.5, -1);
    pick3d_snapped found = snap(2.27, 2.02, PICK3D_SNAP_INTERSECTION);
    double ring[24][3], segments[24][2][3], length = 0;
    uint32_t indices[24][2];
    pick3d_geometry circle;
    size_t count;
    CHECK(found.kind == PICK3D_SNAP_INTERSECTION && found.object.id + found.other_object.id == across.id + down.id);
    NEAR3(found.point, 2.25, 2, 0);
    found = snap(2.77, 2.02, PICK3D_SNAP_INTERSECTION | PICK3D_SNAP_APPARENT_INTERSECTION);
    CHECK(found.kind == PICK3D_SNAP_APPARENT_INTERSECTION && found.other_object.id == behind.id);
    CHECK(found.other_edge[0] == 0 && found.other_edge[1] == 1 && found.other_section == PICK3D_NONE);

    for (uint32_t i = 0; i < 24; i++) {
        memcpy(ring[i], V(cos(i * atan(1) / 3) / 2, sin(i * atan(1) / 3) / 2, 0), sizeof ring[i]);
        indices[i][0] = i, indices[i][1] = (i + 1) % 24;
    }
    OK(pick3d_scene_add_lines(scene, pick3d_doubles(ring[0], 24), pick3d_uint32s(indices[0], 48), &circle));
    place(circle, 9, -3, 0, 0);
    found = snap(-3.02, 0.02, PICK3D_SNAP_CENTER);
    CHECK(found.kind == PICK3D_SNAP_CENTER && found.tag == 9);
    NEAR3(found.point, -3, 0, 0);
    NEAR3(found.normal, 0, 0, 1);
    NEAR(found.radius, 0.5);
    OK(pick3d_snap_segments(&query, 98, 298, 8, PICK3D_SNAP_CENTER, (double *)segments, 24 * 6, &count));
    CHECK(count == 24 * 6);
    for (size_t i = 0; i < count / 6; i++) {
        length += hypot(segments[i][1][0] - segments[i][0][0], segments[i][1][1] - segments[i][0][1]);
    }
    NEAR(length, 24 * sin(atan(1) / 6));
}

static void the_outline_of_a_cut_names_no_vertices(void) {
    pick3d_snapped found;
    OK(pick3d_scene_set_sections(scene, pick3d_doubles((const double[]){0, 0, -1, 0.5}, 1)));
    OK(pick3d_scene_set_caps(scene, 1));
    found = snap(0.97, 0.5, PICK3D_SNAP_EDGE);
    NEAR3(found.point, 1, 0.5, 0.5);
    CHECK(found.section == 0 && found.edge_number == PICK3D_NONE);
    CHECK(found.edge[0] == PICK3D_NONE && found.edge[1] == PICK3D_NONE);

    OK(pick3d_object_set_sections(scene, cube, pick3d_doubles((const double[]){0, 0, -1, 0.25}, 1)));
    line(0.5, 0.5, 2, 0.5, 0.4);
    found = snap(1.02, 0.52, PICK3D_SNAP_APPARENT_INTERSECTION);
    CHECK(found.tag == 8 && found.section == PICK3D_NONE && found.edge[0] == 0 && found.edge[1] == 1);
    CHECK(found.other_section == 1 && found.other_edge[0] == PICK3D_NONE && found.other_edge[1] == PICK3D_NONE);
}

static void x_ray_snaps_to_what_is_hidden(void) {
    pick3d_snapped all[2];
    size_t count;
    all[0] = pick3d_default_snapped();
    OK(pick3d_snap_all(&query, 500, 200, 8, PICK3D_SNAP_VERTEX, all, 2, &count));
    CHECK(count == 1);
    query.visibility = PICK3D_VISIBILITY_X_RAY;
    OK(pick3d_snap_all(&query, 500, 200, 8, PICK3D_SNAP_VERTEX, all, 2, &count));
    CHECK(count == 2 && all[0].vertex == 7 && all[1].vertex == 3);
}

static void a_click_takes_what_is_drawn(void) {
    pick3d_geometry marker, label;
    OK(pick3d_scene_add_marker(scene, 10, &marker));
    OK(pick3d_scene_add_rectangle_marker(scene, (const double[]){100, 20}, (const double[]){50, 0}, &label));
    place(marker, 1, 0, 0, 2);
    place(label, 2, 2, 0, 0);
    place(ball(0.05), 3, 0.5, 0.5, 1);
    CHECK(click(0.09, 0, 0).tag == 1 && click(0.09, 0, 0).vertex == 0 && click(0.11, 0, 0).face == 5);
    CHECK(click(2.9, 0, 0).tag == 2 && click(1.9, 0, 0).tag == 0 && click(2.5, 0.2, 0).tag == 0);
    CHECK(click(-1.05, 0, 8).tag == 0 && click(0.6, 0.5, 12).tag == 42);
    query.near_misses = 1;
    CHECK(click(-1.05, 0, 8).tag == 42);
    query.prefer_small = 44;
    CHECK(click(0.6, 0.5, 12).tag == 3);
    FAILS(pick3d_scene_add_marker(scene, -1, &marker), INVALID, "radius");
}

static void clicking_again_reaches_what_is_behind(void) {
    const struct { double x; uint64_t tag; } clicks[] = {
        {400, 42}, {409, 7}, {400, 42}, {400, 7}, {400, 42}, {411, 42},
    };
    pick3d_snapped all[2];
    pick3d_cycler cycler;
    size_t count;
    place(ball(1), 7, 0, 0, -4);
    all[0] = pick3d_default_snapped();
    OK(pick3d_click_all(&query, 400, 300, 8, all, 2, &count));
    CHECK(count == 2 && all[0].tag == 42 && all[1].tag == 7);
    FAILS(pick3d_cycler_create(-1, &cycler), INVALID, "slop");
    OK(pick3d_cycler_create(10, &cycler));
    for (size_t i = 0; i < sizeof clicks / sizeof *clicks; i++) {
        OK(pick3d_cycler_click(cycler, &query, clicks[i].x, 300, 8, all));
        CHECK(all[0].tag == clicks[i].tag);
    }
    OK(pick3d_cycler_reset(cycler));
    OK(pick3d_cycler_click(cycler, &query, 411, 300, 8, all));
    CHECK(all[0].tag == 42);
    OK(pick3d_cycler_destroy(cycler));
    FAILS(pick3d_cycler_click(cycler, &query, 400, 300, 8, all), STALE_HANDLE, "cycler");
}

void test_snaps(void) {
    RUN(each_kind_on_the_cube_names_its_element);
    RUN(lines_cross_and_circles_have_centres);
    RUN(the_outline_of_a_cut_names_no_vertices);
    RUN(x_ray_snaps_to_what_is_hidden);
    RUN(a_click_takes_what_is_drawn);
    RUN(clicking_again_reaches_what_is_behind);
}
