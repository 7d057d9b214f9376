"""The values of Java's constants, which the compiler copies into the code of callers."""

from collections.abc import Iterator

from sayso.symbols.exact.evaluation import MAX_REFERENCE_DEPTH, Constant, evaluate, without_release
from sayso.symbols.languages.java import standard
from sayso.symbols.languages.java.classes import Class, Classes
from sayso.symbols.model import Position, Symbol


class Constants:
    """Works out the constants of one project."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._known: dict[Position, Constant] = {}
        self._depth = 0

    def value_of(self, field: Symbol, owner: Class) -> str:
        """Return the value of a field, or nothing if it is no constant."""
        is_computed = '["opaque"' in field.value
        if not field.value or field.type not in standard.CONSTANT_TYPES or is_computed:
            return ""
        return str(self._constant(field, owner))

    def default_of(self, element: Symbol, owner: Class) -> str:
        """Return the default of an annotation's element."""
        return str(self._constant(element, owner))

    def _constant(self, field: Symbol, owner: Class) -> Constant:
        if field.position not in self._known:
            self._known[field.position] = Constant(expression=field.name)  # in case it leads back to itself
            self._depth += 1
            constant = evaluate(field.value, lambda name: self._look_up(name, owner), _converted)
            self._depth -= 1
            self._known[field.position] = without_release(field.name, _converted(constant, field.type))
        return self._known[field.position]

    def _look_up(self, name: str, place: Class) -> Constant:
        if name in standard.CONSTANTS:
            return Constant(value=standard.CONSTANTS[name])
        field_name = name.rpartition(".")[2]
        for holder in self._holders(name, place):
            for owner in self._classes.with_ancestors(holder):
                for member in owner.symbol.members:
                    is_it = member.name == field_name and member.kind == "field" and member.value
                    if is_it and self._depth < MAX_REFERENCE_DEPTH:
                        return self._constant(member, owner)
        return Constant(expression=field_name)

    def _holders(self, name: str, place: Class) -> Iterator[Class]:
        """Yield the classes in which a constant may be declared, the nearest first."""
        owner_name, _, _field_name = name.rpartition(".")
        if owner_name:
            names = [self._classes.full_name(owner_name, place)]
        else:
            yield from place.outwards()
            names = [address.rpartition(".")[0] for address in self._classes.imports(place, name)]
            names += self._classes.imports(place, "*")
        for full_name in names:
            holder = self._classes.find_from(full_name, place)
            if holder:
                yield holder


def _converted(constant: Constant, type_text: str) -> Constant:
    value = constant.value
    if type_text in standard.SIGNED_BITS and isinstance(value, int):
        half = 2 ** (standard.SIGNED_BITS[type_text] - 1)
        value = (value + half) % (2 * half) - half
    if type_text in ("float", "double") and isinstance(value, int) and value.bit_length() < 1000:
        value = float(value)
    return constant._replace(value=value)
