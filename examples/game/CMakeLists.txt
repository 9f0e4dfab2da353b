cmake_minimum_required(VERSION 3.21)
project(game CXX)

if(NOT COMMAND embed_resources)
  add_subdirectory(../.. embedfs)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf glesv2)
find_file(GAME_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)

add_executable(game main.cpp)
target_link_libraries(game PRIVATE PkgConfig::SDL)
embed_resources(game PATTERNS assets FILE ${GAME_FONT} AS font.ttf LIVE $<CONFIG:Debug>)
