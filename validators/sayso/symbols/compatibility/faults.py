"""The faults that every language words in the same way."""

VALUE_CHANGED = "its value changed"


def kind_changed(old_kind: str, new_kind: str) -> str:
    return f"it was {_with_article(old_kind)} and is {_with_article(new_kind)}"


def _with_article(noun: str) -> str:
    article = "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}"
