include(trees.cmake)

embedfs_conformance_tree(fs corpus)
set(names "${CMAKE_CURRENT_BINARY_DIR}/names")
set(texts "${CMAKE_CURRENT_BINARY_DIR}/texts")
file(REMOVE_RECURSE "${names}" "${texts}")
write_names("${names}")
write_texts("${texts}")

file(READ ../conformance/fs.json json)
string(JSON count LENGTH "${json}" patterns)
foreach(number RANGE 1 ${count})
  math(EXPR index "${number} - 1")
  string(JSON pattern GET "${json}" patterns ${index})
  list(APPEND patterns "${pattern}")
endforeach()

embedfs_add_test(
  runtime_test
  compress_test.cpp
  conformance_test.cpp
  core_test.cpp
  extract_test.cpp
  folding_disk.cpp
  glob_test.cpp
  overlay_model_test.cpp
  overlay_test.cpp
  temp_file_test.cpp
)
target_link_options(runtime_test PRIVATE LINKER:--wrap=fstatat64,--wrap=openat,--wrap=openat64)
embed_resources(runtime_test NAME corpus BASE_DIR "${corpus}" PATTERNS ${patterns})
embed_resources(runtime_test NAME corpus_zstd BASE_DIR "${corpus}" PATTERNS ${patterns} COMPRESS zstd)
string(REPEAT "a/" 60 deep)
embed_resources(runtime_test NAME names BASE_DIR "${names}" PATTERNS all:* FILE "${texts}/empty" AS hard/${deep}end)
embed_resources(runtime_test NAME paged BASE_DIR "${texts}" PATTERNS * ALIGN 4096)
foreach(codec gzip zstd)
  embed_resources(runtime_test NAME texts_${codec} BASE_DIR "${texts}" PATTERNS * ALIGN 4096 COMPRESS ${codec})
endforeach()

# What temp_file hands to other libraries.
find_package(SQLite3 REQUIRED)
target_link_libraries(runtime_test PRIVATE SQLite::SQLite3 ${CMAKE_DL_LIBS})
set(database "${CMAKE_CURRENT_BINARY_DIR}/planets.db")
write_database("${database}")
set(libraries FILE "${database}" AS planets.db)
foreach(number 1 2)
  add_library(plugin${number} MODULE plugin.cpp)
  target_compile_definitions(plugin${number} PRIVATE NUMBER=${number})
  list(APPEND libraries FILE $<TARGET_FILE:plugin${number}> AS ${number}/plugin.so)
endforeach()
embed_resources(runtime_test NAME libraries ${libraries} DEPENDS plugin1 plugin2)

embedfs_add_test(runtime_threads_test threads_test.cpp SANITIZE thread)
embed_resources(runtime_threads_test NAME raced BASE_DIR "${texts}" PATTERNS * COMPRESS zstd)
