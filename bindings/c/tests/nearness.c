/* What is near, inside, or in the way of a ball. */

#include "check.h"

static double signed_distance_to_the_cube(const double *point) {
    double x = fabs(point[0]) - 1, y = fabs(point[1]) - 1, z = fabs(point[2]) - 1;
    return hypot(hypot(fmax(x, 0), fmax(y, 0)), fmax(z, 0)) + fmin(fmax(x, fmax(y, z)), 0);
}

#define POINTS 24

static void distances_agree_with_the_formula_for_a_box(void) {
    double points[POINTS][3] = {{0}}, unsigned_distances[POINTS], signed_distances[POINTS];
    pick3d_array array = pick3d_doubles(points[0], POINTS);
    pick3d_hit_columns columns = pick3d_default_hit_columns();
    pick3d_hit hit = pick3d_default_hit();
    pick3d_bool are_inside[POINTS], is_inside;
    size_t count, inside = 0;
    for (int row = 0; row < POINTS; row++) {
        for (int axis = 0; axis < 3; axis++) points[row][axis] = 3 * random_number() - 1.5;
    }
    query.view.id = 0;
    columns.capacity = POINTS;
    columns.distance = unsigned_distances;
    OK(pick3d_nearest_batch(&query, array, INFINITY, &columns));
    columns.distance = signed_distances;
    OK(pick3d_signed_distance_batch(&query, array, INFINITY, &columns));
    OK(pick3d_contains_batch(&query, array, are_inside, POINTS, &count));
    for (int row = 0; row < POINTS; row++) {
        double expected = signed_distance_to_the_cube(points[row]);
        OK(pick3d_nearest(&query, points[row], INFINITY, &hit));
        NEAR(hit.distance, fabs(expected));
        NEAR(unsigned_distances[row], fabs(expected));
        NEAR(signed_distances[row], expected);
        OK(pick3d_signed_distance(&query, points[row], INFINITY, &hit));
        NEAR(hit.distance, expected);
        OK(pick3d_contains(&query, points[row], &is_inside));
        CHECK(is_inside == (expected < 0) && are_inside[row] == is_inside);
        inside += expected < 0;
    }
    CHECK(count == POINTS && inside > 0 && inside < POINTS);

    OK(pick3d_nearest(&query, V(3, 0.5, 0), 2.1, &hit));
    CHECK(hit.tag == 42 && hit.face == 1 && hit.group == 11);
    NEAR3(hit.point, 1, 0.5, 0);
    NEAR3(hit.normal, 1, 0, 0);
    OK(pick3d_nearest(&query, V(3, 0.5, 0), 1.9, &hit));
    CHECK(!hit.object.id);
    FAILS(pick3d_nearest(&query, V(NAN, 0, 0), 1, &hit), NOT_FINITE, "point");
    FAILS(pick3d_contains_batch(&query, array, are_inside, 1, &count), BUFFER_TOO_SMALL, "`are_inside`");
}

static void points_and_lines_are_named(void) {
    pick3d_geometry cloud, lines;
    pick3d_hit hits[8];
    size_t count;
    OK(pick3d_scene_add_points(scene, pick3d_floats(CORNERS, 8), &cloud));
    OK(pick3d_scene_add_lines(scene, pick3d_floats(CORNERS, 8), pick3d_no_array(), &lines));
    place(cloud, 1, 10, 0, 0);
    place(lines, 2, -10, 0, 0);
    hits[0] = pick3d_default_hit();
    OK(pick3d_nearest_points(&query, V(10.5, 1, 1), 2, INFINITY, hits, 8, &count));
    CHECK(count == 2 && hits[0].vertex == 7 && hits[1].vertex == 6);
    CHECK(hits[1].distance == 1.5 && isnan(hits[0].normal[0]));
    OK(pick3d_nearest_points(&query, V(11, 1, 1), SIZE_MAX, 2.5, hits, 8, &count));
    CHECK(count == 4);
    OK(pick3d_nearest(&query, V(-10, 2, 1), INFINITY, hits));
    CHECK(hits[0].tag == 2 && hits[0].edge[0] == 6 && hits[0].edge[1] == 7);
}

static void gaps_and_sweeps_have_their_contacts(void) {
    pick3d_object other = place(ball(1), 7, 4, 0, 0);
    pick3d_hit a = pick3d_default_hit(), b = a;
    OK(pick3d_distance(&query, cube, other, INFINITY, &a, &b));
    NEAR3(V(a.distance, b.distance, (double)b.tag), 2, 2, 7);
    NEAR3(a.point, 1, 0, 0);
    NEAR3(b.point, 3, 0, 0);
    OK(pick3d_distance(&query, cube, other, 0, &a, &b));
    CHECK(!a.object.id && !b.object.id);
    FAILS(pick3d_distance(&query, cube, cube, 1, &a, &b), INVALID, "different");

    OK(pick3d_sweep(&query, V(0, 0, 5), V(0, 0, -1), INFINITY, 0.5, 0, &a));
    NEAR(a.distance, 3.5);
    NEAR3(a.point, 0, 0, 1);
    OK(pick3d_sweep(&query, V(0, 0, 5), V(0, 0, -1), INFINITY, 0, asin(0.25), &a));
    NEAR(a.distance, 4 / 1.25);
    OK(pick3d_sweep(&query, V(0, 0, 5), V(0, 0, -1), 3, 0.5, 0, &a));
    CHECK(!a.object.id);
}

void test_nearness(void) {
    RUN(distances_agree_with_the_formula_for_a_box);
    RUN(points_and_lines_are_named);
    RUN(gaps_and_sweeps_have_their_contacts);
}
