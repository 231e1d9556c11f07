"""Finds the places in a text where each kind of mistake can be planted."""

import re
from collections.abc import Callable, Iterator

from . import meaning
from .code import Call, Code, Span, factors, is_name, spell
from .meaning import Mistake, same_arguments

Mistakes = Iterator[Mistake]

ALLOCATION = r"cuda(Malloc(Managed|Host|Async)?|HostAlloc)"
COPY = r"cudaMemcpy(Async)?"
FILL = r"cudaMemset(Async)?"
SYMBOL_COPY = r"cudaMemcpy(To|From)Symbol"
COPY_KINDS = ["cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
              "cudaMemcpyDeviceToDevice"]


def nth_arguments(code: Code, pattern: str, place: int) -> Iterator[Span]:
    for call in code.calls(pattern):
        yield from call.arguments[place:place + 1]


def thrust_calls(code: Code, pattern: str) -> Iterator[Call]:
    for call in code.calls(pattern):
        if code.at(call.span.start - 2) == "thrust" and call.arguments:
            yield call


def joined(spans: list[Span]) -> Span:
    return Span(spans[0].start, spans[-1].end)


def edited(code: Code, span: Span, part: Span, text: str) -> str:
    """The span's source, with a part of it replaced."""
    start = code.tokens[span.start].start()
    after = len(code.text) - code.tokens[span.end - 1].end()
    result = code.replaced(part, text)
    return result[start:len(result) - after]


def value_of(code: Code, span: Span) -> Span:
    """What was last assigned, if the span is a name. Otherwise the span."""
    for index in reversed(range(span.start)):
        if code.words[index:index + 2] == (*code[span], "="):
            rest = code.outermost(Span(index, span.start))
            end = next((i for i in rest if code.at(i) in (";", ",")), None)
            return Span(index + 2, end) if end else span
    return span


def sizes(code: Code) -> Iterator[tuple[Span, list[Span], int]]:
    """Each size in bytes, its factors, and which of them is a sizeof."""
    given = [*nth_arguments(code, ALLOCATION, 1),
             *nth_arguments(code, f"{COPY}|{FILL}|{SYMBOL_COPY}", 2)]
    for span in dict.fromkeys(value_of(code, each) for each in given):
        parts = factors(code, span)
        for index, part in enumerate(parts):
            if (code[part][:2] == ("sizeof", "(")
                    and code.closer.get(part.start + 1) == part.end - 1):
                yield span, parts, index


def dropped_sizeof(code: Code) -> Mistakes:
    for span, parts, index in sizes(code):
        if rest := parts[:index] + parts[index + 1:]:
            yield Mistake(span, " * ".join(map(code.source, rest)),
                          meaning.same_size)


def wrong_sizeof(code: Code) -> Mistakes:
    for span, parts, index in sizes(code):
        operand = code[parts[index]][2:-1]
        if len(parts) > 1 and all(map(is_name, operand)):
            smaller = "float" if operand == ("double",) else "short"
            for wrong in (smaller, spell(operand) + " *"):
                text = edited(code, span, parts[index], f"sizeof({wrong})")
                yield Mistake(span, text, meaning.same_size)


def wrong_copy_kind(code: Code) -> Mistakes:
    for span in nth_arguments(code, COPY, 3):
        if (right := code.source(span)) in COPY_KINDS:
            yield from (Mistake(span, kind, meaning.same_copy_kind)
                        for kind in COPY_KINDS if kind != right)


def wrong_free(code: Code) -> Mistakes:
    families = ["cudaFree", "cudaFreeHost", "free"]
    for call in code.calls("|".join(families)):
        span = code.statement(call)
        if not span or len(call.arguments) != 1:
            continue
        pointer = code.source(call.arguments[0])
        for family in families:
            if family != call.name:
                text = f"{family}({pointer})"
                yield Mistake(
                    span, f"{text};" if family == "free"
                    else edited(code, span, call.span, text),
                    meaning.same_statement)


def swapped(code: Code, pair: list[Span]) -> Mistakes:
    if len(pair) == 2:
        yield Mistake(joined(pair), ", ".join(map(code.source, pair[::-1])),
                      same_arguments)


def swapped_memset(code: Code) -> Mistakes:
    for call in code.calls(FILL):
        yield from swapped(code, call.arguments[1:3])


def swapped_launch(code: Code) -> Mistakes:
    for launch in code.launches():
        yield from swapped(code, launch.arguments[:2])


def missing_ampersand(code: Code) -> Mistakes:
    # Without the cast it would not compile.
    for span in nth_arguments(code, ALLOCATION, 0):
        if re.search(r"void \* \* (\)|> \() &", spell(code[span])):
            yield Mistake(span, code.source(span).replace("&", "", 1),
                          same_arguments)


def extra_ampersand(code: Code) -> Mistakes:
    for span in [*nth_arguments(code, f"{COPY}|{FILL}|cudaFree", 0),
                 *nth_arguments(code, COPY, 1)]:
        name = code.source(span)
        if is_name(name) and code.pointee(name, span.start):
            yield Mistake(span, f"&{name}", same_arguments)


def symbols(code: Code) -> Iterator[tuple[Call, Span]]:
    for call in code.calls(SYMBOL_COPY):
        if len(call.arguments) >= 3:
            span = call.arguments["From" in call.name]
            if re.fullmatch(r"[\w:]+", code.source(span)):
                yield call, span


def symbol_as_string(code: Code) -> Mistakes:
    for _, span in symbols(code):
        yield Mistake(span, f'"{code.source(span).removeprefix("::")}"',
                      same_arguments)


def symbol_as_address(code: Code) -> Mistakes:
    for _, span in symbols(code):
        yield Mistake(span, f"&{code.source(span)}", same_arguments)


def symbol_in_memcpy(code: Code) -> Mistakes:
    for call, span in symbols(code):
        declared = re.search(
            rf"__(?:constant|device)__ [\w ]+ {code.at(span.end - 1)} ([\[;=])",
            spell(code.words))
        if declared and len(call.arguments) == 3:
            address = "" if declared[1] == "[" else "&"
            given = edited(code, joined(call.arguments), span,
                           address + code.source(span))
            kind = COPY_KINDS["From" in call.name]
            yield Mistake(call.span, f"cudaMemcpy({given}, {kind})",
                          meaning.same_symbol_copy)


def dropped_wait(code: Code) -> Mistakes:
    if meaning.shared_names(code):
        for call in code.calls(meaning.WAIT):
            if span := code.statement(call):
                yield Mistake(span, "", meaning.same_wait)


def dropped_free(code: Code) -> Mistakes:
    exits = code.jumps() - {"break", "continue", "goto", "throw"}
    for call in code.calls(meaning.RELEASE):
        if not (span := code.statement(call)) or not call.arguments:
            continue
        block = code.opener[span.start]
        end = code.closer.get(block, span.end)
        is_nested = code.at(block - 1) == ")" and any(
            each.span.end == block for each in code.calls("if"))
        if is_nested and any(code.at(index) in exits
                             for index in code.outermost(Span(span.end, end))):
            yield Mistake(span, "", meaning.same_release)


def narrow_initial_value(code: Code) -> Mistakes:
    for call in thrust_calls(
            code, "reduce|transform_reduce|inner_product|exclusive_scan"):
        for span in call.arguments[2:]:
            name, value = meaning.typed(code[span])
            if (name != "int" and isinstance(value, float)
                    and value.is_integer()):
                yield Mistake(span, str(int(value)), meaning.same_typed_value)


def dropped_policy(code: Code) -> Mistakes:
    for call in thrust_calls(code, r"\w+"):
        first, *rest = call.arguments
        if code[first] == ("thrust", "::", "device") and rest:
            yield Mistake(joined(call.arguments), code.source(joined(rest)),
                          meaning.same_system)


def dropped_pointer_cast(code: Code) -> Mistakes:
    for call in thrust_calls(code, r"\w+"):
        span = joined(call.arguments)
        text, count = re.subn(r"thrust::device_pointer_cast\(([^()]*)\)",
                              r"\1", code.source(span))
        if count:
            yield Mistake(span, text, meaning.same_system)


def dropped_proxy_cast(code: Code) -> Mistakes:
    vectors = re.findall(r"device_vector < [\w :]+ > (?:& )?(\w+)",
                         spell(code.words))
    for call in code.calls("f?printf"):
        for span in call.arguments[1:]:
            name, value = meaning.typed(code[span])
            if name and str(value).split()[0] in vectors:
                yield Mistake(span, str(value).replace(" ", ""),
                              meaning.same_typed_value)


def reserve_for_resize(code: Code) -> Mistakes:
    for call in code.calls("resize"):
        if len(call.arguments) == 1 and code.at(call.span.start - 1) == ".":
            yield Mistake(Span(call.span.start, call.span.start + 1),
                          "reserve", same_arguments)


KINDS: dict[str, Callable[[Code], Mistakes]] = {
    each.__name__.replace("_", "-"): each for each in (
        dropped_sizeof, wrong_sizeof, wrong_copy_kind, wrong_free,
        swapped_memset, missing_ampersand, extra_ampersand, symbol_as_string,
        symbol_as_address, symbol_in_memcpy, dropped_wait, dropped_free,
        swapped_launch, narrow_initial_value, dropped_policy,
        dropped_pointer_cast, dropped_proxy_cast, reserve_for_resize)}
