"""`nstar tree` as a user meets it."""

import json

import dendropy
import numpy as np
import pandas as pd
import pytest
import slow_phylogeny as slow

from nstar.cli.main import main
from nstar.phylogeny import Rates, random_tree, robinson_foulds, simulate
from nstar.readers.alignment import read_alignment, write_fasta

NAMES = ["human", "chimp_1", "gorilla", "orang"]
ROWS = ["ACGTACGTACGTAAGG", "ACGTACGTACGAAAGG", "ACGTTCGTACCAAAGN", "ACCTTCGTNCCAAAGT"]


def lines(template, names=NAMES, rows=ROWS):
    return "".join(template.format(name, row, row[:8], row[8:]) for name, row in zip(names, rows, strict=True))


def fasta(**changes):
    return lines(">{}\n{}\n", **changes)


def phylip(header="4 16", **changes):
    return f"{header}\n" + lines("{} {}\n", **changes)


def nexus(matrix, options="datatype=dna", taxa=4):
    return f"#NEXUS\nbegin data;\ndimensions ntax={taxa} nchar=16;\nformat {options};\nmatrix\n{matrix};\nend;\n"


@pytest.fixture
def tree(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "input.txt"
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["tree", str(path), *map(str, options)])
        printed = capsys.readouterr()
        if status:
            return status, *printed
        return json.loads(printed.out) if "--json" in options else printed.out

    return run


@pytest.fixture
def simulated(tmp_path, tree):
    def run(leaves, sites, rates, *options, lengths=(0.05, 0.2)):
        truth, names = random_tree(leaves, lengths=lengths, rng=1), [f"t{leaf}" for leaf in range(leaves)]
        alignment, fast = simulate(truth, sites, rates, 1)
        write_fasta(tmp_path / "input.txt", names, alignment)
        record = tree(None, "--json", *options)
        return record, robinson_foulds(slow.ours(record["newick"], names), truth), fast

    return run


SAME = {
    "wrapped, lower case, Windows": "\ufeff\n" + lines(">{0} \n{2}\n{3} \n\n").lower().replace("\n", "\r\n"),
    "RNA": fasta(rows=[row.replace("T", "U") for row in ROWS]),
    **{f"missing as {code}": fasta(rows=[row.replace("N", code) for row in ROWS]) for code in "-?RyX"},
    "relaxed": phylip(),
    "blank lines and an option": phylip("\n 4  16 I"),
    "sequential": "4 16\n" + lines("{0}\t{2}\n{3}\n"),
    "interleaved": "4 16\n" + lines("{0:10}{2}\n") + "\n" + lines("  {3}\n"),
    "nexus": nexus(lines("{} [note] {}\n")).lower() + "begin sets; charset third = 3-.\\3; end;",
    "nexus interleaved": nexus(lines("{0} {2}\n") + "\n" + lines("{0} {3}\n"), "datatype=dna interleave"),
    "nexus sets and matches": nexus(
        lines("{} {}\n", rows=[ROWS[0], "." * 11 + "A....", ROWS[2][:-1] + "{AG}", ROWS[3]]), "datatype=dna matchchar=."
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_reads_the_same(form, tmp_path):
    (tmp_path / "file").write_bytes(SAME[form].encode())
    names, alignment = read_alignment(tmp_path / "file")
    assert (names, list(alignment.sequences())) == (NAMES, ROWS)


def test_strict_phylip_names_may_hold_spaces_and_touch_the_sequence(tmp_path):
    names = ["H. sapiens", "Pan pan", "Gorilla_go", "P. abelii"]
    (tmp_path / "file").write_text("4 16\n" + lines("{:10}{}\n", names))
    found, alignment = read_alignment(tmp_path / "file")
    assert (found, list(alignment.sequences())) == (names, ROWS)


SHORT, TWICE = [ROWS[0], ROWS[1][:-2], *ROWS[2:]], ["human", "chimp", "human", "orang"]
BAD = [
    (fasta(rows=SHORT), "'chimp_1' has 14 sites"),
    (phylip(rows=SHORT), "'chimp_1' has 14 sites"),
    (nexus(lines("{} {}\n", rows=SHORT)), "'chimp_1' has 14 sites"),
    (nexus(lines("{} {}\n", rows=[*ROWS[:3], "ACGT"])), "'orang' has 4 sites"),
    (fasta(names=TWICE), "duplicate name: 'human'"),
    (phylip(names=TWICE), "duplicate name: 'human'"),
    (nexus(lines("{} {}\n", TWICE)), "duplicate name: 'human'"),
    (fasta(names=NAMES[:3], rows=ROWS[:3]), "sequences, not 3"),
    (fasta(names=["a", "", "c", "d"]), "sequence 2 has no name"),
    (fasta(rows=[*ROWS[:3], "-" * 16]), "remove 'orang'"),
    (fasta(rows=["-N"] * 4), "have no site"),
    (fasta(rows=["MEEPQSDPSV"] * 4), "protein"),
    (fasta(rows=[*ROWS[:3], "ACGT5" + ROWS[3][5:]]), "line 8"),
    (phylip("5 16"), "5 sequences"),
    (phylip("4 17"), "says 17 sites"),
    (phylip("20000 16"), "limit"),
    (nexus(lines("{} {}\n"), taxa=5), "5 sequences are declared"),
    (nexus(lines("{} {}\n"), "datatype=protein"), "only DNA"),
    (nexus(lines("{} {}\n"))[:-30], "NEXUS"),
    ("#NEXUS\nbegin trees; tree t = (a,b); end;", "MATRIX"),
    ("name,sequence\na,ACGT\n", "FASTA begins with"),
    (" \n", "empty"),
    (b"\x1f\x8b\x08\x00", "not UTF-8"),
    (None, "No such file"),
]


@pytest.mark.parametrize(("content", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_bad_input_gets_one_line_and_no_output(content, cause, tree, tmp_path):
    status, out, error = tree(content, "-o", tmp_path / "out")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error.partition("/input")[2]
    assert "input.txt" in error
    assert not (tmp_path / "out").exists()


def test_names_survive_newick(tree):
    names = ["it's (a), b", "x_y z", "a:b;[c]", "é=1", "A", 'q"{}\\', "a"]
    newick = tree(fasta(names=names, rows=(ROWS * 2)[:7]), "--json")["newick"]
    taxa = dendropy.TaxonNamespace(is_case_sensitive=True)
    dendropy.Tree.get(data=newick, schema="newick", case_sensitive_taxon_labels=True, taxon_namespace=taxa)
    assert sorted(taxon.label for taxon in taxa) == sorted(names)


def test_a_clear_mixture_gives_the_tree_of_the_slow_sites(simulated, tmp_path):
    record, wrong, fast = simulated(128, 4000, Rates(), "-o", tmp_path / "out")
    assert (record["tree_from"], wrong, record["warnings"]) == ("slow", 0, [])
    assert len(set(record["fast_sites"]) ^ set(np.flatnonzero(fast))) < 40
    assert (tmp_path / "out/tree.nwk").read_text().strip() == record["newick"]
    assert pd.read_csv(tmp_path / "out/sites.csv").query("rate == 'fast'").site.tolist() == record["fast_sites"]
    assert simulated(128, 4000, Rates(), "--sites", "all")[1] > 0


def test_one_rate_gives_the_tree_of_all_sites(simulated, tree):
    record, wrong, _ = simulated(32, 2000, Rates(1, 1))
    assert (record["tree_from"], wrong, record["fast_sites"]) == ("all", 0, [])
    assert "no rate mixture detected" in tree(None)
    assert tree(None, "--sites", "slow")[0] == 2


@pytest.mark.parametrize(
    ("leaves", "sites", "rates", "lengths", "reason"),
    [
        (64, 8000, Rates(0.5, 1.5), (0.002, 0.03), "above 5%"),
        (128, 1000, Rates(0.2, 1.8, 0.95), (0.05, 0.2), "change too little"),
        (96, 2000, Rates(0.001, 1), (0.05, 0.2), "misplaced fast sites"),
    ],
)
def test_the_slow_sites_are_passed_over_where_they_would_do_harm(leaves, sites, rates, lengths, reason, simulated):
    record, wrong, _ = simulated(leaves, sites, rates, lengths=lengths)
    assert record["tree_from"] == "all"
    assert reason in record["reason"]
    assert wrong < simulated(leaves, sites, rates, "--sites", "slow", lengths=lengths)[1]


def test_columns_of_gaps_change_only_the_numbering(simulated, tree, tmp_path):
    before = simulated(64, 2000, Rates())[0]
    names, alignment = read_alignment(tmp_path / "input.txt")
    after = tree(fasta(names=names, rows=["-" * 500 + row for row in alignment.sequences()]), "--json")
    assert after["newick"] == before["newick"]
    assert after["fast_sites"] == [site + 500 for site in before["fast_sites"]]


@pytest.mark.parametrize(("rows", "note"), [(["ACGT"] * 4, "arbitrary"), (["AA", "CC", "GG", "TT"], "too far apart")])
def test_uninformative_sequences_are_flagged(rows, note, tree, tmp_path):
    record = tree(fasta(rows=rows), "--json", "-o", tmp_path / "out")
    assert record["mixture_z"] is None
    assert any(note in warning for warning in record["warnings"])
