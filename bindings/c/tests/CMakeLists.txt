cmake_minimum_required(VERSION 3.16)
project(pick3d_tests C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
find_package(pick3d 0.1 REQUIRED)
find_package(Threads REQUIRED)

set(LISTING "" CACHE FILEPATH "api/pick3d_c.txt")
add_custom_command(OUTPUT every_function.c
  COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/every_function.awk ${LISTING} > every_function.c
  DEPENDS every_function.awk ${LISTING})

file(GLOB sources *.c)
add_executable(tests ${sources} every_function.c)
target_include_directories(tests PRIVATE .)
target_link_libraries(tests pick3d::pick3d Threads::Threads m)
