"""The keys under which a decision record states its status and its relations, as patterns."""

FOREIGN_STATUS_KEYS = "statut|estado|stato|статус|ステータス|状態|状态|狀態|상태"
RELATION_KEYS = (
    r"(?:partially[ _-]|partly[ _-])?"
    r"(?:(?:super[sc]eded|replaced|obsoleted|amended|revised|refined)(?:[ _-]in[ _-]part)?[ _-]by"
    r"|(?:super[sc]edes|replaces|obsoletes|amends|revises|refines)(?:[ _-]in[ _-]part)?)"
)
