"""Prints a compilation database for files in the current folder.

    database.py [--command='nvcc -DX'] FILE...
"""

import argparse
import json
import os
import shlex


def entry(command, file):
    return {
        "directory": os.getcwd(),
        "command": f"{command} -c {shlex.quote(file)}",
        "file": file,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--command", default="nvcc")
    parser.add_argument("files", nargs="+")
    arguments = parser.parse_args()
    print(json.dumps([entry(arguments.command, file)
                      for file in arguments.files], indent=1))
