"""A line of a sheet on its way to being a marker, and where each line ended up."""

from dataclasses import dataclass, field

from bot.cordon.sheet.checks import TOO_MANY
from bot.cordon.sheet.entries import MAX_MARKERS, MAX_NAME, Entry, Skipped
from bot.cordon.sheet.notes import Said
from bot.core.refusals import Malformed
from bot.core.text import shorten

# A quoted name at its limit with every note. Nothing longer reaches the patterns.
MAX_TEXT = 2 * MAX_NAME + 100
MAX_LINES = 600
MAX_CHARACTERS = MAX_MARKERS * MAX_TEXT


@dataclass(frozen=True)
class Line:
    line: int
    text: str
    lead: str = ""  # its indent and bullets
    # Under column headings there is nothing to guess, and these two are already known.
    said: Said | None = None
    numbers: tuple[int, ...] = ()

    @property
    def depth(self) -> int:
        return 0 if "#" in self.lead else len(self.lead.replace(">", "").expandtabs(4))


@dataclass
class Tally:
    """Every line lands in one of these lists."""

    markers: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, line: Line, said: Said, number: int | None = None) -> None:
        if said.problem:
            self.refuse(line, said.problem)
            return
        if len(self.markers) == MAX_MARKERS:
            raise Malformed(TOO_MANY)
        if said.aside:
            why = "a fake is announced with no name" if said.kind == "fake" else "a comment"
            self.skip(Line(line.line, said.aside), why)
        self.markers.append(
            Entry(
                number=number,
                kind=said.kind or "platoon",
                name=said.name or None,
                concealed=bool(said.concealed),
                position=said.position,
                line=line.line,
            )
        )

    def skip(self, line: Line, why: str, hq: bool = False) -> None:
        self.skipped.append(Skipped(line=line.line, text=shorten(line.text, MAX_NAME), why=why, hq=hq))

    def skip_hq(self, line: Line) -> None:
        self.skip(line, "an HQ, which has no marker unless you give it one", hq=True)

    def refuse(self, line: Line, problem: str) -> None:
        self.problems.append(f"line {line.line} {problem}")
