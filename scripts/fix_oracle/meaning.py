"""Decides whether a fixed text means what the original did.

Every token away from the mistake must be the original's. At the mistake, a
rule names the few other spellings that it takes. docs/fix-oracle.md gives the
reason for each.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .code import Call, Code, Span, Words, bare, factors, spell, whole

WAIT = r"cuda(Device|Stream|Event)Synchronize"
RELEASE = r"cudaFree(Host|Async)?"
DEFAULT_STREAMS = {(), ("0",), ("nullptr",), ("NULL",)}

# Given the original, the span of the mistake, and the fixed file's tokens.
Rule = Callable[[Code, Span, Words], bool]


@dataclass(frozen=True)
class Mistake:
    span: Span
    text: str
    rule: Rule


def without_new_includes(original: Code, fixed: Code) -> Words:
    return tuple(
        word for word, opener in zip(fixed.words, fixed.opener)
        if not (word.startswith("#include <") and opener < 0
                and word not in original.words))


def is_restored(original: Code, mistake: Mistake, fixed_text: str) -> bool:
    fixed = Code(fixed_text)
    words = without_new_includes(original, fixed)
    if fixed.comment_words not in (
            original.comment_words,
            Code(original.replaced(mistake.span, mistake.text)).comment_words):
        return False
    return (words == original.words
            or mistake.rule(original, mistake.span, words))


def in_place(same: Callable[[Code, Span, Words], bool]) -> Rule:
    """Makes a rule from one that is given only what replaced the span."""
    def rule(code: Code, span: Span, fixed: Words) -> bool:
        end = len(fixed) - (len(code.words) - span.end)
        return (span.start < end
                and fixed[:span.start] == code.words[:span.start]
                and fixed[end:] == code.words[span.end:]
                and same(code, span, fixed[span.start:end]))
    return rule


def arguments(words: Words) -> list[Words]:
    code, span = whole(words)
    return [bare(code[each]) for each in code.split(span)]


def type_name(words: Words) -> str:
    return re.sub(r"\b(unsigned|long|short) int\b", r"\1", spell(words))


@in_place
def same_arguments(code: Code, span: Span, new: Words) -> bool:
    return arguments(code[span]) == arguments(new)


@in_place
def same_copy_kind(code: Code, span: Span, new: Words) -> bool:
    return bare(new) in (code[span], ("cudaMemcpyDefault",))


def product(words: Words, context: Code, place: int) -> Counter[str]:
    code, span = whole(bare(words))
    parts = factors(code, span)
    if len(parts) > 1:
        return sum((product(code[each], context, place) for each in parts),
                   Counter())
    if code.at(0) != "sizeof":
        return Counter([spell(code.words)])
    operand = bare(code.words[1:])
    if element := re.fullmatch(r"\* (\w+)|(\w+) \[ 0 \]", spell(operand)):
        operand = context.pointee(element[1] or element[2], place) or operand
    return Counter([f"sizeof {type_name(operand)}"])


@in_place
def same_size(code: Code, span: Span, new: Words) -> bool:
    return (product(code[span], code, span.start)
            == product(new, code, span.start))


def typed(words: Words) -> tuple[str, str | float]:
    """The type that a cast or a literal spells, and its value."""
    text = spell(bare(words))
    if number := re.fullmatch(r"(\d+(\.\d*)?)(f|u?l{0,2})", text.lower()):
        types = {"f": "float", "": "double" if number[2] else "int",
                 "u": "unsigned", "l": "long double" if number[2] else "long",
                 "ul": "unsigned long", "ll": "long long",
                 "ull": "unsigned long long"}
        return types[number[3]], float(number[1])
    for form in (r"static_cast < ([\w :]+) > \( (.+) \)",
                 r"\( ([\w :]+) \) (.+)", r"([\w :]+) [({] (.+) [)}]"):
        if cast := re.fullmatch(form, text):
            operand = bare(Code(cast[2]).words)
            _, value = typed(operand)
            is_whole = isinstance(value, float) and value.is_integer()
            return (type_name(tuple(cast[1].split())),
                    value if is_whole and len(operand) == 1
                    else spell(operand))
    return "", text


@in_place
def same_typed_value(code: Code, span: Span, new: Words) -> bool:
    return typed(code[span]) == typed(new)


def symbol_copy(words: Words) -> list[Words]:
    """The name and the arguments of a copy, with the defaults written out."""
    code, span = whole(words)
    for call in code.calls(r"cudaMemcpy(To|From)Symbol"):
        if call.span == span:
            given = [bare(code[each]) for each in call.arguments]
            kind = "HostToDevice" if "To" in call.name else "DeviceToHost"
            defaults: list[Words] = [("0",), (f"cudaMemcpy{kind}",)]
            return [(call.name,), *given, *defaults[len(given) - 3:]]
    return [words]


@in_place
def same_symbol_copy(code: Code, span: Span, new: Words) -> bool:
    return symbol_copy(code[span]) == symbol_copy(new)


def unchecked(statement: Words, checks: set[str]) -> Words:
    if statement[0] in checks and statement[1:2] == ("(",):
        return (*bare(statement[1:-1]), statement[-1])
    return statement


@in_place
def same_statement(code: Code, span: Span, new: Words) -> bool:
    checks = code.checks()
    return unchecked(code[span], checks) == unchecked(new, checks)


def unwrapped(argument: Words) -> Words:
    """`thrust::device_pointer_cast(p) + n` as `p + n`."""
    if argument[:4] != ("thrust", "::", "device_pointer_cast", "("):
        return argument
    end = whole(argument)[0].closer[3]
    return argument[4:end] + argument[end + 1:]


@in_place
def same_system(code: Code, span: Span, new: Words) -> bool:
    old, given = arguments(code[span]), arguments(new)
    plain = [unwrapped(each) for each in old]
    if given[0] == ("thrust", "::", "device") and given[0] != old[0]:
        # A copy is the one algorithm whose ranges may be on two sides.
        return "copy" not in code.at(span.start - 2) and given[1:] == plain
    return (plain == [unwrapped(each) for each in given]
            and [a == unwrapped(a) for a in old]
            == [a == unwrapped(a) for a in given])


@dataclass(frozen=True)
class Insertion:
    """A call that, with its statement, is all that a fix added."""
    call: Words
    # The original's token before which it went.
    place: int
    # The original's tokens between there and the dropped statement.
    crossed: Span


def controlling_block(code: Code, index: int) -> int:
    """The block around a token, passing over those that only limit scope."""
    block = code.opener[index]
    while block > 0 and code.at(block - 1) in (";", "{", "}"):
        block = code.opener[block]
    return block


def insertions(code: Code, dropped: Span, fixed_words: Words,
               pattern: str) -> Iterator[Insertion]:
    rest = code.words[:dropped.start] + code.words[dropped.end:]
    fixed = Code("\n".join(fixed_words))
    for call in fixed.calls(pattern):
        span = fixed.statement(call)
        if (not span
                or fixed.words[:span.start] + fixed.words[span.end:] != rest
                or fixed.check_around(call) not in {"", *code.checks()}
                or controlling_block(fixed, span.start)
                != controlling_block(code, dropped.start)):
            continue
        if span.start <= dropped.start:
            place, crossed = span.start, Span(span.start, dropped.start)
        else:
            place = span.start + dropped.end - dropped.start
            crossed = Span(dropped.end, place)
        # This keeps it out of another #if, and from under a pragma.
        if not any(word.startswith(("#", "//", "/*")) or word in code.jumps()
                   for word in code[crossed]):
            yield Insertion(fixed[call.span], place, crossed)


def work(code: Code) -> list[tuple[int, Words]]:
    """Where each launch and asynchronous call is, and its stream."""
    found = [(each.span.start, each.arguments[3:]) for each in code.launches()]
    for call in code.calls(r"cuda(Memcpy|Memset)\w*Async"):
        has_stream = not code[call.arguments[-1]][0].startswith("cudaMemcpy")
        found.append((call.span.start, call.arguments[3:][-1:] * has_stream))
    return sorted((place, code[stream[0]] if stream else ())
                  for place, stream in found)


def first_call(code: Code, span: Span, pattern: str) -> Call:
    return next(each for each in code.calls(pattern)
                if each.span.start >= span.start)


def covers_the_work(code: Code, dropped: Span, wait: Words) -> bool:
    if wait in (("cudaDeviceSynchronize", "(", ")"),
                code[first_call(code, dropped, WAIT).span]):
        return True
    block = code.opener[dropped.start]
    since = max([block, *(
        each.span.start for each in code.calls("cudaDeviceSynchronize")
        if each.span.start < dropped.start
        and code.opener[each.span.start - 2 * bool(code.check_around(each))]
        == block)])
    streams = {stream for place, stream in work(code)
               if since < place < dropped.start}
    same = DEFAULT_STREAMS if wait[2:-1] in DEFAULT_STREAMS else {wait[2:-1]}
    return (wait[0] == "cudaStreamSynchronize" and bool(streams)
            and streams <= same)


def shared_names(code: Code) -> set[str]:
    """The names of managed and pinned memory, and of pointers made of them."""
    names = {code.at(call.arguments[0].end - 1) for call in code.calls(
        r"cuda(MallocManaged|MallocHost|HostAlloc)") if call.arguments}
    text = spell(code.words)
    names.update(re.findall(r"__managed__ [\w ]*?(\w+) [\[=;]", text))
    for name, value in re.findall(r"[*&] (\w+) = ([^;]+);", text):
        if names.intersection(value.split()):
            names.add(name)
    return names


def same_wait(code: Code, span: Span, fixed: Words) -> bool:
    for each in insertions(code, span, fixed, WAIT):
        crossed = code[each.crossed]
        has_work = any(word == "<<<" or word.endswith("Async")
                       for word in crossed)
        names = shared_names(code).union(each.call[2:-1])
        if (not has_work and names.isdisjoint(crossed)
                and covers_the_work(code, span, each.call)):
            return True
    return False


def same_release(code: Code, span: Span, fixed: Words) -> bool:
    call = first_call(code, span, RELEASE)
    names = {word for each in call.arguments for word in code[each]}
    for each in insertions(code, span, fixed, RELEASE):
        crossed = code[each.crossed]
        is_too_early = each.place < span.start and any(
            word == "<<<" or re.fullmatch(WAIT, word) for word in crossed)
        # Other releases on the same stream may come before or after.
        others = re.sub(r"cudaFreeAsync \( (\w+) , \w+ \)", r"\1",
                        spell(crossed)).split()
        if (each.call == code[call.span] and names.isdisjoint(others)
                and not is_too_early):
            return True
    return False
