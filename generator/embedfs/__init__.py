"""The embedfs generator. docs/architecture.md shows the way through it.

Python's start-up is most of the cost of the check and of a small edit. So the modules on those
paths do without `re` (5 ms), `argparse` (7), `typing` (8), `dataclasses` (13) and Jinja2 (41), and
import inside a function what only an error or a first run needs. Elsewhere, use them freely.
"""

VERSION = "0.2.0"
