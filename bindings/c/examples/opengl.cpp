// Picks with the data that an OpenGL renderer already has: an interleaved vertex buffer, 16-bit indices, and model,
// view and projection matrices of floats. It opens no window.

#include <pick3d.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

struct Vertex {
    float normal[3];
    float position[3];
    float uv[2];
};

// Column by column, as glUniformMatrix4fv takes it and glm::value_ptr gives it.
using Matrix = std::array<float, 16>;

Matrix translation(float x, float y, float z) {
    return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1};
}

// As gluPerspective.
Matrix perspective(float fov_y, float aspect, float z_near, float z_far) {
    const float focal = 1 / std::tan(fov_y / 2), range = z_near - z_far;
    const float scale = (z_near + z_far) / range, shift = 2 * z_near * z_far / range;
    return {focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, scale, -1, 0, 0, shift, 0};
}

void must(pick3d_status status) {
    if (status != PICK3D_OK) throw std::runtime_error(pick3d_error_message());
}

// Destroys a handle when it goes out of scope.
template <class Handle, auto destroy>
struct Owned {
    Handle handle{};

    Owned() = default;
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() { destroy(handle); }
};

void run() {
    const std::vector<Vertex> vertices = {
        {{0, 0, 1}, {-1, -1, 0}, {0, 0}},
        {{0, 0, 1}, {1, -1, 0}, {1, 0}},
        {{0, 0, 1}, {1, 1, 0}, {1, 1}},
        {{0, 0, 1}, {-1, 1, 0}, {0, 1}},
    };
    const std::vector<uint16_t> indices = {0, 1, 2, 0, 2, 3};
    const Matrix model = translation(1, 0, 0);
    const Matrix world_to_view = translation(0, 0, -3);
    const Matrix projection = perspective(2 * std::atan(1.0f), 800.0f / 600.0f, 0.1f, 100);

    Owned<pick3d_scene, pick3d_scene_destroy> scene;
    must(pick3d_scene_create(&scene.handle));

    // The type, stride and offset that glVertexAttribPointer gets.
    pick3d_mesh_def mesh = pick3d_default_mesh_def();
    mesh.positions = pick3d_strided(vertices[0].position, PICK3D_FLOAT, vertices.size(), sizeof(Vertex));
    mesh.indices = pick3d_strided(indices.data(), PICK3D_UINT16, indices.size(), 0);

    pick3d_object_def object = pick3d_default_object_def();
    object.transform = pick3d_floats(model.data(), 1);
    must(pick3d_scene_add_mesh(scene.handle, &mesh, &object.geometry));
    must(pick3d_scene_add_object(scene.handle, &object, nullptr));

    pick3d_view_def camera = pick3d_default_view_def();
    camera.camera = PICK3D_CAMERA_MATRICES;
    camera.world_to_view = pick3d_floats(world_to_view.data(), 1);
    camera.projection = pick3d_floats(projection.data(), 1);
    camera.depth_range = PICK3D_DEPTH_MINUS_ONE_TO_ONE;
    camera.width = 800;
    camera.height = 600;
    Owned<pick3d_view, pick3d_view_destroy> view;
    must(pick3d_view_create(&camera, &view.handle));

    pick3d_query query = pick3d_default_query();
    query.scene = scene.handle;
    query.view = view.handle;
    query.cull_back = true;  // As glEnable(GL_CULL_FACE).

    // The cursor is from the top left, as GLFW and SDL give it. Do not flip y.
    pick3d_hit hit = pick3d_default_hit();
    must(pick3d_pick(&query, 450, 250, &hit));
    if (hit.object.id != 0) {
        double u = 0, v = 0;
        for (int corner = 0; corner < 3; corner++) {
            u += hit.barycentric[corner] * vertices[hit.vertices[corner]].uv[0];
            v += hit.barycentric[corner] * vertices[hit.vertices[corner]].uv[1];
        }
        std::printf("triangle %u at uv (%.2f, %.2f)\n", hit.face, u, v);
    }

    pick3d_snapped corner = pick3d_default_snapped();
    must(pick3d_snap(&query, 596, 203, 8, PICK3D_SNAP_VERTEX, &corner));
    if (corner.object.id != 0) {
        std::printf("vertex %u at (%g, %g, %g)\n", corner.vertex, corner.point[0], corner.point[1], corner.point[2]);
    }
}

}  // namespace

int main() {
    try {
        run();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
