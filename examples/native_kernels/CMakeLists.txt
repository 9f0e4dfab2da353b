cmake_minimum_required(VERSION 3.21)
project(native_kernels C CXX)

add_subdirectory(../.. embedfs)

set(code "${CMAKE_CURRENT_BINARY_DIR}/code")
file(MAKE_DIRECTORY "${code}")

# Compiles kernel.c with the given flags, and reduces it to the bare machine code in code/<name>.
function(add_kernel name)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/kernel.ld")
  add_executable(kernel_${name} kernel.c)
  target_compile_options(
    kernel_${name}
    PRIVATE -O3 -fPIC -ffreestanding -ffunction-sections -fno-stack-protector ${ARGN}
  )
  target_link_options(
    kernel_${name}
    PRIVATE -nostdlib -static "LINKER:-T,${script},-z,max-page-size=${page},--build-id=none"
  )
  set_target_properties(kernel_${name} PROPERTIES LINK_DEPENDS "${script}")
  add_custom_command(
    OUTPUT "${code}/${name}"
    COMMAND "${CMAKE_OBJCOPY}" -O binary "$<TARGET_FILE:kernel_${name}>" "${code}/${name}"
    DEPENDS kernel_${name}
    VERBATIM
  )
  set(kernels ${kernels} "${code}/${name}" PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(page 4096)
  add_kernel(sse2 -msse2)
  add_kernel(avx2 -mavx2)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(page 65536) # the largest that Linux on Arm may use
  add_kernel(neon -march=armv8-a+simd)
else()
  message(FATAL_ERROR "This example is for Linux on x86-64 or AArch64")
endif()
add_kernel(scalar -mgeneral-regs-only)

add_executable(native_kernels main.cpp)
target_compile_options(native_kernels PRIVATE -O2) # a fair baseline in any build type
embed_resources(
  native_kernels
  NAME kernels
  BASE_DIR "${code}"
  PATTERNS *
  ALIGN ${page}
  DEPENDS ${kernels}
)
