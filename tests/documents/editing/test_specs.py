import pytest

SOURCES = {
    "api.py": (
        "LIMIT: int | None = 3\nclass Client:\n    def __init__(self, url: str, *, tries=3): ...\n"
        "    async def get(self, *keys: str, **options) -> bytes | None: ...\n"
    ),
    "api.ts": (
        "export class Client { constructor(url: string, tries?: number) {}\n"
        "  get<T>(each: (a: T) => void, ...keys: string[]): Promise<T> {} }\nexport type Key = 'a' | 'b'\n"
    ),
    "api.go": (
        "package api\ntype Client struct { Each func(a string) error }\n"
        "func (c *Client) Get(tries int, keys ...string) ([]byte, error) {}\nfunc New(url string) *Client {}\n"
    ),
    "lib.rs": "pub struct Client { pub url: String }\nimpl Client { pub fn get(&mut self, tries: u8) -> Vec<u8> {} }\n",
    "Client.java": (
        "public class Client { public static final int LIMIT = 3; public Client(String url) {}\n"
        "  public Map<String, byte[]> get(int tries, String... keys) {} public void get() {} }\n"
    ),
}


def spec(api, invariants="None."):
    head = "---\nrole: draft\nkind: spec\napplies_to: src/**\n---\n# API\n## Purpose\nx\n## Errors\nNone.\n"
    return {"kb/api.md": f"{head}## Invariants\n{invariants}\n## Public API\n{api}\n"}


def rules(box):
    return sorted({rule for _, _, rule in box.findings()})


@pytest.mark.parametrize("name", SOURCES)
def test_a_draft_lacks_only_words_and_then_holds_the_code(box, name):
    box.write({f"src/{name}": SOURCES[name]}).json("new", "--kind", "spec", "--applies-to", "src/**", "API", code=0)
    assert [rule for _, _, rule in box.findings()] == ["spec/incomplete"] * 3
    assert rules(box.write({f"src/{name}": SOURCES[name].replace("tries", "attempts")})) == [
        "spec/incomplete",
        "spec/signature",
    ]
    renamed = SOURCES[name].replace("get", "load").replace("Get", "Load")
    assert rules(box.write({f"src/{name}": renamed})) == [
        "spec/incomplete",
        "spec/omitted-symbol",
        "spec/unknown-symbol",
    ]


@pytest.mark.parametrize(
    ("name", "written", "agrees"),
    [
        ("api.py", "Client.get", True),
        ("api.py", "get(...)", True),
        ("api.py", "async def get(self, *keys, **options) -> Optional[bytes]:", True),
        ("api.py", "api.Client.get(*keys, **options) -> bytes", False),
        ("api.py", "Client(url, *, tries = 3)", True),
        ("api.py", "Client(url, tries=3)", False),
        ("api.py", "Client()", False),
        ("api.py", "LIMIT: Optional[int] = 3", True),
        ("api.py", "LIMIT = 4", False),
        ("api.go", "func (c *Client) Get(tries int, keys ...string) ([]byte, error)", True),
        ("api.go", "New(url)", True),
        ("api.go", "New(url int)", False),
        ("lib.rs", "pub fn Client::get(tries: u8)", True),
        ("lib.rs", "async fn get(tries: u8)", False),
        ("Client.java", "public void get()", True),
        ("Client.java", "int get()", False),
        ("Client.java", "Client(String)", True),
    ],
)
def test_signatures_as_people_write_them(box, name, written, agrees):
    box.write({f"src/{name}": SOURCES[name]} | spec(f"- `Client.*`\n- `{written}`: does it"))
    assert [rule for rule in rules(box) if rule != "spec/omitted-symbol"] == ["spec/signature"] * (not agrees)


@pytest.mark.parametrize(
    ("span", "exists"),
    [
        ("tests/test_a.py::TestA::test_b[1]", True),
        ("test_b", True),
        ("a.test.ts > it's here", True),
        ("timeout", True),
        ("tests/test_a.py::test_c", False),
        ("test_c", False),
        ("tests/test_b.py", False),
    ],
)
def test_the_tests_of_invariants(box, span, exists):
    tests = {"tests/test_a.py": "class TestA:\n  def test_b(): ...\n# def test_c\n", "a.test.ts": 'it("it\'s here")'}
    box.write({"src/a.py": "A = 1\n"} | tests | spec("- `A`", f"- So it is (`{span}`)."))
    assert rules(box) == ["spec/missing-test"] * (not exists)


def test_code_that_does_not_parse_is_no_pass(box):
    report = box.write({"src/a.py": "def (\n"} | spec("- `A`")).json("check", code=3)
    assert (report["findings"], report["unchecked"]) == ([], {"unparsed-code": 1})
    assert "src/a.py:1" in box.run("check").output


@pytest.mark.parametrize(
    ("name", "before", "reformatted"),
    [
        (
            "a.py",
            "class A:\n  def b(self): return ('x', 1)\n",
            'class A:\n  def b(self,):\n    """Doc."""\n    return "x", 1  # c\n',
        ),
        (
            "a.ts",
            "export class A { b() { return ['x', 1] } }",
            'export class A {\n b() { /* c */ return ["x", 1,]; } }',
        ),
        (
            "a.go",
            "package a\ntype A int\nfunc (a A) B() int { return 1 }",
            "package a\nfunc (a A) B() int {\n return 1 // c\n}\ntype A int",
        ),
    ],
)
def test_a_pin_ignores_formatting_and_holds_until_confirmed(box, name, before, reformatted):
    box.write({name: before, "a.md": "# Notes\n"}).json(
        "pin", "a.md", f"{name}#A.{'B' if 'go' in name else 'b'}", code=0
    )
    assert rules(box.write({name: reformatted})) == []
    assert rules(box.write({name: reformatted.replace("1", "2")})) == ["pin/changed"]
    assert rules(box.write({"$": "sayso pin a.md"})) == []
    box.json("mv", name, f"src/{name}", code=0)
    assert rules(box) == []


def test_the_pins_of_other_tools_pass(box):
    assert rules(box.write({"a.md": "---\npins: [1, 2, GPIO4]\n---\n"})) == []


def test_a_fenced_block_may_read_like_a_stub(box):
    stub = (
        'from x import Base\nclass Client(Base):\n    """Talks.\n    Politely."""\n'
        "    def get(\n        self,\n        key: str | int,  # which (one\n        tries=TRIES,\n"
        "        gap='  #',\n    ) -> bytes: ...\n"
    )
    code = f"from ._key import Key\nfrom ._key import TRIES\n{stub.replace('str | int', 'Key')}"
    box.write({"src/a.py": code, "src/_key.py": "Key = Union[str, int]\nTRIES = 3\n"} | spec(f"```py\n{stub}```"))
    assert rules(box) == []
    assert rules(box.write({"src/a.py": code.replace("from ._key import TRIES", "TRIES = 3")})) == [
        "spec/omitted-symbol"
    ]
    assert rules(box.write({"src/a.py": code.replace("gap", "pad")})) == ["spec/signature"]


def test_nameless_members_go_without_saying(box):
    box.write({"src/a.ts": "export interface A { (a: 1): 2; [key: string]: 1 }\n"} | spec("- `A`"))
    assert rules(box) == []


def test_a_pin_survives_prettier(box):
    box.write({"a.tsx": "export const A = x => <b c={{'d': 1.0}}>so it is</b>", "a.md": "# Notes\n"})
    box.json("pin", "a.md", "a.tsx#A", code=0)
    assert rules(box.write({"a.tsx": "export const A = (x) => (\n<b c={{ d: 1.0 }}>\n so it\n is\n</b>\n);"})) == []
