"""What the page shows after each day of a saved game. Each day is worked out once, and then remembered."""

from collections.abc import Sequence
from typing import NamedTuple

from whisperwood.chronicle.accounts import Accounts, Bookkeeper
from whisperwood.chronicle.reactions import Reaction, reactions
from whisperwood.chronicle.tellings import Telling, tellings
from whisperwood.chronicle.tips import Tip, Tracker
from whisperwood.engine.game import Day, Game
from whisperwood.saves.store import Save
from whisperwood.world.market.fortune import fortune
from whisperwood.world.said import Utterance


class Evening(NamedTuple):
    """`fortune` is the Patron's at the next dawn, after the night's interest."""

    day: Day
    reactions: tuple[Reaction, ...]
    tellings: tuple[Telling, ...]
    accounts: Accounts
    fortune: int


class Chronicle:
    def __init__(self, save: Save) -> None:
        self.evenings: list[Evening] = []
        self.tips: list[Tip] = []
        self._save, (self._dawn, _) = save, save.dawn(1)
        self._bookkeeper, self._tracker = Bookkeeper(self._dawn), Tracker()
        self._record: dict[str, Utterance] = {}

    def catch_up(self, days: Sequence[Day]) -> "Chronicle":
        """`days` are all the finished days. Only those not yet read are worked on."""
        if new := days[len(self.evenings) :]:
            for day in new:
                morning = Game(self._dawn.copy(), day.log).world
                morrow, _ = self._save.dawn(day.number + 1)
                accounts = self._bookkeeper.accounts(self._dawn, morning, day, morrow)
                self._record |= {it.id: it for it in day.report.said}
                saw = [who for who, creature in morrow.creatures.items() if creature.saw]
                told = tuple(tellings(day.report, self._record, saw))
                stories = self._tracker.follow(morning, day, told)
                reacted = tuple(reactions(day.report.said, stories, told, self._record))
                self.evenings.append(Evening(day, reacted, told, accounts, fortune(morrow)))
                self._dawn = morrow
            self.tips = self._tracker.tips(self._bookkeeper.positions)
        return self
