import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_follows, reference

from nstar.bounds.divergences import total_variation
from nstar.circuits.circuit import Circuit, Formula, Gate, random_formula
from nstar.circuits.elimination import marginal_by_elimination
from nstar.circuits.field import field_of
from nstar.circuits.inference import support
from nstar.circuits.reduction import likelihood_ratio, recover
from nstar.errors import InputError
from nstar.readers.dimacs import parse_dimacs, read_dimacs
from nstar.studies.hardness.coins import samples_needed


def visible_distance(first, second, visible):
    return total_variation(support(first).law(visible), support(second).law(visible))


def literals(wires):
    return st.integers(-wires, wires).filter(bool)


@st.composite
def circuits(draw):
    """With any fan-out, and with inputs and gates that nothing reads."""
    inputs = draw(st.integers(1, 5))
    wires = range(inputs, inputs + draw(st.integers(0, 9)))
    gates = [Gate(draw(st.sampled_from(["and", "or"])), draw(literals(each)), draw(literals(each))) for each in wires]
    return Circuit(inputs, tuple(gates), draw(literals(inputs + len(gates))))


def accepted(circuit):
    return [bits for bits in itertools.product((0, 1), repeat=circuit.inputs) if circuit.accepts(bits)]


@reference("hardness", "cnf_to_mrf")
def test_reference(entry):
    circuit, value = parse_dimacs(entry["inputs"]["dimacs"]).circuit(), entry["value"]
    field, negated = field_of(circuit), field_of(circuit.negating(1))
    assert (len(field.sizes), len(field.edges)) == (value["nodes"], value["edges"])
    weights = value["Z"] - value["count_x1_true"], value["count_x1_true"]
    assert support(field).marginal(0) == tuple(marginal_by_elimination(field, 0)) == weights
    assert recover(circuit) == (value["recovered"], 5)
    if value["Z"]:
        assert visible_distance(field, negated, 0) == pytest.approx(value["tv_M0_M1"], abs=1e-12)
    else:
        with pytest.raises(InputError, match="no law"):
            visible_distance(field, negated, 0)


@reference("hardness", "samples_needed")
def test_samples_needed(entry):
    distances, error = entry["inputs"]["tv"], entry["inputs"]["error"]
    symmetric = [samples_needed((1 - tv) / 2, (1 + tv) / 2, error)[0].value for tv in distances]
    one_sided = [samples_needed(0, tv, error)[0].value for tv in distances]
    assert {"symmetric": symmetric, "one_sided": one_sided} == entry["value"]


@given(circuits())
def test_the_inputs_of_a_field_are_uniform_on_the_solutions(circuit):
    field, solutions = field_of(circuit), accepted(circuit)
    assert field.degree <= 3
    assert max(field.sizes) <= 4
    for node in range(circuit.inputs):
        counts = tuple(sum(bits[node] == value for bits in solutions) for value in (0, 1))
        assert support(field).marginal(node) == tuple(marginal_by_elimination(field, node)) == counts


@given(st.lists(st.lists(literals(4), max_size=4).map(tuple), max_size=6))
def test_a_formula_and_its_field_agree_with_the_definition(clauses):
    formula = Formula(4, tuple(clauses))
    true = [{wire if code >> wire - 1 & 1 else -wire for wire in range(1, 5)} for code in range(16)]
    solutions = [code for code in range(16) if all(true[code] & set(clause) for clause in clauses)]
    assert formula.solutions().tolist() == solutions
    assert support(field_of(formula.circuit())).partition_function == len(solutions)


@given(circuits(), st.randoms())
def test_a_distinguisher_need_be_right_only_at_distance_one(circuit, random):
    def careless(first, second, visible, samples):
        forced = support(first).partition_function and visible_distance(first, second, visible) == 1
        return likelihood_ratio(first, second, visible, samples) if forced else random.randrange(2)

    assignment, solutions = recover(circuit, careless, samples=3).assignment, accepted(circuit)
    assert tuple(assignment) in solutions if solutions else assignment is None


def test_a_wrong_distinguisher_yields_nothing():
    circuit = Formula(2, ((1,), (-2,))).circuit()
    assert recover(circuit).assignment == [1, 0]
    assert recover(circuit, lambda *question: 1 - likelihood_ratio(*question)).assignment is None


def test_samples_are_uniform_on_the_solutions():
    formula = random_formula(6, 10, rng=0)
    drawn = support(field_of(formula.circuit().requiring(1))).sample(5000, rng=0) @ 2 ** np.arange(6)
    law = np.bincount(formula.solutions(), minlength=64) * (np.arange(64) % 2)
    assert_follows(np.bincount(drawn, minlength=64), law / law.sum())


def test_too_many_inputs_are_refused_at_once():
    with pytest.raises(InputError, match="at most 22 inputs"):
        recover(random_formula(23, 92, rng=0).circuit())


def test_dimacs_as_people_save_it(tmp_path):
    path = tmp_path / "formula.cnf"
    path.write_bytes(b"\xef\xbb\xbfc caf\xe9\r\n\r\n P  CNF 3\t3 \r\n1 -2\r\nc between\r\n 3 0 -1 0\r\n0\r\n%\r\n0\r\n")
    assert read_dimacs(path) == Formula(3, ((1, -2, 3), (-1,), ()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected the header"),
        ("c note\n1 2 0", "line 2: expected the header"),
        ("p cnf 0 0", "from 1 to"),
        ("p cnf 2 1\n1 3 0", "line 2: 3 is beyond"),
        ("p cnf 2 1\n1 x 0", "line 2: 'x' is no literal"),
        ("p cnf 2 1\n1 2", "does not end with 0"),
        ("p cnf 2 2\n1 2 0", "promises 2 clauses, but there are 1"),
    ],
)
def test_malformed_dimacs(text, message):
    with pytest.raises(InputError, match=message):
        parse_dimacs(text)
