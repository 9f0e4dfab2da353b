cmake_minimum_required(VERSION 3.21)
project(hello CXX)

add_subdirectory(../.. embedfs)

add_executable(hello main.cpp)
embed_resources(hello NAME assets PATTERNS assets EXCLUDE assets/drafts)
