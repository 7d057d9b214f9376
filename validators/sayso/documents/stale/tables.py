"""Where the rows of a table are, whether or not they begin and end with a pipe."""

from sayso.markdown.portable import TABLE_RULE

_MARGIN = " \t>\r"


def opens_rows(line: str) -> bool:
    """Return whether a line can only be part of a table, so that the lines with a pipe below it are rows."""
    content = line.strip(_MARGIN)
    return content.startswith("|") or bool(TABLE_RULE.fullmatch(content))


def header_of(lines: list[str], index: int) -> str:
    """Return the first line of the table in which a line stands, if it stands in one."""
    if "|" not in lines[index]:
        return ""
    is_table = opens_rows(lines[index])
    while index > 0 and "|" in lines[index - 1]:
        index -= 1
        is_table = is_table or opens_rows(lines[index])
        if index > 0 and TABLE_RULE.fullmatch(lines[index].strip(_MARGIN)):
            return lines[index - 1]
    return lines[index] if is_table else ""


def column_title(lines: list[str], index: int, column: int) -> str:
    """Return the title above a place in a table, if the place is in one."""
    titles = _cells(header_of(lines, index))
    position = len(_cells(lines[index][:column])) - 1
    return titles[position] if position < len(titles) else ""


def _cells(row: str) -> list[str]:
    return row.lstrip(_MARGIN).removeprefix("|").split("|")
