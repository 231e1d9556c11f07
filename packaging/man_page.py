"""Turns a page of the manual into a compressed man page.

Usage: man_page.py PROGRAM VERSION SUMMARY MARKDOWN OUTPUT
"""

import gzip
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def literal(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-")
    text = text.replace("'", r"\(aq")
    return r"\&" + re.sub(r"[^\0-~]", lambda m: rf"\[u{ord(m[0]):04X}]", text)


def prose(text: str) -> str:
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    return re.sub(r"(`|\*\*)(.+?)\1", r"\\fB\2\\fP", literal(text))


def table(rows: list[str]) -> Iterator[str]:
    for row in rows[2:]:
        cells = [cell.strip().replace(r"\|", "|")
                 for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
        yield from (".TP", prose(cells[0]), prose("; ".join(cells[1:])))


def block(text: str) -> Iterator[str]:
    lines = text.splitlines()
    if text.startswith(("```", "    ")):
        yield from (".IP", ".EX")
        for line in lines[1:-1] if text.startswith("```") else lines:
            yield literal(line)
        yield ".EE"
    elif text.startswith("#"):
        marks, title = text.split(" ", 1)
        yield ".SS" if len(marks) > 2 else ".SH"
        yield prose(title if len(marks) > 2 else title.upper())
    elif text.startswith("|"):
        yield from table(lines)
    elif text.startswith("- "):
        for item in re.split(r"^- ", text, flags=re.M)[1:]:
            yield from (r".IP \(bu 2", prose(" ".join(item.split())))
    else:
        yield from (".PP", prose(" ".join(text.split())))


def main() -> None:
    program, version, summary, markdown, output = sys.argv[1:]
    lines = [f'.TH {program.upper()} 1 "" "cuda-tidy {version}"', ".nh",
             ".ad l", ".SH NAME", rf"{program} \- {summary}"]
    for text in re.findall(r"^```.*?^```|^[^\n].*?(?=\n\n|\n?\Z)",
                           Path(markdown).read_text("utf-8"), re.M | re.S):
        lines += block(text)
    Path(output).write_bytes(
        gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main()
