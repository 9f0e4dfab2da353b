cmake_minimum_required(VERSION 3.21)
project(plain_c C)

if(NOT COMMAND embed_resources)
  add_subdirectory(../.. embedfs)
endif()

add_executable(plain_c main.c)
embed_resources(plain_c NAME assets PATTERNS assets)
