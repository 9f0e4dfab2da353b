"""The runtime on a Cortex-M with no operating system."""

import shutil
from pathlib import Path

import pytest
from consumers import BACKENDS
from support import run


@pytest.mark.matrix
def test_cortex_m_reads_from_flash_with_no_heap(project):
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
