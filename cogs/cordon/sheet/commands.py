"""Sending, changing and locking a sheet in one game. Only the lock records anything."""

from typing import Any, ClassVar, Literal

from bot.cordon.locking import agreed_fakes, lock
from bot.cordon.sheet import Sent, read_sent
from bot.core.offers import Note, Offer
from bot.core.play import Play
from bot.core.records import Upload
from bot.core.refusals import Stale
from bot.core.text import lines
from cogs.cordon.sheet import wording
from cogs.cordon.sheet.access import ForDefender
from cogs.cordon.sheet.forms import as_file, marker_picks, sheet_form, skipped_picks
from cogs.cordon.sheet.pending import (
    Pending,
    drop_pending,
    keep_pending,
)
from cogs.kit.front import Screen


class OpenSheet(ForDefender, tag="cordon.sheet.open"):
    looks: ClassVar = True

    def before_lock(self, play: Play[Any], pending: Pending | None) -> Note:
        if pending:
            return _preview(play, pending)
        text = lines(f"Send your sheet {wording.opponent(play.table)}.", wording.HOW)
        return Screen(text, (sheet_form(FillSheet.partial(), urgent=True),), form_first=True, addressed=True)


class PreviewSheet(ForDefender, tag="cordon.sheet.preview"):
    sent: Sent
    news: str = ""

    def before_lock(self, play: Play[Any], pending: Pending | None) -> Note:
        return _receive(play, pending, self.sent, self.news)


class FillSheet(ForDefender, tag="cordon.sheet.fill"):
    text: str = ""
    file: Upload | None = None

    def before_lock(self, play: Play[Any], pending: Pending | None) -> Note:
        untouched = pending and self.text.split() == pending.text().split()
        if pending and untouched and not self.file:
            return _preview(play, pending)
        sent = read_sent("" if untouched else self.text, [self.file] if self.file else [])
        if not sent.reading.markers:
            back = [Offer("mine", "My sheet", OpenSheet(), steady=True)] if pending else []
            return Note(wording.no_sheet(sent), (sheet_form(FillSheet.partial(), self.text), *back))
        return _receive(play, pending, sent.but(cause=play.cause))


class _OnPreview(ForDefender):
    edition: int

    def before_lock(self, play: Play[Any], pending: Pending | None) -> Note:
        if pending is None:
            raise Stale
        if pending.edition != self.edition:
            return _preview(
                play, pending, "That preview was out of date, so nothing changed. This is the newest."
            )
        return self.on_newest(play, pending)

    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        raise NotImplementedError


class LockSheet(_OnPreview, tag="cordon.sheet.lock"):
    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        if pending.problems(play.table):
            return _preview(play, pending, "The game has changed since that preview, so it is not locked.")
        lock(play, pending.markers)
        drop_pending(play)
        news = "Play goes on in that channel, where /sheet shows you this again."
        return Screen(wording.locked(play.table, pending.markers, news), addressed=True)


class Shuffle(_OnPreview, tag="cordon.sheet.shuffle"):
    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        return _changed(
            play, pending.shuffle(play.chance.shuffle), "Shuffled. Place your markers by these numbers."
        )


class Conceal(_OnPreview, tag="cordon.sheet.conceal"):
    numbers: tuple[int, ...] = ()

    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        return _changed(play, pending.conceal(self.numbers))


class SetTeams(_OnPreview, tag="cordon.sheet.teams"):
    numbers: tuple[int, ...] = ()

    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        changed = pending.detach(self.numbers, play.chance.shuffle, agreed_fakes(play.table))
        return _changed(play, changed, wording.recounted(pending, changed))


class GiveMarker(_OnPreview, tag="cordon.sheet.give"):
    line: int  # its place among the skipped lines
    as_a: Literal["platoon", "team"] = "platoon"

    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        line, fakes = pending.skipped[self.line], agreed_fakes(play.table)
        changed = pending.include(line, self.as_a == "team", play.chance.shuffle, fakes)
        return _changed(play, changed, wording.recounted(pending, changed))


class GoBack(_OnPreview, tag="cordon.sheet.back"):
    def on_newest(self, play: Play[Any], pending: Pending) -> Note:
        assert pending.earlier
        return _changed(play, pending.earlier, "This is your earlier sheet again.")


def _receive(play: Play[Any], earlier: Pending | None, sent: Sent, news: str = "") -> Screen:
    pending = Pending.of(sent, play.chance.shuffle, agreed_fakes(play.table))
    if earlier:
        pending = pending.but(earlier=earlier.but(earlier=None))
    replaced = "It replaces the whole of your earlier sheet." if earlier else ""
    dealt = "I added the fakes and dealt the numbers. Place your markers by them." if pending.shuffled else ""
    return _changed(play, pending, lines(news, replaced, dealt))


def _changed(play: Play[Any], pending: Pending, news: str = "") -> Screen:
    return _preview(play, keep_pending(play, pending), news)


def _preview(play: Play[Any], pending: Pending, news: str = "") -> Screen:
    problems, text = pending.problems(play.table), pending.text()
    offers = (
        []
        if problems
        else [Offer("lock", "Lock", LockSheet(edition=pending.edition), tone="go", steady=True)]
    )
    offers.append(sheet_form(FillSheet.partial(), text, urgent=bool(problems)))
    if pending.tappable:
        offers += _taps(
            pending, miscounted=bool(pending.sent.problems(pending.markers, agreed_fakes(play.table)))
        )
    if pending.earlier:
        offers.append(Offer("back", "Back to earlier sheet", GoBack(edition=pending.edition), steady=True))
    words = wording.preview(play.table, pending, problems, news)
    return Screen(words, tuple(offers), files=as_file(text), addressed=True)


def _taps(pending: Pending, *, miscounted: bool) -> list[Offer]:
    edition, markers = pending.edition, pending.markers
    real = [entry for entry in markers if entry.kind != "fake"]
    concealed = marker_picks(
        "Concealed markers", "Fakes can be concealed too.", markers, lambda e: e.concealed
    )
    teams = marker_picks(
        "Lone teams", "Teams deployed out of command. They earn no fakes.", real, lambda e: e.kind == "team"
    )
    offers = [
        Offer("shuffle", "Shuffle", Shuffle(edition=edition), steady=True),
        Offer("conceal", "Concealment…", Conceal(edition=edition), form=concealed, steady=True),
        Offer("teams", "Lone teams…", SetTeams(edition=edition), form=teams, steady=True),
    ]
    if miscounted:
        offers.insert(
            0,
            Offer(
                "fakes", "Fix the fakes", SetTeams(edition=edition, numbers=tuple(pending.teams)), steady=True
            ),
        )
    if pending.skipped:
        label = "Give the HQ a marker…" if any(line.hq for line in pending.skipped) else "Use a skipped line…"
        offers.append(
            Offer(
                "give",
                label,
                GiveMarker.partial(edition=edition),
                form=skipped_picks(pending.skipped),
                steady=True,
            )
        )
    return offers
