# Gives the targets pick3d::pick3d, which is the shared library, and pick3d::pick3d_static.
if(TARGET pick3d::pick3d)
  return()
endif()
get_filename_component(_pick3d_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(pick3d::pick3d SHARED IMPORTED)
set_target_properties(pick3d::pick3d PROPERTIES
  IMPORTED_LOCATION "${_pick3d_prefix}/lib/@SONAME@"
  IMPORTED_SONAME "@SONAME@"
  INTERFACE_INCLUDE_DIRECTORIES "${_pick3d_prefix}/include")

string(REPLACE " " ";" _pick3d_libraries "@LIBRARIES@")
add_library(pick3d::pick3d_static STATIC IMPORTED)
set_target_properties(pick3d::pick3d_static PROPERTIES
  IMPORTED_LOCATION "${_pick3d_prefix}/lib/libpick3d.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_pick3d_prefix}/include"
  INTERFACE_LINK_LIBRARIES "${_pick3d_libraries}")

unset(_pick3d_prefix)
unset(_pick3d_libraries)
