"""What the back ends are given, and what they give back."""

from __future__ import annotations

from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.stats import FileStat
    from ..image.model import Contents, Image


class Toolchain(Record):
    """What decides the back end."""

    object_format: str  # elf, coff, macho or other
    is_gnu: bool  # whether the compiler has .incbin and takes long strings, as GCC and Clang do
    preferred_backend: str  # or "auto"
    no_object_because: str  # empty if the build can link a prebuilt object


class Outputs(Record):
    """Where a request's files go, and under which names its symbols are linked."""

    directory: str
    stem: str
    state_dir: str
    identity: str  # starts each symbol; it differs between two libraries' sets of one name
    suffixes: tuple[str, ...]  # the headers that may be written, and other files that must be
    public_dir: str  # where the users of a library find its headers; empty for a private set
    forwards_from: str  # if the public headers only include the private ones: the include directory
    is_in_archive: bool

    def path(self, suffix: str) -> str:
        return f"{self.directory.removesuffix('/')}/{self.stem}{suffix}"

    @property
    def live_dir(self) -> str:
        return f"{self.state_dir}/live"

    def symbol(self, image_number: int) -> str:
        return f"{self.identity}_image{image_number}"


class Declaration(Record):
    """The C++ name that gives a set: an accessor, or a directive's variable."""

    name: str
    type: str
    namespaces: list[str]
    is_const: bool


class Interface(Record):
    """What the generated sources offer. None of it depends on the files."""

    declarations: list[Declaration]
    from_directives: bool
    compress: str | None
    is_public: bool
    has_c_api: bool
    is_c: bool  # whether the source is C, and not C++
    live_key: int | None  # what a LIVE set knows its own live data by


class ObjectFile(Record):
    """The file that holds a request's images: an object, or the input of another back end."""

    path: str
    stat: FileStat  # as the run that wrote it left it
    layout: str  # all that its bytes depend on, besides the files
    images: list[Image]
    contents: Contents


class Rendered(Record):
    """A generated text file."""

    context: str  # what its template was given
    frame: list[str]  # text and the names of slots, by turns
    content_key: str  # changes when the text does
    stat: FileStat
