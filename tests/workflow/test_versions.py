"""What a change would rerun in the real areas, read from the plan without running it."""

import ast
from pathlib import Path

import pytest
from support import ROOT
from toy import ISING

from nstar import identity
from nstar.errors import InputError
from nstar.pipeline.config import read_yaml
from nstar.pipeline.plan import Plan
from nstar.pipeline.resources import amount
from nstar.pipeline.versions import Versions

DEFAULT = read_yaml(ROOT / "config/config.yaml")
SUMMARIES = {"claims", "provenance", "report"}


def versions(plan):
    known = Versions(plan)
    return {(stage, key): known.of(stage, key) for stage, jobs in plan.jobs.items() for key in jobs}


def rerun(before, after):
    return {job for job, _ in after.items() - before.items()}


def own(*experiments, **config):
    return Plan(DEFAULT | {"experiments": list(experiments)} | config, ROOT)


def forget_the_code():
    identity.code_digest.cache_clear()
    identity._scan.cache_clear()


def test_importing_a_module_from_its_package_does_not_count_the_whole_package():
    imports = identity.scan(ast.parse("from nstar.ising import ebic\nfrom nstar.ranking import rank"), "")[1]
    assert identity.our_modules(imports) == {"nstar.ising.ebic", "nstar.ranking"}


def test_editing_a_kernel_reruns_its_area_and_no_other(monkeypatch):
    plan = own("dynamics", "minimax")
    before, read = versions(plan), Path.read_text
    kernel = identity.source_file("nstar.ising.skipping")
    assert kernel.stem not in identity.source_file("nstar.studies.dynamics.recovery").read_text()
    monkeypatch.setattr(Path, "read_text", lambda file, *how: read(file, *how) + "\nEDITED = 1\n" * (file == kernel))
    forget_the_code()
    try:
        changed = rerun(before, versions(plan))
    finally:
        forget_the_code()
    assert {("figure", "dynamics-trajectory-lattice"), ("area_claims", "dynamics")} <= changed
    assert {stage for stage, _ in changed & versions(own("minimax")).keys()} == SUMMARIES | {"latex"}
    assert not [key for _, key in changed if "minimax" in key]


@pytest.mark.parametrize("change", [{"seed": 2}, {"experiments": [ISING | {"replicates": 21}]}])
def test_a_new_seed_or_replicate_count_reruns_all_but_the_exact_bounds(change):
    after = versions(own(ISING, **change))
    assert rerun(versions(own(ISING)), after) == {job for job in after if job[0] != "bound"}


def test_a_new_caption_reruns_only_what_shows_it():
    before, after = (
        versions(own(ISING, outputs=[{"name": "shown", "from": ["ising"], "figure": {}, "caption": caption}]))
        for caption in ("Old.", "New.")
    )
    assert {stage for stage, _ in rerun(before, after)} == {"latex", "provenance", "report"}


def test_a_data_file_counts_by_its_content(tmp_path):
    file = tmp_path / "data.csv"
    file.write_text("1")
    plan = own(ISING | {"data": "mine"}, data={"mine": str(file)})
    before = versions(plan)
    file.write_text("1")
    assert versions(plan) == before
    file.write_text("2")
    assert {"sample", "figure"} <= {stage for stage, _ in rerun(before, versions(plan))}


def test_an_area_needs_no_job_of_another():
    plan = Plan(DEFAULT, ROOT)
    known, alone = Versions(plan), versions(own("minimax"))
    makers = {file: (stage, key) for stage, key in alone for file in plan.files(stage, key)}
    for file in plan.targets["minimax"]:
        assert known.of(*makers[file]) == alone[makers[file]]


def test_a_shared_job_gets_the_largest_request_and_a_retry_doubles_it():
    plan = own(ISING | {"resources": {"mem_mb": 500}}, ISING | {"name": "again", "resources": {"mem_mb": 700}})
    key = next(iter(plan.jobs["estimate"]))
    assert [amount(plan, "estimate", key, "mem_mb", attempt) for attempt in (1, 2, 3)] == [700, 1400, 2800]


def test_the_paper_scale_is_at_most_a_few_hundred_submissions():
    jobs = Plan(DEFAULT | {"scale": "paper"}, ROOT).jobs
    together = read_yaml(ROOT / "profiles/slurm/config.yaml")["group-components"]
    assert len(jobs["sample"]) / together["points"] + len(jobs["bound"]) / together["bounds"] < 300


@pytest.mark.parametrize("name", ["all", "report", "own"])
def test_an_output_cannot_take_the_name_of_a_rule(name):
    with pytest.raises(InputError, match="has this name"):
        own(ISING | {"name": name})
