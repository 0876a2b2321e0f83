/* Edits of a mesh in place. */

#include "check.h"

static void an_edit_is_seen_at_once_and_its_inverse_undoes_it(void) {
    pick3d_mesh_edit edit, undo;
    uint32_t tip, face;
    OK(pick3d_mesh_edit_create(scene, mesh, &edit));
    OK(pick3d_mesh_edit_add_vertex(edit, V(0, 0, 2), &tip));
    OK(pick3d_mesh_edit_set_face(edit, 5, NUMBERS(4, 5, tip), 3));
    OK(pick3d_mesh_edit_add_face(edit, NUMBERS(5, 7, tip), 3, &face));
    CHECK(tip == 8 && face == 6);
    FAILS(pick3d_mesh_edit_apply(edit, NULL, NULL), INVALID_ELEMENT, "face 6");
    OK(pick3d_mesh_edit_set_group(edit, face, 99));
    OK(pick3d_mesh_edit_add_face(edit, NUMBERS(7, 6, tip), 3, NULL));
    OK(pick3d_mesh_edit_copy_attributes(edit, face + 1, 0));
    OK(pick3d_mesh_edit_move_vertex(edit, 0, V(-1, -1, -3)));
    NEAR(under(0.5, 0).point[2], 1);

    OK(pick3d_mesh_edit_apply(edit, NULL, &undo));
    NEAR(under(0.5, 0).point[2], 1.5);
    CHECK(under(0.5, 0).group == 99 && under(0, 0.5).group == 10 && under(0, -0.5).face == 5);
    CHECK(under(-0.9, -0.8).point[2] < -2);
    FAILS(pick3d_mesh_edit_apply(edit, NULL, NULL), INVALID, "edit");

    OK(pick3d_mesh_edit_apply(undo, NULL, NULL));
    CHECK(under(0.5, 0).face == 5 && under(-0.9, -0.8).face == 5);
    OK(pick3d_mesh_edit_destroy(edit));
    FAILS(pick3d_mesh_edit_remove_face(edit, 0), STALE_HANDLE, "mesh edit");

    OK(pick3d_scene_destroy(scene));
    scene.id = 0;
    FAILS(pick3d_mesh_edit_apply(undo, NULL, NULL), STALE_HANDLE, "the scene");
    OK(pick3d_mesh_edit_destroy(undo));
}

static int lists(pick3d_mesh_mapping mapping, pick3d_target target, pick3d_change change, const uint32_t *expected,
                 size_t expected_count) {
    uint32_t numbers[8];
    size_t count = 0;
    OK(pick3d_mesh_mapping_list(mapping, target, change, numbers, 8, &count));
    return count == expected_count && !memcmp(numbers, expected, count * sizeof *numbers);
}

static void selections_and_arrays_follow_the_mapping(void) {
    pick3d_selection followed, stale;
    pick3d_mesh_edit edit, undo;
    pick3d_mesh_mapping mapping, back;
    pick3d_bool is_selected;
    uint32_t number;
    size_t count;
    OK(pick3d_select_circle(&query, 400, 300, 5, PICK3D_TARGET_FACE, &followed));
    OK(pick3d_selection_clone(followed, &stale));

    /* Cuts off corner 0, with the three faces round it. */
    OK(pick3d_mesh_edit_create(scene, mesh, &edit));
    for (uint32_t face = 0; face < 6; face += 2) OK(pick3d_mesh_edit_remove_face(edit, face));
    OK(pick3d_mesh_edit_remove_vertex(edit, 0));
    OK(pick3d_mesh_edit_apply(edit, &mapping, &undo));
    CHECK(lists(mapping, PICK3D_TARGET_FACE, PICK3D_CHANGE_REMOVED, NUMBERS(0, 2, 4), 3));
    CHECK(lists(mapping, PICK3D_TARGET_EDGE, PICK3D_CHANGE_REMOVED, NUMBERS(0, 1, 2), 3));
    CHECK(lists(mapping, PICK3D_TARGET_VERTEX, PICK3D_CHANGE_RENUMBERED_FROM, NUMBERS(7), 1));
    CHECK(lists(mapping, PICK3D_TARGET_VERTEX, PICK3D_CHANGE_RENUMBERED_TO, NUMBERS(0), 1));
    OK(pick3d_mesh_mapping_get(mapping, PICK3D_TARGET_FACE, 4, &number));
    CHECK(number == PICK3D_NONE);
    OK(pick3d_mesh_mapping_get(mapping, PICK3D_TARGET_FACE, 5, &number));
    CHECK(number < 3 && number == under(0, 0).face);
    FAILS(pick3d_mesh_mapping_get(mapping, PICK3D_TARGET_GROUP, 0, &number), INVALID, "only faces");
    FAILS(pick3d_mesh_mapping_list(mapping, PICK3D_TARGET_FACE, 4, NULL, 0, &count), INVALID, "pick3d_change");

    OK(pick3d_selection_follow(followed, mapping));
    OK(pick3d_selection_contains(followed, cube, number, &is_selected));
    OK(pick3d_selection_count(followed, &count));
    CHECK(is_selected && count == 1);
    FAILS(pick3d_selection_follow(followed, mapping), STALE_SELECTION, "stale");
    FAILS(pick3d_selection_grow(stale, scene), STALE_SELECTION, "stale");
    OK(pick3d_selection_prune(stale, scene));
    OK(pick3d_selection_count(stale, &count));
    CHECK(count == 0);

    OK(pick3d_mesh_edit_apply(undo, &back, NULL));
    CHECK(lists(back, PICK3D_TARGET_FACE, PICK3D_CHANGE_ADDED, NUMBERS(0, 2, 4), 3));
    OK(pick3d_mesh_mapping_destroy(back));
    OK(pick3d_mesh_mapping_destroy(mapping));
    FAILS(pick3d_selection_follow(followed, mapping), STALE_HANDLE, "mapping");
    OK(pick3d_mesh_edit_destroy(edit));
    OK(pick3d_mesh_edit_destroy(undo));
    OK(pick3d_selection_destroy(followed));
    OK(pick3d_selection_destroy(stale));
}

void test_edits(void) {
    RUN(an_edit_is_seen_at_once_and_its_inverse_undoes_it);
    RUN(selections_and_arrays_follow_the_mapping);
}
