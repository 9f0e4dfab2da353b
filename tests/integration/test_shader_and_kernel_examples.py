"""examples/shaders and examples/native_kernels."""

import platform
import re
import shutil

import pytest
from support import ROOT, run


def copy_example(project, name):
    shutil.copytree(ROOT / "examples" / name, project.source, dirs_exist_ok=True)
    edit(project, "CMakeLists.txt", "../..", f'"{ROOT}"')


def edit(project, name, old, new):
    text = (project.source / name).read_text()
    assert old in text
    project.write({name: text.replace(old, new)})


def checked_kernels(output):
    names = re.findall(r"^(\w+) .* result checked$", output, re.MULTILINE)
    assert re.search(
        rf"^picked {names[-1]}: \d+\.\dx the speed of plain C\+\+$", output, re.MULTILINE
    )
    return names


def test_editing_a_shader_refreshes_the_program_in_one_build(project):
    copy_example(project, "shaders")
    project.build()
    output = project.run("shaders")
    for line in ("vertex stage, entry point main", "binding 1: albedo", "work group 16x16x1"):
        assert line in output
    assert project.steps() == set()

    edit(project, "shaders/tiles.glsl", "16", "8")
    assert project.steps() == {"embed", "link"}
    assert "work group 8x8x1" in project.run("shaders")
    edit(project, "shaders/triangle.frag", "albedo", "diffuse")
    assert project.steps() == {"embed", "link"}
    assert "binding 1: diffuse" in project.run("shaders")


def test_kernels_are_checked_against_plain_code(project):
    copy_example(project, "native_kernels")
    project.build()
    assert checked_kernels(project.run("native_kernels"))[1] in ("sse2", "neon")

    edit(project, "kernel.c", "sum = 0", "sum = 1")
    project.build()
    assert "scalar gives a wrong result" in project.run("native_kernels", fails=True)
    edit(project, "kernel.c", "uint32_t sum", "static uint32_t sum")
    assert "a kernel can have no writable data" in project.build(fails=True)


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("processor", "cpus"),
    [
        ("x86_64", {"Nehalem": ["scalar", "sse2"], "max": ["scalar", "sse2", "avx2"]}),
        ("aarch64", {"cortex-a53": ["scalar", "neon"]}),
    ],
)
def test_kernels_are_picked_by_cpu_and_never_writable(project, processor, cpus):
    copy_example(project, "native_kernels")
    triple = f"{processor}-linux-gnu"
    project.configure(
        "-DCMAKE_SYSTEM_NAME=Linux",
        f"-DCMAKE_SYSTEM_PROCESSOR={processor}",
        f"-DCMAKE_C_COMPILER={triple}-gcc",
        f"-DCMAKE_CXX_COMPILER={triple}-g++",
    )
    project.build()
    libraries = "/" if processor == platform.machine() else f"/usr/{triple}"
    log = project.build_dir / "calls.log"
    for cpu, kernels in cpus.items():
        emulator = [f"qemu-{processor}", "-L", libraries, "-cpu", cpu, "-strace", "-D", log]
        assert checked_kernels(run(*emulator, project.program("native_kernels"))) == kernels
        grants = re.findall(r"mprotect\(.*,(.*PROT_EXEC.*)\) = 0", log.read_text())
        assert grants == ["PROT_EXEC|PROT_READ"] * len(kernels)
