# What the generator needs to know of the toolchain.

# Sets `variable` to lines of a request.
function(_embedfs_toolchain_options target variable)
  if(APPLE)
    set(format macho)
  elseif(WIN32 OR CYGWIN)
    set(format coff)
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT EMSCRIPTEN)
    set(format elf)
  else()
    set(format other)
  endif()
  # The target's language is not chosen yet, but a toolchain's two compilers agree on these.
  set(language C)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(language CXX)
  endif()
  set(compiler other)
  if(CMAKE_${language}_COMPILER_ID MATCHES "GNU|Clang|LLVM")
    set(compiler gnu)
  endif()
  set(machine "")
  if(MSVC)
    set(machine "${CMAKE_${language}_COMPILER_ARCHITECTURE_ID}")
  endif()
  set(flags_property "_EMBEDFS_FLAGS$<MAKE_C_IDENTIFIER:_$<UPPER_CASE:$<CONFIG>>>")
  _embedfs_language_option(${target} language_option)
  string(
    CONCAT options
    "${language_option}"
    "--object-format=${format}\n--compiler=${compiler}\n--msvc-machine=${machine}\n"
    "--compile-command=$<TARGET_PROPERTY:${target},_EMBEDFS_COMPILE_COMMAND>\n"
    "--directory-flags=$<TARGET_PROPERTY:${target},${flags_property}>\n"
    "--compile-flags=$<TARGET_PROPERTY:${target},COMPILE_FLAGS>\n"
    "--compile-options=$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>\n"
  )
  set(${variable} "${options}" PARENT_SCOPE)
endfunction()

# Records how the target's directory compiles, for the generator to make the probe with. A project
# may set its flags at any point, so this waits for the end of configuration.
function(_embedfs_record_compile_commands target)
  get_target_property(directory ${target} SOURCE_DIR)
  get_target_property(language ${target} _EMBEDFS_LANGUAGE)
  _embedfs_source_extension(${target} extension)
  foreach(
    name
    COMPILE_OBJECT
    COMPILER
    COMPILER_ARG1
    COMPILER_TARGET
    COMPILE_OPTIONS_TARGET
    FLAGS
  )
    get_directory_property(${name} DIRECTORY "${directory}" DEFINITION CMAKE_${language}_${name})
  endforeach()
  set(compiler "\"${COMPILER}\" ${COMPILER_ARG1}")
  if(COMPILER_TARGET AND COMPILE_OPTIONS_TARGET)
    string(APPEND compiler " ${COMPILE_OPTIONS_TARGET}${COMPILER_TARGET}")
  endif()
  _embedfs_no_lto_options(${target} no_lto)
  list(JOIN no_lto " " no_lto)

  string(REGEX REPLACE "<(DEFINES|INCLUDES|TARGET_COMPILE_PDB)>" "" rule "${COMPILE_OBJECT}")
  string(REPLACE "<CMAKE_${language}_COMPILER>" "${compiler}" rule "${rule}")
  set(probe "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe.${extension}")
  string(REPLACE "<SOURCE>" "\"${probe}\"" rule "${rule}")
  string(REPLACE "<FLAGS>" "<FLAGS> ${no_lto}" rule "${rule}")
  set_property(TARGET ${target} PROPERTY _EMBEDFS_COMPILE_COMMAND "${rule}")

  get_directory_property(build_type DIRECTORY "${directory}" DEFINITION CMAKE_BUILD_TYPE)
  foreach(configuration IN ITEMS "${build_type}" LISTS CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${configuration}" name)
    get_directory_property(more DIRECTORY "${directory}" DEFINITION CMAKE_${language}_FLAGS_${name})
    string(MAKE_C_IDENTIFIER "_${name}" suffix) # a configuration may be called Debug-ASan
    set_property(TARGET ${target} PROPERTY _EMBEDFS_FLAGS${suffix} "${FLAGS} ${more}")
  endforeach()
endfunction()

# Sets `variable` to the options that turn link-time optimisation off for one of the target's files.
function(_embedfs_no_lto_options target variable)
  get_target_property(directory ${target} SOURCE_DIR)
  get_target_property(language ${target} _EMBEDFS_LANGUAGE)
  get_directory_property(compiler DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_ID)
  set(options "")
  if(compiler MATCHES "Clang|LLVM")
    # Clang refuses the last two features without LTO.
    set(options -fno-lto -fno-whole-program-vtables -fno-sanitize=cfi)
  elseif(compiler STREQUAL "GNU")
    set(options -fno-lto)
  endif()
  set(${variable} "${options}" PARENT_SCOPE)
endfunction()
