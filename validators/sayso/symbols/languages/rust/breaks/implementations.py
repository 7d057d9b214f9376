"""Whether a Rust type still implements its traits, and a trait is still implemented for its types."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt, is_doubt
from sayso.symbols.compatibility.verdicts import Verdict, faults_for
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.breaks.bounds import bounds_in, bounds_of_owner, tightenings
from sayso.symbols.languages.rust.breaks.builds import lost_builds
from sayso.symbols.languages.rust.breaks.scopes import Scopes
from sayso.symbols.languages.rust.conditions import all_of, any_of
from sayso.symbols.languages.rust.facts import Implementation
from sayso.symbols.languages.rust.spelling import arguments, head, short_name
from sayso.symbols.model import Symbol, parse_parameters

# No caller can name these, or their loss is judged by the fields.
_NOT_PROMISED = ("Drop", "PinnedDrop", *facts.AUTO_TRAITS)
_TAKE_SELF_BY_DEFAULT = ("PartialEq", "PartialOrd", "Add", "Sub", "Mul", "Div", "Rem", "BitAnd", "BitOr", "BitXor")


def implementation_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    kept = set(new.meanings)
    by_trait = defaultdict(list)
    for block in facts.implementations(new):
        by_trait[short_name(scopes.new_text(block.trait))].append(block)
    for block in facts.implementations(old):
        if not block.trait.startswith("!") and block.as_meaning() not in kept:
            yield from _block_breaks(scopes, old, new, block, by_trait[short_name(scopes.old_text(block.trait))])
    yield from _auto_trait_breaks(old, new)


def _block_breaks(
    scopes: Scopes, old: Symbol, new: Symbol, block: Implementation, new_blocks: list[Implementation]
) -> list[str]:
    successors = []
    for new_block in new_blocks:
        faults = _differences(scopes.without_parameters(), old, new, block, new_block)
        if faults is not None:
            successors.append((new_block, faults))
    if not successors:
        return list(_loss(old, new, block))
    sound = [new_block.condition for new_block, faults in successors if not faults]
    if sound:
        before = all_of([facts.condition_of(old), block.condition])
        return list(lost_builds(before, any_of(sound), [new], subject=f"`{block.header}`"))
    return min((faults for _, faults in successors), key=lambda faults: not all(map(is_doubt, faults)))


def _differences(
    scopes: Scopes, old: Symbol, new: Symbol, before: Implementation, after: Implementation
) -> list[str] | None:
    """Return how a new block falls short of an old one, or None if it is another block altogether."""
    scopes.old_names["Self"] = scopes.new_names["Self"] = before.type
    parameters = [parameter.name for parameter in parse_parameters(after.generics) if parameter.name.isidentifier()]
    pairs = [(with_defaults(before.type, new), with_defaults(after.type, new)), (_in_full(before), _in_full(after))]
    verdict = scopes.unify(pairs, free=[name for name in parameters if name != "Self"])
    if verdict is Verdict.NO:
        return None
    subject = f"`{before.header}`"
    faults = list(faults_for(verdict, f"{subject} has other type arguments"))
    given = bounds_in([*before.generics, *bounds_of_owner(old, before.type)], scopes.old_text)
    own_names = {parameter.name for parameter in parse_parameters(before.generics)}
    is_more_general = any(scopes.new_names.get(name) not in own_names for name in parameters)
    for fault in tightenings(given, bounds_in(after.generics, scopes.new_text)):
        change = subject + fault.removeprefix("it")
        if is_more_general and not is_doubt(change):
            change = doubt(change)
        faults.append(change)
    chosen = dict(text.partition("=")[::2] for text in after.chosen_types)
    for name, _, old_type in (text.partition("=") for text in before.chosen_types):
        if name in chosen:
            faults += faults_for(scopes.compare(old_type, chosen[name]), f"{subject} has another `{name}`")
    return faults


def _in_full(block: Implementation) -> str:
    if head(block.trait) == block.trait and short_name(block.trait) in _TAKE_SELF_BY_DEFAULT:
        return f"{block.trait}<Self>"
    return block.trait


def with_defaults(type_text: str, declaration: Symbol) -> str:
    """Return a type with the arguments that it leaves to the defaults of its declaration."""
    if short_name(type_text) != declaration.name:
        return type_text
    given = [argument for argument in arguments(type_text) if not argument.startswith("'")]
    declared = [parameter for parameter in parse_parameters(declaration.generics) if parameter.name.isidentifier()]
    defaults = [parameter.default for parameter in declared[len(given) :] if parameter.default]
    return f"{head(type_text)}<{', '.join([*given, *defaults])}>"


def _loss(old: Symbol, new: Symbol, block: Implementation) -> Iterator[str]:
    trait = short_name(block.trait)
    if trait in _NOT_PROMISED:
        return
    change = f"`{block.header}` is gone"
    mentioned = set(facts.fact(new, facts.MACROS_MENTION))
    is_new_derive = any(word.startswith("derive(") for word in mentioned - set(facts.fact(old, facts.MACROS_MENTION)))
    if is_new_derive or trait in mentioned or facts.ANYTHING in mentioned:
        yield doubt(f"{change}, unless a macro makes it")
    elif trait in ("Into", "ToString", "TryInto"):  # the standard library has these for `From` and `Display`
        yield doubt(change)
    else:
        yield change


def _auto_trait_breaks(old: Symbol, new: Symbol) -> Iterator[str]:
    lacked = set(facts.fact(old, facts.LACKS))
    lacks = set(facts.fact(new, facts.LACKS))
    was_written = {short_name(block.trait) for block in facts.implementations(old)}
    is_written = {short_name(block.trait) for block in facts.implementations(new)}
    mentioned = facts.fact(new, facts.MACROS_MENTION)
    for trait in facts.AUTO_TRAITS:
        change = f"it is no longer `{trait}`"
        if trait in lacks - lacked:
            had_it = trait in was_written or not facts.fact(old, facts.UNSEEN_FIELDS)
            is_certain = had_it and trait not in mentioned and not trait.endswith("UnwindSafe")
            yield change if is_certain else doubt(change)
        elif trait in was_written - is_written and facts.fact(new, facts.UNSEEN_FIELDS):
            yield doubt(f"its fields now decide whether it is `{trait}`")


def base_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    """Yield the lost traits among the bases, for a trait or for a type of which no blocks are recorded."""
    for base in old.bases:
        if base in new.bases or base.startswith("'") or (old.kind != "interface" and base in _NOT_PROMISED[:2]):
            continue
        verdict = max((scopes.compare(base, other) for other in new.bases), default=Verdict.NO)
        yield from faults_for(verdict, f"it is no longer a `{base}`")
