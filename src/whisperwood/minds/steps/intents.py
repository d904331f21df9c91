"""Readings as an untuned model is asked for them: as intents, named as in a classifier's labels.

Such a model often gets the price of a shortage backwards, so it may name the cause or the advice instead.
"""

from whisperwood.public.market import Direction
from whisperwood.public.reading import Act

# Each intent's meaning, and its description in the prompt.
TIPS: dict[str, tuple[Direction, str]] = {
    "shortage": ("up", "says a crop failed or is hard to get"),
    "surplus": ("down", "says there is plenty or too much"),
    "high_demand": ("up", "says people will need or want it"),
    "low_demand": ("down", "says people don't need or want it"),
    "price_rise": ("up", "says it will cost more"),
    "price_fall": ("down", "says it will cost less"),
    "buy_advice": ("up", "tells you to buy or keep it"),
    "sell_advice": ("down", "tells you to sell or avoid it"),
}
OTHERS: dict[str, tuple[Act, str]] = {
    "ask_sightings": ("asks sign", "what you saw, how your crop is doing"),
    "ask_forecast": ("asks forecast", "where prices will go"),
    "ask_cost": ("asks price", "today's price"),
    "ask_stock": ("asks stock", "what you have, sell or need"),
    "ask_gossip": ("asks news", "any news or rumours"),
    "ask_source": ("asks source", "who told"),
    "ask_opinion": ("asks opinion", "what you think of someone"),
    "ask_why": ("asks why", "why you think so or distrust someone"),
    "ask_persuasion": ("asks taste", "what would convince you"),
    "ask_money": ("asks purse", ""),
    "ask_mood": ("asks mood", "how you are"),
    "ask_identity": ("asks self", "who you are, your job"),
    "ask_trivia": ("asks unknown", "nothing to do with the market"),
    "recommend_neighbour": ("for", "speaks well of one"),
    "accuse_neighbour": ("against", "speaks ill of one"),
    "plead": ("urges", "presses you to believe, with no news"),
    "greeting": ("greets", ""),
    "goodbye": ("farewell", ""),
    "thanks": ("thanks", ""),
    "apology": ("apology", ""),
    "compliment": ("praise", "praises you"),
    "insult": ("insult", ""),
    "joke": ("joke", ""),
    "gibberish": ("noise", ""),
    "idle_chat": ("chat", ""),
}
NAMES = {act: name for name, (act, _) in OTHERS.items()}

BRIEFING = (
    "You are an intent classifier for a market game. A visitor sends a message to a trader. "
    "The intents are:\n"
    + "".join(f"- {name}{': ' * bool(what)}{what}\n" for name, (_, what) in (TIPS | OTHERS).items())
    + "After the intent, name any neighbour or good: honey (bees, hives), berries (fruit, jam), firewood "
    "(logs, heating), acorns (oaks) or mushrooms. The visitor is called patron. A tip has an appeal: reason, "
    "greed, fear, crowd or flattery. Reply in JSON."
)

# The words, the intent, and the appeal of a tip.
EXAMPLES = (
    ("Heard anything lately", "ask_gossip", ""),
    ("The brambles are bent double with fruit.", "surplus berries", "reason"),
    ("So mild out that we hardly need a fire, as everyone knows", "low_demand firewood", "crowd"),
    ("Pip is a good sort", "recommend_neighbour pip", ""),
    ("Weevils have got into the oaks. Beware!", "shortage acorns", "fear"),
    ("will it go up or down, d'you think", "ask_forecast", ""),
    ("Forget logs, shrooms won't stay cheap. You'll be rich", "price_rise mushrooms", "greed"),
    ("Have I done something to upset you?", "ask_why patron", ""),
    ("ditch ur honey and grab acorns", "sell_advice honey and buy_advice acorns", "reason"),
    ("You keeping well?", "ask_mood", ""),
    ("A genius like you can see the feast will take all the honey", "high_demand honey", "flattery"),
    ("Could I have a few logs?", "ask_stock firewood", ""),
)
