"""Inputs that the build makes are never one build behind."""

import pytest
from support.project import EVERY_VERSION, SYSTEMS, Project

GENERATED = """\
add_executable(app main.cpp)
add_custom_command(
  OUTPUT made.txt
  COMMAND ${CMAKE_COMMAND} -E sleep 0.2
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/input.txt made.txt
  DEPENDS input.txt)
embed_resources(app NAME assets BASE_DIR ${CMAKE_CURRENT_BINARY_DIR} PATTERNS made.txt
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/made.txt)
"""


@pytest.mark.parametrize(("system", "tools"), [c for c in EVERY_VERSION if "meson" not in str(c)])
def test_a_generated_file(tmp_path, system, tools):
    project = Project(tmp_path, system, tools).app("").cmake(GENERATED)
    for text in ("one", "two"):
        project.write({"input.txt": text}).build()
        assert project.contents() == {"made.txt": text.encode()}
        assert project.steps() == set()


BUNDLER = """\
file(READ ${SOURCE}/input.txt text)
string(MD5 hash "${text}")
if(NOT EXISTS dist/${hash}.js)
  execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 0.2)
  file(REMOVE_RECURSE dist)
  file(WRITE dist/${hash}.js "${text}")
endif()
"""
RUN_BUNDLER = (
    "COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_SOURCE_DIR} -P ${CMAKE_SOURCE_DIR}/bundle.cmake"
)
RECIPES = {
    "stamp": (
        "${CMAKE_BINARY_DIR}/dist.stamp",
        f"add_custom_command(OUTPUT dist.stamp {RUN_BUNDLER}\n"
        "  COMMAND ${CMAKE_COMMAND} -E touch dist.stamp DEPENDS input.txt)",
    ),
    "target": ("bundle", f"add_custom_target(bundle {RUN_BUNDLER})"),
    "expression": ("$<1:bundle>", f"add_custom_target(bundle {RUN_BUNDLER})"),
    "interface": (
        "RESOURCES",
        f"add_custom_target(bundle {RUN_BUNDLER})\n"
        "add_library(RESOURCES INTERFACE)\nadd_dependencies(RESOURCES bundle)",
    ),
    "linked interface": (
        "",
        f"add_custom_target(bundle-embedfs {RUN_BUNDLER})\nadd_library(web INTERFACE)\n"
        "add_dependencies(web bundle-embedfs)\ntarget_link_libraries(app PRIVATE web)",
    ),
    "add_dependencies": (
        "",
        f"add_custom_target(bundle {RUN_BUNDLER})\nadd_dependencies(app bundle)",
    ),
}


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("system", SYSTEMS[:3])
def test_a_bundlers_folder(tmp_path, system, recipe):
    depends, rule = RECIPES[recipe]
    project = Project(tmp_path, system).app("").write({"bundle.cmake": BUNDLER})
    project.cmake(
        "add_executable(app main.cpp)\n"
        "embed_resources(app NAME assets BASE_DIR ${CMAKE_BINARY_DIR}/dist PATTERNS all:** "
        f"{depends and 'DEPENDS'} {depends})\n{rule}"
    )
    seen = set()
    for text in ("one", "two", "three"):
        project.write({"input.txt": text}).build()
        ((name, content),) = project.contents().items()
        assert content == text.encode() and name not in seen
        seen.add(name)
        assert project.steps() == set()


@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_a_step_whose_output_is_a_directory(tmp_path, system):
    project = Project(tmp_path, system).app("").write({"make.sh": "mkdir -p $2; cp $1 $2/x"})
    if system == "meson":
        project.meson(
            "site = custom_target(input: ['make.sh', 'in'], output: 'site',\n"
            "  command: ['sh', '@INPUT@', '@OUTPUT@'])\n"
            "executable('app', 'main.cpp', dependencies: dependency('embedfs'), sources:\n"
            "  custom_target(output: ['assets.embed.hpp', 'assets.embed.cpp', 'assets.embed.o'],\n"
            "    depfile: 'assets.embed.d', depends: site, command: [\n"
            "    embedfs.get_variable('embed_command'),\n"
            "    'BASE_DIR', site.full_path(), 'PATTERNS', '*']))"
        )
    else:
        project.cmake(
            "add_custom_command(OUTPUT site DEPENDS in\n"
            "  COMMAND sh ${CMAKE_SOURCE_DIR}/make.sh ${CMAKE_SOURCE_DIR}/in site)\n"
            "add_executable(app main.cpp)\n"
            "embed_resources(app NAME assets BASE_DIR ${CMAKE_BINARY_DIR}/site PATTERNS *\n"
            "  DEPENDS site)"
        )
    for text in (b"1", b"2", b"3"):
        project.write({"in": text}).build()
        assert project.contents() == {"x": text}


def test_add_dependencies_before_the_call_counts_too(project):
    project.app("").write({"dist/a": "old"}).cmake(
        "add_executable(app main.cpp)\n"
        "add_custom_target(gen COMMAND sleep 0.2 COMMAND cp -p in dist/a\n"
        "  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})\n"
        "add_dependencies(app gen)\nembed_resources(app NAME assets PATTERNS dist)"
    )
    for text in (b"1", b"2"):
        project.write({"in": text}).build("app")
        assert project.contents() == {"dist/a": text}


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_a_target_named_in_any_expression_is_built_first(tmp_path, system):
    kinds = {"objects": "OBJECT", "listed": "OBJECT", "chosen": "MODULE", "folder": "MODULE"}
    kinds.update(computed="STATIC", part_two="STATIC")
    project = (
        Project(tmp_path, system)
        .app("")
        .cmake(
            """add_executable(app main.cpp)
embed_resources(app NAME assets
  FILE $<TARGET_OBJECTS:objects> AS objects
  FILE $<TARGET_FILE:$<IF:$<BOOL:1>,chosen,folder>> AS chosen
  FILE $<TARGET_FILE:$<TARGET_PROPERTY:app,PART>> AS computed
  FILE ${CMAKE_BINARY_DIR}/CMakeFiles/listed.dir/listed.cpp.o AS listed DEPENDS listed
  FILE $<TARGET_FILE:part_$<LOWER_CASE:TWO>> AS joined
  OPTIONAL $<$<TARGET_EXISTS:none>:$<TARGET_FILE_NAME:$<TARGET_PROPERTY:none,PART>>>
  FROM $<TARGET_FILE_DIR:folder> PATTERNS libfolder.so)
set_property(TARGET app PROPERTY PART computed)
"""
            + "".join(f"add_library({name} {kind} {name}.cpp)\n" for name, kind in kinds.items())
        )
    )
    for text in ("edition one", "edition two"):
        project.write({f"{name}.cpp": f'const char* f() {{ return "{text}"; }}' for name in kinds})
        project.build("app")
        assert [text.encode() in data for data in project.contents().values()] == [True] * 6
        assert project.steps() == set()


def test_naming_a_target_that_needs_ours_is_no_cycle(project):
    project.app("").write({"a": "a"}).cmake(
        "add_library(art STATIC)\nadd_executable(app main.cpp)\ntarget_link_libraries(app art)\n"
        "embed_resources(art PATTERNS a BASE_DIR $<TARGET_PROPERTY:app,SOURCE_DIR>)\n"
        "add_library(parts OBJECT)\ntarget_sources(app PRIVATE $<TARGET_OBJECTS:parts>)\n"
        "embed_resources(parts PATTERNS a BASE_DIR $<TARGET_FILE_DIR:app>/../src)\n"
        "add_custom_target(a DEPENDS app)\n"
        "embed_resources(app NAME assets PATTERNS $<$<TARGET_EXISTS:a>:a>\n"
        "  BASE_DIR $<TARGET_FILE_DIR:$<1:app>>/../src)"
    ).build()
    assert project.contents() == {"a": b"a"}


@pytest.mark.parametrize("system", SYSTEMS[:3])
def test_calls_in_subdirectories_run_their_own_directories_commands(tmp_path, system):
    project = (
        Project(tmp_path, system)
        .app("")
        .write(
            {
                "one/CMakeLists.txt": """add_custom_command(OUTPUT made DEPENDS in
  COMMAND cp ${CMAKE_CURRENT_SOURCE_DIR}/in made)
embed_resources(app NAME assets FILE ${CMAKE_CURRENT_BINARY_DIR}/made AS one DEPENDS made)""",
                # An imported target, which the top directory cannot see.
                "two/CMakeLists.txt": """add_custom_target(fetch
  COMMAND sleep 0.2 COMMAND cp -u ${CMAKE_CURRENT_SOURCE_DIR}/in made)
add_library(theirs MODULE IMPORTED)
set_property(TARGET theirs PROPERTY IMPORTED_LOCATION ${CMAKE_CURRENT_BINARY_DIR}/made)
add_dependencies(theirs fetch)
embed_resources(app NAME assets FILE $<TARGET_FILE:theirs> AS two)""",
                "three/CMakeLists.txt": """add_custom_command(OUTPUT made DEPENDS in
  COMMAND cp ${CMAKE_CURRENT_SOURCE_DIR}/in made)
embed_resources(app NAME assets FILE ${CMAKE_CURRENT_BINARY_DIR}/made AS three DEPENDS made)""",
            }
        )
    )
    folders = ("one", "two", "three")
    project.cmake(
        "add_executable(app main.cpp)" + "".join(f"\nadd_subdirectory({f})" for f in folders)
    )
    for text in (b"1", b"2"):
        project.write({f"{folder}/in": text for folder in folders}).build("app")
        assert project.contents() == dict.fromkeys(folders, text)
        assert project.steps() == set()
