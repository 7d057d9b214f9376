"""What a person can settle where Sayso cannot tell."""

API = "def fetch(options={}): ...\n"


def test_an_unknown_change_can_be_accepted_in_that_one_state(box):
    box.commit({"api.py": API}).json("baseline capture", "api.py", code=0)
    box.write({"api.py": API.replace("{}", "None")})
    assert "sayso baseline accept" in box.run("baseline", "compare").stdout
    box.json("baseline compare", code=3)

    box.json("baseline accept", "api.fetch", "--reason", "None stands for no options.", code=0)
    box.json("baseline compare", code=0)
    assert box.write({"api.py": API.replace("{}", "()")}).run("baseline", "compare").exit_code != 0


def test_a_file_that_does_not_parse_cannot_be_accepted(box):
    box.commit({"api.py": API}).json("baseline capture", "api.py", code=0)
    box.write({"api.py": "def fetch(\n"}).json("baseline accept", "api.py", "--reason", "It is fine.", code=2)


def test_a_comparison_that_assumes_a_report_is_no_recorded_pass(box):
    box.commit({"api.py": API, ".gitignore": "report.xml\n"})
    box.write({"report.xml": '<testsuite><testcase classname="t" name="a"/></testsuite>'})
    box.json("baseline capture", "--junit", "report.xml", code=0)
    box.json("baseline compare", "--record", code=0)
    [record] = box.json("evidence list")["records"]
    assert record["passed"] is False
