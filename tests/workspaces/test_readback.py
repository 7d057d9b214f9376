from tests.support.browser import served


def test_a_branch_or_a_tag(team):
    assert team.develop().topic.json("readback", code=1)["read"] == "no such ref"
    team.topic.git("tag", "--annotate", "--message", "Release", "v1")
    team.topic.git("push", "origin", "topic", "v1")
    for name in ("topic", "v1"):
        assert team.main.json("readback", name, code=0)["read"] == team.topic.git("rev-parse", "HEAD")
    team.main.json("readback", "main", "--expect", "topic", code=1)
    team.main.git("remote", "set-url", "origin", team.origin.with_name("gone"))
    team.main.json("readback", code=3)


def test_a_url(box):
    box.write({"größe.html": "<p>Version 2</p>", "other.html": "<p>Version 1</p>"})
    with served(box.root) as address:
        url = f"{address}größe.html?token=secret"
        read = box.json("readback", url, "--contains", "Version 2", "--file", "größe.html", code=0)
        assert "Version 2" in read["excerpt"] and "secret" not in str(read)
        box.json("readback", url, "--file", "other.html", code=1)
        assert "HTTP 404" in box.json("readback", f"{address}gone", "--contains", "404", code=1)["read"]
        box.json("readback", url, code=2)
