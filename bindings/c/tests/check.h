/* Checks, and the scene that most tests start from. */

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <pick3d.h>

void check(int holds, const char *text, const char *file, int line);
void check_status(pick3d_status found, pick3d_status expected, const char *words, const char *file, int line);
int is_near(const double *found, double x, double y, double z);

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)
#define OK(call) check_status(call, PICK3D_OK, "", __FILE__, __LINE__)
/* The message must have the words. */
#define FAILS(call, status, words) check_status(call, PICK3D_##status, words, __FILE__, __LINE__)
#define NEAR(found, expected) CHECK(fabs((found) - (expected)) < 1e-6)
#define NEAR3(found, x, y, z) CHECK(is_near(found, x, y, z))
#define V(x, y, z) ((const double[]){x, y, z})
#define NUMBERS(...) ((const uint32_t[]){__VA_ARGS__})
#define MOVED(x, y, z) ((const double[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1})

/* Each test gets these anew. The cube reaches from -1 to 1 and has the tag 42. Bits 0, 1 and 2 of a vertex's number say
 * whether x, y and z are 1. Its faces are squares: -x, +x, -y, +y, -z and +z, in the groups 10 to 15. The view is
 * orthographic, from z = 5 with the near plane at 4, and shows (x, y) at (400 + 100 x, 300 - 100 y). */
extern pick3d_scene scene;
extern pick3d_geometry mesh;
extern pick3d_object cube;
extern pick3d_view view;
extern pick3d_query query;

extern const float CORNERS[24];
extern const uint32_t SQUARES[24];

pick3d_view_def view_from_above(void);
pick3d_object place(pick3d_geometry geometry, uint64_t tag, double x, double y, double z);
pick3d_geometry ball(double radius);
/* What is shown at this x and y of the world. */
pick3d_hit under(double x, double y);
/* From 0 to 1, and the same in each run. */
double random_number(void);

void run(const char *name, void (*test)(void));
#define RUN(test) run(#test, test)

void test_every_function(void);
void test_boundary(void);
void test_geometry(void);
void test_objects(void);
void test_edits(void);
void test_rays(void);
void test_snaps(void);
void test_selections(void);
void test_nearness(void);
void test_drags(void);
void test_baked(const char *baked_by_the_command);

#endif
