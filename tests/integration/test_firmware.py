"""The runtime on a Cortex-M with no operating system."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from consumers import BACKENDS
from plain_c import RUNTIME, generate_object
from support import ROOT, run

pytestmark = pytest.mark.matrix

M0 = ["-mcpu=cortex-m0plus", "-mthumb"]
GCC = ["arm-none-eabi-gcc", *M0]
GXX = ["arm-none-eabi-g++", *M0, "-std=c++17", "-fno-exceptions"]
PICO_SDK = "-O3 -ffunction-sections -fdata-sections -fno-unwind-tables"
PROGRAM = """#include "assets.embed.{header}"
const char* volatile name = "data/a";
int main(void) {{ return {text}[0]; }}
"""


def test_cortex_m_reads_from_external_flash_with_no_heap(project):
    shutil.copytree(Path(__file__).parent / "bare_metal", project.source, dirs_exist_ok=True)
    body = "add_executable(app main.cpp)\n"
    for name in BACKENDS:
        body += f"embed_resources(app NAME by_{name} BACKEND {name} PATTERNS data)\n"
    body += """set(machine -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16)
target_compile_options(app PRIVATE ${machine} -Os -fno-exceptions -fno-rtti -ffunction-sections)
target_link_options(app PRIVATE ${machine} --specs=nano.specs -nostartfiles
  -T${CMAKE_SOURCE_DIR}/board.ld LINKER:--gc-sections,--fatal-warnings)"""
    project.write({"data/a": "first ", "data/b": "second\n"}).cmake(body)
    project.configure(
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_CXX_COMPILER=arm-none-eabi-g++",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    )
    project.build()
    project.runner = ["qemu-arm"]
    assert project.run() == "first second\n" * 3
    data, bss = run("arm-none-eabi-size", project.program()).splitlines()[1].split()[1:3]
    assert (data, bss) == ("0", "0")

    project.configure("-DCMAKE_CXX_FLAGS=-DTRAP")
    project.build()
    trapped = subprocess.run(
        ["qemu-arm", project.program()], capture_output=True, cwd=project.source
    )
    assert trapped.returncode in (-signal.SIGILL, -signal.SIGTRAP)


def test_the_manual_shows_the_linker_script_that_is_tested():
    manual = (ROOT / "docs/firmware.md").read_text(encoding="utf-8")
    script = re.search(r"```ld\n(.*?)```", manual, re.DOTALL)[1]
    assert script in (Path(__file__).parent / "bare_metal/board.ld").read_text(encoding="utf-8")


def footprint(folder, command, program, *sources):
    (folder / program[0]).write_text(program[1])
    link = ["--specs=nosys.specs", "-Wl,--gc-sections", "-o", "app"]
    run(*command, RUNTIME, program[0], *sources, *link, cwd=folder)
    return size_of(folder / "app")


def size_of(program):
    """Flash and RAM in bytes, without the image."""
    text, data, bss = map(int, run("arm-none-eabi-size", program).split()[6:9])
    image = re.search(r"(\w+) \w embedfs_\w+_image0", run("arm-none-eabi-nm", "-S", program))
    return text + data - (int(image[1], 16) if image else 0), data + bss


@pytest.mark.parametrize("flags", ["-Os", "-Os --specs=nano.specs", PICO_SDK])
@pytest.mark.parametrize(
    ("compiler", "language", "header", "call", "source"),
    [
        (GXX, "cpp", "hpp", "embedded::assets().read_file(name).value()", "assets.embed.cpp"),
        (GCC, "c", "h", "embedded_assets_read(name, NULL)", "assets.embed.c"),
    ],
    ids=["c++", "c"],
)
def test_one_read_costs_little_flash_and_no_ram(
    project, flags, compiler, language, header, call, source
):
    folder = project.write({"data/a": "text"}).source
    generate_object(folder, GCC, *(["--language=c"] if language == "c" else []), "PATTERNS", "data")
    (flash_before, ram_before), (flash, ram) = (
        footprint(
            folder,
            [*compiler, *flags.split()],
            (f"main.{language}", PROGRAM.format(header=header, text=text)),
            *sources,
        )
        for text, sources in [("name", []), (call, [source, "assets.embed.o"])]
    )
    assert 0 < flash - flash_before < 1500
    assert ram == ram_before


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_c_project_adds_little_flash_and_no_ram(project, backend):
    body = f"""add_compile_options({" ".join(M0)} -Os)
add_link_options({" ".join(M0)} --specs=nosys.specs LINKER:--gc-sections)
foreach(name before after)
  add_executable(${{name}} ${{name}}.c)
  embed_resources(${{name}} NAME assets BACKEND {backend} PATTERNS data)
endforeach()"""
    reads = {"before.c": "name", "after.c": "embedded_assets_read(name, NULL)"}
    project.write({name: PROGRAM.format(header="h", text=text) for name, text in reads.items()})
    project.write({"data/a": "text"}).cmake(body, languages="C")
    project.configure(
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_C_COMPILER=arm-none-eabi-gcc",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    )
    project.build()
    (flash_before, ram_before), (flash, ram) = (
        size_of(project.program(name)) for name in ("before", "after")
    )
    assert 0 < flash - flash_before < 1500
    assert ram == ram_before


@pytest.mark.parametrize(("codec", "prefix"), [("gzip", "inflate"), ("zstd", "ZSTD_")])
def test_compress_needs_only_the_codec_and_malloc(project, codec, prefix):
    folder = project.write({"data/a": "text" * 100}).source
    generate_object(folder, GCC, "COMPRESS", codec, "PATTERNS", "data")
    for header in ("zlib.h", "zconf.h", "zstd.h", "zstd_errors.h"):
        shutil.copy(f"/usr/include/{header}", folder)
    run(
        *GXX,
        "-Os",
        "-Wall",
        "-Werror",
        RUNTIME,
        "-I.",
        "-c",
        "assets.embed.cpp",
        "-o",
        "set.o",
        cwd=folder,
    )
    needed = run("arm-none-eabi-nm", "--undefined-only", "--format=just-symbols", folder / "set.o")
    others = {name for name in needed.split() if not name.startswith((prefix, "embedfs_", "mem"))}
    assert others == {"malloc", "free"}
