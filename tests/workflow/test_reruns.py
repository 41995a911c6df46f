import shutil

from toy import COIN, CONFIG, SQUARE, contents


def counts(ran, *stages):
    return [len(ran.get(stage, [])) for stage in stages]


def test_two_cores_give_the_same_bytes_as_one(clean, fresh):
    fresh.run(CONFIG, "--cores", "2")
    assert contents(fresh.results) == contents(clean.results)


def test_a_second_run_does_nothing_even_after_new_comments_and_resources(finished):
    finished.edit("studies/toy/tails.py", "    return", '    """A docstring."""\n    # A comment.\n    return')
    assert finished.run(CONFIG | {"experiments": [COIN | {"resources": {"mem_mb": 9000, "minutes": 90}}, SQUARE]}) == {}


def test_a_new_point_and_a_new_method_run_only_their_own_jobs(finished):
    added = {"name": "careful", "use": "toy.majority", "margin": 2}
    grid = [{"bias": [0.3, 0.2]}, {"bias": 0.1, "methods": [added, *COIN["methods"]]}]
    ran = finished.run(CONFIG | {"experiments": [COIN | {"grid": grid}, SQUARE]})
    assert counts(ran, "sample", "bound", "estimate", "test") == [1, 1, 2, 2]
    assert ran["collect"] == ran["table"] == ran["figure"] == ["coin"]
    assert "careful" in (finished.results / "tables/coin.csv").read_text()


def test_an_edit_two_imports_deep_reruns_what_depends_on_it_even_with_no_records(clean, finished):
    shutil.rmtree(finished.folder / ".snakemake")
    finished.edit("studies/toy/tails.py", "flips - heads", "flips - heads + 5")
    ran = finished.run(CONFIG)
    assert counts(ran, "sample", "bound", "estimate", "test") == [0, 0, 2, 2]
    before, after = contents(clean.results), contents(finished.results)
    assert before["tables/coin.csv"] != after["tables/coin.csv"]
    assert len(before) == len(after), "the files of the old code should be gone"


def test_a_new_style_redraws_and_simulates_nothing(clean, finished):
    finished.edit("figures/style.py", '"font.size": ', '"font.size": 1 + ')
    assert finished.run(CONFIG).keys() == {"figure", "provenance", "report"}
    assert contents(finished.results)["figures/coin.png"] != contents(clean.results)["figures/coin.png"]
