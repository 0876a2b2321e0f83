/* pick3d: exact, fast picking for any 3D engine. This header is the reference for C99 and C++. docs/c.md has the
 * installation and a first program, and the other pages in docs/ say in full what each query means.
 *
 * Put geometry and objects in a scene, describe the camera as a view, name both in a query, and ask.
 *
 * ERRORS
 *   A function that can fail returns a pick3d_status, and pick3d_error_message() then says why. A call that fails
 *   changes nothing and writes no result, except where this file says so. Finding nothing is not an error. Null
 *   pointers, stale handles, wrong sizes and numbers out of range are all detected. A buffer that is shorter than you
 *   say is not: that is undefined behaviour. Running out of memory ends the process.
 *
 * HANDLES
 *   A handle is a 64-bit id in a struct, which you copy freely. An id of 0 is the null handle. A handle to something
 *   that was destroyed or removed gives an error for ever, and never names anything else.
 *
 * OWNERSHIP
 *   You own each scene, view, selection, cycler, drag, edit and mapping that a function gives you, and destroy it
 *   with its own function, in any order. Destroying a null handle does nothing. A scene owns its geometries and
 *   objects. The library copies what it keeps, so your pointers need only last for the call. The one exception is
 *   pick3d_scene_open_memory. Results go into memory of yours, which must not overlap the inputs or each other.
 *
 * THREADS
 *   Call any function from any thread. Any number of calls may read one handle at once, so a scene can be queried
 *   from many threads. A call that changes a handle needs it alone. The library never waits for a lock: of two calls
 *   that clash, the later fails at once with PICK3D_BUSY, so guard edits with a lock of your own. Destroying a handle
 *   that a call is using is safe, and frees it when that call ends.
 *   A scene is changed by the functions with `add`, `set` or `remove` in their names that take it, by
 *   pick3d_mesh_edit_apply, and by updating, placing or cancelling a drag that carries its objects. All others read it.
 *   pick3d_cycler_click changes its cycler, and pick3d_drag_aim its drag.
 *   Building a large mesh, batches and visible-only regions use all cores, on threads that start at first use and
 *   last as long as the process. The environment variable RAYON_NUM_THREADS sets their number.
 *   A child of fork() lacks those threads and can wait for them for ever, so fork before your first call to pick3d.
 *   Leave a calling thread's floating-point mode as C starts it: rounding to nearest, with no traps.
 *
 * STRUCTS
 *   A struct that starts with `struct_size` may gain fields in later releases, which will still take today's size.
 *   Start each one from its default, whether you fill it in or the library does:
 *
 *       pick3d_hit hit = pick3d_default_hit();
 *
 *   A field's default is zero, null or false unless its comment gives another.
 *
 * LISTS
 *   A function that ends in `items, capacity, count` lists things. It sets *count to how many there are. If that is
 *   over `capacity`, it writes the first ones that fit and returns PICK3D_BUFFER_TOO_SMALL. To ask only how many, pass
 *   NULL and 0, which returns PICK3D_OK. Of the structs that it fills, only the first needs to start from its default.
 *
 * UNITS
 *   A matrix is 16 numbers, column by column as in OpenGL, with the translation in elements 12 to 14. Angles are in
 *   radians. Cursors, radii and regions are in logical pixels from the window's top left, and the first pixel's centre
 *   is (0.5, 0.5). Faces and vertices keep the numbers that you gave them. Text is UTF-8.
 */

#ifndef PICK3D_H
#define PICK3D_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PICK3D_VERSION_MAJOR 0
#define PICK3D_VERSION_MINOR 1
#define PICK3D_VERSION_PATCH 0

/* In place of the number of a face, vertex, edge, group or section, where there is none. */
#define PICK3D_NONE 0xFFFFFFFFu

/* Marks a pointer that may be NULL. A pointer to a list may always be NULL if its count or capacity is 0. */
#define PICK3D_OPTIONAL

#ifdef __cplusplus
extern "C" {
#endif

/* ==== Basics ==================================================================================================== */

/* 0 is false and all else is true. The library gives 0 or 1. */
typedef int32_t pick3d_bool;

/* Later releases may add others, so treat any but PICK3D_OK as a failure. */
typedef int32_t pick3d_status;
enum {
    PICK3D_OK = 0,
    PICK3D_NOT_FINITE = 1,          /* A number is NaN or infinite. */
    PICK3D_INVALID = 2,             /* A value is outside the range in which it has a meaning. */
    PICK3D_INVALID_ROW = 3,         /* A row of a batch is invalid. The message gives its number. */
    PICK3D_TOO_LARGE = 4,           /* A lasso or a brush has over a million points. */
    PICK3D_VERTEX_OUT_OF_RANGE = 5, /* An index names a vertex that does not exist. */
    PICK3D_TOO_FEW_CORNERS = 6,     /* A polygon has fewer than three. */
    PICK3D_UNKNOWN_OBJECT = 8,      /* The object is null, was removed, or was never in this scene. */
    PICK3D_UNKNOWN_GEOMETRY = 9,    /* The geometry is null, was removed, or was never in this scene. */
    PICK3D_CANCELLED = 10,          /* A progress function asked to stop. */
    PICK3D_NOT_BAKED = 11,          /* The bytes are not a baked scene. */
    PICK3D_NEWER_FORMAT = 12,       /* The scene was baked by a later release. */
    PICK3D_TRUNCATED = 13,          /* The baked bytes are cut short. */
    PICK3D_DAMAGED = 14,            /* The baked bytes are not as they were written. */
    PICK3D_STALE_SELECTION = 15,    /* A selection did not follow an edit of its mesh. */
    PICK3D_INVALID_ELEMENT = 16,    /* An edit does something to a vertex or a face that cannot be done. */
    PICK3D_UNREADABLE = 101,        /* A file cannot be read. */
    PICK3D_UNWRITABLE = 102,        /* A file cannot be written, or a write function failed. */
    PICK3D_NULL_POINTER = 201,      /* A pointer that is needed is NULL. */
    PICK3D_STALE_HANDLE = 202,      /* A handle that you own is null, was destroyed, or is of another kind. */
    PICK3D_BUFFER_TOO_SMALL = 203,  /* The answer does not fit. */
    PICK3D_BAD_STRUCT_SIZE = 204,   /* A struct did not start from its default, or is from a later header. */
    PICK3D_BUSY = 205,              /* Another call is using the handle: see THREADS. */
    PICK3D_INTERNAL = 206           /* A bug in pick3d. A handle that was being changed can now only be destroyed. */
};

/* The library's release, such as "0.1.0". The text is static. */
const char *pick3d_version(void);

/* The name of a status, such as "PICK3D_BUSY", or "unknown". The text is static. */
const char *pick3d_status_name(pick3d_status status);

/* Why this thread's last failed call failed, or "". The text is the library's, and lasts until another call fails on
 * this thread. */
const char *pick3d_error_message(void);

/* How many handles you own and have not destroyed, for finding leaks. */
size_t pick3d_handle_count(void);

typedef struct pick3d_scene { uint64_t id; } pick3d_scene;
typedef struct pick3d_view { uint64_t id; } pick3d_view;
typedef struct pick3d_selection { uint64_t id; } pick3d_selection;
typedef struct pick3d_cycler { uint64_t id; } pick3d_cycler;
typedef struct pick3d_drag { uint64_t id; } pick3d_drag;
typedef struct pick3d_mesh_edit { uint64_t id; } pick3d_mesh_edit;
typedef struct pick3d_mesh_mapping { uint64_t id; } pick3d_mesh_mapping;

/* These two do not know their scene. Scenes that are built in the same order give out the same ids, and baking keeps
 * them, so you may store them. One from another scene may therefore name something unrelated. Since 0 is null, an
 * object's id is one more than the other languages give it. Its low 32 bits, less one, are the number that the command
 * and error messages show. */
typedef struct pick3d_geometry { uint64_t id; } pick3d_geometry;
typedef struct pick3d_object { uint64_t id; } pick3d_object;

/* The type of one number. */
typedef int32_t pick3d_component;
enum {
    PICK3D_FLOAT = 1,
    PICK3D_DOUBLE = 2,
    PICK3D_INT8 = 3,
    PICK3D_UINT8 = 4,
    PICK3D_INT16 = 5,
    PICK3D_UINT16 = 6,
    PICK3D_INT32 = 7,
    PICK3D_UINT32 = 8,
    PICK3D_INT64 = 9,
    PICK3D_UINT64 = 10
};

/* Describes numbers in your own memory, such as an interleaved vertex buffer. They need no alignment. Make one with
 * pick3d_floats, pick3d_doubles, pick3d_uint32s or pick3d_strided. An item has 3 numbers for a position or a direction,
 * 16 for a matrix, and otherwise 1, unless its comment says more. A zeroed pick3d_array, which pick3d_no_array gives,
 * is absent: that differs from an array with no items. This struct never grows. */
typedef struct pick3d_array {
    const void *data;
    size_t count;           /* Of items, not of numbers. */
    size_t stride;          /* The bytes from one item to the next, or 0 if they are packed. */
    pick3d_component component;
    pick3d_bool normalized; /* Reads integers as fractions of their greatest value, as a GPU does. */
} pick3d_array;

/* A kind of thing to select, or to number. */
typedef int32_t pick3d_target;
enum {
    PICK3D_TARGET_OBJECT = 0,
    PICK3D_TARGET_FACE = 1,   /* A triangle or a polygon. */
    PICK3D_TARGET_EDGE = 2,   /* A side of a face, or a segment of a line. */
    PICK3D_TARGET_VERTEX = 3, /* Also a point of a cloud, or a marker. */
    PICK3D_TARGET_GROUP = 4
};

/* ==== Scenes ====================================================================================================
 * There is nothing to commit: after any change, the next query is right. */

pick3d_status pick3d_scene_create(pick3d_scene *scene);
pick3d_status pick3d_scene_destroy(pick3d_scene scene);

/* A scene with the same ids, which can be changed or queried apart from the first. Large arrays are shared until one
 * of the two changes them. */
pick3d_status pick3d_scene_clone(pick3d_scene scene, pick3d_scene *clone);

/* Builds now the tables that the first snaps and regions would. This only reads the scene. */
pick3d_status pick3d_scene_prepare(pick3d_scene scene);

/* Builds now a tree that speeds up rays and nearest points until the next edit. Otherwise a long run of them pauses
 * once to build it. This only reads the scene. */
pick3d_status pick3d_scene_optimize(pick3d_scene scene);

/* Lists every object, hidden ones too. */
pick3d_status pick3d_scene_objects(pick3d_scene scene, pick3d_object *objects, size_t capacity, size_t *count);

/* The world box round all that is not hidden. If there is nothing, `min` is infinity and `max` minus infinity. */
pick3d_status pick3d_scene_bounds(pick3d_scene scene, double min[3], double max[3]);

/* Sections are clipping planes. These cut every object, in place of any before. A plane is 4 numbers in world space,
 * and keeps the points where a x + b y + c z + d >= 0. */
pick3d_status pick3d_scene_set_sections(pick3d_scene scene, pick3d_array planes);

/* Closes each solid with a flat cap where a plane cuts it, or leaves it open, as at first. */
pick3d_status pick3d_scene_set_caps(pick3d_scene scene, pick3d_bool has_caps);

/* Gives each object its matrix. For a good share of the scene, that is quicker than one by one. */
pick3d_status pick3d_scene_set_transforms(pick3d_scene scene, const pick3d_object *objects, size_t count,
                                          pick3d_array matrices);

/* ==== Geometry ==================================================================================================
 * Any number of objects can share one geometry. Adding it copies it and builds its BVH, in O(n log n), and no vertex is
 * rounded. A vertex that is NaN or infinite is no error: it hides the faces and lines that use it. */

typedef struct pick3d_mesh_def {
    size_t struct_size;
    pick3d_array positions;
    pick3d_array indices;       /* The corners, face after face. If absent, the vertices are used in order. */
    pick3d_array face_sizes;    /* How many corners each face has. It may be concave. If absent, 3. */
    pick3d_array groups;        /* A number of yours for each face, such as a material or a CAD face. May be absent. */
    double precision;           /* How far a vertex may have been rounded, if by more than its type rounds. */
    pick3d_bool separate_parts; /* The groups are solids that were merged, and are not welded to each other. */
} pick3d_mesh_def;

pick3d_status pick3d_scene_add_mesh(pick3d_scene scene, const pick3d_mesh_def *def, pick3d_geometry *geometry);

/* A line list: two indices for each segment or, if they are absent, two vertices. Rays pass through lines, points and
 * markers. Clicks, snaps, regions and nearness find them. Segments are numbered as edges are, and not in your order:
 * see pick3d_geometry_edge. A geometry of points is called a cloud. */
pick3d_status pick3d_scene_add_lines(pick3d_scene scene, pick3d_array positions, pick3d_array indices,
                                     pick3d_geometry *geometry);
pick3d_status pick3d_scene_add_points(pick3d_scene scene, pick3d_array positions, pick3d_geometry *geometry);

/* A disc round its object's origin, of the same size in pixels at any depth, as the icon of a light is. */
pick3d_status pick3d_scene_add_marker(pick3d_scene scene, double radius, pick3d_geometry *geometry);

/* A marker that is an upright rectangle, such as a label. Its centre is `offset` to the right of the origin and
 * below. */
pick3d_status pick3d_scene_add_rectangle_marker(pick3d_scene scene, const double size[2], const double offset[2],
                                                pick3d_geometry *geometry);

typedef int32_t pick3d_shape_kind;
enum {
    PICK3D_SHAPE_SPHERE = 0,   /* center, radius */
    PICK3D_SHAPE_BOX = 1,      /* center, half_size, axes */
    PICK3D_SHAPE_CYLINDER = 2, /* start, end, radius */
    PICK3D_SHAPE_CAPSULE = 3,  /* start, end, radius */
    PICK3D_SHAPE_PLANE = 4,    /* center, normal. It is endless. */
    PICK3D_SHAPE_RECTANGLE = 5 /* start is a corner, and the first two axes are the edges that leave it. */
};

/* An exact shape, with no triangles. Each kind reads only the fields that are named beside it. */
typedef struct pick3d_shape {
    size_t struct_size;
    pick3d_shape_kind kind;
    double center[3];
    double start[3];
    double end[3];
    double normal[3];
    double half_size[3];
    double axes[9]; /* Three directions. Default: x, y and z. */
    double radius;
} pick3d_shape;

pick3d_status pick3d_scene_add_shape(pick3d_scene scene, const pick3d_shape *shape, pick3d_geometry *geometry);

/* This is PICK3D_INVALID while an object uses the geometry. */
pick3d_status pick3d_geometry_remove(pick3d_scene scene, pick3d_geometry geometry);

/* How many faces, edges, vertices or groups it has. Asking for edges builds their table. */
pick3d_status pick3d_geometry_element_count(pick3d_scene scene, pick3d_geometry geometry, pick3d_target target,
                                            size_t *count);

/* Where a vertex is, in the geometry's own space and at rest. */
pick3d_status pick3d_geometry_position(pick3d_scene scene, pick3d_geometry geometry, uint32_t vertex,
                                       double position[3]);

/* The two vertices of an edge, lower first. Edges are numbered in the order of those pairs, until a mesh is edited. */
pick3d_status pick3d_geometry_edge(pick3d_scene scene, pick3d_geometry geometry, uint32_t edge, uint32_t vertices[2]);

/* Lists the corners of a face, in order. A concave polygon may start at another corner than you gave. */
pick3d_status pick3d_geometry_face(pick3d_scene scene, pick3d_geometry geometry, uint32_t face, uint32_t *vertices,
                                   size_t capacity, size_t *count);

/* Lists the numbers of its groups, ascending. */
pick3d_status pick3d_geometry_groups(pick3d_scene scene, pick3d_geometry geometry, uint32_t *groups, size_t capacity,
                                     size_t *count);

/* Replaces the vertices from `first` on, as for cloth or sculpting. It costs at most a refit of the BVH. */
pick3d_status pick3d_geometry_set_vertices(pick3d_scene scene, pick3d_geometry geometry, uint32_t first,
                                           pick3d_array positions);

/* A skin and morph targets, as a vertex shader has them. pick3d_object_set_pose then bends each object. */
typedef struct pick3d_rig {
    size_t struct_size;
    pick3d_array joints;               /* `joints_per_vertex` integers for each vertex. If absent, there is no skin. */
    pick3d_array weights;              /* As many weights. */
    size_t joints_per_vertex;          /* Default: 4. */
    const pick3d_array *morph_targets; /* Each has an offset of 3 numbers for each vertex. */
    size_t morph_target_count;
} pick3d_rig;

/* The default rig takes the geometry's rig away. */
pick3d_status pick3d_geometry_set_rig(pick3d_scene scene, pick3d_geometry geometry, const pick3d_rig *rig);

typedef int32_t pick3d_wrap;
enum { PICK3D_WRAP_REPEAT = 0, PICK3D_WRAP_CLAMP = 1, PICK3D_WRAP_MIRROR = 2 };

/* An alpha texture, and the faces that have it. */
typedef struct pick3d_alpha_mask {
    size_t struct_size;
    pick3d_array alpha;  /* A PICK3D_UINT8 for each texel, in rows from v = 0. In RGBA, the stride is 4. */
    uint32_t width;
    uint32_t height;
    uint32_t first_face;
    uint32_t face_count; /* Default: PICK3D_NONE, for all the rest. */
    pick3d_wrap wrap_u;
    pick3d_wrap wrap_v;
    double cutoff;       /* A texel is opaque if its alpha, from 0 to 1, is at least this. Default: 0.5. */
    double transform[6]; /* Of the texture coordinates: three columns, with the offset last. Default: identity. */
} pick3d_alpha_mask;

/* Makes holes in a mesh where its texels are not opaque. `uvs` has 2 numbers for each vertex. With no masks, the mesh
 * is whole again. */
pick3d_status pick3d_geometry_set_cutout(pick3d_scene scene, pick3d_geometry geometry, pick3d_array uvs,
                                         const pick3d_alpha_mask *masks, size_t count);

/* ==== Objects =================================================================================================== */

/* An instance of a geometry. Children inherit its transform and `hidden`, and nothing else. */
typedef struct pick3d_object_def {
    size_t struct_size;
    pick3d_geometry geometry; /* If null, it only holds children. */
    pick3d_geometry proxy;    /* If not null, queries meet this in place of the geometry. */
    pick3d_object parent;
    pick3d_array transform;   /* One affine matrix, to the parent's space or the world's. If absent, identity. */
    const char *name;
    uint64_t tag;             /* Your own id, which comes back in every hit. */
    uint64_t layers;          /* A bit for each layer that it is in. Default: 1. */
    double line_width;        /* The pixels across which a click takes its lines. */
    double click_size;        /* The pixels across which a click takes each point of its cloud. */
    int32_t priority;         /* Of all that a click or a snap reaches, the highest wins. */
    pick3d_bool hidden;
    pick3d_bool selectable;   /* If not, and it is occluding, picks end there with nothing. Default: true. */
    pick3d_bool occluding;    /* It hides what is behind it. Default: true. */
    pick3d_bool double_sided; /* It keeps its back faces in a query that culls them. */
    pick3d_bool on_top;       /* It is drawn over all others, as an overlay is. */
} pick3d_object_def;

pick3d_status pick3d_scene_add_object(pick3d_scene scene, const pick3d_object_def *def,
                                      PICK3D_OPTIONAL pick3d_object *object);

/* Removes its descendants too. Their geometries stay. */
pick3d_status pick3d_object_remove(pick3d_scene scene, pick3d_object object);

/* Each of these changes one field of pick3d_object_def, in about O(log n) for each object that it reaches. An object
 * that gets another parent keeps its own transform. */
pick3d_status pick3d_object_set_transform(pick3d_scene scene, pick3d_object object, pick3d_array transform);
pick3d_status pick3d_object_set_geometry(pick3d_scene scene, pick3d_object object, pick3d_geometry geometry);
pick3d_status pick3d_object_set_proxy(pick3d_scene scene, pick3d_object object, pick3d_geometry proxy);
pick3d_status pick3d_object_set_parent(pick3d_scene scene, pick3d_object object, pick3d_object parent);
pick3d_status pick3d_object_set_name(pick3d_scene scene, pick3d_object object, const char *name);
pick3d_status pick3d_object_set_tag(pick3d_scene scene, pick3d_object object, uint64_t tag);
pick3d_status pick3d_object_set_layers(pick3d_scene scene, pick3d_object object, uint64_t layers);
pick3d_status pick3d_object_set_line_width(pick3d_scene scene, pick3d_object object, double pixels);
pick3d_status pick3d_object_set_click_size(pick3d_scene scene, pick3d_object object, double pixels);
pick3d_status pick3d_object_set_priority(pick3d_scene scene, pick3d_object object, int32_t priority);
pick3d_status pick3d_object_set_hidden(pick3d_scene scene, pick3d_object object, pick3d_bool hidden);
pick3d_status pick3d_object_set_selectable(pick3d_scene scene, pick3d_object object, pick3d_bool selectable);
pick3d_status pick3d_object_set_occluding(pick3d_scene scene, pick3d_object object, pick3d_bool occluding);
pick3d_status pick3d_object_set_double_sided(pick3d_scene scene, pick3d_object object, pick3d_bool double_sided);
pick3d_status pick3d_object_set_on_top(pick3d_scene scene, pick3d_object object, pick3d_bool on_top);

/* World planes that cut this object alone. They are numbered after the scene's. */
pick3d_status pick3d_object_set_sections(pick3d_scene scene, pick3d_object object, pick3d_array planes);

/* Bends it by its geometry's rig. Each joint's matrix leads from the resting vertices to the object's space, and there
 * is a weight for each morph target. Either array may be absent. No vertex is read until a query reaches it. */
pick3d_status pick3d_object_set_pose(pick3d_scene scene, pick3d_object object, pick3d_array joint_matrices,
                                     pick3d_array morph_weights);

/* An object as it now is. */
typedef struct pick3d_object_info {
    size_t struct_size;
    pick3d_geometry geometry;
    pick3d_geometry proxy;
    pick3d_object parent;
    double transform[16];
    double world_transform[16];
    uint64_t tag;
    uint64_t layers;
    double line_width;
    double click_size;
    int32_t priority;
    pick3d_bool hidden; /* It is, or one of its ancestors is. */
    pick3d_bool selectable;
    pick3d_bool occluding;
    pick3d_bool double_sided;
    pick3d_bool on_top;
} pick3d_object_info;

pick3d_status pick3d_object_get_info(pick3d_scene scene, pick3d_object object, pick3d_object_info *info);

/* Lists the bytes of its name, with the zero that ends it. A name that does not fit is cut between two characters, and
 * still ends in a zero. */
pick3d_status pick3d_object_name(pick3d_scene scene, pick3d_object object, char *name, size_t capacity, size_t *count);

pick3d_status pick3d_object_children(pick3d_scene scene, pick3d_object object, pick3d_object *children, size_t capacity,
                                     size_t *count);

/* The world box round its own geometry, given as by pick3d_scene_bounds. A plane has none. */
pick3d_status pick3d_object_bounds(pick3d_scene scene, pick3d_object object, double min[3], double max[3]);

/* ==== Groups ====================================================================================================
 * Hits name a face's group, and regions select groups. Each object can hide any of its mesh's groups, which are then
 * absent from every query. That rebuilds nothing. */

/* Hides these, and shows the rest. */
pick3d_status pick3d_object_set_hidden_groups(pick3d_scene scene, pick3d_object object, const uint32_t *groups,
                                              size_t count);

/* Shows these, and hides the rest. */
pick3d_status pick3d_object_set_isolated_groups(pick3d_scene scene, pick3d_object object, const uint32_t *groups,
                                                size_t count);

pick3d_status pick3d_object_set_group_hidden(pick3d_scene scene, pick3d_object object, uint32_t group,
                                             pick3d_bool hidden);

/* Lists those that it hides, ascending. */
pick3d_status pick3d_object_hidden_groups(pick3d_scene scene, pick3d_object object, uint32_t *groups, size_t capacity,
                                          size_t *count);

/* ==== Editing meshes ============================================================================================
 * An edit collects changes to one mesh, and pick3d_mesh_edit_apply checks and makes them all at once, in time
 * proportional to the edit. Each number in an edit is one from before it, or one that an `add` function gave. */

pick3d_status pick3d_mesh_edit_create(pick3d_scene scene, pick3d_geometry mesh, pick3d_mesh_edit *edit);
pick3d_status pick3d_mesh_edit_destroy(pick3d_mesh_edit edit);

pick3d_status pick3d_mesh_edit_add_vertex(pick3d_mesh_edit edit, const double position[3], uint32_t *vertex);
pick3d_status pick3d_mesh_edit_move_vertex(pick3d_mesh_edit edit, uint32_t vertex, const double position[3]);

/* No face that remains may use it. */
pick3d_status pick3d_mesh_edit_remove_vertex(pick3d_mesh_edit edit, uint32_t vertex);

pick3d_status pick3d_mesh_edit_add_face(pick3d_mesh_edit edit, const uint32_t *vertices, size_t count,
                                        PICK3D_OPTIONAL uint32_t *face);

/* Gives a face other corners. It keeps its group, and stays selected. */
pick3d_status pick3d_mesh_edit_set_face(pick3d_mesh_edit edit, uint32_t face, const uint32_t *vertices, size_t count);
pick3d_status pick3d_mesh_edit_remove_face(pick3d_mesh_edit edit, uint32_t face);

/* In a mesh with groups, each new face needs a group. `copy_attributes` gives it another's group and mask. */
pick3d_status pick3d_mesh_edit_set_group(pick3d_mesh_edit edit, uint32_t face, uint32_t group);
pick3d_status pick3d_mesh_edit_copy_attributes(pick3d_mesh_edit edit, uint32_t face, uint32_t from);

/* Sets a vertex's texture coordinates, in a mesh with a cut-out. */
pick3d_status pick3d_mesh_edit_set_uv(pick3d_mesh_edit edit, uint32_t vertex, double u, double v);

/* Changes the edit's scene. It is PICK3D_INVALID if the mesh's faces have changed since the edit was created.
 * `mapping` says what became of the numbers. `inverse` is the edit that undoes this one, and its own inverse is the
 * redo. You own both, and still own `edit`. */
pick3d_status pick3d_mesh_edit_apply(pick3d_mesh_edit edit, PICK3D_OPTIONAL pick3d_mesh_mapping *mapping,
                                     PICK3D_OPTIONAL pick3d_mesh_edit *inverse);

/* Numbers stay dense: an edit appends what it adds, and then fills each gap with the last element. The target of these
 * functions is faces, edges or vertices. */
pick3d_status pick3d_mesh_mapping_destroy(pick3d_mesh_mapping mapping);

/* The number that an element has now, or PICK3D_NONE if it is gone. */
pick3d_status pick3d_mesh_mapping_get(pick3d_mesh_mapping mapping, pick3d_target target, uint32_t before,
                                      uint32_t *after);

typedef int32_t pick3d_change;
enum {
    PICK3D_CHANGE_ADDED = 0,           /* The numbers of new elements, in the order in which they were added. */
    PICK3D_CHANGE_REMOVED = 1,         /* The old numbers of those that are gone, ascending. */
    PICK3D_CHANGE_RENUMBERED_FROM = 2, /* The old numbers of those that have another now, ascending. */
    PICK3D_CHANGE_RENUMBERED_TO = 3    /* Their new numbers, in the same order. */
};

/* Lists what changed, for bringing arrays of your own up to date. */
pick3d_status pick3d_mesh_mapping_list(pick3d_mesh_mapping mapping, pick3d_target target, pick3d_change change,
                                       uint32_t *numbers, size_t capacity, size_t *count);

/* ==== Views ===================================================================================================== */

typedef int32_t pick3d_camera_kind;
enum {
    PICK3D_CAMERA_PERSPECTIVE = 0,  /* eye, target, up, near_plane, far_plane, fov_y */
    PICK3D_CAMERA_ORTHOGRAPHIC = 1, /* eye, target, up, near_plane, far_plane, orthographic_height */
    PICK3D_CAMERA_MATRICES = 2      /* world_to_view, projection, depth_range */
};

/* The depths that a projection gives to its near and far planes. */
typedef int32_t pick3d_depth_range;
enum {
    PICK3D_DEPTH_MINUS_ONE_TO_ONE = 0, /* OpenGL */
    PICK3D_DEPTH_ZERO_TO_ONE = 1,      /* Direct3D, Vulkan, Metal */
    PICK3D_DEPTH_REVERSED_Z = 2        /* From 1 to 0 */
};

/* A camera, and the part of the window that shows it. Each kind of camera reads the fields that are named beside it. */
typedef struct pick3d_view_def {
    size_t struct_size;
    pick3d_camera_kind camera;
    pick3d_depth_range depth_range;
    pick3d_array world_to_view; /* One matrix. */
    pick3d_array projection;    /* One matrix. It may be off-centre, oblique, infinite and of either handedness. */
    double eye[3];              /* The world is right-handed. */
    double target[3];
    double up[3];               /* Default: y. */
    double near_plane;          /* Default: 0.1. */
    double far_plane;           /* Default: 1000. In perspective, it may be infinity. */
    double fov_y;               /* Default: 45 degrees. */
    double orthographic_height;

    double width;        /* Of the viewport, in physical pixels. */
    double height;
    double offset[2];    /* Of its top left corner from the window's, in physical pixels. */
    double scale_factor; /* Physical pixels for each logical one. Default: 1. */
    pick3d_bool y_down;  /* The projection's y points down the screen, as in plain Vulkan. */
} pick3d_view_def;

pick3d_status pick3d_view_create(const pick3d_view_def *def, pick3d_view *view);
pick3d_status pick3d_view_destroy(pick3d_view view);

/* Moves the camera. It is cheap enough for every frame. */
pick3d_status pick3d_view_set(pick3d_view view, const pick3d_view_def *def);

/* The ray under a cursor, from the near plane to the far one. Its direction is a unit vector. */
pick3d_status pick3d_view_ray(pick3d_view view, double x, double y, double origin[3], double direction[3],
                              PICK3D_OPTIONAL double *length);

/* Where a world point appears: x, y, and its depth in world units along the view axis. All are NaN if it is not finite
 * or, in perspective, not in front of the eye. */
pick3d_status pick3d_view_project(pick3d_view view, const double point[3], double screen[3]);
pick3d_status pick3d_view_unproject(pick3d_view view, const double screen[3], double point[3]);

/* ==== Queries ===================================================================================================
 * A query says which scene to ask, through which view, and what to leave out. What is left out never hides the next
 * hit. Asking only reads the scene, the view and the query. `only` and `except` may name objects that were removed. */

/* What a ray or a search for nearness found. Fields that do not apply are PICK3D_NONE or NaN. Its default is a
 * miss. */
typedef struct pick3d_hit {
    size_t struct_size;
    pick3d_object object;  /* Null for a miss. */
    uint64_t tag;
    double distance;       /* In world units. For a cursor, from the near plane. Infinity for a miss. */
    double point[3];       /* In world space. */
    double normal[3];      /* The unit normal of the front, from which the corners run anticlockwise. */
    double barycentric[3]; /* The weights of `vertices` in the point. */
    uint32_t vertices[3];  /* The corners of the triangle. */
    uint32_t face;
    uint32_t group;
    uint32_t section;      /* On a cap, the number of its plane. */
    uint32_t edge[2];      /* On a line, the two vertices of the segment. */
    uint32_t vertex;       /* On a cloud or a marker, the point. */
    pick3d_bool is_back;   /* A ray hit the back of the surface. Nearness leaves it false. */
} pick3d_hit;

/* Functions of yours, which return true to keep a thing or to go on. They are called only during the query, in any
 * order, and in batches and visible-only regions from several threads at once. Progress is reported from one thread at
 * a time. They may read the scene, and must not throw or longjmp. Changing the scene from one is PICK3D_BUSY. Volumes,
 * pick3d_contains, and regions that are not visible-only never call `accept`. The element of a mesh that is filtered is
 * always a face, even when edges or vertices are selected. */
typedef pick3d_bool (*pick3d_filter_fn)(void *user, pick3d_object object, uint64_t tag);
typedef pick3d_bool (*pick3d_element_filter_fn)(void *user, pick3d_object object, uint64_t tag, uint32_t element);
typedef pick3d_bool (*pick3d_accept_fn)(void *user, const pick3d_hit *hit);
typedef pick3d_bool (*pick3d_progress_fn)(void *user, double fraction);

typedef int32_t pick3d_visibility;
enum {
    PICK3D_VISIBILITY_DEFAULT = 0,      /* Clicks and snaps take what is visible, and regions see through everything. */
    PICK3D_VISIBILITY_VISIBLE_ONLY = 1, /* Regions also take only what has a visible part in them, however small. */
    PICK3D_VISIBILITY_X_RAY = 2         /* Snaps take hidden things, and picks pass through unselectable objects. */
};

/* How much of a thing a region or a volume must cover. */
typedef int32_t pick3d_mode;
enum { PICK3D_MODE_TOUCH = 0, PICK3D_MODE_ENCLOSE = 1 };

/* What rays are tested against. */
typedef int32_t pick3d_accuracy;
enum { PICK3D_ACCURACY_EXACT = 0, PICK3D_ACCURACY_BOUNDING_BOX = 1, PICK3D_ACCURACY_BOUNDING_SPHERE = 2 };

typedef struct pick3d_query {
    size_t struct_size;
    pick3d_scene scene;
    pick3d_view view; /* Only functions that take a cursor or a region need one. */

    uint64_t layers;             /* It sees the objects that are in one of these. Default: all. */
    pick3d_object within;        /* If not null, it sees only this object and its descendants. */
    const pick3d_object *only;   /* It sees these and no others. Their descendants are not included. */
    size_t only_count;           /* Default: SIZE_MAX, for no such list. With 0, it sees nothing. */
    const pick3d_object *except; /* It does not see these, though it sees their descendants. */
    size_t except_count;
    pick3d_bool cull_back;       /* It does not see back faces. */
    pick3d_accuracy accuracy;
    pick3d_visibility visibility;
    pick3d_mode mode;

    pick3d_bool near_misses;      /* A click that finds nothing else takes a surface within its radius. */
    double prefer_small;          /* For a finger: if not 0, a click prefers things up to this many pixels across. */
    double point_size;            /* If not 0, a cloud's points are discs this many pixels across, which hide things. */
    double feature_angle;         /* Snaps take only boundaries and creases above this. Default: NaN, for no angle. */
    double perpendicular_from[3]; /* Where PICK3D_SNAP_PERPENDICULAR starts. Default: NaN, for nowhere. */

    pick3d_filter_fn filter;                  /* Asked about each object whose bounds are reached. */
    pick3d_element_filter_fn filter_elements; /* Asked about faces, segments and points, by number. */
    pick3d_accept_fn accept;                  /* Given each candidate hit. Return false to pass through. */
    pick3d_progress_fn progress;              /* Given the fraction done, in regions, volumes and batches. */
    void *user;                               /* Passed to all four. */
} pick3d_query;

/* Your arrays, for a batch to fill on all cores. Each row means what it does in pick3d_hit, and columns that are NULL
 * are skipped. After an error or a cancellation, what they hold has no meaning. */
typedef struct pick3d_hit_columns {
    size_t struct_size;
    size_t capacity;     /* The rows that each column has room for. */
    pick3d_object *object;
    uint64_t *tag;
    double *distance;
    double *point;       /* 3 in a row */
    double *normal;      /* 3 in a row */
    double *barycentric; /* 3 in a row */
    uint32_t *vertices;  /* 3 in a row */
    uint32_t *face;
    uint32_t *group;
    uint32_t *section;
    uint32_t *edge;      /* 2 in a row */
    uint32_t *vertex;
} pick3d_hit_columns;

/* ==== Rays ======================================================================================================
 * Rays hit meshes and shapes, and none slips through a shared edge. `pick` is under a cursor, and `cast` is along a
 * world ray. A direction may have any length but zero. A ray's `length` and all distances are in world units,
 * however long the direction is. The length may be INFINITY. */

pick3d_status pick3d_pick(const pick3d_query *query, double x, double y, pick3d_hit *hit);
pick3d_status pick3d_cast(const pick3d_query *query, const double origin[3], const double direction[3], double length,
                          pick3d_hit *hit);

/* These list every hit, from near to far. */
pick3d_status pick3d_pick_all(const pick3d_query *query, double x, double y, pick3d_hit *hits, size_t capacity,
                              size_t *count);
pick3d_status pick3d_cast_all(const pick3d_query *query, const double origin[3], const double direction[3],
                              double length, pick3d_hit *hits, size_t capacity, size_t *count);

/* Whether anything blocks a line of sight. It stops at the first that it meets. */
pick3d_status pick3d_cast_any(const pick3d_query *query, const double origin[3], const double direction[3],
                              double length, pick3d_bool *is_blocked);

/* The first hit for each cursor, which is 2 numbers, or for each ray. There must be as many directions as origins. */
pick3d_status pick3d_pick_batch(const pick3d_query *query, pick3d_array cursors, const pick3d_hit_columns *columns);
pick3d_status pick3d_cast_batch(const pick3d_query *query, pick3d_array origins, pick3d_array directions, double length,
                                const pick3d_hit_columns *columns);

/* ==== Snaps and clicks ========================================================================================== */

/* What to snap to. Combine them with `|`, and the first in this order that has a candidate wins. Those marked * are for
 * measuring, and bring a feature angle of 30 degrees if the query has none. */
typedef int32_t pick3d_snap_kinds;
enum {
    PICK3D_SNAP_VERTEX = 1,                 /*   Also the points of clouds, and markers. */
    PICK3D_SNAP_CORNER = 2,                 /* * An end of a straight run, an arc or another smooth curve. */
    PICK3D_SNAP_INTERSECTION = 4,           /* * Where two of those meet in space. */
    PICK3D_SNAP_CENTER = 8,                 /* * Of a circle or an arc. */
    PICK3D_SNAP_MIDPOINT = 16,              /*   Of an edge. */
    PICK3D_SNAP_FACE_CENTER = 32,           /* * The centroid of the flat surface under the cursor. */
    PICK3D_SNAP_APPARENT_INTERSECTION = 64, /* * Where two edges cross on the screen alone. It is on the nearer. */
    PICK3D_SNAP_PERPENDICULAR = 128,        /* * On an edge, from the query's `perpendicular_from`. */
    PICK3D_SNAP_EDGE = 256,                 /*   The nearest point of an edge or a line. */
    PICK3D_SNAP_FACE = 512                  /*   The nearest point of a surface. */
};

/* What a snap or a click found. Fields that do not apply are PICK3D_NONE, NaN or null. Its default is a miss.
 * `face`, `group`, `vertex` and `edge_number` are ready for pick3d_selection_insert. */
typedef struct pick3d_snapped {
    size_t struct_size;
    pick3d_object object;       /* Null if nothing was found. */
    uint64_t tag;
    double point[3];            /* In world space. */
    double position[2];         /* Where that appears. */
    double pixels;              /* How far that is from the cursor. */
    double distance;            /* In world units from the near plane. */
    double normal[3];           /* Of a face, or of a circle's plane. */
    double radius;              /* Of a circle. */
    pick3d_snap_kinds kind;     /* One of them, or 0 for nothing. A marker is vertex 0. */
    uint32_t face;
    uint32_t group;
    uint32_t vertex;
    uint32_t edge_number;
    uint32_t edge[2];           /* The vertices of the edge or, with a feature angle, of its straight run. */
    uint32_t section;           /* On a cap or the outline of a cut, the number of its plane. */
    pick3d_object other_object; /* The `other_` fields describe the second edge at an intersection. */
    uint32_t other_edge[2];
    uint32_t other_section;
} pick3d_snapped;

/* The best candidate within `radius` pixels of the cursor, or a list of all from the best on. */
pick3d_status pick3d_snap(const pick3d_query *query, double x, double y, double radius, pick3d_snap_kinds kinds,
                          pick3d_snapped *snapped);
pick3d_status pick3d_snap_all(const pick3d_query *query, double x, double y, double radius, pick3d_snap_kinds kinds,
                              pick3d_snapped *snapped, size_t capacity, size_t *count);

/* Lists the whole edges, runs or arcs that the same snap is on, for highlighting. They come as a line list in world
 * space, with 6 numbers for each segment. `capacity` and `count` are in numbers. */
pick3d_status pick3d_snap_segments(const pick3d_query *query, double x, double y, double radius,
                                   pick3d_snap_kinds kinds, double *coordinates, size_t capacity, size_t *count);

/* What a person means by a click: the surface, marker, line or point that is drawn under the cursor or, failing that,
 * the nearest visible marker, line or point within `radius` pixels. */
pick3d_status pick3d_click(const pick3d_query *query, double x, double y, double radius, pick3d_snapped *clicked);

/* Lists one candidate for each object: those under the cursor from front to back, and then those within the radius. */
pick3d_status pick3d_click_all(const pick3d_query *query, double x, double y, double radius, pick3d_snapped *clicked,
                               size_t capacity, size_t *count);

/* A cycler gives the next of those candidates for each click in the same place, and wraps round. It starts again when
 * the view or the scene changes, when it is reset, or when the cursor moves over `slop` pixels. 3 is usual. */
pick3d_status pick3d_cycler_create(double slop, pick3d_cycler *cycler);
pick3d_status pick3d_cycler_destroy(pick3d_cycler cycler);
pick3d_status pick3d_cycler_click(pick3d_cycler cycler, const pick3d_query *query, double x, double y, double radius,
                                  pick3d_snapped *clicked);
pick3d_status pick3d_cycler_reset(pick3d_cycler cycler);

/* ==== Regions and volumes =======================================================================================
 * Each gives a new selection, which you own, of what it touches or encloses by the query's `mode` and `visibility`. */

/* Between any two opposite corners. */
pick3d_status pick3d_select_rectangle(const pick3d_query *query, double x0, double y0, double x1, double y1,
                                      pick3d_target target, pick3d_selection *selection);
pick3d_status pick3d_select_circle(const pick3d_query *query, double x, double y, double radius, pick3d_target target,
                                   pick3d_selection *selection);

/* Each point has 2 numbers. A lasso may be concave, and cross itself. */
pick3d_status pick3d_select_lasso(const pick3d_query *query, pick3d_array points, pick3d_target target,
                                  pick3d_selection *selection);

/* A circle that is swept from each point to the next. */
pick3d_status pick3d_select_brush(const pick3d_query *query, pick3d_array points, double radius, pick3d_target target,
                                  pick3d_selection *selection);

/* A sphere, box, cylinder or capsule in world space. It needs no view, and visibility plays no part. */
pick3d_status pick3d_select_volume(const pick3d_query *query, const pick3d_shape *volume, pick3d_target target,
                                   pick3d_selection *selection);

/* ==== Selections ================================================================================================
 * A selection is a set of objects, or of their faces, edges, vertices or groups. It holds only numbers, so it may
 * outlive what they name. */

pick3d_status pick3d_selection_create(pick3d_target target, pick3d_selection *selection);
pick3d_status pick3d_selection_destroy(pick3d_selection selection);
pick3d_status pick3d_selection_clone(pick3d_selection selection, pick3d_selection *clone);

pick3d_status pick3d_selection_target(pick3d_selection selection, pick3d_target *target);

/* How many things of its target's kind it holds. */
pick3d_status pick3d_selection_count(pick3d_selection selection, size_t *count);

/* Lists the objects that are selected or have selected elements. */
pick3d_status pick3d_selection_objects(pick3d_selection selection, pick3d_object *objects, size_t capacity,
                                       size_t *count);

/* Lists an object's selected elements, ascending. */
pick3d_status pick3d_selection_elements(pick3d_selection selection, pick3d_object object, uint32_t *elements,
                                        size_t capacity, size_t *count);

pick3d_status pick3d_selection_contains(pick3d_selection selection, pick3d_object object, uint32_t element,
                                        pick3d_bool *is_selected);
pick3d_status pick3d_selection_insert(pick3d_selection selection, pick3d_object object, uint32_t element);
pick3d_status pick3d_selection_remove(pick3d_selection selection, pick3d_object object, uint32_t element);

/* For a whole object. In a selection of elements, `contains_object` asks whether it has any, `insert_object` is
 * PICK3D_INVALID, and `remove_object` removes them all. */
pick3d_status pick3d_selection_contains_object(pick3d_selection selection, pick3d_object object,
                                               pick3d_bool *is_selected);
pick3d_status pick3d_selection_insert_object(pick3d_selection selection, pick3d_object object);
pick3d_status pick3d_selection_remove_object(pick3d_selection selection, pick3d_object object);

typedef int32_t pick3d_operation;
enum {
    PICK3D_OPERATION_REPLACE = 0,
    PICK3D_OPERATION_ADD = 1,
    PICK3D_OPERATION_SUBTRACT = 2,
    PICK3D_OPERATION_TOGGLE = 3,
    PICK3D_OPERATION_INTERSECT = 4
};

/* Changes `selection` by `other`, which must have the same target. */
pick3d_status pick3d_selection_combine(pick3d_selection selection, pick3d_selection other, pick3d_operation operation);

/* A selection of faces, edges or vertices must follow each edit of its mesh once, in order, or it goes stale. */
pick3d_status pick3d_selection_follow(pick3d_selection selection, pick3d_mesh_mapping mapping);

/* Drops what the scene does not have, and the objects in which the selection is stale. */
pick3d_status pick3d_selection_prune(pick3d_selection selection, pick3d_scene scene);

/* The rest change a selection in place, only read the scene, and refuse a selection that is stale. Inverting an empty
 * one selects all that is not hidden. */
pick3d_status pick3d_selection_invert(pick3d_selection selection, pick3d_scene scene);

/* `grow` adds the neighbours, `shrink` removes what has an unselected neighbour, and `grow_connected` adds all that
 * growing would ever reach. */
pick3d_status pick3d_selection_grow(pick3d_selection selection, pick3d_scene scene);
pick3d_status pick3d_selection_shrink(pick3d_selection selection, pick3d_scene scene);
pick3d_status pick3d_selection_grow_connected(pick3d_selection selection, pick3d_scene scene);

/* Adds the faces that are reached without crossing a crease above this angle. */
pick3d_status pick3d_selection_flood(pick3d_selection selection, pick3d_scene scene, double angle);

/* Gives it another target. From vertices to faces, for example, PICK3D_MODE_TOUCH takes the faces with some corner
 * selected, and PICK3D_MODE_ENCLOSE those with all. */
pick3d_status pick3d_selection_convert(pick3d_selection selection, pick3d_scene scene, pick3d_target target,
                                       pick3d_mode mode);

/* ==== Nearness ==================================================================================================
 * These work in world space, on every kind of geometry. `max_distance` is the greatest distance that counts, and may be
 * INFINITY. A solid is a closed mesh, a closed separate part, or a shape with a volume. */

/* The nearest point of anything. A solid counts as its surface, also from inside. */
pick3d_status pick3d_nearest(const pick3d_query *query, const double point[3], double max_distance, pick3d_hit *hit);

/* As pick3d_nearest, with a negative distance inside a solid, and nothing culled. A point that is deeper inside than
 * `max_distance` is a miss too, at plus infinity. */
pick3d_status pick3d_signed_distance(const pick3d_query *query, const double point[3], double max_distance,
                                     pick3d_hit *hit);

/* Whether the point is inside a solid, or on its surface. */
pick3d_status pick3d_contains(const pick3d_query *query, const double point[3], pick3d_bool *is_inside);

/* For many points, on all cores. pick3d_contains_batch lists an answer for each. */
pick3d_status pick3d_nearest_batch(const pick3d_query *query, pick3d_array points, double max_distance,
                                   const pick3d_hit_columns *columns);
pick3d_status pick3d_signed_distance_batch(const pick3d_query *query, pick3d_array points, double max_distance,
                                           const pick3d_hit_columns *columns);
pick3d_status pick3d_contains_batch(const pick3d_query *query, pick3d_array points, pick3d_bool *are_inside,
                                    size_t capacity, size_t *count);

/* Lists the `max_count` nearest points of clouds and markers, nearest first. SIZE_MAX gives all in range. */
pick3d_status pick3d_nearest_points(const pick3d_query *query, const double point[3], size_t max_count,
                                    double max_distance, pick3d_hit *hits, size_t capacity, size_t *count);

/* The nearest points of two objects, each with its descendants. Both hits have the gap as their distance, which is 0
 * where surfaces touch or cross. Both are misses if it is over `max_distance`, so 0 there tests for a clash. */
pick3d_status pick3d_distance(const pick3d_query *query, pick3d_object a, pick3d_object b, double max_distance,
                              pick3d_hit *on_a, pick3d_hit *on_b);

/* What a ball touches first as it moves along a ray. The hit's distance is how far its centre went, and its point is
 * the contact. With a `half_angle` above 0 the ball grows as it goes, and sweeps a cone. */
pick3d_status pick3d_sweep(const pick3d_query *query, const double origin[3], const double direction[3], double length,
                           double radius, double half_angle, pick3d_hit *hit);

/* ==== Drags =====================================================================================================
 * Create a drag at the press, update it at each move, and destroy it at the release, which keeps what it did. Its
 * anchor is the world point that follows the cursor, or about which things turn and scale. */

typedef int32_t pick3d_constraint;
enum {
    PICK3D_CONSTRAINT_SCREEN = 0,   /* Moves parallel to the screen. */
    PICK3D_CONSTRAINT_SURFACES = 1, /* Slides over other objects, resting on them. */
    PICK3D_CONSTRAINT_SCALE = 2,    /* Scales evenly. */
    PICK3D_CONSTRAINT_PLANE = 3,    /* Moves in the plane whose normal is the direction. */
    PICK3D_CONSTRAINT_AXIS = 4,     /* Moves along the direction. */
    PICK3D_CONSTRAINT_ROUND = 5,    /* Rotates about the direction. */
    PICK3D_CONSTRAINT_STRETCH = 6   /* Scales along the direction. */
};

/* PLANE, AXIS, ROUND and STRETCH need `direction`, which is in world space. The other constraints ignore it. */
pick3d_status pick3d_drag_create(pick3d_view view, double x, double y, const double anchor[3],
                                 pick3d_constraint constraint, PICK3D_OPTIONAL const double direction[3],
                                 pick3d_drag *drag);
pick3d_status pick3d_drag_destroy(pick3d_drag drag);

/* Makes it move these objects, from where they now are and whatever their parents' transforms. Surfaces and snapping
 * then ignore them. A drag that carries nothing only gives motions. A second call replaces the list, but is
 * PICK3D_INVALID while the objects are moved. Call pick3d_drag_cancel first. The next update then gives the new objects
 * the whole motion since the press. */
pick3d_status pick3d_drag_carry(pick3d_drag drag, pick3d_scene scene, const pick3d_object *objects, size_t count);

/* Steps count from where the drag began, and 0 is none. */
typedef struct pick3d_snapping {
    size_t struct_size;
    double grid;                /* In world units. */
    double angle;
    double scale;
    double radius;              /* The pixels within which `features` are found. Default: 8. */
    pick3d_snap_kinds features; /* The anchor goes to one of these, which wins over the grid. */
} pick3d_snapping;

/* Call it at any time, as when a key goes down. */
pick3d_status pick3d_drag_set_snapping(pick3d_drag drag, const pick3d_snapping *snapping);

/* The whole change since the press, in world space. Its default is none. */
typedef struct pick3d_motion {
    size_t struct_size;
    double translation[3]; /* Of the anchor. */
    double angle;          /* Whole turns count. */
    double scale;
    double matrix[16];     /* From where a point was to where it is. */
} pick3d_motion;

/* Moves the carried objects after the cursor, which changes their scene. The query must be of that scene. It gives the
 * view, which may have changed since the press, and says which surfaces and features count. If the objects
 * cannot be moved, the drag has aimed all the same. */
pick3d_status pick3d_drag_update(pick3d_drag drag, const pick3d_query *query, double x, double y,
                                 PICK3D_OPTIONAL pick3d_motion *motion);

/* The two halves of an update. pick3d_drag_aim works out the motion and moves nothing. pick3d_drag_place applies the
 * motion from the last aim, with another translation if you give one, such as a smoothed one. */
pick3d_status pick3d_drag_aim(pick3d_drag drag, const pick3d_query *query, double x, double y, pick3d_motion *motion);
pick3d_status pick3d_drag_place(pick3d_drag drag, PICK3D_OPTIONAL const double translation[3]);

/* The feature that it is snapped to, or nothing. */
pick3d_status pick3d_drag_snapped(pick3d_drag drag, pick3d_snapped *snapped);

/* Gives the carried objects exactly the transforms that they had. You still destroy the drag. */
pick3d_status pick3d_drag_cancel(pick3d_drag drag);

/* ==== The gizmo ================================================================================================= */

typedef int32_t pick3d_tool;
enum { PICK3D_TOOL_TRANSLATE = 0, PICK3D_TOOL_ROTATE = 1, PICK3D_TOOL_SCALE = 2 };

/* A part of a gizmo to drag by. */
typedef int32_t pick3d_gizmo_handle;
enum {
    PICK3D_GIZMO_NONE = 0,
    PICK3D_GIZMO_X = 1,     /* Arrows, rings or knobs */
    PICK3D_GIZMO_Y = 2,
    PICK3D_GIZMO_Z = 3,
    PICK3D_GIZMO_YZ = 4,    /* Squares */
    PICK3D_GIZMO_ZX = 5,
    PICK3D_GIZMO_XY = 6,
    PICK3D_GIZMO_SCREEN = 7 /* The centre, or the outer ring */
};

/* A transform gizmo of constant size on the screen. It holds no state. */
typedef struct pick3d_gizmo {
    size_t struct_size;
    double transform[16];   /* It is at this world matrix's origin. Default: identity. */
    double size;            /* The length of an axis, in pixels. Default: 90. */
    pick3d_tool tool;
    pick3d_bool local_axes; /* It has the matrix's axes, and not the world's. */
} pick3d_gizmo;

/* The handle that is drawn nearest to the cursor, within 6 pixels. */
pick3d_status pick3d_gizmo_handle_at(const pick3d_gizmo *gizmo, pick3d_view view, double x, double y,
                                     pick3d_gizmo_handle *handle);

/* Starts a drag by a handle. You own it, and go on as after pick3d_drag_create. */
pick3d_status pick3d_gizmo_drag(const pick3d_gizmo *gizmo, pick3d_view view, double x, double y,
                                pick3d_gizmo_handle handle, pick3d_drag *drag);

/* Points are in world space. Colours are sRGB and alpha, not premultiplied. */
typedef struct pick3d_gizmo_line {
    size_t struct_size;
    double ends[6];
    double width; /* In pixels. */
    uint8_t color[4];
} pick3d_gizmo_line;

typedef struct pick3d_gizmo_triangle {
    size_t struct_size;
    double corners[9];
    uint8_t color[4];
} pick3d_gizmo_triangle;

/* These list what to draw, with the `active` handle in yellow. Draw the lines and then the triangles, in order and
 * blended, with no depth test and no culling. */
pick3d_status pick3d_gizmo_lines(const pick3d_gizmo *gizmo, pick3d_view view, pick3d_gizmo_handle active,
                                 pick3d_gizmo_line *lines, size_t capacity, size_t *count);
pick3d_status pick3d_gizmo_triangles(const pick3d_gizmo *gizmo, pick3d_view view, pick3d_gizmo_handle active,
                                     pick3d_gizmo_triangle *triangles, size_t capacity, size_t *count);

/* ==== Baked files ===============================================================================================
 * A baked file is a scene with its BVHs, from this library or from the command `pick3d bake`. Opening one reads no
 * large array. Damage in such an array can give wrong answers, and nothing worse. An opened scene can be changed like
 * any other, and the file never is. */

typedef int32_t pick3d_open_flags;
enum {
    PICK3D_OPEN_VERIFY = 1, /* Reads every byte, and finds damage anywhere. */
    PICK3D_OPEN_COPY = 2    /* Keeps a copy in memory, so that the source may change. */
};

/* Gives a new scene, which you own. Without PICK3D_OPEN_COPY the file is mapped, and until the scene and its clones are
 * destroyed nobody may write into it or shorten it. Baking over it is safe. */
pick3d_status pick3d_scene_open_file(const char *path, pick3d_open_flags flags, pick3d_scene *scene);

typedef void (*pick3d_release_fn)(void *user);

/* As pick3d_scene_open_file, from your memory. If `release` is NULL, the bytes are copied. Otherwise they are lent, and
 * must stay as they are until the library calls it. It does so once, from any thread, and only if this call succeeds.
 * Bytes that do not start on a multiple of 64 are copied all the same, and released at once. */
pick3d_status pick3d_scene_open_memory(const void *bytes, size_t size, pick3d_open_flags flags,
                                       PICK3D_OPTIONAL pick3d_release_fn release, void *user, pick3d_scene *scene);

/* Writes a new file and renames it over any old one. This only reads the scene. */
pick3d_status pick3d_scene_bake_file(pick3d_scene scene, const char *path);

/* Returns whether it took all the bytes, which are the library's. It is called on the thread that bakes. */
typedef pick3d_bool (*pick3d_write_fn)(void *user, const void *bytes, size_t size);

/* Gives the baked bytes to a function of yours, piece by piece. */
pick3d_status pick3d_scene_bake(pick3d_scene scene, pick3d_write_fn write, void *user);

/* ==== Arrays and defaults =======================================================================================
 * From here on, all is inline but the `init` functions. */

static inline pick3d_array pick3d_strided(const void *data, pick3d_component component, size_t count, size_t stride) {
    pick3d_array array = {data, count, stride, component, 0};
    return array;
}

/* Packed items. As ever, `count` is of items: a matrix is one, and so is a position. */
static inline pick3d_array pick3d_floats(const float *data, size_t count) {
    return pick3d_strided(data, PICK3D_FLOAT, count, 0);
}

static inline pick3d_array pick3d_doubles(const double *data, size_t count) {
    return pick3d_strided(data, PICK3D_DOUBLE, count, 0);
}

static inline pick3d_array pick3d_uint32s(const uint32_t *data, size_t count) {
    return pick3d_strided(data, PICK3D_UINT32, count, 0);
}

static inline pick3d_array pick3d_no_array(void) {
    pick3d_array array;
    memset(&array, 0, sizeof array);
    return array;
}

/* Each struct with a `struct_size` has two functions. For pick3d_hit they are:
 *
 *     pick3d_hit pick3d_default_hit(void);
 *     pick3d_status pick3d_init_hit(pick3d_hit *value, size_t size);
 *
 * The second is for languages that cannot call inline functions. Give it the size of your struct. */
#define PICK3D_DEFAULTS(name)                                            \
    pick3d_status pick3d_init_##name(pick3d_##name *value, size_t size); \
    static inline pick3d_##name pick3d_default_##name(void) {            \
        pick3d_##name value;                                             \
        memset(&value, 0, sizeof value);                                 \
        value.struct_size = sizeof value;                                \
        pick3d_init_##name(&value, sizeof value);                        \
        return value;                                                    \
    }

PICK3D_DEFAULTS(mesh_def)
PICK3D_DEFAULTS(shape)
PICK3D_DEFAULTS(rig)
PICK3D_DEFAULTS(alpha_mask)
PICK3D_DEFAULTS(object_def)
PICK3D_DEFAULTS(object_info)
PICK3D_DEFAULTS(view_def)
PICK3D_DEFAULTS(hit)
PICK3D_DEFAULTS(query)
PICK3D_DEFAULTS(hit_columns)
PICK3D_DEFAULTS(snapped)
PICK3D_DEFAULTS(snapping)
PICK3D_DEFAULTS(motion)
PICK3D_DEFAULTS(gizmo)
PICK3D_DEFAULTS(gizmo_line)
PICK3D_DEFAULTS(gizmo_triangle)
#undef PICK3D_DEFAULTS

#ifdef __cplusplus
}
#endif

#endif
