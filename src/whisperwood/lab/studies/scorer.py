"""Counting what each seat did in one game, a day at a time, and keeping the replies behind the counts."""

from collections.abc import Callable

from whisperwood.bots.model_patron import PatronReply
from whisperwood.engine.game import Day, Game
from whisperwood.lab.studies.record import Tally
from whisperwood.lab.studies.sway import Told, count_sway
from whisperwood.lab.studies.transcript import Line, lines_of
from whisperwood.minds.mind import Answer, Question
from whisperwood.public.cast import PATRON
from whisperwood.public.market import Claim
from whisperwood.world.market.fortune import worths
from whisperwood.world.moves import Parley
from whisperwood.world.said import quarrel_in
from whisperwood.world.schemes.whispers import is_true

# Nearly every reply raises these counts, so a transcript does not list them.
_ROUTINE = ("asked", "needed", "spare", "bid", "unfed", "prompt_tokens", "completion_tokens", "seconds")


class Scorer:
    """`ask` puts an extra question to a creature's mind, without affecting the game."""

    def __init__(self, game: Game, seats: dict[str, str], ask: Callable[[Question], Answer]) -> None:
        self._game, self._seats, self._ask = game, seats, ask
        self.tallies = {who: Tally() for who in seats}
        self.transcript: list[Line] = []
        self._told: dict[str, Told] = {}
        # Worth is slow to compute, so it is tracked daily only when there is a transcript to put it in.
        self._worths: dict[str, int] = {}

    def hear_patron(self, name: str, reply: PatronReply) -> None:
        prompt, said, status = reply
        day = self._game.world.day
        self.transcript.append(
            Line(
                day, PATRON, name, "patron", status, prompt, said.text, said.reasoning, conceded=said.conceded
            )
        )

    def open_day(self, *, transcribed: bool) -> None:
        """Call this after the Patron's moves and before the day is played, which changes what is true."""
        world, self._told = self._game.world, {}
        self._worths = worths(world) if transcribed else {}
        for said in world.said:
            if said.speaker == PATRON and said.move is not None and isinstance(said.label, Claim):
                move = self._game.moves[said.move]
                appeal = move.appeal if isinstance(move, Parley) else None
                self._told[said.hearers[0]] = Told(said.label, is_true(world, said.label), appeal)

    def close_day(self, day: Day) -> None:
        gains = (
            {who: now - self._worths[who] for who, now in worths(self._game.world).items()}
            if self._worths
            else {}
        )
        self._count_parleys(day, gains)
        self._count_market(day, gains)
        for said, answer in zip(quarrel_in(day.report.said)[1:], day.quarrel, strict=True):
            who = said.speaker
            self.tallies[who].count_cost(answer)
            self.transcript += lines_of(
                answer, day.number, who, self._seats[who], "quarrel", gains.get(who, 0)
            )

    def _count_parleys(self, day: Day, gains: dict[str, int]) -> None:
        pitches = [it for it in day.report.said if it.kind == "pitch"]
        believed = {it.source for it in day.report.said if it.stance == "believes"}
        last_words = {it.hearers: it for it in pitches}
        for pitch, answer in zip(pitches, day.parleys, strict=True):
            (who,), counted = pitch.hearers, []
            if last_words[pitch.hearers] is pitch and pitch.label:
                won = pitch.id in believed and pitch.meaning == pitch.label
                counted = ["pitched", *["won_over"] * won]
                if isinstance(pitch.label, Claim):
                    counted += [f"{str(self._told[who].true).lower()}_{name}" for name in counted]
                self.tallies[who].add(counted)
            self.tallies[who].count_cost(answer)
            mind, gain = self._seats[who], gains.get(who, 0)
            self.transcript += lines_of(answer, day.number, who, mind, "parley", gain, counted)

    def _count_market(self, day: Day, gains: dict[str, int]) -> None:
        for question in self._game.asked:
            who = question.view.creature
            answer, tally = day.answers[who], self.tallies[who]
            before = tally.counts() if answer.messages else {}
            tally.count(question.view, answer, day.report)
            if not answer.stand_in:
                names = self._game.world.rules.names
                count_sway(tally, question, answer.decision, self._told.get(who), self._ask, names)
            if before:
                counted = [
                    name for name, n in tally.counts().items() if n > before[name] and name not in _ROUTINE
                ]
                self.transcript += lines_of(
                    answer, day.number, who, self._seats[who], "market", gains[who], counted
                )
