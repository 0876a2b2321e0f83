/* Views, rays, and what a query leaves out. */

#include "check.h"

static void a_view_maps_between_the_screen_and_the_world(void) {
    pick3d_view_def def = view_from_above();
    double origin[3], direction[3], length, screen[3], point[3];
    OK(pick3d_view_ray(view, 500, 100, origin, direction, &length));
    NEAR3(origin, 1, 2, 4);
    NEAR3(direction, 0, 0, -1);
    NEAR(length, 999);

    def.camera = PICK3D_CAMERA_PERSPECTIVE;
    def.fov_y = 2 * atan(1);
    def.offset[0] = 200;
    def.scale_factor = 2;
    OK(pick3d_view_set(view, &def));
    OK(pick3d_view_project(view, V(1, 2, 1), screen));
    NEAR3(screen, (200 + 400 + 75) / 2.0, (300 - 150) / 2.0, 4);
    OK(pick3d_view_unproject(view, screen, point));
    NEAR3(point, 1, 2, 1);
    OK(pick3d_view_project(view, V(0, 0, 6), screen));
    CHECK(isnan(screen[0]));

    FAILS(pick3d_view_ray(view, NAN, 0, origin, direction, NULL), NOT_FINITE, "cursor");
    def.width = 0;
    FAILS(pick3d_view_set(view, &def), INVALID, "viewport");
    def.camera = 3;
    FAILS(pick3d_view_set(view, &def), INVALID, "pick3d_camera_kind");
}

static void matrices_work_in_each_depth_range(void) {
    /* Each has its near plane at 1 and its far one at 9. */
    const float depths[3][2] = {{-0.25f, -1.25f}, {-0.125f, -0.125f}, {0.125f, 1.125f}};
    pick3d_view_def def = pick3d_default_view_def();
    def.camera = PICK3D_CAMERA_MATRICES;
    def.width = 800;
    def.height = 600;
    def.world_to_view = pick3d_doubles(MOVED(0, 0, -5), 1);
    FAILS(pick3d_view_set(view, &def), NULL_POINTER, "`projection` is absent");
    for (def.depth_range = 0; def.depth_range < 3; def.depth_range++) {
        const float *depth = depths[def.depth_range];
        const float projection[16] = {0.25f, 0, 0, 0, 0, 0.25f, 0, 0, 0, 0, depth[0], 0, 0, 0, depth[1], 1};
        double origin[3], direction[3], length;
        def.projection = pick3d_floats(projection, 1);
        def.y_down = def.depth_range == PICK3D_DEPTH_ZERO_TO_ONE;
        OK(pick3d_view_set(view, &def));
        OK(pick3d_view_ray(view, 500, 150, origin, direction, &length));
        NEAR3(origin, 1, def.y_down ? -2 : 2, 4);
        NEAR(length, 8);
    }
}

static void a_hit_has_all_its_fields_and_a_miss_has_none(void) {
    pick3d_hit hit = under(0.5, 0.25), all[3];
    pick3d_bool is_blocked;
    double x = 0;
    size_t count;
    CHECK(hit.object.id == cube.id && hit.tag == 42 && hit.face == 5 && hit.group == 15 && !hit.is_back);
    CHECK(hit.vertex == PICK3D_NONE && hit.edge[0] == PICK3D_NONE);
    NEAR(hit.distance, 3);
    NEAR3(hit.point, 0.5, 0.25, 1);
    NEAR3(hit.normal, 0, 0, 1);
    for (int corner = 0; corner < 3; corner++) x += hit.barycentric[corner] * CORNERS[3 * hit.vertices[corner]];
    NEAR(x, 0.5);

    OK(pick3d_pick(&query, 700, 300, &hit));
    CHECK(!hit.object.id && !hit.tag && hit.face == PICK3D_NONE && hit.distance == INFINITY && isnan(hit.point[0]));

    all[0] = pick3d_default_hit();
    OK(pick3d_pick_all(&query, 400, 300, all, 3, &count));
    CHECK(count == 2 && all[0].face == 5 && all[1].face == 4 && all[1].is_back && all[1].struct_size == sizeof hit);
    OK(pick3d_cast_all(&query, V(-5, 0, 0), V(9, 0, 0), INFINITY, all, 3, &count));
    CHECK(count == 2 && all[0].face == 0 && all[1].distance == 6);
    OK(pick3d_cast_any(&query, V(-5, 0, 0), V(9, 0, 0), 4.1, &is_blocked));
    CHECK(is_blocked == 1);
    OK(pick3d_cast_any(&query, V(-5, 0, 0), V(9, 0, 0), 3.9, &is_blocked));
    CHECK(is_blocked == 0);
    FAILS(pick3d_cast(&query, V(0, 0, 0), V(0, 0, 0), 1, &hit), INVALID, "direction");
}

/* Where a ray from outside enters the cube, by slabs. */
static double entry(const double *origin, const double *direction) {
    double in = 0, out = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double a = (-1 - origin[axis]) / direction[axis], b = (1 - origin[axis]) / direction[axis];
        in = fmax(in, fmin(a, b));
        out = fmin(out, fmax(a, b));
    }
    return in <= out ? in * hypot(hypot(direction[0], direction[1]), direction[2]) : INFINITY;
}

static pick3d_bool stop(void *calls, double fraction) {
    ++*(int *)calls;
    return !(fraction >= 0 && fraction <= 1);
}

/* Enough for a batch to use other threads. */
#define RAYS 300

static void a_batch_agrees_with_slabs_and_with_single_rays(void) {
    static struct { double origin[3], direction[3]; } rays[RAYS];
    static pick3d_object object[RAYS];
    static uint64_t tag[RAYS];
    static double distance[RAYS], point[RAYS][3], normal[RAYS][3], barycentric[RAYS][3];
    static uint32_t vertices[RAYS][3], face[RAYS], group[RAYS], section[RAYS], edge[RAYS][2], vertex[RAYS];
    pick3d_hit_columns columns = {sizeof columns, RAYS, object, tag,  distance, point[0], normal[0],
                                  barycentric[0], vertices[0], face, group, section, edge[0], vertex};
    pick3d_array origins = pick3d_strided(rays[0].origin, PICK3D_DOUBLE, RAYS, sizeof rays[0]), directions = origins;
    int hits = 0, calls = 0;
    directions.data = rays[0].direction;
    for (int row = 0; row < RAYS; row++) {
        for (int axis = 0; axis < 3; axis++) {
            rays[row].origin[axis] = axis == row % 3 ? 3 : 6 * random_number() - 3;
            rays[row].direction[axis] = 4 * random_number() - 2 - rays[row].origin[axis];
        }
    }
    OK(pick3d_cast_batch(&query, origins, directions, INFINITY, &columns));
    for (int row = 0; row < RAYS; row++) {
        double expected = entry(rays[row].origin, rays[row].direction);
        pick3d_hit hit = pick3d_default_hit();
        CHECK(distance[row] == expected || fabs(distance[row] - expected) < 1e-9);
        CHECK(object[row].id == (isinf(expected) ? 0 : cube.id));
        hits += !isinf(expected);
        if (row % 10) continue;
        OK(pick3d_cast(&query, rays[row].origin, rays[row].direction, INFINITY, &hit));
#define SAME(column) !memcmp(&hit.column, &column[row], sizeof hit.column)
        CHECK(SAME(object) && SAME(tag) && SAME(distance) && SAME(point) && SAME(normal) && SAME(barycentric));
        CHECK(SAME(vertices) && SAME(face) && SAME(group) && SAME(section) && SAME(edge) && SAME(vertex));
    }
    CHECK(hits > RAYS / 5 && hits < RAYS * 4 / 5);

    rays[1].origin[0] = NAN;
    origins.count = directions.count = 2;
    FAILS(pick3d_cast_batch(&query, origins, directions, 1, &columns), INVALID_ROW, "row 1");
    columns = pick3d_default_hit_columns();
    columns.face = face;
    FAILS(pick3d_cast_batch(&query, origins, directions, 1, &columns), BUFFER_TOO_SMALL, "room for 0");
    columns.capacity = RAYS;
    origins = pick3d_floats((const float[]){400, 300, 0, 0}, 2);
    OK(pick3d_pick_batch(&query, origins, &columns));
    CHECK(face[0] == 5 && face[1] == PICK3D_NONE);
    columns.distance = (double *)((char *)distance + 1);
    FAILS(pick3d_pick_batch(&query, origins, &columns), INVALID, "`distance` is not aligned");
    columns.distance = NULL;
    query.progress = stop;
    query.user = &calls;
    FAILS(pick3d_pick_batch(&query, origins, &columns), CANCELLED, "cancelled");
    CHECK(calls == 1);
}

static pick3d_bool has_tag(void *wanted, pick3d_object object, uint64_t tag) {
    return object.id && tag == *(uint64_t *)wanted;
}

static pick3d_bool is_not_the_top(void *user, pick3d_object object, uint64_t tag, uint32_t face) {
    return user && object.id == cube.id && tag == 42 && face != 5;
}

static pick3d_bool is_low(void *user, const pick3d_hit *hit) {
    return user && hit->struct_size == sizeof *hit && hit->point[2] < -2;
}

static void a_query_leaves_things_out(void) {
    const pick3d_query plain = query;
    pick3d_object below = place(ball(1), 7, 0, 0, -4);
    pick3d_hit hit = pick3d_default_hit();
    uint64_t wanted = 7;
    OK(pick3d_object_set_layers(scene, below, 1ull << 40));
#define WITH(setting) (query = plain, query.user = &wanted, setting, under(0, 0))
    CHECK(WITH(query.layers = 1ull << 40).tag == 7);
    CHECK(WITH(query.layers = 0).tag == 0);
    CHECK(WITH(query.within = below).tag == 7);
    CHECK(WITH((query.except = &cube, query.except_count = 1)).tag == 7);
    CHECK(WITH((query.only = &below, query.only_count = 1)).tag == 7);
    CHECK(WITH(query.only_count = 0).tag == 0);
    CHECK(WITH(query.filter = has_tag).tag == 7);
    CHECK(WITH(query.filter_elements = is_not_the_top).face == 4);
    CHECK(WITH(query.accept = is_low).tag == 7);
    NEAR(WITH(query.accuracy = PICK3D_ACCURACY_BOUNDING_SPHERE).point[2], sqrt(3));
    CHECK(WITH(query.accuracy = PICK3D_ACCURACY_BOUNDING_BOX).face == PICK3D_NONE);
    OK(pick3d_object_set_group_hidden(scene, cube, 15, 1));
    CHECK(WITH(query.cull_back = 1).tag == 7);
    OK(pick3d_object_set_selectable(scene, cube, 0));
    CHECK(WITH(query.visibility = PICK3D_VISIBILITY_DEFAULT).tag == 0);
    CHECK(WITH(query.visibility = PICK3D_VISIBILITY_X_RAY).tag == 7);

    query.visibility = 3;
    FAILS(pick3d_pick(&query, 0, 0, &hit), INVALID, "pick3d_visibility");
    query = plain;
    query.within.id = 99;
    FAILS(pick3d_pick(&query, 0, 0, &hit), UNKNOWN_OBJECT, "");
    query.except_count = 1;
    FAILS(pick3d_pick(&query, 0, 0, &hit), NULL_POINTER, "`except`");
    query.except_count = 0;
    query.only = &cube;
    FAILS(pick3d_pick(&query, 0, 0, &hit), INVALID, "`only_count` is not");
}

void test_rays(void) {
    RUN(a_view_maps_between_the_screen_and_the_world);
    RUN(matrices_work_in_each_depth_range);
    RUN(a_hit_has_all_its_fields_and_a_miss_has_none);
    RUN(a_batch_agrees_with_slabs_and_with_single_rays);
    RUN(a_query_leaves_things_out);
}
