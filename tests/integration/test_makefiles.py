"""CMake's Makefiles run the check only where it saves time, and are never stale either way."""

import os

from support.project import DUMP_ASSETS, Project


def test_one_set_looks_for_itself_and_several_share_the_check(tmp_path):
    project = Project(tmp_path, "make").write({"main.cpp": DUMP_ASSETS, "a": "-", "b": "b"})
    one = "add_executable(app main.cpp)\nembed_resources(app NAME assets PATTERNS a)\n"
    two = one + "embed_resources(app NAME more PATTERNS b)"
    for number, body in enumerate([one, two, one]):
        project.cmake(body).build()
        os.utime(project.write({"a": str(number)}).source / "a", (10**9, 10**9))
        output = project.build()
        assert project.contents() == {"a": str(number).encode()}
        assert output.count("Embedding") == output.count("Embedding assets in app") == 1
        assert ("embedfs-check" in output) == (body == two)
        assert "Embedding" not in project.build() and project.steps() == set()
