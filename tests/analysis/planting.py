"""The small changes that people make when they type an utterance again."""

import string

CHANGES = ("case", "punctuation", "insertion", "deletion", "substitution", "swap")


def changed(text, change, random):
    """A typo hits a letter, since a changed digit is another utterance."""
    if change == "case":
        return random.choice([text.upper(), text.title(), text.swapcase()])
    if change == "punctuation":
        bare = "".join(letter for letter in text if letter not in "?!,'")
        return bare + random.choice(["?", "!", "...", " ?!"])
    at = random.choice([place for place, letter in enumerate(text) if letter.isalpha()] or [0])
    head, tail, letter = text[:at], text[at + 1 :], random.choice(string.ascii_lowercase)
    if change == "swap":
        return head + tail[:1] + text[at] + tail[1:]
    return head + {"insertion": letter + text[at], "deletion": "", "substitution": letter}[change] + tail
