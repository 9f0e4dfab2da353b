embedfs_add_test(http_test file_server_test.cpp encodings_test.cpp options_test.cpp overlay_test.cpp parsers_test.cpp routing_test.cpp)

embedfs_conformance_tree(http tree)
embed_resources(
  http_test
  NAME corpus
  BASE_DIR ${tree}
  PATTERNS private.txt site site/.well-known
)

# A small site whose text is worth compressing.
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
string(REPEAT "<p>The same words, over and over.</p>\n" 200 prose)
foreach(
  name
  index.html
  404.html
  assets/app-1f2e.js
  assets/deep/font.css
  unnamed
)
  file(CONFIGURE OUTPUT ${site}/${name} CONTENT "<!-- ${name} -->${prose}")
endforeach()
file(CONFIGURE OUTPUT ${site}/folder/tiny.txt CONTENT "x")
embed_resources(http_test NAME site BASE_DIR ${site} PATTERNS * PRECOMPRESS gzip br zstd)
embed_resources(http_test NAME packed BASE_DIR ${site} PATTERNS * COMPRESS gzip)

# The core must build with no exceptions, no RTTI and no other library.
add_library(http_without_exceptions OBJECT without_exceptions.cpp)
target_link_libraries(http_without_exceptions PRIVATE embedfs::runtime)
target_compile_options(http_without_exceptions PRIVATE -fno-exceptions -fno-rtti)
