"""The words for each stage of a decision, in English and in the other languages that records are often written in."""

from sayso.documents.knowledge.statements import Stage

ENGLISH_WORDS = {
    Stage.CURRENT: """accepted active final adopted implemented stable approved agreed decided done completed complete
        current living ratified released shipped implementable implementing canonical amended revised refined
        extended valid""",
    Stage.NOT_YET: """draft proposed proposal provisional review pending wip discussion idea open deferred postponed
        suspended stalled stagnant demonstrated experimental call hold consideration""",
    Stage.ENDED: """superseded superceded replaced deprecated retired obsolete obsoleted archived historical outdated
        discontinued moot reverted reversed revoked rescinded repealed overturned subsumed absorbed""",
    Stage.NEVER_HELD: "withdrawn rejected declined abandoned cancelled canceled dropped",
}

# Patterns for German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish and Russian.
FOREIGN_SUPERSEDED = """ersetzt abgelöst überholt aufgehoben remplacée?s? supersédée?s? abrogée?s? reemplazad[oa]s?
    sustituid[oa]s? superad[oa]s? supersedid[oa]s? derogad[oa]s? substituíd[oa]s? revogad[oa]s? sostituit[oaie]
    superat[oaie] vervangen ersatt erstattet zastąpion[aoy] замен[её]н[оаы]?"""
FOREIGN_AMENDED = """geändert modifiée?s? amendée?s? révisée?s? modificad[oa]s? enmendad[oa]s? actualizad[oa]s?
    alterad[oa]s? [ae]mendad[oa]s? modificat[oaie] gewijzigd ändrad endret zmienion[aoy] измен[её]н[оаы]?"""
FOREIGN_IN_PART = (
    "teilweise|in teilen|zum teil|partiellement|en partie|parcialmente|en parte|em parte|parzialmente|in parte"
    "|gedeeltelijk|deels|delvis|częściowo|частично"
)
FOREIGN_ONLY = "nur|uniquement|seulement|s[oó]lo|únicamente|apenas|somente|soltanto|alleen|endast|tylko|только"
FOREIGN_STILL_STANDS = (
    r"(?:gilt|gelten) (?:weiter|unverändert)|bleib\w+ (?:gültig|bestehen|in kraft|unverändert)"
    r"|(?:reste|demeure)\w* (?:valable|en vigueur|inchangé)|(?:sigue|permanece|continua|resta)\w* (?:vigente|v[aá]lid)"
)
# What a status starts with.
FOREIGN_WORDS = {
    Stage.CURRENT: f"""{FOREIGN_AMENDED} angenommen akzeptiert beschlossen genehmigt entschieden umgesetzt gültig aktiv
        acceptée? adoptée? vigueur approuvée? validée? aceptad[oa] aprobad[oa] vigente aceit[oa] aprovad[oa]
        implementad[oa] accettat[oa] approvat[oa] geaccepteerd aanvaard goedgekeurd godkänd accepterad godkjent vedtatt
        godkendt zaakceptowan[aoy] przyjęt[aoy] принято? принята утвержден[оа]?""",
    Stage.NOT_YET: """entwurf vorgeschlagen vorschlag offen proposée? brouillon propuest[oa] borrador propost[oa]
        rascunho bozza voorgesteld voorstel föreslagen foreslått utkast proponowan[aoy] предложен[оа]? черновик""",
    Stage.ENDED: f"""{FOREIGN_SUPERSEDED} veraltet obsolète dépréciée? caduc caduque obsolet[oa] depreciad[oa]
        deprecad[oa] verouderd устарело?""",
    Stage.NEVER_HELD: """abgelehnt verworfen zurückgezogen rejetée? refusée? abandonnée? rechazad[oa] rejeitad[oa]
        rifiutat[oa] respint[oa] afgewezen verworpen avvisad avvist odrzucon[aoy] отклонен[оа]?""",
}

# Japanese, Chinese and Korean. Where one word starts with another, the longer one counts.
CJK_WORDS = {
    Stage.CURRENT: "採用 採択 承認 受理 決定 確定 有効 実装済 接受 采纳 採納 批准 通过 生效 实施 승인 채택 수락 확정",
    Stage.NOT_YET: """提案 草案 下書き 検討 保留 ドラフト 承認待 採用候補 採用予定 未承認 提议 提議 草稿 待定
        제안 초안 검토 보류 승인대기""",
    Stage.ENDED: "廃止 非推奨 置換 置き換え 取代 替代 废弃 廢棄 弃用 棄用 废止 过时 폐기 대체",
    Stage.NEVER_HELD: "却下 不採用 棄却 撤回 否決 採用しない 採用見送り 拒绝 拒絕 否决 驳回 거부 기각 반려 철회",
}
