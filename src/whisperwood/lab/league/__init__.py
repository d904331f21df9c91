"""The league: a frozen suite, on which any two people can compare their scores."""
