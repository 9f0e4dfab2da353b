"""The first example of docs/http.md, as a program."""

import contextlib

from consumers import documented
from http_client import Server, eventually, free_port


def build_recipe(project):
    """The manual's first example, over the project's dist/. Its program takes a port."""
    opening = """int main(int, char** arguments) {
        const auto port = static_cast<std::uint16_t>(std::stoi(arguments[1]));"""
    main = documented("http.md", "http::serve(").replace("// ...", opening) + "}"
    project.write({"main.cpp": main}).cmake(documented("http.md", "add_executable(app")).build()


@contextlib.contextmanager
def running_recipe(project):
    port = free_port()
    with Server(project.program(), port, port=port) as server:
        eventually(server.listens)
        yield server
