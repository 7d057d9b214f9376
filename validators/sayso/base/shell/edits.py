"""Changes to a text, by its original positions."""


class Edits:
    """Gathers changes from the outside in: what is put around a part later ends up nearer to it."""

    def __init__(self, text: str) -> None:
        self._characters = [*text, ""]
        self._openings: dict[int, str] = {}
        self._closings: dict[int, str] = {}

    def open(self, position: int, text: str) -> None:
        self._openings[position] = self._openings.get(position, "") + text

    def open_first(self, position: int, text: str) -> None:
        self._openings[position] = text + self._openings.get(position, "")

    def close(self, position: int, text: str) -> None:
        self._closings[position] = text + self._closings.get(position, "")

    def surround(self, start: int, end: int, opening: str, closing: str) -> None:
        self.open(start, opening)
        self.close(end, closing)

    def replace(self, start: int, end: int, text: str) -> None:
        self._characters[start:end] = [text] + [""] * (end - start - 1)

    def text(self) -> str:
        return "".join(
            self._closings.get(position, "") + self._openings.get(position, "") + character
            for position, character in enumerate(self._characters)
        )
