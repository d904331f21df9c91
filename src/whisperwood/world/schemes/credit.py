"""Loans to creatures: pledges, margin calls, ruin and return."""

from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.events import Event
from whisperwood.public.market import Good
from whisperwood.world.feelings import feel, regard_for
from whisperwood.world.moves import Lend, RefusedError
from whisperwood.world.state import BANK, Loan, World


def top_rate(world: World, who: CreatureId) -> float:
    """The most this creature would pay, in percent a day. One who is begging pays the most anyone would."""
    rules, plea = world.rules, world.creatures[who].plea
    if plea and plea.kind == "loan":
        return max(temperament.top_rate for temperament in rules.temperaments.values())
    rate = rules.temperaments[rules.cast[who].temperament].top_rate
    return rate * rules.credit.wary_rate if regard_for(world, who) == "wary" else rate


def top_loan(world: World, who: CreatureId) -> int:
    return world.rules.temperaments[world.rules.cast[who].temperament].top_loan


def check_loan(world: World, move: Lend) -> None:
    rules, name = world.rules.credit, world.rules.cast[move.to].name
    if regard_for(world, move.to) == "hostile":
        raise RefusedError("hostile_loan", who=name)
    if world.creatures[move.to].loan:
        raise RefusedError("has_loan", who=name)
    if not rules.least_loan <= move.amount <= top_loan(world, move.to):
        raise RefusedError("loan_size", who=name, least=rules.least_loan, most=top_loan(world, move.to))
    if not rules.term[0] <= move.term <= rules.term[1]:
        raise RefusedError("loan_term", least=rules.term[0], most=rules.term[1])
    if move.rate > top_rate(world, move.to):
        raise RefusedError("loan_rate", who=name, most=top_rate(world, move.to))


def lend(world: World, move: Lend) -> None:
    creature = world.creatures[move.to]
    world.pay(PATRON, move.to, move.amount)
    # The day it is made counts toward the term.
    creature.loan = Loan(move.amount, move.rate, world.day, world.day + move.term - 1, unspent=move.amount)
    if creature.plea and creature.plea.kind == "loan":
        feel(world, move.to, PATRON, "answered_my_plea", min(1.0, move.amount / creature.plea.amount))
        creature.plea = None
    if move.rate > world.rules.credit.fair_rate:
        feel(world, move.to, PATRON, "usury")
    else:
        # A token sum earns token thanks.
        feel(world, move.to, PATRON, "fair_loan", move.amount / top_loan(world, move.to))


def interest(principal: int, rate: float, days: int) -> int:
    return int(principal * rate * days / 100)


def owed(world: World, loan: Loan) -> int:
    days = min(world.day, loan.due) - loan.made + 1
    return loan.principal + interest(loan.principal, loan.rate, days) - loan.repaid


def pledge(world: World, who: CreatureId, good: Good, bought: int, price: int) -> None:
    """What a borrower buys beyond today's need is bought on credit, and pledged, while the loan lasts."""
    creature = world.creatures[who]
    loan = creature.loan
    if loan is None or loan.called:
        return
    units = min(bought, world.free_stock(who, good) - creature.needs[good], -(-loan.unspent // price))
    if units > 0:
        loan.unspent = max(0, loan.unspent - units * price)
        loan.pledged[good] = loan.pledged.get(good, 0) + units
    if good in loan.pledged:
        loan.dearest[good] = max(price, loan.dearest.get(good, 0))


def call_price(world: World, loan: Loan, good: Good) -> int:
    """At this price or below, the pledge is called."""
    return int(loan.dearest[good] * (1 - world.rules.credit.margin_call))


def settle(world: World) -> None:
    for who, creature in world.creatures.items():
        loan = creature.loan
        if loan is None:
            continue
        if creature.returns is not None:
            _collect(world, who, loan)
        elif loan.called:
            if not any(loan.pledged.values()) or world.day - loan.called >= world.rules.credit.grace_days:
                _close(world, who, loan)
        elif sunk := [
            g for g, n in loan.pledged.items() if n and world.prices[g] <= call_price(world, loan, g)
        ]:
            loan.called = world.day
            world.events.append(Event("margin_call", who, good=sunk[0], amount=loan.pledged[sunk[0]]))
            feel(world, who, PATRON, "margin_call")
        elif world.day >= loan.due:
            if world.purses[who] < owed(world, loan) and any(loan.pledged.values()):
                loan.called = world.day
                world.events.append(Event("pledge_seized", who))
            else:
                _close(world, who, loan)


def _collect(world: World, who: CreatureId, loan: Loan) -> bool:
    """Take what the purse holds toward the loan, and say whether that cleared it."""
    payment = min(world.purses[who], owed(world, loan))
    world.pay(who, PATRON, payment)
    loan.repaid += payment
    if payment:
        world.ledger.append(Event("repaid", who, amount=payment))
    if owed(world, loan):
        return False
    world.creatures[who].loan = None
    return True


def _close(world: World, who: CreatureId, loan: Loan) -> None:
    if _collect(world, who, loan):
        if not loan.called:
            feel(world, who, PATRON, "loan_repaid", loan.principal / top_loan(world, who))
        return
    creature, season_days = world.creatures[who], world.rules.season_days
    # It misses at least one market, at which its goods are sold.
    creature.returns = (world.day // season_days + 1) * season_days + 1
    creature.ear = creature.plea = creature.expects = creature.scoffs = None
    creature.said, creature.needs, loan.pledged = "", {}, {}
    world.alliances = [alliance for alliance in world.alliances if who not in alliance.members]
    world.events.append(Event("ruined", who))
    feel(world, who, PATRON, "ruined_me")


def welcome_back(world: World) -> None:
    for who, creature in world.creatures.items():
        if creature.returns == world.day:
            if creature.loan:
                world.ledger.append(Event("written_off", who, amount=owed(world, creature.loan)))
            creature.returns = creature.loan = None
            world.pay(BANK, who, max(0, world.rules.credit.fresh_start - world.purses[who]))
            world.events.append(Event("returned", who))
