cmake_minimum_required(VERSION 3.16)
project(pick3d_examples C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(pick3d 0.1 REQUIRED)

add_executable(editor editor.c)
target_link_libraries(editor pick3d::pick3d)

add_executable(opengl opengl.cpp)
target_link_libraries(opengl pick3d::pick3d_static)
