"""The one line about the partners, with which each prompt begins."""

from collections.abc import Collection, Iterator

from sayso.agents.team.messages import Kind, Message
from sayso.agents.team.quoting import AS_DATA, ago, quoted
from sayso.agents.team.reading import Partner, Roster
from sayso.base import durations
from sayso.base.wording import counted, name_a_few

_MOST_QUOTED = 3
_MOST_NAMED = 10
_LONGEST_QUOTE = 120
_URGENCY = list(Kind)


def describe(roster: Roster, own_paths: Collection[str], *, age: float | None = None) -> str:
    """Return the line. `age` is that of what is known, in seconds, if the remote has not answered just now."""
    opening = "Team:"
    if age is not None:
        opening = f"Team (the remote has not answered, so this is {durations.in_words(age)} old):"
    return " ".join([opening, *_sentences(roster, own_paths)])


def _sentences(roster: Roster, own_paths: Collection[str]) -> Iterator[str]:
    partners = roster.partners
    with_news = sorted((partner for partner in partners if partner.unread), key=_urgency_of)
    for partner in with_news[:_MOST_QUOTED]:
        message = _most_pressing(partner)
        yield f"{message.from_}, {message.kind}, {ago(message.time)}: {quoted(message.text, _LONGEST_QUOTE)}."
    if len(with_news) > _MOST_QUOTED:
        yield f"Also news from {_names(with_news[_MOST_QUOTED:])}."
    if with_news:
        unread = sum(len(partner.unread) for partner in with_news)
        yield f"{unread} unread: run `sayso team inbox`. {AS_DATA}"
    quiet = [partner for partner in roster.present if not partner.unread]
    if quiet:
        yield f"Nothing new from {_names(quiet)}."
    if not roster.present and not roster.passed_over:
        yield "You have no partner in it."

    rivals = [partner for partner in partners if partner.shares_with(own_paths)]
    if rivals:
        yield f"You are changing the same files as {_names(rivals)}: run `sayso team status`."
    missed = sum(partner.missed for partner in partners)
    if missed:
        yield f"{counted(missed, 'message')} left the window unread."
    if roster.passed_over:
        faults = [passed.in_words for passed in roster.passed_over]
        yield f"Not believed, so news may be missing: {name_a_few(faults)}."


def _most_pressing(partner: Partner) -> Message:
    """Return the latest unread message of the most pressing kind."""
    return min(reversed(partner.unread), key=lambda message: _URGENCY.index(message.kind))


def _urgency_of(partner: Partner) -> int:
    return _URGENCY.index(_most_pressing(partner).kind)


def _names(partners: list[Partner]) -> str:
    return name_a_few((partner.board.name for partner in partners), _MOST_NAMED)
