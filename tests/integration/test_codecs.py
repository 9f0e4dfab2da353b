"""Which zlib or libzstd a program with COMPRESS links, and which library the generator loads."""

import shutil
from pathlib import Path

import pytest
from cross import MINGW, write_cross_file
from support import LAUNCH, run
from support.project import DUMP_ASSETS, Project

FILES = {"a": b"text " * 100}
LIBRARIES = {"gzip": "z", "zstd": "zstd"}
PACKAGES = {"gzip": "ZLIB", "zstd": "zstd"}
APP = "add_executable(app main.cpp)\nembed_resources(app NAME assets PATTERNS a COMPRESS {})\n"

each_codec = pytest.mark.parametrize("codec", LIBRARIES)


def system_library(name):
    return Path(run("c++", f"-print-file-name={name}").strip()).resolve()


def install_copy(prefix, codec, *extensions):
    """A prefix as the codec's own Makefile installs it."""
    for folder in ("lib", "include"):
        (prefix / folder).mkdir(parents=True)
    for extension in extensions:
        name = f"lib{LIBRARIES[codec]}.{extension}"
        shutil.copy(system_library(name), prefix / "lib" / name)
    for header in ("zlib.h", "zconf.h", "zstd.h", "zstd_errors.h"):
        shutil.copy(f"/usr/include/{header}", prefix / "include")
    return prefix


def link_line(project, target="app"):
    return project.command("ninja", "-C", project.build_dir, "-t", "commands", "-s", target)


def check_runs_without_a_shared_codec(project):
    project.build()
    assert project.contents() == FILES
    assert "libz" not in run("readelf", "--dynamic", project.program())


def test_static_reaches_the_codecs_of_a_library(project):
    project.write({**FILES, "main.cpp": DUMP_ASSETS.replace('"assets.', '"art/assets.')})
    project.cmake("""add_library(art STATIC)
embed_resources(art NAME assets PUBLIC PATTERNS a COMPRESS gzip)
embed_resources(art NAME other PATTERNS a COMPRESS zstd)
add_executable(app main.cpp)
target_link_libraries(app art -static)""")
    check_runs_without_a_shared_codec(project)
    assert " -lz " in link_line(project) and " -lzstd" in link_line(project)


@each_codec
@pytest.mark.parametrize("tools", [None, pytest.param("oldest", marks=pytest.mark.matrix)])
def test_the_packages_usual_variables_are_obeyed(tmp_path, codec, tools):
    project = Project(tmp_path, tools=tools).write(FILES).app(f"PATTERNS a COMPRESS {codec}")
    prefix = install_copy(tmp_path / "own", codec, "a", "so")
    package = PACKAGES[codec]
    project.configure(f"-D{package}_ROOT={prefix}", f"-D{package}_USE_STATIC_LIBS=ON")
    assert f"{prefix}/lib/lib{LIBRARIES[codec]}.a" in link_line(project)


OWN = """add_library(own STATIC IMPORTED GLOBAL)
set_property(TARGET own PROPERTY IMPORTED_LOCATION {prefix}/lib/lib{library}.a)
target_include_directories(own INTERFACE {prefix}/include)
add_library({name} ALIAS own)
"""
LOCAL = """add_library({name} STATIC IMPORTED)
set_property(TARGET {name} PROPERTY IMPORTED_LOCATION {prefix}/lib/lib{library}.a)
target_include_directories({name} INTERFACE {prefix}/include)
"""


@pytest.mark.parametrize(
    ("codec", "name", "top", "below"),
    [
        ("gzip", "ZLIB::ZLIB", OWN + "add_subdirectory(app)", "{app}"),
        ("gzip", "ZLIB::ZLIB", "add_subdirectory(app)\n" + OWN, "{app}"),
        ("gzip", "ZLIB::ZLIB", "add_subdirectory(app)\n" + LOCAL, "{app}"),
        ("gzip", "ZLIB::ZLIB", "add_subdirectory(app)", "{app}" + LOCAL),
        ("zstd", "libzstd_static", "add_subdirectory(app)\n" + OWN, "{app}"),
    ],
    ids=["before", "after", "imported-above", "imported-beside", "zstd"],
)
def test_the_projects_own_target_is_used_wherever_it_is_defined(project, codec, name, top, below):
    prefix = install_copy(project.source / "own", codec, "a")
    values = {"prefix": prefix, "library": LIBRARIES[codec], "name": name, "app": APP.format(codec)}
    project.write({"app/a": "a", "app/main.cpp": "", "app/CMakeLists.txt": below.format(**values)})
    project.cmake(top.format(**values)).configure()
    line = link_line(project, "app/app")
    assert f"own/lib/lib{LIBRARIES[codec]}.a" in line
    assert " -lz" not in line and ".so" not in line
    assert f"{prefix}/include" in (project.build_dir / "build.ninja").read_text()


def test_a_shared_library_takes_the_shared_one_of_zlibs_own_two_targets(project):
    """Its static one is not position-independent."""
    project.write({**FILES, "z.cpp": ""}).cmake("""add_library(zlib SHARED z.cpp)
add_library(zlibstatic STATIC z.cpp)
add_library(art SHARED)
add_executable(app z.cpp)
add_executable(linked z.cpp)
target_link_libraries(linked zlib)
foreach(target art app linked)
  embed_resources(${target} PATTERNS a COMPRESS gzip)
endforeach()""").configure()
    for target, is_static in ("libart.so", False), ("app", True), ("linked", False):
        line = link_line(project, target)
        assert ("libzlibstatic.a" in line, "libzlib.so" in line) == (is_static, not is_static)


def test_a_target_that_is_no_library_is_not_taken_for_the_codec(project):
    """ExternalProject_Add() makes such targets."""
    project.write({**FILES, "main.cpp": ""})
    project.cmake(APP.format("zstd") + "add_custom_target(libzstd)").configure()
    assert " -lzstd" in link_line(project)


def test_of_two_targets_the_one_that_is_linked_already_is_used(project):
    project.write({**FILES, "main.cpp": DUMP_ASSETS}).cmake(
        APP.format("zstd") + "find_package(zstd)\ntarget_link_libraries(app zstd::libzstd_static)"
    )
    check_runs_without_a_shared_codec(project)
    assert "libzstd.so" not in link_line(project)


@pytest.mark.parametrize("codec", ["gzip", pytest.param("zstd", marks=pytest.mark.matrix)])
def test_advice_suits_the_machine_that_lacks_the_codec(project, codec):
    project.write(FILES).app(f"PATTERNS a COMPRESS {codec}")
    hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("LIBRARY", "PACKAGE")]
    hidden.append(f"-DCMAKE_FIND_ROOT_PATH={project.source}")
    assert "sudo apt install" in project.configure(*hidden, fails=True)
    shutil.rmtree(project.build_dir)
    cross = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=riscv64"]
    advice = " ".join(project.configure(*hidden, *cross, fails=True).split())
    assert "built for the target, Linux riscv64" in advice and f"{PACKAGES[codec]}_ROOT" in advice
    assert "apt install" not in advice


@pytest.mark.parametrize(
    "way",
    [
        "-Dcpp_link_args=-static",
        *(pytest.param(way, marks=pytest.mark.matrix) for way in ("own", "-Dprefer_static=true")),
    ],
)
def test_meson_adds_no_shared_codec_to_a_static_one(tmp_path, way):
    project = Project(tmp_path, "meson").write(FILES).app("PATTERNS a COMPRESS gzip")
    if way == "own":
        prefix = install_copy(tmp_path / "own", "gzip", "a")
        project.meson(f"""own = meson.get_compiler('cpp').find_library('z', dirs: '{prefix}/lib')
executable('app', 'main.cpp', embed_resources.process('assets.embed'),
  dependencies: [own, dependency('embedfs')])""")
    else:
        project.configure(way)
    check_runs_without_a_shared_codec(project)


def test_the_environment_names_the_generators_library(project, tmp_path):
    project.write(FILES)
    command = [LAUNCH, "generate", "--output-dir", "../out", "PATTERNS", "a", "COMPRESS", "zstd"]
    for wrong in (tmp_path / "none.so", system_library("libz.so")):
        project.env["EMBEDFS_LIBZSTD"] = str(wrong)
        complaint = project.command(*command, cwd=project.source, fails=True)
        assert f"cannot use {wrong}, which EMBEDFS_LIBZSTD names" in complaint
    project.env["EMBEDFS_LIBZSTD"] = shutil.copy(system_library("libzstd.so"), f"{tmp_path}/any")
    project.command(*command, cwd=project.source)
    assert " zstd " in run(LAUNCH, "list", tmp_path / "out/assets.embed.state/image")


@pytest.mark.matrix
def test_meson_says_that_a_cross_build_needs_the_targets_codec(tmp_path):
    project = Project(tmp_path, "meson").write(FILES).app("PATTERNS a COMPRESS gzip")
    project.configure(write_cross_file(project, "windows", "x86_64", MINGW))
    assert "COMPRESS gzip needs zlib for the target" in project.build(fails=True)


def test_users_of_a_library_need_not_have_the_target_that_it_was_built_with(project, tmp_path):
    """The project compiles its own zlib, and neither installs nor exports it."""
    prefix = install_copy(tmp_path / "own", "gzip")
    project.write({**FILES, "z.cpp": ""}).cmake(f"""add_library(art STATIC)
embed_resources(art NAME assets PATTERNS a COMPRESS gzip)
add_library(zlibstatic STATIC z.cpp)
target_include_directories(zlibstatic INTERFACE {prefix}/include)
add_executable(app z.cpp)
target_link_libraries(app art)
install(TARGETS art EXPORT art)
install(EXPORT art DESTINATION lib)
export(EXPORT art FILE art.cmake)""").configure()
    assert "libzlibstatic.a" in link_line(project)
    project.build("art")
    project.command("cmake", "--install", project.build_dir, "--prefix", tmp_path / "prefix")
    for number, folder in enumerate([project.build_dir, tmp_path / "prefix/lib"]):
        user = Project(tmp_path / str(number)).write({"main.cpp": ""})
        body = "add_executable(app main.cpp)\ntarget_link_libraries(app art)"
        user.cmake(body, way_in=f"include({folder}/art.cmake)").configure()
        assert link_line(user).split().count("-lz") == 1
