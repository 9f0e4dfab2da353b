"""Options: what a host tells the generator, as opposed to what the user wrote in a call."""

from __future__ import annotations

from ..base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Option:
    """A row in a table of options. Read through an instance, it gives the option's value."""

    def __init__(
        self,
        metavar: str = "",
        about: str = "",  # for --help, which leaves out an option that has none
        default: str = "",
        choices: Sequence[str] = (),
        is_list: bool = False,  # takes all values up to the next option, and gives one a line
    ) -> None:
        self.metavar = metavar
        self.about = about
        self.default = default
        self.choices = choices
        self.is_list = is_list

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = "--" + attribute.replace("_", "-")

    def __get__(self, options: Options, owner: type | None = None) -> str:
        return options.values.get(self.name, self.default)


class Options:
    """A subclass lists its options as class attributes, and inherits those of its bases."""

    def __init__(self, arguments: Sequence[str]) -> None:
        """Options come first, and `words` is the rest."""
        self.values: dict[str, str] = {}
        table = self.table()
        rest = list(reversed(arguments))
        while rest and rest[-1].startswith("--") and (argument := rest.pop()) != "--":
            name, has_value, value = argument.partition("=")
            option = table.get(name)
            if option is None:
                raise UserError(f"unknown option {name}", None, "embedfs --help lists the options")
            if not has_value and not rest:
                raise UserError(f"{name} needs a value")
            value = value if has_value else rest.pop()
            while option.is_list and rest and not rest[-1].startswith("--"):
                value += "\n" + rest.pop()
            if option.choices and value not in option.choices:
                raise UserError(f'{name} "{value}": expected one of {", ".join(option.choices)}')
            self.values[name] = value
        self.words = rest[::-1]

    @classmethod
    def table(cls) -> dict[str, Option]:
        attributes = (each for base in reversed(cls.__mro__) for each in vars(base).values())
        return {each.name: each for each in attributes if isinstance(each, Option)}

    @classmethod
    def help_lines(cls) -> list[str]:
        return [
            f"  {f'{name} {option.metavar}':18} {option.about}"
            + (f": {', '.join(option.choices)}" if option.choices else "")
            for name, option in cls.table().items()
            if option.about
        ]
