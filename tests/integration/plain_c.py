"""Generates a set with no build system, for tests that call the compiler themselves."""

from support import LAUNCH, ROOT, run

RUNTIME = f"-I{ROOT / 'runtime'}"


def generate_object(folder, compiler, *arguments):
    """Writes assets.embed.o, its headers and its source into `folder`. `compiler` is a list."""
    (folder / "probe.c").write_text("")
    run(*compiler, "-c", "probe.c", cwd=folder)
    run(LAUNCH, "generate", "--probe", "probe.o", *arguments, cwd=folder)
