"""Decides whether a built program shows its finding, and the fixed one not."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import sanitizer
from .case import Ending, Result
from .runs import Run, Runner, Unsupported, first_difference

# What a kernel does may depend on its data, so each is tried in turn.
_FILLINGS = {"ramp": "the numbers 1 to 7", "ones": "ones", "zeros": "zeros"}
_REPEATS = 4


@dataclass
class Judge:
    runner: Runner
    original: Path
    fixed: Path | None

    def _differ(self, left: Run, right: Run) -> str:
        """Where, or else nothing."""
        replay = self.runner.replay
        buffer = replay.argument_at_fault()
        if not buffer or left.failure or right.failure:
            return ""
        offset = first_difference(left.result, right.result, buffer.filling)
        return "" if offset is None else f"'{replay.buffer}' at byte {offset}"

    def _varies(self, program: Path, filling: str, first: Run) -> str:
        return next(filter(None, (
            self._differ(first, self.runner.plain(program, filling))
            for _ in range(_REPEATS))), "")

    def _confirmed(self, reason: str, filling: str,
                   complaint: Callable[[Path], str],
                   detail: str = "") -> Result:
        result = Result(Ending.CONFIRMED, reason, detail=detail)
        if self.fixed:
            result.after_fix = (
                self.runner.sanitized(self.fixed, filling).complaint()
                or complaint(self.fixed))
            result.is_cured = not result.after_fix
        return result

    @staticmethod
    def _unconfirmed(run: Run, otherwise: str) -> Result:
        if run.failure:
            return Result(Ending.NOT_TRIED,
                          f"on the made-up input, {run.failure}" + "".join(
                              f" ({sanitizer.gist_of(each)})"
                              for each in run.errors[:1]),
                          detail="".join(run.errors[:1]))
        if run.errors:
            return Result(Ending.NOT_REPRODUCED,
                          f"only another fault showed: {run.complaint()}",
                          detail=run.errors[0])
        return Result(Ending.NOT_REPRODUCED, otherwise)

    def _with_sanitizer(self, filling: str) -> Result:
        replay = self.runner.replay
        run = self.runner.sanitized(self.original, filling)
        tool = sanitizer.options_for(replay)[0].removeprefix("--tool=")
        for error in run.errors:
            if sanitizer.shows_fault(error, replay):
                return self._confirmed(f"{tool}: {sanitizer.gist_of(error)}",
                                       filling, lambda _: "", error)
        if run.seen:
            return self._confirmed(run.seen, filling, lambda _: "")
        return self._unconfirmed(run, f"{tool} saw nothing")

    def _with_more_blocks(self, filling: str) -> Result:
        replay = self.runner.replay
        more = [wide - given
                for wide, given in zip(replay.covering_grid, replay.grid)]

        def changes(program: Path, first: Run) -> str:
            where = self._differ(first,
                                 self.runner.plain(program, filling, more))
            # A result that varies by itself says nothing of the grid.
            is_steady = where and not self._differ(
                first, self.runner.plain(program, filling))
            return f"only a larger grid writes {where}" if is_steady else ""

        run = self.runner.plain(self.original, filling)
        if shown := changes(self.original, run):
            return self._confirmed(shown, filling, lambda fixed: changes(
                fixed, self.runner.plain(fixed, filling)))
        return self._unconfirmed(run, "a larger grid made no steady difference")

    def _with_repeats(self, filling: str) -> Result:
        def varies(program: Path, first: Run) -> str:
            where = self._varies(program, filling, first)
            return where and f"runs on the same input differ in {where}"

        run = self.runner.plain(self.original, filling)
        shown = varies(self.original, run)
        if not shown and self.fixed:
            where = self._differ(run, self.runner.plain(self.fixed, filling))
            shown = where and (f"it differs in {where} from what it computes "
                               "when the accesses are ordered")
        if shown:
            return self._confirmed(shown, filling, lambda fixed: varies(
                fixed, self.runner.plain(fixed, filling)))
        return self._unconfirmed(run, "every run computed the same")

    def verdict(self) -> Result:
        replay = self.runner.replay
        attempt = (self._with_more_blocks if replay.symptom == "uncovered" else
                   self._with_repeats if replay.compares_results() else
                   self._with_sanitizer)
        results = []
        for filling, words in _FILLINGS.items():
            try:
                result = attempt(filling)
            except Unsupported as lack:
                return Result(Ending.NOT_TRIED, str(lack))
            if result.ending is Ending.CONFIRMED:
                result.reason += f", with {words} as data"
                # Other data may spare the fixed kernel a fault of their own.
                if result.is_cured is not False:
                    return result
            results.append(result)
        best = min(results, key=lambda each: list(Ending).index(each.ending))
        if best.ending is Ending.NOT_REPRODUCED and replay.is_latent:
            best.reason += ("; here the grid ends at the limit, so it takes "
                            "a count that does not fill the last block")
        if best.ending is Ending.NOT_REPRODUCED and replay.symptom == "race":
            best.reason += "; a race that did not show may still be real"
        return best
