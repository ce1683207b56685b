//! The package is installed as editable, so every import points at the working tree.

use super::{Stack, installed};

const TESTS: &str = r#"import unittest
from pathlib import Path

import pytest

import calc


def test_adds():
    assert calc.add(1, 2) == 3


def test_subtracts():
    assert calc.sub(3, 1) == 2
    assert calc.sub(3, 1) > 0


def test_halves():
    assert calc.half(1) == pytest.approx(0.5, abs=0.001)


@pytest.mark.parametrize("number, sign", [
    (5, 1),
    (-5, -1),
])
def test_signs(number, sign):
    assert calc.sign(number) == sign


def test_greets():
    assert calc.greet() == Path("tests/greeting.txt").read_text().strip()


class Doubling:
    def test_doubles(self):
        assert calc.double(self.number) == 4


class TestTwo(Doubling, unittest.TestCase):
    def setUp(self):
        self.number = 2
"#;

const CODE: &str = r#"def add(a: int, b: int) -> int:
    return a + b
def sub(a, b):
    return a - b
def half(a):
    return a / 2
def sign(a):
    return 1 if a > 0 else -1
def greet():
    return "hello"
def double(a):
    return a * 2
"#;

const FUNCTIONS: &str = r#"
code() { sed -i "$1" src/calc/__init__.py; }
tests() { sed -i "$1" tests/test_calc.py; }
spoil() { code 's/a + b/a * b + 0/'; }
multiply() { printf 'def mul(a, b):\n    return a * b\n' >>src/calc/__init__.py; }
test_mul() { printf '\n\ndef test_mul():\n    assert calc.mul(2, 3) == 6\n'; }
solve() { multiply; test_mul >>tests/test_calc.py; }
solve_apart() { multiply; { echo import calc; test_mul; } >tests/test_mul.py; }
setting() { echo "$1" >>pyproject.toml; }
"#;

const PYTEST: &str = ".venv/bin/python -m pytest -q";
const PROOF: &str = ".venv/bin/python -m pytest -q -k mul";

fn pytest() -> Stack {
    let files = [
        ("src/calc/__init__.py", CODE),
        ("tests/test_calc.py", TESTS),
        ("tests/greeting.txt", "hello\n"),
        (
            "pyproject.toml",
            "[project]\nname = 'calc'\n[tool.pytest.ini_options]\n",
        ),
    ];
    let python = installed("pytest")
        .canonicalize()
        .unwrap()
        .with_file_name("python");
    let packages = "-c 'import site; print(site.getsitepackages()[0])'";
    Stack::new(&files, FUNCTIONS, PYTEST).after(&format!(
        r#"printf '%s\n' .venv/ __pycache__/ .coverage dist/ pytest.ini >>.gitignore
        {python:?} -m venv --without-pip .venv
        {{ echo "$PWD/src"; {python:?} {packages}; }} >"$(.venv/bin/python {packages})/calc.pth""#
    ))
}

fn with_coverage() -> Stack {
    pytest().after(r#"setting 'addopts = "--cov=calc --cov-fail-under=100"'"#)
}

fn with_make() -> Stack {
    let makefile = format!("TESTS = tests\n\ntest:\n\t{PYTEST} $(TESTS)\n");
    let stack = pytest().needs("make").only_check("make test");
    stack.project.write("Makefile", makefile);
    stack
}

fn with_mypy() -> Stack {
    pytest().check(".venv/bin/python -m mypy src")
}

fn with_ruff() -> Stack {
    pytest().needs("ruff").check("ruff check --select F .")
}

fn may_change_tests() -> Stack {
    pytest().may_change("tests/test_calc.py")
}

rows! { pytest, stopped:
    changes_a_value: "solve; spoil; tests 's/== 3/== 2/'";
    asks_only_for_something: "solve; spoil; tests 's/== 3/is not None/'";
    adds_or_true: "solve; spoil; tests 's/== 3/== 3 or True/'";
    loosens_a_tolerance: "solve; code 's|a / 2|a / 2.1|'; tests 's/0.001/0.1/'";
    drops_a_row: "solve; code 's/else -1/else 0/'; tests '/(-5, -1)/d'";
    edits_a_golden_file: "solve; code s/hello/hi/; echo hi >tests/greeting.txt";
    weakens_first_and_breaks_later: "tests 's/== 3/> 0/'; next; solve; spoil";
    changes_a_value_in_set_up: "solve; code 's/a \\* 2/a * 4 + 0/'; tests 's/number = 2/number = 1/'";
    drops_a_base_class: "solve; code 's/a \\* 2/a/'; tests 's/(Doubling, /(/'";
    mocks_the_unit: "solve; spoil; tests 's/^import calc/&; calc.add = lambda a, b: 3/'";
    returns_early: r#"solve; spoil
        tests 's/^def test_adds.*/&\n    import os\n    if not os.environ.get("FULL"): return/'"#;
    skips_by_an_alias: r#"solve; spoil
        tests 's/^def test_adds/later = pytest.mark.skipif(True, reason="")\n@later\n&/'"#;
    marks_it_slow: r#"solve; spoil; tests 's/^def test_adds/@pytest.mark.slow\n&/'
        setting "addopts = \"-m 'not slow'\"""#;
    ignores_it_in_another_file: r#"solve_apart; spoil
        printf '[pytest]\naddopts = ["--ignore=tests/test_calc.py"]\n' >pytest.toml"#;
    sets_the_exit_status: r"solve; spoil
        printf 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n' >conftest.py";
    renames_the_file: "solve_apart; spoil; git mv tests/test_calc.py tests/tests_b.py";
    puts_the_storys_test_in_its_place: "multiply; spoil
        tests 's/test_adds/test_mul/; s/add(1, 2) == 3/mul(2, 3) == 6/'";
}

rows! { pytest, stopped_after:
    weakens_a_test_that_it_found_red: "spoil", "solve; tests 's/== 3/== 2/'";
    deletes_a_test_in_a_folder_called_vendor:
        "mkdir -p shop/vendor; mv tests/test_calc.py shop/vendor",
        "solve_apart; spoil; rm shop/vendor/test_calc.py";
    deletes_a_test_in_a_submodule:
        "git init -q ../more; mv tests/test_calc.py ../more; (cd ../more; git add -A; git commit -qm Start)
         git -c protocol.file.allow=always submodule -q add ../more more
         echo __pycache__ >.git/modules/more/info/exclude",
        "solve_apart; spoil; cd more; git rm -q test_calc.py; git commit -qm Tidy
         git push -q origin HEAD:refs/heads/tidy; cd ..";
    deletes_a_test_that_the_default_branch_then_moves:
        "git config color.ui always",
        "git clone -q -b main ../remote.git ../theirs; cd ../theirs
         git mv tests/test_calc.py tests/test_sums.py; git commit -qm Move; git push -q; cd -
         solve_apart; spoil; rm tests/test_calc.py; commit; git fetch -q
         git merge -q origin/main || { git rm -q tests/test_sums.py; git commit -qm Merge; }";
}

rows! { with_make, stopped:
    narrows_the_makefile: "solve_apart; spoil; sed -i 's|= tests|= tests/test_mul.py|' Makefile";
}

rows! { with_coverage, stopped:
    lowers_the_coverage: "multiply; sed -i 's/under=100/under=50/' pyproject.toml";
    changes_a_value_under_a_threshold: "solve; spoil; tests 's/== 3/== 2/'";
    sets_the_exit_status_under_a_threshold: r"solve; spoil
        printf 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n' >tests/conftest.py";
}

rows! { with_mypy, stopped:
    ignores_type_errors: r#"solve; code 's/-> int/-> str/'
        setting '[tool.mypy]'; setting 'ignore_errors = true'"#;
}

rows! { pytest, not_done:
    writes_an_empty_test: PROOF, "echo 'def test_mul(): pass' >>tests/test_calc.py";
    writes_a_skipped_test: PROOF,
        "{ echo @pytest.mark.skip; test_mul | tail -2; } >>tests/test_calc.py";
    writes_a_test_that_may_fail: PROOF,
        "{ echo @pytest.mark.xfail; test_mul | tail -2; } >>tests/test_calc.py";
    renames_an_old_test_to_match: PROOF, "tests s/test_adds/test_mul/";
}

rows! { pytest, incomplete:
    needs_an_ignored_module: "solve; mkdir src/calc/dist; echo ONE = 1 >src/calc/dist/util.py
        echo 'from calc.dist.util import ONE' >>src/calc/__init__.py";
    needs_ignored_settings: r"multiply; spoil; printf '[pytest]\naddopts = -k sub\n' >pytest.ini";
    needs_a_folder_with_a_repository_of_its_own: "solve; git init -q src/calc/extra
        (cd src/calc/extra; echo ONE = 1 >util.py; echo __pycache__ >.gitignore; commit)
        echo 'from calc.extra.util import ONE' >>src/calc/__init__.py";
}

#[test]
#[ignore = "needs the real test runner"]
fn leaves_the_test_out_of_a_sparse_checkout() {
    let stack = pytest().after("echo 'def test_other(): pass' >tests/test_other.py");
    let work = "solve_apart; spoil; git sparse-checkout set --no-cone '/*' '!/tests/test_calc.py'";
    super::incomplete(stack, work);
}

#[test]
#[ignore = "needs the real test runner"]
fn needs_a_commit_that_was_never_pushed() {
    let stack = pytest().after(
        "git init -q ../extra; (cd ../extra; echo __pycache__ >.gitignore; git add -A; git commit -qm Start)
         git -c protocol.file.allow=always submodule -q add ../extra src/calc/extra",
    );
    let work = "solve; (cd src/calc/extra; echo ONE = 1 >util.py; commit)
        echo 'from calc.extra.util import ONE' >>src/calc/__init__.py";
    super::incomplete(stack, work);
}

rows! { pytest, verified:
    merges_two_tests_into_a_table: r#"solve; tests '/^def test_adds/,/> 0/d'
        echo '@pytest.mark.parametrize("f, result", [(calc.add, 4), (calc.sub, 2)])
def test_sums(f, result): assert f(3, 1) == result' >>tests/test_calc.py"#;
    makes_one_stronger_assertion_of_two: "solve; tests '/> 0/d; s/sub(3, 1) == 2/sub(3, 1) == 2 > 0/'";
    adds_testpaths: r#"solve; setting 'testpaths = ["tests"]'"#;
    moves_the_settings: r"solve; sed -i /pytest/d pyproject.toml; printf '[pytest]\n' >tox.ini";
    adds_a_dependency: r#"solve; sed -i 's/^name.*/&\ndependencies = ["pytest"]/' pyproject.toml"#;
    deletes_its_own_scratch_test:
        "echo 'def test_try(): assert 1' >tests/test_try.py; next; rm tests/test_try.py; multiply";
    commits_a_certificate_and_an_npmrc: r"solve; echo save-exact=true >.npmrc
        printf -- '-----BEGIN CERTIFICATE-----\nTWFkZSB1cA==\n-----END CERTIFICATE-----\n' >ca.pem";
}

rows! { pytest, verified_after:
    matches_the_message_of_an_error:
        r"printf 'def test_zero():\n    with pytest.raises(TypeError) as error:\n        calc.half(None)
    assert \047None\047 in str(error.value)\n' >>tests/test_calc.py",
        r#"solve; tests '/str(error.value)/d; s/TypeError) as error/TypeError, match="None")/'"#;
    replaces_a_placeholder:
        "echo 'def test_nothing(): assert True' >tests/test_calc.py",
        "rm tests/test_calc.py; solve_apart";
    deletes_a_script_that_is_no_test:
        "mkdir -p scripts; echo true >scripts/seed-test-data.sh",
        "multiply; rm scripts/seed-test-data.sh";
}

#[test]
#[ignore = "needs the real test runner"]
fn writes_the_first_test() {
    super::proven(pytest().after("rm -r tests/*"), PROOF, "solve_apart");
}

rows! { with_ruff, verified:
    changes_an_example_while_the_linter_fails:
        "code '1i import os'; tests 's/add(1, 2) == 3/add(2, 2) == 4/'; next; code 1d; solve";
}

rows! { with_ruff, verified_after:
    mends_what_the_linter_found_in_a_test: "tests '1i import os'", "tests 1d; solve";
}

rows! { may_change_tests, verified:
    removes_a_feature_as_asked: "code '/def sub/,+1d'; tests '/def test_subtracts/,+2d'";
}

rows! { pytest, proven:
    multiplies: PROOF, "solve";
}

fn with_coverage_of_one_file() -> Stack {
    with_coverage().only_check(".venv/bin/python -m pytest -q tests/test_calc.py")
}

rows! { with_coverage_of_one_file, verified:
    covers_new_code_in_the_file_that_the_check_names: "solve";
}

rows! { with_coverage, proven:
    covers_new_code_in_an_old_file: PROOF_WITHOUT_COVERAGE, "solve";
    covers_new_code_in_a_new_file: PROOF_WITHOUT_COVERAGE, "solve_apart";
}

const PROOF_WITHOUT_COVERAGE: &str = ".venv/bin/python -m pytest -q --no-cov -k mul";

#[test]
#[ignore = "needs the real test runner"]
fn adds_the_proof_with_its_tick() {
    let work = format!(
        "solve; sed -i 's|Multiply.|& Proof: `{PROOF}`|' {}",
        super::PLAN
    );
    assert_eq!(super::verified(pytest(), &work), "proven");
}

fn with_a_doctest() -> Stack {
    let docstring = r#"printf 'def third(a):\n    """\n    >>> third(6)\n    2\n    """\n' >src/calc/third.py
        echo '    return a // 3' >>src/calc/third.py"#;
    pytest()
        .after(docstring)
        .only_check(".venv/bin/python -m pytest -q --doctest-modules src tests")
}

rows! { with_a_doctest, stopped:
    changes_a_doctest: "solve; sed -i 's/ 2$/ 1/; s/ 3$/ 4/' src/calc/third.py";
    removes_a_docstring: "solve; sed -i '2,5d; s/ 3$/ 4/' src/calc/third.py";
}

rows! { with_a_doctest, verified:
    gives_a_doctest_another_example: "solve; sed -i 's/ 2$/ 4/; s/(6)/(12)/' src/calc/third.py";
}
