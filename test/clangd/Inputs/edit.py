"""Edits files with cuda-tidy-clangd over LSP, and prints what a user sees.

    edit.py [--option-of-clangd...] STEP ARGUMENT...

Lines and columns count from 1, and columns in UTF-16 units.
"""

import shutil
import sys
import time
from pathlib import Path
from urllib.parse import unquote, urlparse

from benchmarking.lsp import Editor


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


def place(file, span):
    start = span["start"]
    return f"{file.name}:{start['line'] + 1}:{start['character'] + 1}"


def position(spelled):
    line, column = map(int, spelled.split(":"))
    return {"line": line - 1, "character": column - 1}


def applied(text, edits):
    lines = text.split("\n")

    def offset(at):
        before = lines[at["line"]].encode("utf-16-le")[:2 * at["character"]]
        return (sum(len(line) + 1 for line in lines[:at["line"]])
                + len(before.decode("utf-16-le")))

    for edit in reversed(sorted(
            edits, key=lambda each: offset(each["range"]["start"]))):
        text = (text[:offset(edit["range"]["start"])] + edit["newText"]
                + text[offset(edit["range"]["end"]):])
    return text


def quick_fixes(editor, file, diagnostic):
    actions = editor.request(
        "textDocument/codeAction", textDocument={"uri": file.as_uri()},
        range=diagnostic["range"], context={"diagnostics": [diagnostic]})
    return [each for each in actions if each["kind"] == "quickfix"]


class Steps:
    def __init__(self, editor):
        self.editor = editor

    def open(self, name):
        self.file = Path(name).resolve()
        self.text = self.file.read_bytes().decode()
        self.report(f"open {name}", self.editor.open(self.file, self.text))

    def paste(self, name):
        """Replaces the buffer with another file's text, and does not save."""
        self.replace(f"paste {name}", Path(name).read_bytes().decode())

    def fix(self, code):
        """Applies the quick fix of the first diagnostic with this code."""
        found = next(each for each in self.shown if each["code"] == code)
        action = quick_fixes(self.editor, self.file, found)[0]
        (uri, edits), = action["edit"]["changes"].items()
        assert uri == self.file.as_uri(), uri
        self.replace(f"fix {code}", applied(self.text, edits))

    def save(self, name):
        Path(name).write_bytes(self.text.encode())

    def copy(self, names):
        """Changes a file behind the editor's back: copy FROM:TO."""
        shutil.copy(*names.split(":"))

    def await_code(self, code):
        """Types until a diagnostic with this code shows."""
        for _ in range(300):
            self.text += "\n"
            shown = self.editor.change(self.file, self.text)
            if any(each["code"] == code for each in shown):
                break
            time.sleep(0.2)
        self.report(f"await {code}", shown)

    def ask(self, method, where):
        return self.editor.request(
            f"textDocument/{method}", position=position(where),
            textDocument={"uri": self.file.as_uri()})

    def complete(self, where):
        for item in self.ask("completion", where)["items"]:
            print("completion:", item["filterText"])

    def definition(self, where):
        for each in self.ask("definition", where):
            print("definition:", place(path_of(each["uri"]), each["range"]))

    def replace(self, step, text):
        self.text = text
        self.report(step, self.editor.change(self.file, text))

    def report(self, step, diagnostics):
        self.shown = sorted(diagnostics, key=lambda each: (
            each["range"]["start"]["line"],
            each["range"]["start"]["character"]))
        print(f"{step}: {len(self.shown)} shown")
        for each in self.shown:
            level = "error" if each["severity"] == 1 else "warning"
            print(f"{place(self.file, each['range'])}: {level}:",
                  each["message"].split("\n")[0],
                  f"[{each['source']}: {each['code']}]")
            if each["source"] == "cuda-tidy":
                self.describe(each)
            for action in quick_fixes(self.editor, self.file, each):
                print("  action:", action["title"])

    def describe(self, finding):
        for note in finding["relatedInformation"]:
            where = note["location"]
            print(f"  note: {place(path_of(where['uri']), where['range'])}:",
                  note["message"])
        if "codeDescription" in finding:
            page = path_of(finding["codeDescription"]["href"])
            print("  page:", page.read_text().splitlines()[0])


def main(*arguments):
    options = [each for each in arguments if each.startswith("-")]
    words = [each for each in arguments if each not in options]
    with Editor("cuda-tidy-clangd", "--background-index=false",
                *options) as editor:
        steps = Steps(editor)
        for step, argument in zip(words[::2], words[1::2], strict=True):
            getattr(steps, step.replace("-", "_"))(argument)


if __name__ == "__main__":
    main(*sys.argv[1:])
