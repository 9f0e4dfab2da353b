"""The embedfs generator. docs/architecture.md shows the way through it.

Start-up is most of a small edit's cost. So modules on that path import neither `re`, `typing`,
`json` nor `dataclasses`, and anything needed only now and then is imported where it is used.
"""

VERSION = "0.1.0"
