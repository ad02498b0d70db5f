"""The bot that the manual's examples test."""

INTENTS = {"hello": "greet", "morning": "greet", "refund": "refund", "money": "refund"}
INTENTS |= {"late": "delay", "delay": "delay"}


def classify(text):
    return next(((INTENTS[word], 0.9) for word in text.split() if word in INTENTS), None)


def answer(question):
    return "Delivery costs $5." if "delivery" in question else "We open at 9 am."


candidate = live = classify
