"""What the pytest suites share."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAUNCH = ROOT / "generator" / "launch"
# Where tools/setup.sh puts conda-forge environments.
TOOLS = Path(os.environ.get("EMBEDFS_TOOLS", Path.home() / ".cache" / "embedfs"))
# The environment in which npm, and the programs that it installs, find their Node.
WITH_NODE = {**os.environ, "PATH": f"{TOOLS / 'node' / 'bin'}{os.pathsep}{os.environ['PATH']}"}
# Root may read anything unless it gives that up.
AS_A_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if os.name == "posix" and os.geteuid() == 0
    else []
)


def run(*command, fails=False, timeout=600, **options):
    """Gives all that the command printed, after checking that it ended as expected."""
    done = subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        stdin=subprocess.DEVNULL,
        timeout=timeout,
        **options,
    )
    output = done.stdout.decode(errors="surrogateescape")
    assert (done.returncode != 0) == fails, f"{command} gave {done.returncode}:\n{output}"
    assert "Traceback (most recent call last)" not in output, output
    return output
