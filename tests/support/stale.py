"""A small repository from which names can be taken away."""

INVOICE = """LATE_FEE = 5


class InvoiceBook:
    def close_month(self):
        return self._sum_rows()

    def _sum_rows(self):
        return 0


def total_with_tax(rows):
    return sum(rows)


def total(rows):
    return len(rows)
"""
CODE = {
    "Makefile": "test:\n\ttrue\nseed:\n\t./sow\n",
    "justfile": "tidy:\n    ruff format\n\nship env='dev':\n    ./ship {{env}}\n",
    "package.json": '{"scripts": {"build:types": "tsc -d", "lint:css": "stylelint"}}\n',
    "web/package.json": '{"name": "@shop/web", "scripts": {"storybook:ci": "sb", "dev": "vite"}}\n',
    "web/src/cart.ts": "export function addToCart(item: string) {\n  return item\n}\n",
    "web/src/other.ts": "export {}\n",
    "src/shop/__init__.py": "\n",
    "src/shop/invoice.py": INVOICE,
    "src/shop/other.py": "\n",
    "tools/seed_data.sh": "echo rows\n",
}
MOVE_INVOICE = {"src/shop/invoice.py": "", "src/shop/bill.py": INVOICE}
RENAME_FUNCTION = {"src/shop/invoice.py": INVOICE.replace("total_with_tax", "gross_total")}


def stale(box, *args):
    """The findings of the family, each with the name that stands where it points."""
    findings = box.json("check", *args)["findings"]
    return [(found["rule"], found["subject"]) for found in findings if found["rule"].startswith("stale/")]


def after(box, text, change, document="docs/guide.md", more=(), commit=True):
    """Write a document that is right, change the code, and return what is stale."""
    box.commit(CODE | dict(more) | {document: f"{text}\n"})
    box.write(change)
    if commit:
        box.commit()
    return stale(box)
