"""Putting a sentence's shape into the few words that the forms know, from English and from other languages.

This is no translation. It covers the verbs of change, and the small words that say who changes what, and how much.
"""

import re

from sayso.documents.knowledge.statements import Stage
from sayso.documents.knowledge.status_words import (
    FOREIGN_AMENDED,
    FOREIGN_IN_PART,
    FOREIGN_ONLY,
    FOREIGN_SUPERSEDED,
    FOREIGN_WORDS,
)

_KIND_OF_AMENDMENT = "(?:amendment|addendum|revision|refinement|update|correction)"

# By the usual words, the patterns for other ways to say the same.
_ENGLISH = {
    "superseded by": r"made obsolete by|succeeded by|^successor(?=:)",
    "obsoletes": r"(?:renders|makes)(?= <ref> obsolete\b)",
    "replaces": r"is (?:an?|the) (?:replacement|successor) (?:for|of|to)|takes the place of|^successor (?:of|to)",
    "amends": rf"(?:is|proposes|(?:serve|act|function)s? as) an? (?:\w+ )?{_KIND_OF_AMENDMENT} (?:to|of)"
    r"|^(?:amendment|addendum) to",
    "does not amend": rf"is (?:not an?|no) (?:replacement|{_KIND_OF_AMENDMENT}) (?:for|to|of)",
    "overrides": r"takes (?:precedence|priority) over|prevails over",
    "is": r"(?:should|must|is to) (?:now )?be (?:considered|regarded as|treated as)",
}
# A passive that needs no agent: "ADR 1 is hereby superseded", "ADR 1 is amended as follows".
_BY_THIS_RECORD = re.compile(r"(<ref> (?:is|are) )(?:hereby (\w+ed)\b(?! by)|(\w+ed) as follows)")

_FOREIGN_VERBS = {
    "supersedes": r"ersetzt(?= [^.;,()]*<ref>|:)|(?:annule et )?remplace|supersède|abroge"
    r"|(?:reemplaza|sustituye)(?: al?)?|deja sin efecto|substitui|revoga|sostituisce|vervangt|ersätter|erstatter"
    r"|zastępuje|заменяет|löst ab",
    "superseded": "|".join(FOREIGN_SUPERSEDED.split()),
    "amends": r"ändert|präzisiert|modifie|amende|révise|modifica|enmienda|emenda|altera(?=:| [oa] )"
    r"|wijzigt|ändrar|endrer|zmienia|изменяет",
    "amended": "|".join(FOREIGN_AMENDED.split()),
    "no longer": r"nicht mehr|entfällt|ya no|não mais|non più|niet meer|(?:ne |n')(?:s')?\w+ plus",
}
_FOREIGN_SMALL_WORDS = {
    "<self>": r"(?:diese[rsnm]?|cet(?:te)?|ce|l[ae] présente?|est[ae]|quest[oa]|dit|deze|detta|denna|dette|denne|ta"
    r"|ten|это|этот) (?:adr|rfc|entscheidung|beschluss|do[ck]ument[oe]?|d[eé]cisi[oó]ne?|decisão|besluit|beslissing"
    r"|beslut|beslutning|decyzja|решение)",
    "partially": FOREIGN_IN_PART,
    "only": FOREIGN_ONLY,
    "not": r"nicht|kein\w*|weder|ne|ni|não|non|niet|inte|ikke|nie|не",
    "will": r"wird später|sera|será|sarà|zal",
    "could": r"soll(?:te)?|könnte|kann|pourrai?t?|devrait|podr[íá]a?|poder[iá]a?|potrebbe",
    "if": r"falls|wenn|sobald|si",
    "is": r"ist|wird|wurde|sind|est|sont|a été|es|queda|fue|ha sido|é|foi|fica|è(?: stat[oa])?|wordt",
    "by": r"durch|par|por|pel[oa]|door|av|af|przez|(?<=superseded )(?:von|da(?:ll?[ao]?)?)|(?<=amended )(?:von|da)",
    "of": r"von|aus|des|de|du|del|do|da|di|van",
    "the": r"der|die|das|den|le|la|les|el|o|il|het",
    "and": r"und|et|y|och|og",
    "for": r"für|pour|para|sur|voor|hinsichtlich|bezüglich|concernant|en cuanto a|en lo",
    "insofar": r"soweit|sofern|dans la mesure|en la medida",
    "see": r"siehe|voir|véase|ver|vedi|zie",
    "section": r"abschnitt|punkt|nr|ziffer|sección|punto|apartado|seção|ponto|sezione",
    "accepted": rf"^(?:{'|'.join(FOREIGN_WORDS[Stage.CURRENT].split())})",
}
# What is left to do after the words: to drop the articles before a name, and to put the rest in English order.
_FOREIGN_ORDER = (
    (r"\b(?:l|dell)'|(?<=by)'", " "),
    (r"\b(?:pas|the|a) +(?=<ref>)| pas\b", " "),
    (r" +", " "),
    # German has one word for "supersedes" and "superseded", and Russian has none for "by".
    (r"\bby <ref> ((?:not |partially )?)(supersed|amend)(?:e?s|ed)\b", r"\1\2ed by <ref>"),
    (r"\b(supersed|amend)e?s( partially)?:? (?:by|of(?= <))", r"\1ed\2 by"),
    (r"\bsuperseded <ref>", "superseded by <ref>"),
    (r"\b(supersedes|amends) ([^,;]*<ref>[^,;(]*) not\b", r"not \1 \2"),
)
_SPLIT_VERB = re.compile(r"\b(?:löst|hebt) ([^.;]{0,40}<ref>[^.;]{0,20}?) (?:ab|auf)\b(?=\W*$|[,;])")


class _Glossary:
    """Replaces each of many patterns with its usual words, in one pass."""

    def __init__(self, patterns_by_words: dict[str, str]) -> None:
        self._words = ("", *patterns_by_words)  # by the number of their group
        groups = "|".join(f"({pattern})" for pattern in patterns_by_words.values())
        self._pattern = re.compile(rf"\b(?=\w)(?:{groups})(?!\w)")

    def apply(self, text: str) -> str:
        """Return the text in the usual words."""
        return self._pattern.sub(lambda match: self._words[match.lastindex or 0], text)


_ENGLISH_GLOSSARY = _Glossary(_ENGLISH)
_VERB_GLOSSARY = _Glossary(_FOREIGN_VERBS)
_SMALL_WORD_GLOSSARY = _Glossary(_FOREIGN_SMALL_WORDS)


def in_usual_words(shape: str) -> str:
    """Return a shape in the words of the lexicon. It counts as foreign only if it has a foreign verb of change."""
    reworded = _VERB_GLOSSARY.apply(_SPLIT_VERB.sub(r"ersetzt \1", shape))
    if reworded == shape:
        return _BY_THIS_RECORD.sub(r"\1\2\3 by <self>", _ENGLISH_GLOSSARY.apply(shape))
    reworded = _SMALL_WORD_GLOSSARY.apply(reworded)
    for pattern, replacement in _FOREIGN_ORDER:
        reworded = re.sub(pattern, replacement, reworded)
    return reworded
