import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.documents import BASE
from tests.support.sandbox import published

TOOLS = {"route", "read_section", "owner", "check", "consolidation_report", "evidence_status"}


@pytest.mark.parametrize("mode", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
def test_a_real_client(team, box, mode):
    box.commit(BASE | {"sayso.toml": '[checks]\nt = "true"\n', "out.md": "-> ../secret.md"}).git("push")
    box.write({"../secret.md": "# Classified\n", "../elsewhere/a.md": "# Classified\n"})
    other = team.worktree("search").write({"a.md": "# A\n\n## One\n\nFirst.\n\n### Deep\n\n## Two\n\nSecond.\n"})
    start = StdioServerParameters(
        command=sys.executable, args=["-m", "sayso", "-C", str(box.root), "mcp"], env=dict(os.environ)
    )

    async def session():
        async with Client(start, **mode) as client:

            async def ask(tool, schema=None, **arguments):
                result = await client.call_tool(tool, arguments)
                if schema:
                    published(f"output/{schema}").validate(result.structured_content)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools if tool.annotations.read_only_hint and tool.description} == TOOLS
            assert (await ask("route", "route", task="JWT bearer token"))["documents"][0][
                "path"
            ] == "kb/0002-sessions.md"
            assert (await ask("owner", "owner", subject="auth"))["sources"][0]["owner"] == "platform"
            assert (await ask("read_section", path="kb/0001-jwt.md"))["superseded_by"] == ["kb/0002-sessions.md"]
            assert (await ask("evidence_status", "verify"))["checks"][0]["status"] == "missing"
            assert "search" in [
                found["name"] for found in (await ask("consolidation_report", "consolidate"))["branches"]
            ]

            box.write({"new.md": "# Zebras\n\n[x](gone.md)\n"})
            assert (await ask("route", task="zebras"))["documents"][0]["path"] == "new.md"
            assert [found["rule"] for found in (await ask("check", "check", paths=["new.md"]))["findings"]] == [
                "link/missing-file"
            ]

            for name in ("search", str(other.root)):
                section = await ask("read_section", path="a.md", heading="one", worktree=name)
                assert section["text"] == "## One\n\nFirst.\n\n### Deep\n\n"
            for outside in ({"path": "../secret.md"}, {"path": "out.md"}, {"path": "a.md", "worktree": "../elsewhere"}):
                refusal = await ask("read_section", **outside)
                assert isinstance(refusal, str) and "Classified" not in refusal
            assert "`worktree`" in await ask("read_section", path=str(other.root / "a.md"))
            assert "empty" in await ask("route", task=" ")

            assert "skill://sanity-check/references/ordering.md" in {
                str(found.uri) for found in (await client.list_resources()).resources
            }
            assert "name: seo" in (await client.read_resource("skill://seo")).contents[0].text

    anyio.run(session)
