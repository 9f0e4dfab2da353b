"""`Record` is `typing.NamedTuple` to mypy, without the 8 ms that importing `typing` costs."""

__all__ = ["Record"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as Record
else:

    class Record(tuple):
        """A tuple with a named field for each annotation of the subclass."""

        def __init_subclass__(cls) -> None:
            cls._fields = tuple(cls.__annotations__)
            for number, name in enumerate(cls._fields):
                setattr(cls, name, property(lambda self, number=number: self[number]))

        def __new__(cls, *values: object, **named: object) -> "Record":
            return cls._make((*values, *(named[name] for name in cls._fields[len(values) :])))

        _make = classmethod(tuple.__new__)

        def _replace(self, **changes: object) -> "Record":
            return self._make(changes.get(name, old) for name, old in zip(self._fields, self))
