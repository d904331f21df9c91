"""What a move would cost, and what tonight may bring with it among today's moves."""

from dataclasses import dataclass, field, replace

from whisperwood.public.cast import PATRON
from whisperwood.public.credence import Odds, odds
from whisperwood.public.judgement import consider
from whisperwood.public.market import Good
from whisperwood.public.view import View
from whisperwood.world.market import trading
from whisperwood.world.market.clearing import resent_short
from whisperwood.world.moves import Ally, Bribe, Lend, Move, Trade, claim_told
from whisperwood.world.patron.acting import Scheme, check_new_move, make_move, scheme_cost
from whisperwood.world.patron.evenings import with_supposed_signs
from whisperwood.world.patron.forecast import Forecast, forecast
from whisperwood.world.schemes import alliances, bribes, credit, whispers
from whisperwood.world.state import World
from whisperwood.world.views import creature_views


@dataclass(frozen=True, slots=True)
class Preview:
    """`cost` is the most that leaves the purse, and `margin` what is set aside besides.

    `worst_loss` for a short is at the highest valuation that the caravan can reach. `interest` is the most
    that a loan earns before the game ends. `exposure` is the chance that a bribe is found out.
    """

    forecast: Forecast
    feelings: dict[str, int]
    cost: int = 0
    margin: int = 0
    daily_fee: int = 0
    worst_loss: int = 0
    interest: int = 0
    exposure: float = 0.0
    true: bool | None = None
    believers: dict[str, Odds] = field(default_factory=dict)
    floors: dict[Good, int] = field(default_factory=dict)


def preview(world: World, move: Move) -> Preview:
    """Raises RefusedError exactly when making the move would."""
    check_new_move(world, move)
    after = world.copy()
    make_move(after, move)
    told = forecast(after, len(world.patron.orders) if isinstance(move, Trade) else None)
    if isinstance(move, Trade) and move.move == "short":
        resent_short(after, move.good)
    changes = {
        w: c.feelings[PATRON] - world.creatures[w].feelings[PATRON] for w, c in after.creatures.items()
    }
    seen = Preview(told, {who: change for who, change in changes.items() if change})
    if isinstance(move, Trade):
        return _trade(world, move, seen)
    return _scheme(world, after, move, seen) if isinstance(move, Scheme) else seen


def _scheme(world: World, after: World, move: Scheme, seen: Preview) -> Preview:
    cost = scheme_cost(world, move)
    seen = replace(seen, cost=cost, worst_loss=cost)
    if isinstance(move, Lend):
        days = min(move.term, world.last_day - world.day + 1)
        return replace(seen, interest=credit.interest(move.amount, move.rate, days))
    if isinstance(move, Ally):
        return replace(seen, floors=alliances.floors(world, move))
    if isinstance(move, Bribe) and move.aim != "hush":
        seen = replace(seen, exposure=bribes.exposure(world))
    if claim := claim_told(move):
        hearers = whispers.hearers(world, move)
        views = creature_views(with_supposed_signs(after))
        believers: dict[str, Odds] = {it.creature: _odds(it) for it in views if it.creature in hearers}
        seen = replace(seen, true=whispers.is_true(world, claim), believers=believers)
    return seen


def _odds(view: View) -> Odds:
    """The odds that it believes its rumour, unless its own sign says otherwise."""
    assert view.rumour
    outlook = consider(view).outlook
    beliefs = (it for it in (outlook.beliefs if outlook else ()) if it.claim == view.rumour.claim)
    if not any(it.strength != "wavers" for it in beliefs):
        return "unlikely"
    trusting = odds(view.character.temperament, view.regard_for(view.rumour.source)) == "likely"
    return "likely" if trusting else "maybe"


def _trade(world: World, move: Trade, seen: Preview) -> Preview:
    good, qty = move.good, move.qty
    if move.move == "short":
        top = round(world.rules.caravan.most * world.rules.caravan.usual_price)
        margin, fee = trading.short_margin(world, good, qty), trading.daily_fee(world, good, qty)
        return replace(seen, margin=margin, daily_fee=fee, worst_loss=qty * max(0, top - move.price))
    cost = qty * move.price if move.move in ("buy", "cover") else 0
    return replace(seen, cost=cost, worst_loss=cost if move.move == "buy" else 0)
