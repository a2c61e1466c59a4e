"""The parts that a word can play in a phrase. Each is one character, so those of a phrase make a string."""

THING = "T"  # a site or a finding: "thumb", "ataxia"
QUALITY = "Q"  # what is said of one: "short", "absent"
MODIFIER = "M"  # "mild", "left"
FILLER = "F"  # "the", "slightly"
NUMERAL = "N"
PREPOSITION = "P"  # "of", "in"
DIRECTION = "D"  # "to", "for": these join only the words of a name that has one itself
VERB = "V"  # "is", "has", "noted"
WITH = "W"
AND = "&"  # also "or" and a slash
COMMA = ","
BRACKET = "("
COLON = ":"
DASH = "-"
BARRIER = "|"  # no name reaches across it

CONTENT = (THING, QUALITY)
JOINTS = (AND, COMMA)
LINKS = (PREPOSITION, DIRECTION, VERB, WITH, AND)  # they carry no concept

# As words.toml calls them
NAMED = {"filler": FILLER, "modifier": MODIFIER, "preposition": PREPOSITION, "direction": DIRECTION}
NAMED |= {"barrier": BARRIER, "verb": VERB, "with": WITH, "and": AND}
OF_MARK = {",": COMMA, "/": AND, "&": AND, "+": AND, ":": COLON, "=": COLON, "-": DASH}
OF_MARK |= dict.fromkeys("()[]", BRACKET) | dict.fromkeys(";|•.!?", BARRIER)
