"""As much of an editor as it takes to time and test a clangd."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CAPABILITIES = {"textDocument": {
    "publishDiagnostics": {"relatedInformation": True},
    "codeAction": {"codeActionLiteralSupport": {
        "codeActionKind": {"valueSet": ["quickfix"]}}},
}}


class Editor:
    def __init__(self, *command: str | Path) -> None:
        self.server = subprocess.Popen(
            [*command, "--log=error"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.serial = 0
        self.request("initialize", capabilities=CAPABILITIES,
                     rootUri=Path.cwd().as_uri())
        self.notify("initialized")

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self.server:
            if failure:
                self.server.kill()
                return
            self.request("shutdown")
            self.notify("exit")
        if self.server.returncode:
            raise ChildProcessError(f"status {self.server.returncode}")

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.server.stdin
        self.server.stdin.write(
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Json:
        assert self.server.stdout
        header = self.server.stdout.readline()
        if not header:
            raise ChildProcessError("the server ended")
        self.server.stdout.readline()
        message: Json = json.loads(
            self.server.stdout.read(int(header.split(b":")[1])))
        return message

    def notify(self, method: str, **parameters: object) -> None:
        self.send(method=method, params=parameters)

    def request(self, method: str, **parameters: object) -> Any:
        self.serial += 1
        self.send(id=self.serial, method=method, params=parameters)
        while True:
            message = self.receive()
            if message.get("id") == self.serial and "method" not in message:
                if "error" in message:
                    raise ChildProcessError(message["error"])
                return message["result"]

    def diagnostics(self, file: Path) -> list[Json]:
        """Waits for those of the version that was sent last."""
        while True:
            sent = self.receive().get("params", {})
            if (sent.get("uri"), sent.get("version")) == (
                    file.as_uri(), self.serial):
                return list(sent["diagnostics"])

    def open(self, file: Path, text: str) -> list[Json]:
        self.serial += 1
        self.notify("textDocument/didOpen", textDocument={
            "uri": file.as_uri(), "languageId": "cuda",
            "version": self.serial, "text": text})
        return self.diagnostics(file)

    def change(self, file: Path, text: str) -> list[Json]:
        """Asks for diagnostics at once, not after a pause in the typing."""
        self.serial += 1
        self.notify("textDocument/didChange", wantDiagnostics=True,
                    textDocument={"uri": file.as_uri(), "version": self.serial},
                    contentChanges=[{"text": text}])
        return self.diagnostics(file)

    def close(self, file: Path) -> None:
        self.notify("textDocument/didClose",
                    textDocument={"uri": file.as_uri()})
