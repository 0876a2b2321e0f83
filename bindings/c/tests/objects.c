/* Scenes, their objects, sections and groups. */

#include "check.h"

static pick3d_object_info info_of(pick3d_object object) {
    pick3d_object_info info = pick3d_default_object_info();
    OK(pick3d_object_get_info(scene, object, &info));
    return info;
}

static void check_unusual(pick3d_object object, pick3d_geometry proxy) {
    pick3d_object_info info = info_of(object);
    char name[8];
    size_t count;
    CHECK(info.geometry.id == mesh.id && info.proxy.id == proxy.id && info.parent.id == cube.id);
    CHECK(info.tag == UINT64_MAX && info.layers == 1ull << 63 && info.priority == -3);
    CHECK(info.line_width == 2 && info.click_size == 5);
    CHECK(info.hidden && !info.selectable && !info.occluding && info.double_sided && info.on_top);
    NEAR3(info.transform + 12, 1, 2, 3);
    NEAR3(info.world_transform + 12, 11, 2, 3);
    OK(pick3d_object_name(scene, object, name, sizeof name, &count));
    CHECK(!strcmp(name, "t\xc3\xbcr") && count == 5);
    FAILS(pick3d_object_name(scene, object, name, 3, &count), BUFFER_TOO_SMALL, "there are 5");
    CHECK(!strcmp(name, "t"));
}

static void each_field_comes_back_whether_it_is_given_or_set(void) {
    pick3d_object_def def = pick3d_default_object_def();
    pick3d_object given, set;
    pick3d_object_info info;
    OK(pick3d_object_set_transform(scene, cube, pick3d_doubles(MOVED(10, 0, 0), 1)));
    OK(pick3d_scene_add_object(scene, &def, &set));
    info = info_of(set);
    CHECK(!info.geometry.id && !info.proxy.id && !info.parent.id && info.layers == 1 && info.transform[15] == 1);
    CHECK(!info.hidden && info.selectable && info.occluding && !info.double_sided && !info.on_top);

#define BOTH(field, value) (def.field = (value), OK(pick3d_object_set_##field(scene, set, def.field)))
    BOTH(geometry, mesh);
    BOTH(proxy, ball(1));
    BOTH(parent, cube);
    BOTH(transform, pick3d_doubles(MOVED(1, 2, 3), 1));
    BOTH(name, "t\xc3\xbcr");
    BOTH(tag, UINT64_MAX);
    BOTH(layers, 1ull << 63);
    BOTH(line_width, 2);
    BOTH(click_size, 5);
    BOTH(priority, -3);
    BOTH(hidden, 256);
    BOTH(selectable, 0);
    CHECK(info_of(set).occluding);
    BOTH(occluding, 0);
    BOTH(double_sided, 1);
    CHECK(!info_of(set).on_top);
    BOTH(on_top, 1);
    OK(pick3d_scene_add_object(scene, &def, &given));
    check_unusual(set, def.proxy);
    check_unusual(given, def.proxy);

    FAILS(pick3d_object_set_parent(scene, cube, set), INVALID, "descendants");
    FAILS(pick3d_object_set_line_width(scene, set, -1), INVALID, "line width");
    FAILS(pick3d_object_set_transform(scene, set, pick3d_doubles(MOVED(NAN, 0, 0), 1)), NOT_FINITE, "transform");
    OK(pick3d_object_set_parent(scene, set, (pick3d_object){0}));
    CHECK(!info_of(set).parent.id);
}

static void children_move_and_go_with_their_parent(void) {
    pick3d_object child = place(ball(0.5), 7, 3, 0, 0), listed[2];
    double lower[3], upper[3];
    size_t count;
    OK(pick3d_object_set_parent(scene, child, cube));
    OK(pick3d_object_children(scene, cube, listed, 2, &count));
    CHECK(count == 1 && listed[0].id == child.id);
    OK(pick3d_scene_objects(scene, listed, 2, &count));
    CHECK(count == 2 && listed[0].id == cube.id && listed[1].id == child.id);

    OK(pick3d_scene_set_transforms(scene, &cube, 1, pick3d_doubles(MOVED(0, 1, 0), 1)));
    FAILS(pick3d_scene_set_transforms(scene, listed, 2, pick3d_doubles(MOVED(0, 0, 0), 1)), INVALID, "for 2 objects");
    OK(pick3d_scene_prepare(scene));
    OK(pick3d_scene_optimize(scene));
    CHECK(under(3, 1).tag == 7);
    OK(pick3d_object_bounds(scene, child, lower, upper));
    NEAR3(lower, 2.5, 0.5, -0.5);
    OK(pick3d_scene_bounds(scene, lower, upper));
    NEAR3(lower, -1, 0, -1);
    NEAR3(upper, 3.5, 2, 1);

    OK(pick3d_object_remove(scene, cube));
    FAILS(pick3d_object_bounds(scene, child, lower, upper), UNKNOWN_OBJECT, "");
    OK(pick3d_scene_bounds(scene, lower, upper));
    CHECK(lower[0] == INFINITY && upper[2] == -INFINITY);
}

static void a_clone_keeps_its_ids_and_goes_its_own_way(void) {
    OK(pick3d_scene_clone(scene, &query.scene));
    OK(pick3d_object_remove(scene, cube));
    CHECK(under(0, 0).object.id == cube.id);
    OK(pick3d_scene_destroy(query.scene));
}

static void sections_cut_and_caps_close(void) {
    pick3d_hit hit;
    OK(pick3d_scene_set_sections(scene, pick3d_doubles((const double[]){0, 0, -1, 0.5}, 1)));
    hit = under(0, 0);
    CHECK(hit.face == 4 && hit.is_back && hit.section == PICK3D_NONE);
    OK(pick3d_scene_set_caps(scene, 1));
    OK(pick3d_object_set_sections(scene, cube, pick3d_floats((const float[]){0, 0, -2, 0.5f}, 1)));
    hit = under(0, 0);
    CHECK(hit.face == PICK3D_NONE && hit.section == 1);
    NEAR(hit.point[2], 0.25);
    OK(pick3d_object_set_sections(scene, cube, pick3d_no_array()));
    CHECK(under(0, 0).section == 0);
    FAILS(pick3d_scene_set_sections(scene, pick3d_doubles((const double[]){0, 0, 0, 1}, 1)), INVALID, "normal");
}

static void groups_can_be_hidden_and_isolated(void) {
    uint32_t hidden[6];
    size_t count;
    CHECK(under(0, 0).group == 15);
    OK(pick3d_object_set_hidden_groups(scene, cube, NUMBERS(15, 10), 2));
    CHECK(under(0, 0).group == 14);
    OK(pick3d_object_set_group_hidden(scene, cube, 14, 1));
    CHECK(!under(0, 0).object.id);
    OK(pick3d_object_hidden_groups(scene, cube, hidden, 6, &count));
    CHECK(count == 3 && hidden[0] == 10 && hidden[1] == 14 && hidden[2] == 15);
    OK(pick3d_object_set_isolated_groups(scene, cube, NUMBERS(14), 1));
    CHECK(under(0, 0).group == 14);
    OK(pick3d_object_set_hidden_groups(scene, cube, NULL, 0));
    CHECK(under(0, 0).group == 15);
}

void test_objects(void) {
    RUN(each_field_comes_back_whether_it_is_given_or_set);
    RUN(children_move_and_go_with_their_parent);
    RUN(a_clone_keeps_its_ids_and_goes_its_own_way);
    RUN(sections_cut_and_caps_close);
    RUN(groups_can_be_hidden_and_isolated);
}
