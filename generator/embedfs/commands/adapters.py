"""Adapters from a host and its request to the steps, which take only plain records."""

from __future__ import annotations

from ..emit import backend
from ..emit.model import Declaration, Interface
from ..resolve.inspection import inspect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from ..hosts.host import Host
    from ..request.model import Request, SetSpec
    from ..resolve.inspection import Scrutiny


def backend_of(host: Host) -> backend.Backend:
    return backend.choose(host.toolchain(), host.request.backend, host.request.alignment)


def link_obstacle(host: Host) -> str:
    """Why an edit of this set needs a link. Empty if it does not."""
    name = backend_of(host).name
    if host.no_incremental_link_because or name == "object":
        return host.no_incremental_link_because
    return f"the {name} back end compiles the files"


def inspect_set(
    host: Host, paths: Iterable[str], scrutiny: Scrutiny, marks: Container[bytes] = ()
) -> set[str]:
    """Applies the rules that go by contents. Gives the files that the build itself made."""

    def is_our_program(path: str) -> bool:
        from ..image.recognise import is_earlier_build

        return is_earlier_build(path, host.target, host.outputs().identity, marks)

    return inspect(paths, scrutiny, is_our_program)


def declaration_of(spec: SetSpec) -> Declaration:
    return Declaration(spec.name, spec.type, spec.namespaces, spec.is_const)


def interface_of(request: Request, declarations: list[Declaration]) -> Interface:
    return Interface(
        declarations=declarations,
        from_directives=bool(request.sources),
        compress=request.compress,
        is_public="PUBLIC" in request.given,
        has_c_api="C_API" in request.given,
    )
