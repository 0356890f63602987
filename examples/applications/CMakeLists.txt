# A project of its own, built against an installed polygpu. Run its programs in this folder, where
# their kernels are.
cmake_minimum_required(VERSION 3.16)
project(applications C)
find_package(polygpu 1.0 REQUIRED)

add_executable(edges edges_main.c edges.c)
target_link_libraries(edges polygpu::polygpu)

add_executable(nbody nbody_main.c nbody.c)
target_link_libraries(nbody polygpu::static)

add_executable(tests tests.c edges.c nbody.c)
target_link_libraries(tests polygpu::mock cmocka)
enable_testing()
add_test(NAME tests COMMAND tests WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
