"""Whether every value of one type is a value of another."""

from sayso.symbols.compatibility.verdicts import Verdict, all_of, any_of, verdict_of
from sayso.symbols.languages.typescript.types.builtins import primitive_of
from sayso.symbols.languages.typescript.types.definitions import Names, changed_names
from sayso.symbols.languages.typescript.types.evaluation import Evaluator, as_object, is_opaque
from sayso.symbols.languages.typescript.types.structures import (
    bound_of,
    function_verdicts,
    object_verdicts,
    takes_away_an_option,
    tuple_verdicts,
)
from sayso.symbols.languages.typescript.types.tree import UNDEFINED, UNSTATED, Kind, Type, keyword, union
from sayso.symbols.languages.typescript.types.undeclared import undeclared_verdict

_MAX_DEPTH = 60
_MAX_STEPS = 2_000
_OLD_ANY = Type(Kind.KEYWORD, "any", is_old=True)
_WIDEST = (UNSTATED, keyword("any"), _OLD_ANY, keyword("unknown"))
_STRUCTURES = (Kind.OBJECT, Kind.FUNCTION)
_GIVES_WHAT_IT_TAKES = ("Partial", "Required", "Readonly", "NonNullable", "Awaited")


class Assignability:
    """Compares the types in two versions of one declaration. Past its limits, the answer is maybe.

    A public type is compared under its own name, so here it is the same as its namesake in the other version.
    A lenient comparison allows what the compiler does: extra members, and `unknown` in the place of `any`.
    """

    def __init__(self, old: Names, new: Names, *, is_lenient: bool = False) -> None:
        self.old_names = old
        self.new_names = new
        self.evaluator = Evaluator(old, new)
        self._is_lenient = is_lenient
        self._changed = changed_names(old, new)
        self._verdicts: dict[tuple[Type, Type], Verdict] = {}
        self._alike: dict[tuple[Type, Type], bool] = {}
        self._entered: list[tuple[str, bool]] = []
        self._depth = 0
        self._steps = 0

    def judge(self, source: Type, target: Type) -> Verdict:
        """Tell whether every value of the source is a value of the target."""
        self._steps = 0
        return self._compare(source, target)

    def _compare(self, source: Type, target: Type) -> Verdict:
        if source == keyword("unknown") and target == _OLD_ANY and not self._is_lenient:
            return Verdict.NO  # it can be assigned, but no longer be used
        if source == UNSTATED or target in _WIDEST or self._is_same(source, target):
            return Verdict.YES
        if (source, target) in self._verdicts:
            return self._verdicts[source, target]
        self._steps += 1
        if self._depth >= _MAX_DEPTH or self._steps > _MAX_STEPS:
            return Verdict.MAYBE
        known_count = len(self._verdicts)
        self._verdicts[source, target] = Verdict.YES  # a recursive type is assumed to fit while it is compared
        self._depth += 1
        verdict = self._compare_once(source, target)
        if verdict is Verdict.NO and self._has_narrower_arguments(source, target):
            verdict = Verdict.MAYBE
        self._depth -= 1
        if verdict is not Verdict.YES:
            self._forget_assumptions(known_count)
        self._verdicts[source, target] = verdict
        return verdict

    def _is_same(self, left: Type, right: Type) -> bool:
        """Tell whether two types are written alike, with names that still mean the same."""
        if left.kind is not right.kind or left.name != right.name:
            return False
        if left.kind is Kind.VARIABLE:
            return True
        if left.kind is Kind.REFERENCE and left.is_old != right.is_old and left.name in self._changed:
            return False
        if len(left.parts) != len(right.parts):
            return False
        if (left, right) not in self._alike:
            self._alike[left, right] = all(map(self._is_same, left.parts, right.parts))
        return self._alike[left, right]

    def _forget_assumptions(self, known_count: int) -> None:
        """Drop each yes that may rest on an assumption which has proved wrong."""
        later = [self._verdicts.popitem() for _ in range(len(self._verdicts) - known_count)]
        self._verdicts.update((pair, verdict) for pair, verdict in later if verdict is not Verdict.YES)

    def _compare_once(self, source: Type, target: Type) -> Verdict:
        """Compare two types. A generic one that comes up inside itself with like arguments is not entered again."""
        if source.kind is not Kind.REFERENCE or source.name != target.name:
            return self._compare_as_written(source, target)
        entered = (source.name, source.is_old)
        pairs = zip(source.parts, target.parts, strict=False)
        if entered in self._entered and all(self._is_equivalent(left, right) for left, right in pairs):
            return Verdict.YES
        self._entered.append(entered)
        verdict = self._compare_as_written(source, target)
        self._entered.pop()
        return verdict

    def _is_equivalent(self, left: Type, right: Type) -> bool:
        return self._compare(left, right) is self._compare(right, left) is Verdict.YES

    def _compare_as_written(self, source: Type, target: Type) -> Verdict:
        """Spell out no more than is needed, so that a public type is not judged again wherever it is used."""
        if source.kind is Kind.UNION:
            shared = set(target.parts) if target.kind is Kind.UNION else set()
            return all_of(self._compare(option, target) for option in source.parts if option not in shared)
        if target.kind is Kind.UNION and any(part in _WIDEST or self._is_same(source, part) for part in target.parts):
            return Verdict.YES
        if self._match_part_by_part(source, target):
            return Verdict.YES
        for type_ in sorted((source, target), key=self._is_public):
            unfolded = self.evaluator.unfolded(type_)
            if unfolded is not type_:
                if type_ is source:
                    return self._compare(unfolded, target)
                return self._compare(source, unfolded)
        if target.kind is Kind.UNION and any(self._compare(source, part) is Verdict.YES for part in target.parts):
            return Verdict.YES
        targets = self.evaluator.options(target)
        shared = set(targets)
        options = [option for option in self.evaluator.options(source) if option not in shared]
        return all_of(self._compare_option(option, targets) for option in options)

    def _compare_option(self, source: Type, targets: list[Type]) -> Verdict:
        verdict = any_of(self._compare_options(source, target) for target in targets)
        if verdict is Verdict.YES:
            return verdict
        return max(verdict, self._compare_bound(source, union(*targets)))

    def _compare_bound(self, source: Type, target: Type) -> Verdict:
        """Compare what a type parameter or a type guard can be, which may need several options of the target."""
        if source.kind is Kind.VARIABLE:
            return self._compare(bound_of(source), target)
        if source.kind is Kind.INFERRED:
            return any_of(self._compare(part, target) for part in source.parts)
        if source.kind is Kind.COMPUTED and source.name == "is":
            return self._compare(keyword("boolean"), target)
        return Verdict.NO

    def _has_narrower_arguments(self, source: Type, target: Type) -> bool:
        """Tell whether one public class or interface has narrower arguments. The compiler lets its methods off."""
        if source.kind is not Kind.REFERENCE or source.name != target.name or not self._is_public(source):
            return False
        declared = self.new_names.public.symbol(source.name)
        if not declared or declared.kind == "type":
            return False
        return all_of(map(self._compare, source.parts, target.parts)) is Verdict.YES

    def _is_public(self, type_: Type) -> bool:
        return type_.name not in self.evaluator.names_of(type_).private

    def _match_part_by_part(self, source: Type, target: Type) -> bool:
        """Tell whether one operator is applied to types that differ in nothing that matters."""
        if source.kind is not target.kind or source.name != target.name or len(source.parts) != len(target.parts):
            return False
        if source.kind not in (Kind.INTERSECTION, Kind.COMPUTED, Kind.REFERENCE) or source.name in self._changed:
            return False
        goes_one_way = source.kind is Kind.INTERSECTION or source.name in (*_GIVES_WHAT_IT_TAKES, "is")
        for place, (left, right) in enumerate(zip(source.parts, target.parts, strict=True)):
            is_branch = source.name.startswith("conditional_type") and place >= 2
            is_picked_from = source.name in ("Omit", "Pick") and place == 0
            if self._compare(left, right) is not Verdict.YES:
                return False
            if not (goes_one_way or is_branch or is_picked_from) and self._compare(right, left) is not Verdict.YES:
                return False
        return True

    def _compare_options(self, source: Type, target: Type) -> Verdict:
        """Compare two evaluated types, neither of which is a union."""
        if source == UNSTATED or target in _WIDEST or self._is_same(source, target):
            return Verdict.YES
        if source in (keyword("any"), _OLD_ANY):
            return verdict_of(not source.is_old)  # what was anything is now held to a type
        if target.kind is Kind.INFERRED:
            return self._compare(source, target.parts[0])
        if source.kind in (Kind.VARIABLE, Kind.INFERRED):
            return Verdict.MAYBE if is_opaque(target) else Verdict.NO
        if target.kind is Kind.INTERSECTION:
            return all_of(self._compare_options(source, part) for part in target.parts)
        if source.kind is Kind.INTERSECTION:
            return any_of(self._compare_options(part, target) for part in source.parts)
        if self._match_part_by_part(source, target):
            return Verdict.YES
        if target.kind is Kind.KEYWORD and primitive_of(source):
            return verdict_of(primitive_of(source) == target.name)
        if "is" in (source.name, target.name) and Kind.COMPUTED in (source.kind, target.kind):
            return Verdict.NO
        if is_opaque(source) or is_opaque(target) or keyword("this") in (source, target):
            return Verdict.MAYBE
        if Kind.REFERENCE in (source.kind, target.kind):
            return undeclared_verdict(source, target, self._compare, self.evaluator)
        return self._compare_structures(source, target)

    def _compare_structures(self, source: Type, target: Type) -> Verdict:
        if source.kind is target.kind is Kind.FUNCTION:
            return all_of(function_verdicts(source, target, self._compare, scope=str(self._depth)))
        if source.kind in _STRUCTURES and target.kind in _STRUCTURES:
            return self._compare_objects(as_object(source), as_object(target))
        if source.kind is target.kind is Kind.TUPLE:
            return all_of(tuple_verdicts(source, target, self._compare))
        if target == keyword("object"):
            return verdict_of(source.kind in (*_STRUCTURES, Kind.TUPLE))
        if target.kind is Kind.OBJECT and not target.parts:
            return verdict_of(source.name not in ("null", "undefined", "void", "unknown"))
        if target.kind is Kind.OBJECT and source == keyword("object"):
            return all_of(object_verdicts(Type(Kind.OBJECT), target, self._compare))
        return verdict_of(source == UNDEFINED and target == keyword("void"))

    def _compare_objects(self, source: Type, target: Type) -> Verdict:
        if not self._is_lenient and takes_away_an_option(source, target):
            return Verdict.NO
        return all_of(object_verdicts(source, target, self._compare))
