"""The literal values in JavaScript, TypeScript or JSON. Nothing is run: whatever is not a literal stays `Code`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from sayso.renderers.javascript_tokens import Group, Located, Token, parse_brackets

SPREAD = "..."  # the key under which an object keeps what is spread into it, or computed: it may have any other key
_KEYWORD_VALUES: dict[str, "Value"] = {"true": True, "false": False, "null": None, "undefined": None}
_DECLARATION_KEYWORDS = ("const", "let", "var")
_STATEMENT_KEYWORDS = (*_DECLARATION_KEYWORDS, "export", "import", "function", "if", "for", "return", "module")
_TYPE_ASSERTIONS = ("as", "satisfies")
_NUMBER = re.compile(r"\d{1,15}")
_MAX_CHAINED_NAMES = 16
_MAX_TOKENS_IN_A_SIGNATURE = 24
_MAX_SPREAD_ITEMS = 10_000


class Code(NamedTuple):
    """An expression whose value is not known without running it."""

    callee: str = ""  # if all of it is one call, the name that is called, such as `defineConfig` or `path.join`
    # The arguments of that call. For any other expression, the values within it.
    values: Sequence["Value"] = ()


# A text is a `Located`, which is a `str` that knows where it stands.
Value: TypeAlias = "str | int | bool | Code | list[Value] | dict[str, Value] | None"


class Script:
    """One file. A name stands for the value of the first `const`, `let` or `var` that declares it."""

    def __init__(self, text: str) -> None:
        """Raises `Unreadable` if brackets are nested too deeply."""
        self._tokens = parse_brackets(text)
        self._declarations: dict[str, list[Token]] = {}
        self._values: dict[str, Value] = {}
        self._depth = 0
        self._collect_declarations(self._tokens)

    @property
    def json(self) -> Value:
        """The value of a file that is one expression, as JSON is. Comments and trailing commas are fine."""
        return self._evaluate(self._tokens)

    @property
    def exported(self) -> Value:
        """The default export, or `module.exports`."""
        words = _words(self._tokens)
        for index in range(len(words)):
            if words[index : index + 2] == ["export", "default"]:
                return self._evaluate(_statement(self._tokens, index + 2))
            if words[index : index + 4] == ["module", ".", "exports", "="]:
                return self._evaluate(_statement(self._tokens, index + 4))
        return Code()

    @property
    def imports(self) -> dict[str, str]:
        """The module that each imported name comes from."""
        modules = {}
        names: list[str] = []
        is_importing = False
        for token in self._tokens:
            if isinstance(token, Located):
                modules.update(dict.fromkeys(names, str(token)))
                names = []
                is_importing = False
            elif token == "import":
                is_importing = True
            elif is_importing:
                words = _words(token.tokens) if isinstance(token, Group) else [token]
                names += [word for word in words if word.isidentifier() and word not in ("from", "as", "type")]
        return modules

    def bind(self, imported: Mapping[str, Value]) -> None:
        """Give names the values that other files export. Call this before any value is asked for."""
        self._values.update(imported)

    def declared(self, name: str) -> Value:
        """Return what a name stands for. A function without parameters stands for what it returns."""
        return self._evaluate_word(name)

    def everything(self) -> Iterator[Value]:
        """Yield every value in the file, at any depth, those in the bodies of functions included."""
        return within(self._values_in(self._tokens))

    def _collect_declarations(self, tokens: list[Token]) -> None:
        words = _words(tokens)
        for index, word in enumerate(words[:-1]):
            if word in _DECLARATION_KEYWORDS and words[index + 1]:
                statement = _statement(tokens, index + 1)
                parts = _words(statement)
                if "=" in parts:
                    self._declarations.setdefault(words[index + 1], statement[parts.index("=") + 1 :])
            elif word == "function" and words[index + 1]:
                returned = _returned(tokens[index + 2 : index + 2 + _MAX_TOKENS_IN_A_SIGNATURE])
                if returned:
                    self._declarations.setdefault(words[index + 1], returned)
        for token in tokens:
            if isinstance(token, Group):
                self._collect_declarations(token.tokens)

    def _evaluate(self, tokens: list[Token]) -> Value:
        words = _words(tokens)
        for assertion in _TYPE_ASSERTIONS:
            if assertion in words[1:]:
                return self._evaluate(tokens[: words.index(assertion, 1)])
        if len(tokens) == 1:
            return self._evaluate_token(tokens[0])
        if tokens and isinstance(tokens[-1], Group) and tokens[-1].bracket == "(":
            callee = _callee(words[:-1])
            is_known = callee in self._declarations or callee in self._values
            if is_known and not tokens[-1].tokens:
                return self._evaluate_word(callee)
            if callee:
                return Code(callee=callee, values=self._items(tokens[-1].tokens))
        return Code(values=self._values_in(tokens))

    def _evaluate_token(self, token: Token) -> Value:
        if isinstance(token, Located):
            return token
        if isinstance(token, str):
            return self._evaluate_word(token)
        if token.bracket == "[":
            return self._items(token.tokens)
        if token.bracket == "{":
            return self._object(token.tokens)
        return self._evaluate(token.tokens)

    def _evaluate_word(self, word: str) -> Value:
        if word in _KEYWORD_VALUES:
            return _KEYWORD_VALUES[word]
        if _NUMBER.fullmatch(word):
            return int(word)
        if word in self._declarations and word not in self._values and self._depth < _MAX_CHAINED_NAMES:
            self._values[word] = Code()  # what a name stands for within its own declaration
            self._depth += 1
            self._values[word] = self._evaluate(self._declarations[word])
            self._depth -= 1
        return self._values.get(word, Code())

    def _items(self, tokens: list[Token]) -> list[Value]:
        items: list[Value] = []
        for item in _between_commas(tokens):
            if _words(item[:1]) != [SPREAD]:
                items.append(self._evaluate(item))
                continue
            spread = self._evaluate(item[1:])
            if isinstance(spread, list) and len(items) < _MAX_SPREAD_ITEMS:
                items += spread
            else:
                items.append(Code(values=[spread]))
        return items

    def _object(self, tokens: list[Token]) -> dict[str, Value]:
        entries: dict[str, Value] = {}
        unknown: list[Value] = []
        for entry in _between_commas(tokens):
            key = entry[0]
            words = _words(entry)
            if words[0] == SPREAD:
                spread = self._evaluate(entry[1:])
                if isinstance(spread, dict):
                    entries.update(spread)
                else:
                    unknown.append(spread)
            elif isinstance(key, str) and words[1:2] == [":"]:
                entries[key] = self._evaluate(entry[2:])
            elif isinstance(key, str) and len(entry) == 1:
                entries[key] = self._evaluate_token(key)
            elif method := _method_name(entry):
                entries[method] = Code(values=self._values_in(entry))
            else:
                unknown += self._values_in(entry)
        if unknown:
            entries[SPREAD] = Code(values=[*unknown, entries.get(SPREAD)])
        return entries

    def _values_in(self, tokens: list[Token]) -> list[Value]:
        """Return the values in code that is not understood as a whole."""
        values: list[Value] = []
        words = _words(tokens)
        for index, token in enumerate(tokens):
            if isinstance(token, Group) and token.bracket == "(":
                values.append(Code(callee=words[index - 1] if index else "", values=self._items(token.tokens)))
            elif not words[index]:
                values.append(self._evaluate_token(token))
        return values


def within(value: Value) -> Iterator[Value]:
    """Yield a value and all that it holds, at any depth and in the order of the text."""
    pending = [value]
    seen = set()  # a name that is used twice stands for the same object
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        if isinstance(value, Code):
            pending += reversed(value.values)
        elif isinstance(value, dict):
            pending += reversed(value.values())
        elif isinstance(value, list):
            pending += reversed(value)


def first_object(value: Value) -> dict[str, Value] | None:
    """Return an object, or the one that calls such as `withPlugin(defineConfig({...}))` are given first."""
    while isinstance(value, Code) and value.callee and value.values:
        value = value.values[0]
    return value if isinstance(value, dict) else None


def _words(tokens: list[Token]) -> list[str]:
    """Return the names and signs among the tokens, with "" in place of each text and each group."""
    return [token if type(token) is str else "" for token in tokens]


def _statement(tokens: list[Token], start: int) -> list[Token]:
    """Return the tokens from `start` to the end of their statement, which need not have a semicolon."""
    end = start + 1
    while end < len(tokens):
        token = tokens[end]
        if type(token) is str:
            follows_a_dot = tokens[end - 1] == "."
            is_keyword = token in _STATEMENT_KEYWORDS and not follows_a_dot and tokens[end - 1] not in ("as", "async")
            follows_a_value = type(tokens[end - 1]) is not str
            is_next_name = follows_a_value and token.isidentifier() and token not in _TYPE_ASSERTIONS
            if token == ";" or is_keyword or is_next_name:
                break
        end += 1
    return tokens[start:end]


def _returned(function: list[Token]) -> list[Token]:
    """Return the expression that a function returns at once, if it has no parameters. The tokens follow its name."""
    groups = [token for token in function if isinstance(token, Group)]
    bodies = [group.tokens for group in groups if group.bracket == "{"]
    if not bodies or groups[0].tokens or bodies[0][:1] != ["return"]:
        return []
    return _statement(bodies[0], 1)


def _between_commas(tokens: list[Token]) -> Iterator[list[Token]]:
    item: list[Token] = []
    for token in tokens:
        if type(token) is not str or token != ",":
            item.append(token)
        elif item:
            yield item
            item = []
    if item:
        yield item


def _callee(words: list[str]) -> str:
    """Return the dotted name that the words before a call's brackets spell, without type arguments, or else ""."""
    if "<" in words and words[-1] == ">":
        words = words[: words.index("<")]
    if words[:1] in (["await"], ["new"]):
        words = words[1:]
    are_names = all(word.isidentifier() for word in words[::2])
    are_dots = all(word == "." for word in words[1::2])
    return "".join(words) if are_names and are_dots else ""


def _method_name(entry: list[Token]) -> str:
    """Return the name of an entry such as `async load(id) {...}`, or "" if it is none."""
    words = _words(entry)
    names = words[: words.index("")] if "" in words else []
    return names[-1] if names and all(name.isidentifier() for name in names) else ""
