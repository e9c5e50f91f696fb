"""`python -m pagegate` runs the command that came with this package, even if it is off the PATH."""

import os
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    installed = (file for file in files("pagegate") or [] if file.stem == "pagegate")
    programs = (str(file.locate()) for file in installed if file.parent.name in ("bin", "Scripts"))
    program = next((program for program in programs if os.path.isfile(program)), None)
    if program is None:
        print("pagegate: the command was not installed with this package", file=sys.stderr)
        sys.exit(2)
    if sys.platform == "win32":
        sys.exit(subprocess.run([program, *sys.argv[1:]], check=False).returncode)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
