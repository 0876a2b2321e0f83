/* Regions, volumes and selection sets. */

#include "check.h"

static pick3d_selection selection;

/* A bit for each selected element of an object. */
static uint64_t bits_of(pick3d_object object) {
    uint32_t elements[64];
    uint64_t bits = 0;
    size_t count = 0;
    OK(pick3d_selection_elements(selection, object, elements, 64, &count));
    while (count) bits |= 1ull << elements[--count];
    return bits;
}

static uint64_t take(pick3d_status selected, pick3d_object object) {
    uint64_t bits = bits_of(object);
    OK(selected);
    OK(pick3d_selection_destroy(selection));
    return bits;
}

static void each_region_agrees_with_testing_each_point(void) {
    const float triangle[6] = {0, 0, 800, 0, 0, 600}, stroke[4] = {-100, 100, 900, 100};
    uint64_t rectangle = 0, circle = 0, lasso = 0, brush = 0, sphere = 0;
    pick3d_shape volume = pick3d_default_shape();
    double points[64][3];
    pick3d_geometry cloud;
    pick3d_object object;
    for (int i = 0; i < 64; i++) {
        double x = 800 * random_number(), y = 600 * random_number();
        memcpy(points[i], V((x - 400) / 100, (300 - y) / 100, 2), sizeof points[i]);
        rectangle |= (uint64_t)(x > 100 && x < 500 && y > 200 && y < 550) << i;
        circle |= (uint64_t)(hypot(x - 300, y - 200) < 180) << i;
        lasso |= (uint64_t)(x / 800 + y / 600 < 1) << i;
        brush |= (uint64_t)(fabs(y - 100) < 70) << i;
        sphere |= (uint64_t)(hypot(hypot(points[i][0], points[i][1]), 2) < 3) << i;
    }
    CHECK(rectangle && circle && lasso && brush && sphere);
    OK(pick3d_scene_add_points(scene, pick3d_doubles(points[0], 64), &cloud));
    object = place(cloud, 0, 0, 0, 0);
    volume.radius = 3;
#define VERTICES(function, ...) take(function(&query, __VA_ARGS__, PICK3D_TARGET_VERTEX, &selection), object)
    CHECK(VERTICES(pick3d_select_rectangle, 500, 200, 100, 550) == rectangle);
    CHECK(VERTICES(pick3d_select_circle, 300, 200, 180) == circle);
    CHECK(VERTICES(pick3d_select_lasso, pick3d_floats(triangle, 3)) == lasso);
    CHECK(VERTICES(pick3d_select_brush, pick3d_floats(stroke, 2), 70) == brush);
    CHECK(VERTICES(pick3d_select_volume, &volume) == sphere);

    volume.kind = PICK3D_SHAPE_RECTANGLE;
    FAILS(pick3d_select_volume(&query, &volume, PICK3D_TARGET_FACE, &selection), INVALID, "a volume must be");
    FAILS(pick3d_select_circle(&query, 0, 0, 1, 5, &selection), INVALID, "5 is not a pick3d_target");
    FAILS(pick3d_select_rectangle(&query, NAN, 0, 1, 1, PICK3D_TARGET_FACE, &selection), NOT_FINITE, "");
}

static void mode_and_visibility_say_what_a_region_takes(void) {
    const float stacked[6] = {3, 0, 0, 3, 0.01f, -2};
    pick3d_geometry cloud;
    pick3d_object object = cube;
#define RIGHT_HALF(target) take(pick3d_select_rectangle(&query, 400, 0, 800, 600, target, &selection), object)
    CHECK(RIGHT_HALF(PICK3D_TARGET_FACE) == 0x3e);
    CHECK(RIGHT_HALF(PICK3D_TARGET_GROUP) == 0x3e << 10);
    query.mode = PICK3D_MODE_ENCLOSE;
    CHECK(RIGHT_HALF(PICK3D_TARGET_FACE) == 1 << 1);
    query.mode = PICK3D_MODE_TOUCH;
    query.visibility = PICK3D_VISIBILITY_VISIBLE_ONLY;
    CHECK(RIGHT_HALF(PICK3D_TARGET_FACE) == 1 << 5);

    OK(pick3d_scene_add_points(scene, pick3d_floats(stacked, 2), &cloud));
    object = place(cloud, 0, 0, 0, 0);
    CHECK(RIGHT_HALF(PICK3D_TARGET_VERTEX) == 3);
    query.point_size = 10;
    CHECK(RIGHT_HALF(PICK3D_TARGET_VERTEX) == 1);
}

static void start(pick3d_target target, uint64_t bits) {
    OK(pick3d_selection_create(target, &selection));
    for (uint32_t element = 0; element < 64; element++) {
        if (bits >> element & 1) OK(pick3d_selection_insert(selection, cube, element));
    }
}

static void sets_combine_as_bits_do(void) {
    const uint64_t expected[5] = {6, 3 | 6, 3 & ~6, 3 ^ 6, 3 & 6};
    pick3d_selection other;
    start(PICK3D_TARGET_EDGE, 6);
    other = selection;
    for (pick3d_operation operation = 0; operation < 5; operation++) {
        start(PICK3D_TARGET_EDGE, 3);
        CHECK(take(pick3d_selection_combine(selection, other, operation), cube) == expected[operation]);
    }
    start(PICK3D_TARGET_FACE, 3);
    FAILS(pick3d_selection_combine(selection, other, PICK3D_OPERATION_ADD), INVALID, "target");
    CHECK(take(pick3d_selection_combine(selection, selection, PICK3D_OPERATION_TOGGLE), cube) == 0);
    FAILS(pick3d_selection_combine(other, selection, PICK3D_OPERATION_ADD), STALE_HANDLE, "selection");
    OK(pick3d_selection_destroy(other));
}

static void sets_follow_the_surface(void) {
#define AFTER(target, bits, change) (start(PICK3D_TARGET_##target, bits), take(change, cube))
    CHECK(AFTER(VERTEX, 1, pick3d_selection_grow(selection, scene)) == 0x17);
    CHECK(AFTER(VERTEX, 0x17, pick3d_selection_shrink(selection, scene)) == 1);
    CHECK(AFTER(VERTEX, 1, pick3d_selection_grow_connected(selection, scene)) == 0xff);
    CHECK(AFTER(FACE, 1, pick3d_selection_invert(selection, scene)) == 0x3e);
    CHECK(AFTER(FACE, 1, pick3d_selection_flood(selection, scene, 1)) == 1);
    CHECK(AFTER(FACE, 1, pick3d_selection_flood(selection, scene, 2)) == 0x3f);
    CHECK(AFTER(FACE, 0x41, pick3d_selection_prune(selection, scene)) == 1);
    CHECK(AFTER(FACE, 3, pick3d_selection_remove(selection, cube, 0)) == 2);
#define TO_FACES(mode) pick3d_selection_convert(selection, scene, PICK3D_TARGET_FACE, mode)
    CHECK(AFTER(VERTEX, 0xf0, TO_FACES(PICK3D_MODE_TOUCH)) == 0x2f);
    CHECK(AFTER(VERTEX, 0xf0, TO_FACES(PICK3D_MODE_ENCLOSE)) == 0x20);
}

static void a_set_of_objects_has_no_elements(void) {
    pick3d_object other = place(mesh, 0, 3, 0, 0), listed[2];
    pick3d_target target;
    pick3d_bool has_cube, has_other;
    size_t count;
    OK(pick3d_select_circle(&query, 400, 300, 10, PICK3D_TARGET_OBJECT, &selection));
    OK(pick3d_selection_insert_object(selection, other));
    OK(pick3d_selection_objects(selection, listed, 2, &count));
    CHECK(count == 2 && listed[0].id == cube.id && listed[1].id == other.id);
    OK(pick3d_selection_remove_object(selection, cube));
    OK(pick3d_selection_contains_object(selection, cube, &has_cube));
    OK(pick3d_selection_contains_object(selection, other, &has_other));
    CHECK(!has_cube && has_other && bits_of(other) == 0);
    FAILS(pick3d_selection_insert(selection, cube, 0), INVALID, "selection of objects");
    FAILS(pick3d_selection_insert_object(selection, (pick3d_object){0}), UNKNOWN_OBJECT, "");

    OK(pick3d_selection_convert(selection, scene, PICK3D_TARGET_EDGE, PICK3D_MODE_TOUCH));
    OK(pick3d_selection_target(selection, &target));
    CHECK(target == PICK3D_TARGET_EDGE && bits_of(other) == 0xfff);
    FAILS(pick3d_selection_insert(selection, cube, PICK3D_NONE), INVALID, "PICK3D_NONE");
    OK(pick3d_selection_destroy(selection));
}

void test_selections(void) {
    RUN(each_region_agrees_with_testing_each_point);
    RUN(mode_and_visibility_say_what_a_region_takes);
    RUN(sets_combine_as_bits_do);
    RUN(sets_follow_the_surface);
    RUN(a_set_of_objects_has_no_elements);
}
