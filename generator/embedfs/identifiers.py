"""Turns users' names into C++ names."""

from __future__ import annotations

# Keywords, and names that compilers or the C library define as macros.
_RESERVED = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while
    xor xor_eq linux unix i386 errno assert stdin stdout stderr EOF NULL
"""


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in _RESERVED.split()


def as_identifier(text: str) -> str:
    name = "".join(c if c.isascii() and c.isalnum() else "_" for c in text)
    if not name[:1].isalpha() and not name.startswith("_"):
        name = "_" + name
    return name if is_identifier(name) else name + "_"
