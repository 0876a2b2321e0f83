/* Baking and opening. Files go in the working folder. */

#include <stdio.h>

#include "check.h"

static unsigned char storage[1 << 16], *bytes;
static size_t size;
static const char *chess;

static pick3d_bool append(void *room, const void *piece, size_t length) {
    if (size + length > *(size_t *)room) return 0;
    memcpy(bytes + size, piece, length);
    size += length;
    return 1;
}

/* To a multiple of 64. */
static pick3d_status bake(size_t room) {
    bytes = storage + (64 - (uintptr_t)storage % 64);
    size = 0;
    return pick3d_scene_bake(scene, append, &room);
}

static void count_release(void *releases) {
    ++*(int *)releases;
}

static void bytes_are_copied_unless_they_are_lent(void) {
    pick3d_scene opened;
    int releases = 0;
    FAILS(bake(100), UNWRITABLE, "returned false");
    OK(bake(60000));
    OK(pick3d_scene_open_memory(bytes, size, 0, count_release, &releases, &opened));
    OK(pick3d_scene_clone(opened, &query.scene));
    OK(pick3d_scene_destroy(opened));
    CHECK(under(0, 0).object.id == cube.id && releases == 0);
    OK(pick3d_scene_destroy(query.scene));
    CHECK(releases == 1);

    OK(pick3d_scene_open_memory(bytes, size, PICK3D_OPEN_VERIFY, NULL, NULL, &query.scene));
    memmove(bytes + 1, bytes, size);
    OK(pick3d_scene_open_memory(bytes + 1, size, 0, count_release, &releases, &opened));
    CHECK(under(0, 0).group == 15 && releases == 2);
    OK(pick3d_scene_destroy(query.scene));
    OK(pick3d_scene_destroy(opened));
    CHECK(releases == 2);
}

static void bad_bytes_are_refused_and_not_released(void) {
    pick3d_scene opened = {0};
    int releases = 0;
    OK(bake(60000));
#define OPEN(bytes, size, flags) pick3d_scene_open_memory(bytes, size, flags, count_release, &releases, &opened)
    FAILS(OPEN(NULL, 8, 0), NULL_POINTER, "`bytes`");
    FAILS(OPEN("solid cube", 10, 0), NOT_BAKED, "not a baked scene");
    FAILS(OPEN(bytes, size - 1, 0), TRUNCATED, "truncated");
    FAILS(OPEN(bytes, size, 4), INVALID, "pick3d_open_flags");
    bytes[size - 1] ^= 1;
    FAILS(OPEN(bytes, size, PICK3D_OPEN_VERIFY), DAMAGED, "damaged");
    bytes[8] = 200;
    FAILS(OPEN(bytes, size, 0), NEWER_FORMAT, "format 200");
    CHECK(releases == 0 && opened.id == 0);
}

static void an_open_file_survives_baking_over_it(void) {
    pick3d_scene mapped, opened;
    FILE *file;
    OK(pick3d_scene_bake_file(scene, "cube.baked"));
    OK(pick3d_scene_open_file("cube.baked", 0, &mapped));
    OK(pick3d_object_set_geometry(scene, cube, ball(2)));
    OK(pick3d_scene_bake_file(scene, "cube.baked"));
    query.scene = mapped;
    CHECK(under(0, 0).face == 5);
    OK(pick3d_scene_destroy(mapped));

    OK(pick3d_scene_open_file("cube.baked", PICK3D_OPEN_COPY, &query.scene));
    CHECK((file = fopen("cube.baked", "wb")) && !fclose(file));
    NEAR(under(0, 0).point[2], 2);
    OK(pick3d_object_set_geometry(query.scene, cube, mesh));
    CHECK(under(0, 0).face == 5);
    OK(pick3d_scene_destroy(query.scene));

    FAILS(pick3d_scene_open_file("cube.baked", 0, &opened), NOT_BAKED, "cube.baked");
    CHECK(!remove("cube.baked"));
    FAILS(pick3d_scene_open_file("cube.baked", 0, &opened), UNREADABLE, "\"cube.baked\": cannot be read");
    FAILS(pick3d_scene_open_file(".", 0, &opened), UNREADABLE, "not a regular file");
    FAILS(pick3d_scene_bake_file(scene, "."), UNWRITABLE, "not a regular file");
    FAILS(pick3d_scene_bake_file(scene, "missing/cube.baked"), UNWRITABLE, "missing/cube.baked");
}

/* The answer is the one that the README shows for the command. */
static void a_file_from_the_command_opens(void) {
    pick3d_hit hit = pick3d_default_hit();
    char name[32] = "";
    size_t count;
    OK(pick3d_scene_open_file(chess, PICK3D_OPEN_VERIFY, &query.scene));
    OK(pick3d_nearest(&query, V(0.070, 1.194, 0.141), 0.002, &hit));
    OK(pick3d_object_name(query.scene, hit.object, name, sizeof name, &count));
    CHECK(!strcmp(name, "white queen") && hit.face == 90 && hit.group == 0);
    OK(pick3d_scene_destroy(query.scene));
}

void test_baked(const char *baked_by_the_command) {
    chess = baked_by_the_command;
    RUN(bytes_are_copied_unless_they_are_lent);
    RUN(bad_bytes_are_refused_and_not_released);
    RUN(an_open_file_survives_baking_over_it);
    RUN(a_file_from_the_command_opens);
}
