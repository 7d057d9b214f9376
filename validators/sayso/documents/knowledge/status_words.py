"""The words for each stage of a decision, in English and in the other languages that records are often written in."""

from sayso.documents.knowledge.statements import Stage

ENGLISH_WORDS = {
    Stage.CURRENT: """accepted active final adopted implemented stable approved agreed decided done completed complete
        current living ratified released shipped implementable implementing canonical amended revised refined
        extended""",
    Stage.NOT_YET: """draft proposed proposal provisional review pending wip discussion idea open deferred postponed
        stalled stagnant demonstrated experimental call hold consideration""",
    Stage.ENDED: """superseded superceded replaced deprecated retired obsolete obsoleted archived historical outdated
        discontinued moot reverted reversed""",
    Stage.NEVER_HELD: "withdrawn rejected declined abandoned cancelled canceled dropped",
}

# Patterns that a status starts with: German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish and Russian.
FOREIGN_WORDS = {
    Stage.CURRENT: """angenommen akzeptiert beschlossen genehmigt entschieden umgesetzt gültig aktiv acceptée? adoptée?
        approuvée? validée? aceptad[oa] aprobad[oa] vigente aceit[oa] aprovad[oa] implementad[oa] accettat[oa]
        approvat[oa] geaccepteerd aanvaard goedgekeurd godkänd accepterad godkjent vedtatt godkendt zaakceptowan[aoy]
        przyjęt[aoy] принято? принята утвержден[оа]?""",
    Stage.NOT_YET: """entwurf vorgeschlagen vorschlag offen proposée? brouillon propuest[oa] borrador propost[oa]
        rascunho bozza voorgesteld voorstel föreslagen foreslått utkast proponowan[aoy] предложен[оа]? черновик""",
    Stage.ENDED: """ersetzt abgelöst veraltet überholt remplacée? obsolète dépréciée? reemplazad[oa] sustituid[oa]
        obsolet[oa] substituíd[oa] depreciad[oa] sostituit[oa] superat[oa] vervangen verouderd ersatt erstattet
        zastąpion[aoy] заменен[оа]? устарело?""",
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
