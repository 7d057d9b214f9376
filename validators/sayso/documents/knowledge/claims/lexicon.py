"""The words in which records speak of change. Each pattern is for the shape of a sentence, which is in lower case."""

import re

from sayso.documents.knowledge.statements import Change
from sayso.documents.knowledge.status_words import FOREIGN_STILL_STANDS

# The verbs, without their endings, by what they do to a record that is their whole object.
VERB_STEMS = {
    Change.REPLACES: "supersed superced replac obsolet deprecat retir supplant",
    Change.AMENDS: """amend revis refin narrow modif updat chang correct relax restrict tighten loosen widen broaden
        adjust alter overrid overridd overrul rescop redefin rework soften weaken qualif""",
    Change.UNSURE: """revers revert overturn revok rescind repeal withdraw abandon drop dropp remov undo revisit
        reconsider invalidat lift renam subsum absorb clarif cancel annul limit expand""",
}

# Words that tell of a change without saying what changes what.
WORD_OF_CHANGE = re.compile(
    r"""
    \b(?:super[sc]e[ds]|replac|obsolet|deprecat(?:e|ing)|retir|amend|revis|refine[sd]|narrow(?:s|ed)
        |overrid(?:es|den)|overrul|subsum|absorb
        |relax|loosen|tighten|widen(?:s|ed)|broaden|revers(?:e[sd]|al|ing)|revert|overturn|revok|rescind|repeal|withdr[ae]w
        |abandon|reconsider|(?:deviat|depart|diverg)\w*[ ]from|exception[ ]to|carve|contradicts
        |no[ ]longer|any[ ]?more|originally|previously|now[ ]reads|go(?:es)?[ ]back[ ]on|contrary[ ]to[ ]<
        |(?:instead|in[ ]favou?r)[ ]of[ ]<|(?:conflict|disagree).*\b(?:wins|prevails|governs)
        |(?:is|are|was|were|been)[ ](?:now[ ])?(?:dropped|removed|changed|modified|lifted|corrected|renamed|updated))
    | (?<![不未])(?:取代|替代|修改|调整)
    | 修订|修訂|订正|收窄|推翻|废弃|废止|退役|降级|演进|改为|置き換|置換|廃止|改訂|改定|変更|上書き|撤回|見直
    | 대체|폐기|개정|변경|ersetz|abgelöst|geändert|aufgehoben|revidier|remplac|reemplaz|sustitu|substitu|замен|отмен
    | 改名|修正|縮小|緩和|覆す|撤廃|取消|수정|enmiend|enmend|emend|derog|revog|sostitu|vervang|ersätt|zastęp
    | caduc|kehrt[ ]<|contrairement[ ]à[ ]\S*<|abweichend[ ]von
    """,
    re.VERBOSE,
)

# What says outright that only a part is meant.
ONLY_A_PART = re.compile(
    r"\b(?:partial|partly|in[ -]part\b|(?<!-)only\b(?!-)|alone\b|except\b|with the exception|mostly|largely"
    r"|(?<!a )(?:some|parts?|portions?) of)"
    r"|部分|一部|일부|부분"
)
REST_STANDS = re.compile(
    r"""
    \b(?:rest|remainder|remaining|other|others|otherwise|else)\b[^.;]{0,80}?
    \b(?:stands?|holds?|remains?|stays?|appl(?:y|ies)|unchanged|unaffected|intact|in[ ]force|in[ ]effect|valid)\b
    | \b(?:remains?|stays?|still)[ ](?:in[ ]force|in[ ]effect|valid|accepted|stands?|holds?|appl(?:y|ies)|binding)\b
    | 仍有效|仍成立
    """
    f"|(?-x:{FOREIGN_STILL_STANDS})",
    re.VERBOSE,
)
# What narrows a record to a part of it, when it follows the record's name.
NAMES_A_PART = re.compile(
    r"""
    's\b | \W*(?:its\b|§) | [ ]?\((?:\d\d?|[a-z])\)
    | \W*(?:sections?|chapter|steps?|options?|decisions?|clauses?|items?|points?|phase|rules?|[a-z]\d+)\b
    | [ ,(]*(?:for|regarding|concerning|where|wherever|insofar|as[ ](?:to|far|regards|it)|with[ ](?:respect|regard)
        |as[ ]the[ ]\w+[ ]for|to[ ]the[ ]extent|on[ ](?!\d)|in[ ](?!full|its|whole|favou?r|\d))
    """,
    re.VERBOSE,
)
# What may stand before and between the names in a list of whole records.
FILLER = re.compile(
    r"(?:[\W_]|\b(?:the|and|also|both|all|of|our|old|older|new|newer|later|previous|prior|earlier|original|former"
    r"|existing|following|entire|entirety|whole|fully|entirely|completely|decisions?|records?|proposals?|adrs?|rfcs?"
    r"|peps?)\b)*+"
)
# What opens a note, and is no subject.
LABEL = re.compile(
    r"(?:(?!§)[\W\d_]|\b(?:note|nb|later|update[ds]?|edit|warning|important|caution|status|accepted|approved|adopted|final"
    r"|implemented|active|deprecated|superseded|obsolete|retired|withdrawn|rejected|historical|and|but|then|now|on|in|as|of"
    r"|jan\w*|feb\w*|march|mar|apr\w*|may|june?|july?|aug\w*|sep\w*|oct\w*|nov\w*|dec"
    r"|december)\b)*+"
)
# What names a record as a source or as a thing that stands, when it comes before the name.
CITATION = re.compile(
    r"(?:\b(?:see(?: also)?|cf\.?|per|as in|like|unlike|(?<!the )following|according to|consistent with|reinforces"
    r"|reaffirms|with the (?:introduction|acceptance|adoption) of)|^as|\be\.g\.)\W*$"
)
DENIAL = re.compile(r"\b(?:not|never|neither|nor|nothing|none|without|no(?! longer)|rather than|instead of)\b|n't")
PLAN = re.compile(
    r"\b(?:would|could|should|might|can|may(?![ ]?[\d:])|must|if|unless|until|once|when|whether|future"
    r"|todo|eventually|someday|plan(?:s|ned)?|intend\w*|expect\w*|consider(?:ed)?|will|shall|to be|propos(?:es?|ing))\b"
)
# The plans that a record carries out by being accepted.
INTENT = re.compile(r"will|shall|propos\w+|if|once|when")
