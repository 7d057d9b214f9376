"""The keys under which a decision record states its status and its relations, as patterns."""

FOREIGN_STATUS_KEYS = "statut|estado|stato|статус|ステータス|状態|状态|狀態|상태"
_IN_PART = r"(?:[ _-]?(?:in[ _-]?part|partial(?:ly)?|(?:sections?|parts?)[ _-]of))?"
RELATION_KEYS = (
    r"(?:partially[ _-]?|partly[ _-]?)?"
    rf"(?:(?:super[sc]eded|replaced|obsoleted|amended|revised|refined){_IN_PART}[ _-]?by"
    rf"|(?:super[sc]edes|replaces|obsoletes|amends|revises|refines){_IN_PART})"
)
