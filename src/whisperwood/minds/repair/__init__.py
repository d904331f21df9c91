"""Recover the fields of a reply from a model's text: keep what is certain, drop the rest, invent nothing.

`passages` finds the structured parts of the text, `loose` and `outline` parse those into trees, and `answers`
picks the one that the model meant. All are given the reply's `Shape`, and know no field by name.

Libraries such as json-repair are not used, because they guess without saying so. From a text cut off in the
middle of `15` they give a price of 1, where an order needs a value that is certain.
"""
