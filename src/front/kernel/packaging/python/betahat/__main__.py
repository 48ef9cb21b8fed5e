"""Starts the binary that came in this wheel, whether or not its folder is on the PATH."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def binary() -> str:
    for file in files("betahat") or []:
        if file.name in ("betahat", "betahat.exe"):
            return str(file.locate())
    sys.exit("the betahat program is missing; install the package again")


def main() -> None:
    command = [binary(), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process, so this one waits, and leaves Ctrl-C to betahat.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)


if __name__ == "__main__":
    main()
