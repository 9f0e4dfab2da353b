"""What follows from a host and its request, as the plain records that image/ and emit/ take."""

from __future__ import annotations

from zlib import crc32

from ..emit import backend
from ..emit.model import Declaration, Interface
from ..image.model import Storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.host import Host
    from ..image.live import LiveData
    from ..request.model import Request, SetSpec


def backend_of(host: Host) -> backend.Backend:
    return backend.choose(host.toolchain(), host.request.backend, host.request.alignment)


def link_obstacle(host: Host) -> str:
    """Why an edit of this set needs a link. Empty if it does not."""
    name = backend_of(host).name
    if host.no_incremental_link_because or name == "object":
        return host.no_incremental_link_because
    return f"the {name} back end compiles the files"


def storage_of(request: Request) -> Storage:
    return Storage(request.alignment, request.encodings, request.compress)


def _live_key(host: Host) -> int:
    """Covers all that a built program assumes about the set, apart from its files."""
    settings = host.outputs().identity, host.request.spec.type, *storage_of(host.request)
    return crc32(ascii(settings).encode())


def live_data_of(host: Host) -> LiveData:
    from ..image.live import LiveData

    return LiveData(host.outputs().live_dir, _live_key(host), storage_of(host.request))


def declaration_of(spec: SetSpec) -> Declaration:
    return Declaration(spec.name, spec.type, spec.namespaces, spec.is_const)


def interface_of(host: Host, declarations: list[Declaration]) -> Interface:
    request, is_c = host.request, host.language == "c"
    return Interface(
        declarations=declarations,
        from_directives=bool(request.sources),
        compress=request.compress,
        is_public="PUBLIC" in request.given,
        has_c_api=is_c or "C_API" in request.given,
        is_c=is_c,
        live_key=_live_key(host) if request.is_live else None,
    )
