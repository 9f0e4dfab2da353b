"""Sets up cross builds."""

MINGW = "x86_64-w64-mingw32-g++-posix"


def cross(system, compiler, *flags):
    """Options for a cross build. Nothing that it makes could be run by CMake."""
    return [
        f"-DCMAKE_SYSTEM_NAME={system}",
        f"-DCMAKE_CXX_COMPILER={compiler}",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        f"-DCMAKE_CXX_FLAGS={' '.join(flags)}",
    ]


def clang_cl(processor):
    """Options for a DLL with MSVC's ABI, which needs no SDK."""
    return [
        *cross("Windows", "clang-cl-14", f"--target={processor}-pc-windows-msvc /W4 /WX /Zl"),
        *("-DCMAKE_LINKER=lld-link-14", "-DCMAKE_AR=llvm-lib-14", "-DCMAKE_RC_COMPILER=llvm-rc-14"),
        *("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_STANDARD_LIBRARIES="),
        "-DCMAKE_SHARED_LINKER_FLAGS=/noentry /nodefaultlib /manifest:no /WX"
        + (" /safeseh" if processor == "i686" else ""),
    ]


def write_cross_file(project, system, processor, compiler):
    """Gives the option that makes Meson use it."""
    machine = f"""[binaries]
cpp = '{compiler}'
ar = '{compiler.partition("g++")[0]}ar'
[built-in options]
cpp_link_args = ['-static']
[host_machine]
system = '{system}'
cpu_family = '{processor}'
cpu = '{processor}'
endian = '{"big" if processor == "s390x" else "little"}'
"""
    project.write({"cross.ini": machine})
    return f"--cross-file={project.source}/cross.ini"
