/* Each kind of geometry, and changes to its look. */

#include "check.h"

static size_t count_of(pick3d_geometry geometry, pick3d_target target) {
    size_t count = SIZE_MAX;
    OK(pick3d_geometry_element_count(scene, geometry, target, &count));
    return count;
}

static void a_mesh_gives_back_the_callers_numbers(void) {
    double position[3];
    uint32_t vertices[4];
    size_t count;
    CHECK(count_of(mesh, PICK3D_TARGET_FACE) == 6 && count_of(mesh, PICK3D_TARGET_EDGE) == 12);
    CHECK(count_of(mesh, PICK3D_TARGET_VERTEX) == 8 && count_of(mesh, PICK3D_TARGET_GROUP) == 6);
    OK(pick3d_geometry_position(scene, mesh, 5, position));
    NEAR3(position, 1, -1, 1);
    OK(pick3d_geometry_edge(scene, mesh, 2, vertices));
    CHECK(vertices[0] == 0 && vertices[1] == 4);
    OK(pick3d_geometry_face(scene, mesh, 3, vertices, 4, &count));
    CHECK(count == 4 && !memcmp(vertices, SQUARES + 12, sizeof vertices));

    FAILS(pick3d_geometry_element_count(scene, mesh, PICK3D_TARGET_OBJECT, &count), INVALID, "no objects");
    FAILS(pick3d_geometry_position(scene, mesh, 8, position), INVALID, "no vertex 8");
    FAILS(pick3d_geometry_edge(scene, mesh, 12, vertices), INVALID, "no edge 12");
    FAILS(pick3d_geometry_face(scene, mesh, 6, vertices, 4, &count), INVALID, "no face 6");
    FAILS(pick3d_geometry_remove(scene, mesh), INVALID, "still used");
}

/* The position comes after one byte, so it is not aligned. */
#define READS(type, component, x, y, z)                                                                  \
    do {                                                                                                 \
        const type numbers[3] = {x, y, z};                                                               \
        unsigned char bytes[80] = {0};                                                                   \
        memcpy(bytes + 41, numbers, sizeof numbers);                                                     \
        OK(pick3d_scene_add_points(scene, pick3d_strided(bytes + 1, PICK3D_##component, 2, 40), &points));     \
        OK(pick3d_geometry_position(scene, points, 1, position));                                        \
        CHECK(position[0] == (double)(x) && position[1] == (double)(y) && position[2] == (double)(z));   \
    } while (0)

static void every_type_is_read_where_it_lies(void) {
    const int16_t packed[3] = {32767, -32767, 0};
    pick3d_array fractions = pick3d_strided(packed, PICK3D_INT16, 1, 0);
    pick3d_geometry points;
    double position[3];
    READS(float, FLOAT, 0.5f, -2, 3);
    READS(double, DOUBLE, 0.1, -2, 1e9 + 0.25);
    READS(int8_t, INT8, 1, -2, 3);
    READS(uint8_t, UINT8, 1, 200, 3);
    READS(int16_t, INT16, 1, -2, 300);
    READS(uint16_t, UINT16, 1, 60000, 3);
    READS(int32_t, INT32, 1, -2, 70000);
    READS(uint32_t, UINT32, 1, 4000000001u, 3);
    READS(int64_t, INT64, 1, -2, 5000000000);
    READS(uint64_t, UINT64, 1, 2, UINT64_MAX);
    fractions.normalized = 1;
    OK(pick3d_scene_add_points(scene, fractions, &points));
    OK(pick3d_geometry_position(scene, points, 0, position));
    NEAR3(position, 1, -1, 0);
}

static void indices_may_be_absent_or_empty_and_polygons_keep_doubles(void) {
    const double far_away[12] = {1e9 + 0.25, 0, 0, 1e9 + 1, 0, 0, 1e9 + 1, 1, 0, 1e9, 1, 0};
    pick3d_mesh_def def = pick3d_default_mesh_def();
    pick3d_geometry added;
    double position[3];
    def.positions = pick3d_floats(CORNERS, 6);
    OK(pick3d_scene_add_mesh(scene, &def, &added));
    CHECK(count_of(added, PICK3D_TARGET_FACE) == 2 && count_of(added, PICK3D_TARGET_GROUP) == 0);
    def.indices = pick3d_uint32s(NULL, 0);
    OK(pick3d_scene_add_mesh(scene, &def, &added));
    CHECK(count_of(added, PICK3D_TARGET_FACE) == 0);
    OK(pick3d_scene_add_lines(scene, def.positions, pick3d_no_array(), &added));
    CHECK(count_of(added, PICK3D_TARGET_EDGE) == 3);

    def.positions = pick3d_doubles(far_away, 4);
    def.indices = pick3d_no_array();
    def.face_sizes = pick3d_uint32s(NUMBERS(4), 1);
    OK(pick3d_scene_add_mesh(scene, &def, &added));
    OK(pick3d_geometry_position(scene, added, 0, position));
    CHECK(count_of(added, PICK3D_TARGET_FACE) == 1 && position[0] == 1e9 + 0.25);
}

static void a_bad_mesh_says_what_is_wrong(void) {
    const int32_t negative[1] = {-1};
    pick3d_mesh_def def = pick3d_default_mesh_def();
    pick3d_geometry added = {0};
    def.positions = pick3d_floats(CORNERS, 8);
    def.indices = pick3d_uint32s(NUMBERS(0, 1, 8), 3);
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), VERTEX_OUT_OF_RANGE, "vertex 8");
    def.indices = pick3d_uint32s(NUMBERS(0, 1, 2), 3);
    def.face_sizes = pick3d_uint32s(NUMBERS(4), 1);
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), INVALID, "add up to 4, but there are 3");
    def.face_sizes = pick3d_uint32s(NUMBERS(2, 1), 2);
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), TOO_FEW_CORNERS, "face 0");
    def.face_sizes = pick3d_no_array();
    def.precision = -1;
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), INVALID, "precision");
    def.separate_parts = 1;
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), INVALID, "needs `groups`");
    def.groups = pick3d_strided(negative, PICK3D_INT32, 1, 0);
    FAILS(pick3d_scene_add_mesh(scene, &def, &added), INVALID, "item 0 of `groups` has -1");
    CHECK(added.id == 0);
}

static void separate_parts_are_not_welded(void) {
    pick3d_mesh_def def = pick3d_default_mesh_def();
    def.positions = pick3d_floats(CORNERS, 4);
    def.indices = pick3d_uint32s(NUMBERS(0, 1, 2, 2, 1, 3), 6);
    def.groups = pick3d_uint32s(NUMBERS(7, 8), 2);
    for (def.separate_parts = 0; def.separate_parts < 2; def.separate_parts++) {
        pick3d_geometry added;
        pick3d_selection faces;
        size_t count;
        OK(pick3d_scene_add_mesh(scene, &def, &added));
        OK(pick3d_selection_create(PICK3D_TARGET_FACE, &faces));
        OK(pick3d_selection_insert(faces, place(added, 0, 0, 0, 0), 0));
        OK(pick3d_selection_grow_connected(faces, scene));
        OK(pick3d_selection_count(faces, &count));
        CHECK(count == (def.separate_parts ? 1 : 2));
        OK(pick3d_selection_destroy(faces));
    }
}

static void each_shape_reads_its_own_fields(void) {
    const double tops[6] = {0.5 + 0.75, 0.5 + 0.25, 2, 2 + 0.75, 0.5, -1};
    pick3d_shape shape = pick3d_default_shape();
    pick3d_geometry added;
    shape.center[2] = 0.5;
    shape.start[2] = -1;
    shape.end[2] = 2;
    shape.normal[2] = 1;
    shape.half_size[0] = shape.half_size[1] = 1;
    shape.half_size[2] = 0.25;
    shape.radius = 0.75;
    for (shape.kind = PICK3D_SHAPE_SPHERE; shape.kind <= PICK3D_SHAPE_RECTANGLE; shape.kind++) {
        OK(pick3d_scene_add_shape(scene, &shape, &added));
        OK(pick3d_object_set_geometry(scene, cube, added));
        NEAR(under(1e-5, 1e-5).point[2], tops[shape.kind]);
    }
    CHECK(under(0.5, 0.5).face == PICK3D_NONE && !under(-0.5, 0.5).object.id);
    FAILS(pick3d_scene_add_shape(scene, &shape, &added), INVALID, "6 is not a pick3d_shape_kind");
    shape.kind = PICK3D_SHAPE_SPHERE;
    shape.radius = NAN;
    FAILS(pick3d_scene_add_shape(scene, &shape, &added), NOT_FINITE, "radius");
}

static void vertices_can_be_replaced(void) {
    const float raised[12] = {-1, -1, 2, 1, -1, 2, -1, 1, 2, 1, 1, 2};
    OK(pick3d_geometry_set_vertices(scene, mesh, 4, pick3d_floats(raised, 4)));
    NEAR(under(0, 0).point[2], 2);
    FAILS(pick3d_geometry_set_vertices(scene, mesh, 5, pick3d_floats(raised, 4)), INVALID, "vert");
}

static void a_pose_morphs_and_then_skins(void) {
    struct { uint8_t joints[2]; uint8_t weights[2]; } skin[8];
    double matrices[32], offsets[24] = {0};
    pick3d_array target = pick3d_doubles(offsets, 8), half = pick3d_floats((const float[]){0.5f}, 1);
    pick3d_rig rig = pick3d_default_rig();
    for (int vertex = 0; vertex < 8; vertex++) {
        skin[vertex].joints[0] = 1, skin[vertex].joints[1] = 0;
        skin[vertex].weights[0] = 150, skin[vertex].weights[1] = 50;
        offsets[3 * vertex + 2] = 1;
    }
    memcpy(matrices, MOVED(0, 0, 0), 16 * sizeof(double));
    memcpy(matrices + 16, MOVED(0, 0, 2), 16 * sizeof(double));
    rig.joints = pick3d_strided(skin[0].joints, PICK3D_UINT8, 8, sizeof skin[0]);
    rig.weights = pick3d_strided(skin[0].weights, PICK3D_UINT8, 8, sizeof skin[0]);
    rig.morph_targets = &target;
    rig.morph_target_count = 1;
    rig.joints_per_vertex = 0;
    FAILS(pick3d_geometry_set_rig(scene, mesh, &rig), INVALID, "at least 1");
    rig.joints_per_vertex = 2;
    OK(pick3d_geometry_set_rig(scene, mesh, &rig));

    OK(pick3d_object_set_pose(scene, cube, pick3d_doubles(matrices, 2), half));
    NEAR(under(0, 0).point[2], 1 + 0.5 + 0.75 * 2);
    FAILS(pick3d_object_set_pose(scene, cube, pick3d_doubles(matrices, 1), half), INVALID, "joint");
    OK(pick3d_object_set_pose(scene, cube, pick3d_no_array(), pick3d_no_array()));
    NEAR(under(0, 0).point[2], 1);
    rig = pick3d_default_rig();
    OK(pick3d_geometry_set_rig(scene, mesh, &rig));
    FAILS(pick3d_object_set_pose(scene, cube, pick3d_no_array(), half), INVALID, "pose");
}

static void a_cutout_has_holes_where_its_texels_are_clear(void) {
    const uint8_t rgba[8] = {255, 255, 255, 0, 0, 0, 0, 255};
    /* x and y are u and v, so the texture is shown twice across the top. */
    pick3d_array uvs = pick3d_strided(CORNERS, PICK3D_FLOAT, 8, 3 * sizeof(float));
    pick3d_alpha_mask mask = pick3d_default_alpha_mask();
    pick3d_mesh_edit edit;
    mask.alpha = pick3d_strided(rgba + 3, PICK3D_UINT8, 2, 4);
    mask.width = 2;
    mask.height = 1;
    mask.first_face = 5;
    OK(pick3d_geometry_set_cutout(scene, mesh, uvs, &mask, 1));
    CHECK(under(0.25, 0).face == 4 && under(0.75, 0).face == 5 && under(-0.25, 0).face == 5);
    mask.wrap_u = PICK3D_WRAP_MIRROR;
    OK(pick3d_geometry_set_cutout(scene, mesh, uvs, &mask, 1));
    CHECK(under(-0.25, 0).face == 4 && under(-0.75, 0).face == 5);
    mask.wrap_u = PICK3D_WRAP_CLAMP;
    mask.transform[4] = 0.5;
    OK(pick3d_geometry_set_cutout(scene, mesh, uvs, &mask, 1));
    CHECK(under(-0.75, 0).face == 4 && under(0.25, 0).face == 5);

    OK(pick3d_mesh_edit_create(scene, mesh, &edit));
    for (uint32_t vertex = 4; vertex < 8; vertex++) OK(pick3d_mesh_edit_set_uv(edit, vertex, -5, 5));
    OK(pick3d_mesh_edit_apply(edit, NULL, NULL));
    OK(pick3d_mesh_edit_destroy(edit));
    CHECK(under(0.25, 0).face == 4);

    mask.alpha.component = PICK3D_INT8;
    FAILS(pick3d_geometry_set_cutout(scene, mesh, uvs, &mask, 1), INVALID, "PICK3D_UINT8");
    OK(pick3d_geometry_set_cutout(scene, mesh, pick3d_no_array(), NULL, 0));
    CHECK(under(0.25, 0).face == 5);
}

void test_geometry(void) {
    RUN(a_mesh_gives_back_the_callers_numbers);
    RUN(every_type_is_read_where_it_lies);
    RUN(indices_may_be_absent_or_empty_and_polygons_keep_doubles);
    RUN(a_bad_mesh_says_what_is_wrong);
    RUN(separate_parts_are_not_welded);
    RUN(each_shape_reads_its_own_fields);
    RUN(vertices_can_be_replaced);
    RUN(a_pose_morphs_and_then_skins);
    RUN(a_cutout_has_holes_where_its_texels_are_clear);
}
