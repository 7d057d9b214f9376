"""Comparing with a type that the project does not declare, because it is built in or comes from another package."""

from sayso.symbols.compatibility.verdicts import Verdict, all_of
from sayso.symbols.languages.typescript.types.builtins import is_builtin_class, may_be_alias, wider_names
from sayso.symbols.languages.typescript.types.evaluation import Evaluator
from sayso.symbols.languages.typescript.types.structures import Compare, tuple_verdicts
from sayso.symbols.languages.typescript.types.tree import Kind, Type, keyword

_LISTS = ("Array", "ReadonlyArray", "Iterable", "ArrayLike")
_STRUCTURES = (Kind.OBJECT, Kind.FUNCTION)


def undeclared_verdict(source: Type, target: Type, compare: Compare, evaluator: Evaluator) -> Verdict:
    """Compare two evaluated types, of which at least one is known only by its name."""
    source_name = evaluator.names_of(source).plain_name(source.name)
    target_name = evaluator.names_of(target).plain_name(target.name)
    if source.kind is target.kind and target_name in wider_names(source_name):
        if target_name.startswith("Promise") and target.parts == (keyword("void"),):
            return Verdict.YES
        return _arguments_verdict(source, target, compare, gives_them_out=is_builtin_class(source_name))
    if source.kind is Kind.TUPLE and target_name in _LISTS:
        return all_of(tuple_verdicts(source, target, compare))
    if source.name in ("null", "undefined", "void", "unknown"):
        return Verdict.NO
    if target == keyword("object") or (target.kind is Kind.OBJECT and not target.parts):
        return Verdict.YES
    if target_name == "Function" and source.kind is Kind.FUNCTION:
        return Verdict.YES
    references = [type_ for type_ in (source, target) if type_.kind is Kind.REFERENCE]
    if any(evaluator.names_of(each).is_foreign(each.name) or may_be_alias(each.name) for each in references):
        return Verdict.NO if target.name in ("null", "undefined") else Verdict.MAYBE
    if target.kind is Kind.OBJECT:
        return Verdict.MAYBE
    is_structural = source.kind in _STRUCTURES or target.kind in _STRUCTURES
    if is_structural and not any(is_builtin_class(reference.name) for reference in references):
        return Verdict.MAYBE
    return Verdict.NO


def _arguments_verdict(source: Type, target: Type, compare: Compare, *, gives_them_out: bool) -> Verdict:
    """Compare the arguments of one generic type. An unknown one may take their values in, and not give them out."""
    verdict = all_of(map(compare, source.parts, target.parts))
    if verdict is not Verdict.NO or gives_them_out:
        return verdict
    pairs = zip(source.parts, target.parts, strict=False)
    return min(Verdict.MAYBE, all_of(max(compare(left, right), compare(right, left)) for left, right in pairs))
