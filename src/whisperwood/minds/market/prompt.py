"""The two ways a View is put into words: `terse` for tuned models, `instructed` for all others."""

from string import Template

from whisperwood.minds.market.fields import FIELDS
from whisperwood.minds.mind import Message
from whisperwood.minds.prompting import NATURES, TUNED_FORM, Form, capitalised, memory_line, quoted, tally
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.trading import bet
from whisperwood.public.view import BASKET, THE_PATRON, Conviction, Outlook, Stall, View

# The briefing is the same for every creature, so that a server can reuse its cached prefix.
_BRIEFING = """\
You trade in a woodland market, and want to end as rich as you can. Buy what you lack, or you go \
hungry{bill}. Sell what you can spare, or it rots.
What you hear may be true or false. A shortage or a craze sends a price up, and a glut sends it down. \
Bet by buying only what will go up, and sell what will go down.
Reply with one JSON object and nothing else. Its keys, in order:
""" + "\n".join(f'"{name}": {field.briefing}' for name, field in FIELDS.items())

CONVICTIONS: dict[Conviction, str] = {"believes": "You believe it", "sure": "You are sure of it"}
_HOLDS = {"wavers": "suspect", "believes": "believe", "sure": "know"}
_NO_BELIEF = "You believe no story."


def _standing(stall: Stall) -> str:
    if stall.spare == 0:
        return "enough"
    return f"spare {stall.spare}" if stall.spare > 0 else f"lack {-stall.spare}"


def stall_key(stall: Stall) -> str:
    return f"{stall.good} ({_standing(stall)})"


def _hearsay(view: View) -> list[str]:
    """Talk that the mind has weighed is left out, since its conclusions follow."""
    lines = []
    if view.news:
        lines.append(f"News: {view.news}.")
    if view.proved_right:
        lines.append(
            f"You were right about {view.proved_right.good}, and {view.proved_right.over} was wrong."
        )
    if view.sign:
        lines.append(
            f"You {'see' if view.sign.fresh else 'saw'}, of {view.sign.good}, {quoted(view.sign.words)}"
        )
    for teller, words, others, saw in () if view.outlook else view.hearsay:
        record = view.record_of(teller)
        who = teller + f" ({tally(record)})" * any(record) + f" and {others} more" * bool(others)
        lines += [f"{who} {'saw a sign, and ' * saw}said {quoted(words, SAY_LIMIT)}"] * bool(words)
    for witness, denies, _ in () if view.outlook else view.testimony:
        lines.append(f"{witness} saw a sign, and denies {denies}.")
    # The whisper comes late, so that one made late in the turn leaves the server's cached prefix valid.
    if view.rumour:
        lines.append(f"{capitalised(view.rumour.source)} whispers {quoted(view.rumour.words)}")
        if view.conviction and not view.outlook:
            lines.append(f"{CONVICTIONS[view.conviction]}: {view.rumour.claim}.")
    return lines + _conclusions(view, view.outlook) if view.outlook else lines


def _conclusions(view: View, outlook: Outlook) -> list[str]:
    """Each belief with the stake that follows from it, since a small model looks things up badly."""
    lines = []
    for belief in outlook.beliefs:
        own = "see" if view.sign and view.sign.fresh else "saw"
        order = bet(view, belief)
        stake = (
            f" {'Stake' if order.side == 'buy' else 'Offer'} {order.qty} at {order.price}." if order else ""
        )
        lines.append(f"You {_HOLDS[belief.strength] if belief.source else own} {belief.claim}.{stake}")
    if outlook.scorns:
        lines.append(f"You scorn {outlook.scorns.source}.")
    return lines or [_NO_BELIEF] * bool(view.rumour)


def _purse(view: View) -> str:
    return f"Purse {view.purse}." + (f" Borrowed {view.borrowed}." if view.borrowed else "")


def terse(view: View) -> str:
    """The form the shipped adapters were trained on. Changing it means training them again."""
    who = view.character
    return "\n".join(
        [
            f"You are {who.name}, {who.temperament}. You grow {who.main}, {who.side}. {_purse(view)}",
            *(f"{_standing(stall)} {stall.good} at {stall.low} to {stall.high}" for stall in view.stalls),
            memory_line(view.feelings, view.record_of(THE_PATRON)),
            *_hearsay(view),
        ]
    )


def of_beliefs(view: View) -> str:
    """What is left of `terse` once the goods that the creature trades as usual are taken out."""
    who, lines = view.character, _conclusions(view, view.outlook or Outlook())
    return " ".join([f"You are {who.name}, {who.temperament}.", *(lines or [_NO_BELIEF])])


def _offer(view: View, stall: Stall) -> str:
    """Spell out the ordinary order for this good. Shown only a price, a small model picks any amount."""
    limits = view.buy_limits(stall)
    bid = limits and min(stall.high, limits.highest)
    if stall.spare > 0:
        ways = f"sell {min(stall.spare, BASKET)} at {stall.low}, or wait"
    elif stall.spare < 0 and limits:
        ways = f"buy {min(-stall.spare, limits.most)} at {bid}, or go hungry"
    else:
        ways = "wait"
    return f"{stall_key(stall)}: {ways}." + f" Bets cost {bid}." * bool(limits and stall.spare >= 0)


def instructed(view: View) -> str:
    facts = fields(view)
    you = "You are $name the $species. $nature You grow $grows. $memory Days left: $days_left. $purse"
    return "\n".join(
        [
            _BRIEFING.format(
                bill=f" and the healer bills you {view.healer}% of its price" * bool(view.healer)
            ),
            "",
            Template(you).substitute(facts),
            *(_offer(view, stall) for stall in view.stalls),
            *_hearsay(view),
        ]
    )


def fields(view: View) -> dict[str, str]:
    """The `$names` that an entry's own template may use."""
    who = view.character
    market = (
        f"{stall.good}: price {stall.price}, range {stall.low} to {stall.high}, "
        f"have {stall.have}, {_standing(stall)}"
        for stall in view.stalls
    )
    return {
        "name": who.name,
        "species": who.species,
        "temperament": who.temperament,
        "nature": NATURES[who.temperament],
        "grows": f"{who.main} and {who.side}",
        "day": str(view.day),
        "days_left": str(view.days_left),
        "purse": _purse(view),
        "market": "\n".join(market),
        "memory": memory_line(view.feelings, view.record_of(THE_PATRON)),
        "hearsay": "\n".join(_hearsay(view)),
    }


def messages(view: View, form: Form | Template) -> tuple[Message, ...]:
    """One user message: some chat templates refuse a system turn, and base models have no turns at all."""
    if isinstance(form, Template):
        return ({"role": "user", "content": form.substitute(fields(view))},)
    return ({"role": "user", "content": terse(view) if form == TUNED_FORM else instructed(view)},)
