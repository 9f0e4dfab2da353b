import shutil
from pathlib import Path

import pytest
from cross import MINGW
from support import run


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The words that run a Windows program."""
    prefix = tmp_path_factory.mktemp("wine")
    folders = {
        str(Path(run(MINGW, f"-print-file-name={name}").strip()).parent)
        for name in ("libstdc++-6.dll", "libwinpthread-1.dll")
    }
    settings = ["env", f"WINEPREFIX={prefix}", "WINEDEBUG=-all", f"WINEPATH={';'.join(folders)}"]
    # A server that stays keeps each later start short. Its output must not hold our pipe open.
    start = "wineserver --persistent >/dev/null 2>&1; wineboot --init >/dev/null 2>&1"
    run(*settings, "WINEDLLOVERRIDES=mscoree,mshtml=", "sh", "-c", start)
    yield [*settings, "wine"]
    run(*settings, "wineserver", "--kill")
    shutil.rmtree(prefix, ignore_errors=True)
