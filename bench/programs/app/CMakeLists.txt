# One program, with TREE/assets embedded by TOOL: embedfs, qt or table. OPTIONS go to that tool.
cmake_minimum_required(VERSION 3.21)
project(app CXX)
set(CMAKE_CXX_STANDARD 17)

add_executable(app main.cpp load_${TOOL}.cpp)
# An `ld` in this folder picks the linker, so that changing it needs no second build tree.
target_link_options(app PRIVATE -B${CMAKE_CURRENT_BINARY_DIR}/linker)

# Sets `variable` to llvm-config's answer, as a list.
function(ask_llvm variable)
  execute_process(COMMAND llvm-config-14 ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

# Makes the program a large one. It links what a call of each LLVMInitializeAll...() would.
if(WITH_LLVM)
  ask_llvm(libraries --link-static --libfiles --system-libs all-targets)
  target_link_libraries(app PRIVATE ${libraries})
  ask_llvm(machines --targets-built)
  foreach(
    part
    IN
    ITEMS TargetInfo Target TargetMC AsmPrinter AsmParser Disassembler
  )
    foreach(machine IN LISTS machines)
      target_link_options(app PRIVATE LINKER:--undefined=LLVMInitialize${machine}${part})
    endforeach()
  endforeach()
endif()

if(TOOL STREQUAL "embedfs")
  include(../use_embedfs.cmake)
  embed_resources(app NAME assets BASE_DIR ${TREE} PATTERNS assets ${OPTIONS})
  foreach(set IN LISTS MORE_SETS)
    embed_resources(app NAME ${set} BASE_DIR ${TREE} PATTERNS ${set})
  endforeach()
elseif(TOOL STREQUAL "qt")
  find_package(Qt6 REQUIRED COMPONENTS Core)
  qt6_add_big_resources(resources ${LIST} OPTIONS ${OPTIONS})
  target_sources(app PRIVATE ${resources})
  target_link_libraries(app PRIVATE Qt6::Core)
else()
  # Only this source needs a compiler that has #embed. The link stays the same as the others'.
  add_custom_command(
    OUTPUT table.o
    COMMAND
      ${TABLE_COMPILER} ${OPTIONS} -O2 -fPIE -I${CMAKE_CURRENT_SOURCE_DIR} -MD -MF table.d -c
      ${LIST} -o table.o
    DEPENDS ${LIST}
    DEPFILE table.d
    VERBATIM
  )
  target_sources(app PRIVATE table.o)
endif()
