"""Reads CUDA as tokens and brackets. It shares nothing with the tool."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

Words = tuple[str, ...]

# '>' always stands alone, since a formatter may join or part those of nested
# templates. A directive is one token, so no mistake is planted in a macro.
TOKEN = re.compile(r"""
    (?P<comment> //(?:\\\r?\n|[^\n])* | /\*.*?\*/ )
  | \#(?:\\\r?\n|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?!//)[^\n])*
  | (?:u8|[uUL])?R"(?P<mark>[^(\s]*)\(.*?\)(?P=mark)"
  | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
  | \.?\d(?:[eEpP][-+]|[\w.'])* | \w+
  | <<< | << | :: | -> | \+\+ | -- | && | \|\| | [-+*/%&|^<>=!]= | \S
""", re.DOTALL | re.VERBOSE)
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Span:
    """The tokens from `start` up to, but without, `end`."""
    start: int
    end: int


@dataclass(frozen=True)
class Call:
    name: str
    span: Span
    arguments: list[Span]


def is_name(word: str) -> bool:
    return word.isidentifier()


def spell(words: Words) -> str:
    return " ".join(words)


class Code:
    def __init__(self, text: str) -> None:
        self.text = text
        self.comment_words: list[str] = []
        self.tokens: list[re.Match[str]] = []
        for token in TOKEN.finditer(text):
            # NOLINTNEXTLINE binds to what follows it, as a pragma does.
            if token["comment"] and "NOLINTNEXTLINE" not in token[0]:
                self.comment_words += re.findall(r"\w+", token[0])
            else:
                self.tokens.append(token)
        self.words: Words = tuple(
            spell(tuple(each[0].split())) if each[0][0] in "#/" else each[0]
            for each in self.tokens)
        self.closer: dict[int, int] = {}
        # For each token, the bracket that it is in, or -1.
        self.opener: list[int] = []
        self._match_brackets()

    def _match_brackets(self) -> None:
        stack = [-1]
        for index, word in enumerate(self.words):
            self.opener.append(stack[-1])
            if word in CLOSERS:
                stack.append(index)
            elif len(stack) > 1 and word == CLOSERS[self.words[stack[-1]]]:
                self.closer[stack.pop()] = index

    def __getitem__(self, span: Span) -> Words:
        return self.words[span.start:span.end]

    def at(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def source(self, span: Span) -> str:
        return self.text[self.tokens[span.start].start():
                         self.tokens[span.end - 1].end()]

    def replaced(self, span: Span, text: str) -> str:
        return (self.text[:self.tokens[span.start].start()] + text
                + self.text[self.tokens[span.end - 1].end():])

    def outermost(self, span: Span) -> Iterator[int]:
        """The tokens that are in no bracket, nor in the type of a cast."""
        index = span.start
        while index < span.end:
            yield index
            if (self.at(index).endswith("_cast") and self.at(index + 1) == "<"
                    and ">" in self.words[index:span.end]):
                index = self.words.index(">", index)
            index = self.closer.get(index, index) + 1

    def split(self, span: Span) -> list[Span]:
        commas = [i for i in self.outermost(span) if self.at(i) == ","]
        bounds = [span.start - 1, *commas, span.end]
        return [Span(before + 1, after)
                for before, after in zip(bounds, bounds[1:])
                if before + 1 < after]

    def calls(self, pattern: str) -> Iterator[Call]:
        for index, word in enumerate(self.words):
            if (self.at(index + 1) == "(" and index + 1 in self.closer
                    and re.fullmatch(pattern, word)):
                end = self.closer[index + 1]
                yield Call(word, Span(index, end + 1),
                           self.split(Span(index + 2, end)))

    def launches(self) -> Iterator[Call]:
        """What stands between each '<<<' and its '>>>'."""
        for start, word in enumerate(self.words):
            if word != "<<<":
                continue
            for end in self.outermost(Span(start, len(self.words))):
                if self.words[end:end + 4] == (">", ">", ">", "("):
                    yield Call(word, Span(start, end + 3),
                               self.split(Span(start + 1, end)))
                    break

    def check_around(self, call: Call) -> str:
        """The macro or function whose only argument is the call, if any."""
        start, end = call.span.start, call.span.end
        is_wrapped = (self.at(start - 1) == "(" and self.at(end) == ")"
                      and is_name(self.at(start - 2)))
        return self.at(start - 2) if is_wrapped else ""

    def statement(self, call: Call) -> Span | None:
        """The statement, if it is just this call, checked or not, and stands
        directly in a block."""
        start, end = call.span.start, call.span.end
        if self.check_around(call):
            start, end = start - 2, end + 1
        before = start - 1
        while self.at(before).startswith(("#", "//", "/*")):
            before -= 1
        if (self.at(end) == ";" and self.at(before) in (";", "{", "}")
                and self.at(self.opener[start]) == "{"):
            return Span(start, end + 1)
        return None

    def checks(self) -> set[str]:
        """The macros and functions in which statements wrap CUDA calls."""
        return {self.check_around(call) for call in self.calls(r"cuda[A-Z]\w+")
                if self.statement(call)}

    def jumps(self) -> set[str]:
        """The words that leave a block, with the macros that always do."""
        macros = re.findall(
            r"#define (\w+)\([^)]*\) do \{[^{}\n]*; return\b[^{}\n]*\}",
            "\n".join(self.words).replace("\\ ", ""))
        return {"return", "break", "continue", "goto", "throw", *macros}

    def pointee(self, name: str, before: int) -> Words:
        """T, if the name was last declared as `T *name` or `T *a, *name`."""
        found = re.findall(
            r"((?:(?:unsigned|long) )*\w+) (?:\* \w+ (?:= \w+ )?, )*"
            rf"\* {re.escape(name)} [;,=)]", spell(self.words[:before]))
        return tuple(found[-1].split()) if found else ()


def whole(words: Words) -> tuple[Code, Span]:
    code = Code(spell(words))
    return code, Span(0, len(code.words))


def bare(words: Words) -> Words:
    """An expression without the parentheses around the whole of it."""
    while words[:1] == ("(",) and whole(words)[0].closer.get(0) == len(
            words) - 1:
        words = words[1:-1]
    return words


def factors(code: Code, span: Span) -> list[Span]:
    """The operands of a product. Any other expression is one factor, and so
    is all up to the last division, whose result hangs on the order."""
    stars: list[int] = []
    for index in code.outermost(span):
        word, before = code.at(index), code.at(index - 1)
        if word in ("/", "%"):
            stars.clear()
        elif word == "*":
            if index > span.start and before not in ("*", "/", "%", "sizeof"):
                stars.append(index)
        elif not re.match(r"[\w.(\[]|->|::", word):
            return [span]
    bounds = [span.start - 1, *stars, span.end]
    return [Span(a + 1, b) for a, b in zip(bounds, bounds[1:])]
