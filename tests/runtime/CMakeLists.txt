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

embedfs_add_test(runtime_threads_test threads_test.cpp SANITIZE thread)
embed_resources(runtime_threads_test NAME raced BASE_DIR "${texts}" PATTERNS * COMPRESS zstd)
