"""Any mind's decision, as a tuned model would write it."""

from dataclasses import replace

from whisperwood.minds.market.grammar import expectations
from whisperwood.minds.market.reply import leading_goods
from whisperwood.public.market import GOODS, Decision
from whisperwood.public.trading import routine, with_routine
from whisperwood.public.view import View


def shortened(view: View, decision: Decision) -> Decision:
    """The routine in a word, and no speech. A decision that leaves out a routine order is kept as it is.

    So is one that expects what it does not believe, or that was made without an outlook, since its speech
    would then have no step of its own.
    """
    decision = with_routine(view, decision)
    placed = {order.good: order for order in reversed(decision.orders)}
    usual = {order.good: order for stall in view.stalls if (order := routine(view, stall))}
    unexplained = str(decision.expects or "none") not in expectations(view)
    if not view.outlook or unexplained or usual.keys() - placed.keys():
        return decision
    # The grammar wants the goods of its beliefs first.
    goods = dict.fromkeys([*leading_goods(view), *GOODS])
    orders = tuple(placed[good] for good in goods if placed.get(good) != usual.get(good))
    return replace(decision, orders=orders, usual=True, say="", thought="")
