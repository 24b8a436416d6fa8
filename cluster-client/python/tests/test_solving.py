"""Results, starts, callbacks and files."""

import gzip
import lzma
import threading
from pathlib import Path

import pytest
from pytest import approx

import coptcluster as cp
from coptcluster import COPT
from tests.kit import Calling, endless, small


def test_an_lp_has_values_duals_and_a_basis(model):
    x, y, wood, labour = small(model)
    model.solve()
    assert (model.status, model.LpStatus, model.mipstatus, model.getWarnings()) == (1, 1, 0, [])
    assert (model.objval, x.x, y.X, wood.pi, labour.pi) == approx((21, 3, 1.5, 0.75, 0.5))
    assert (model.getChecked(), model.getEngine()[:6]) == ("certificate", "highs:")
    assert model.getInfo(COPT.Info.Slack, {"w": wood}) == {"w": approx(24)}
    assert (x.basis, model.getConstrBasis([wood])) == (COPT.BASIS_BASIC, [COPT.BASIS_UPPER])


def test_a_refusal_calls_things_by_their_names(model, tmp_path):
    door = model.addVar(vtype=COPT.BINARY, name="door")
    model.addGenConstrIndicator(door, True, model.addVar() <= 1, name="shut")
    door.vtype = COPT.CONTINUOUS
    for action in (model.solve, lambda: model.write(tmp_path / "a.lp")):
        with pytest.raises(cp.CoptError, match="indicator 'shut' depends on column 'door'"):
            action()


def test_a_mip_has_no_duals_but_its_relaxation_has(model):
    _, _, wood, _ = small(model, COPT.INTEGER)
    model.solve()
    assert (model.objval, model.bestbnd, model.hasmipsol) == approx((20, 20, 1))
    with pytest.raises(cp.NoResultError, match="it is a MIP's"):
        _ = wood.pi
    model.solveLP()
    assert (model.objval, wood.pi) == approx((21, 0.75))


def test_a_mip_gets_a_second_search_unless_it_has_no_confirm_time(model):
    small(model, COPT.INTEGER)
    assert (model.getChecked(), model.getEngine()) == (None, None)
    model.param.ConfirmTime = 60
    model.solve()
    assert model.getChecked() == "second search"
    model.setParam(COPT.Param.ConfirmTime, 0)
    model.solve()
    assert model.getChecked() == "solution"


@pytest.mark.parametrize("name", ["binary.lp", "binary.mps"])
def test_a_variable_is_binary_only_while_its_type_says_so(env, model, name):
    up, down = (model.addVar(-3, 10, cost) for cost in (-1, 1))
    up.vtype = down.vtype = COPT.BINARY
    model.write(name)
    reread = env.createModel()
    reread.read(name)
    for each in (model, reread):
        each.solve()
        assert (each.getValues(), each.getWarnings()) == ([1, 0], [])
    up.vtype = down.vtype = COPT.CONTINUOUS
    model.solve()
    assert model.getValues() == [10, -3]


def test_an_update_drops_outdated_results_and_the_next_solve_starts_warm(model):
    x, *_ = small(model)
    model.param.Presolve = 0
    model.solve()
    assert model.simplexiter > 0
    x.ub = 100
    assert x.x == approx(3)
    model.update()
    with pytest.raises(cp.NoResultError, match="was changed"):
        _ = x.x
    model.solve()
    assert (model.simplexiter, model.objval) == (0, approx(21))
    model.reset()
    model.solve()
    assert model.simplexiter > 0


def test_an_infeasible_model_has_an_iis_and_a_relaxation(model):
    x, y = model.addVar(ub=1, name="x"), model.addVar(name="y")
    needed, idle = model.addConstr(x >= 3, name="needed"), model.addConstr(y <= 1, name="idle")
    model.solve()
    assert (model.status, model.hassol) == (COPT.INFEASIBLE, 0)
    model.computeIIS()
    assert (needed.getLowerIIS(), idle.getUpperIIS(), x.getUpperIIS(), model.iisrows) == (
        1,
        0,
        1,
        1,
    )
    model.write("why.iis")
    assert "needed" in Path("why.iis").read_text()
    assert "idle" not in Path("why.iis").read_text()
    model.feasRelax([x], None, [1], [needed], [5])
    assert (model.feasrelaxobj, x.getInfo("RelaxUB")) == approx((2, 2))


def test_a_start_is_the_answer_when_there_is_no_time_to_search(model):
    chosen = endless(model)
    model.setCallback(Calling(lambda found: found.interrupt()))
    model.solve()
    start, objective = model.getValues(), model.objval
    model.resetAll()
    model.setCallback(None)
    model.setMipStart(model.getVars(), start)
    model.loadMipStart()
    model.setParam("NodeLimit", 0)
    lines = []
    model.setLogCallback(lines.append)
    model.solve()
    assert any("MIP start solution is feasible" in line for line in lines)
    assert model.objval <= objective + 1e-6
    assert model.getInfo("Value", chosen).keys() == chosen.keys()


def test_callbacks_hear_the_log_and_each_better_solution(model, capsys):
    endless(model)
    slacks, seen, lines = model.getVars()[70:], [], []

    def hear(found):
        seen.append((found.getInfo(COPT.CbInfo.BestObj), sum(found.getIncumbent(slacks))))
        threading.Thread(target=model.interrupt).start()

    model.setCallback(Calling(hear), COPT.CBCONTEXT_INCUMBENT)
    model.setLogCallback(lines.append)
    model.setLogFile("solve.log")
    model.solve()
    assert (model.status, model.objval) == (COPT.INTERRUPTED, approx(seen[-1][0]))
    assert all(objective == approx(total) for objective, total in seen)
    assert "HiGHS" in lines[0]
    assert (
        capsys.readouterr().out.splitlines() == Path("solve.log").read_text().splitlines() == lines
    )


def test_a_callback_that_raises_stops_the_solve_and_keeps_its_solution(model):
    endless(model)
    model.setCallback(Calling(lambda _: model.addVar()))
    with pytest.raises(cp.CoptError, match="being solved"):
        model.solve()
    assert (model.status, model.hassol) == (COPT.INTERRUPTED, 1)


def test_a_callback_is_refused_the_turn_that_its_own_solve_holds(env, model):
    endless(model)
    other = env.createModel()
    small(other)
    model.setCallback(Calling(lambda _: other.solve()))
    with pytest.raises(cp.CoptError, match="another Envr"):
        model.solve()
    other.solve()
    assert other.objval == pytest.approx(21)


def test_the_session_serves_on_after_a_caller_left_its_solve(env, model):
    def leave(_):
        raise KeyboardInterrupt

    endless(model)
    model.setCallback(Calling(leave))
    with pytest.raises(KeyboardInterrupt):
        model.solve()
    other = env.createModel()
    small(other)
    other.solve()
    assert other.objval == approx(21)


def test_results_outlive_the_session(env, model):
    x, *_ = small(model)
    model.solve()
    env.close()
    env.close()
    for call in (model.solve, model.addVar, env.createModel, lambda: model.write("late.lp")):
        with pytest.raises(cp.SessionClosedError):
            call()
    assert (x.x, model.objval) == approx((3, 21))


def add_every_kind(model):
    """Each constraint binds. With d <= head, the maximum is 2 + 3 + 4 + 5 + 0.5."""
    a, b, c, d, head = (model.addVar(ub=9, name=name) for name in ("a", "b", "c", "d", "head"))
    spare, switch = model.addVar(ub=1, name="spare"), model.addVar(1, vtype="B", name="switch")
    gone = model.addVar(name="gone")
    model.addQConstr(a * a + gone + a <= 6, name="round")
    model.addGenConstrIndicator(switch, True, b + b + 1 <= 7, name="implied")
    model.addConstr(c <= 4, name="plain")
    model.addSOS(COPT.SOS_TYPE1, [c, spare])
    model.addConstr(head <= 5, name="top")
    model.setObjective(a + b + c + d + spare + 0.5, COPT.MAXIMIZE)
    model.remove(gone)


def test_copt_solves_every_kind_of_constraint_before_and_after_a_file(copt_model, tmp_path):
    add_every_kind(copt_model)
    copt_model.write(tmp_path / "all.mps")
    for _ in range(2):
        # MPS and LP hold no cones.
        copt_model.addCone(map(copt_model.getVarByName, ["head", "d"]), COPT.CONE_QUAD)
        copt_model.solve()
        assert copt_model.objval == approx(14.5, abs=1e-3)
        copt_model.read(tmp_path / "all.mps")


def test_a_file_that_only_copt_reads_is_solved_as_it_is(copt_model, tmp_path):
    file = tmp_path / "one.cbf"
    file.write_text(
        "VER\n1\n\nOBJSENSE\nMIN\n\nVAR\n1 1\nL+ 1\n\nCON\n1 1\nL+ 1\n\n"
        "OBJACOORD\n1\n0 2\n\nACOORD\n1\n0 0 1\n\nBCOORD\n1\n0 -3\n"
    )
    copt_model.read(file)
    copt_model.solve()
    assert (copt_model.objval, copt_model.getVar(0).x) == approx((6, 3))
    with pytest.raises(cp.UnsupportedFeatureError, match="only the engine reads"):
        copt_model.addVar()


def test_a_model_with_a_cone_is_written_as_cbf(copt_model, tmp_path):
    length = copt_model.addVar(obj=1)
    copt_model.addCone([length, copt_model.addVar(lb=3), copt_model.addVar(lb=4)], COPT.CONE_QUAD)
    copt_model.writeCbf(tmp_path / "length")
    copt_model.readCbf(tmp_path / "length")
    copt_model.solve()
    assert copt_model.objval == approx(5, abs=1e-5)


def test_a_race_names_its_winner_and_a_plain_solve_has_none(model):
    small(model, COPT.INTEGER)
    model.param.Race = 2
    model.solve()
    assert (model.objval, model.RaceWinner) == approx((20, 1))
    model.setParam(COPT.Param.Race, 1)
    model.solve()
    assert model.getAttr(COPT.Attr.RaceWinner) == 0


def test_a_free_engine_is_tuned_on_the_sessions_own_token(model):
    small(model, COPT.INTEGER)
    model.param.TuneTimeLimit = 0.5
    model.param.TuneOutputLevel = 0
    model.tune()
    model.writeTuneParam(0, "best.par")
    model.loadTuneParam(model.tuneresults - 1)
    model.read("best.par")
    model.solve()
    assert model.objval == approx(20)


def test_what_copt_has_tuned_can_be_loaded(copt_model):
    endless(copt_model)
    for name, value in {"TuneTimeLimit": 1, "NodeLimit": 20, "TunePermutes": 1}.items():
        copt_model.setParam(name, value)
    copt_model.tune()
    # The tuner races the clock, so it may have found nothing.
    for result in range(copt_model.tuneresults):
        copt_model.loadTuneParam(result)
    with pytest.raises(cp.NoResultError, match=f"no tuning result .* of {copt_model.tuneresults}"):
        copt_model.loadTuneParam(copt_model.tuneresults)
    copt_model.solve()
    assert copt_model.status == COPT.NODELIMIT


def test_a_session_that_names_no_engine_solves_every_kind_without_copt(daemon):
    with cp.Envr(daemon.config(Engine="")) as env:
        model = env.createModel("test")
        add_every_kind(model)
        model.addCone(map(model.getVarByName, ["head", "d"]), COPT.CONE_QUAD)
        model.solve()
        assert model.objval == approx(14.5, abs=1e-3)


def test_an_engine_refuses_what_it_lacks(model):
    add_every_kind(model)
    with pytest.raises(cp.UnsupportedFeatureError):
        model.solve()


@pytest.mark.parametrize("name", ["model.lp", "Model.MPS", "model.mps.gz"])
def test_a_model_survives_a_file(env, model, name):
    x, y, *_ = small(model)
    model.setObjective(5 * x + 4 * y - x * x - x * y - y * y + 7)
    model.write(name)
    copy = env.createModel()
    copy.read(name)
    copy.solve()
    assert (copy.objval, copy.getVarByName("x").x) == approx((14, 2), abs=1e-5)
    assert copy.getConstrByName("wood").ub == 24
    assert not name.endswith(".gz") or b"wood" in gzip.decompress(Path(name).read_bytes())


def test_a_name_need_not_tell_the_format_and_a_nameless_one_hides_the_names(env, model):
    small(model)
    model.write("model.rlp")
    assert "wood" not in Path("model.rlp").read_text()
    Path("model.xz").write_bytes(lzma.compress(Path("model.rlp").read_bytes()))
    copy = env.createModel()
    copy.read("model.xz")
    assert (copy.rows, copy.cols) == (2, 2)
    Path("best.sool").write_text("x 1")
    with pytest.raises(cp.CoptError, match="neither MPS nor LP"):
        copy.read("best.sool")
    for name in ("model", "model.lp.xz"):
        with pytest.raises(cp.CoptError, match="cannot write"):
            model.write(name)


def test_solutions_bases_and_parameters_survive_files(env, model):
    small(model)
    model.setParam("presolve", 0)
    model.solve()
    for name in ("best.sol", "best.mst", "best.bas", "best.par"):
        model.write(name)
    assert Path("best.sol").read_text().split() == [
        "#",
        "Objective",
        "value",
        "21",
        "x",
        "3",
        "y",
        "1.5",
    ]
    copy = env.createModel()
    small(copy)
    copy.read("best.par")
    copy.read("best.bas")
    copy.write("again.bas")
    assert Path("again.bas").read_text() == Path("best.bas").read_text()
    copy.solve()
    assert (copy.getParam("Presolve"), copy.simplexiter) == (0, 0)
    for name in ("best.sol", "best.mst"):
        copy.resetAll()
        copy.read(name)
        copy.writeMst("again")
        assert Path("again").read_text().split()[-4:] == ["x", "3", "y", "1.5"]


@pytest.mark.parametrize("name", ["old.mst", "old.bas", "old.iis"])
def test_with_nothing_to_write_an_older_file_stays(model, name):
    small(model)
    Path(name).write_text("old")
    with pytest.raises(cp.NoResultError):
        model.write(name)
    assert Path(name).read_text() == "old"


def test_no_solution_leaves_no_file_and_a_bad_file_leaves_the_model(model):
    small(model)
    Path("old.sol").write_text("x 1")
    with pytest.raises(cp.NoResultError):
        model.write("old.sol")
    Path("bad.lp").write_text("Minimize\n x\nSubject To\n x >= >= 1\nEnd\n")
    faults = {"bad.lp": r"bad\.lp:4", "none.lp": "No such", "a.iis": "kind", "a.cbf.xz": "unpack"}
    for name, message in faults.items():
        with pytest.raises(cp.CoptError, match=message):
            model.read(name)
    assert (model.rows, [file.name for file in Path().iterdir()]) == (2, ["bad.lp"])


def test_the_history_calls_a_model_by_its_name_or_else_by_its_file(daemon, env, tmp_path):
    named = env.createModel("listed plan")
    x, *_ = small(named)
    named.solve()
    x.ub = 1
    named.solve()
    (tmp_path / "listed.lp").write_text("Minimize\n obj: x\nSubject To\n c: x >= 2\nEnd\n")
    unnamed = env.createModel()
    unnamed.read(tmp_path / "listed.lp")
    unnamed.solve()
    rows = daemon.tool("gethistory", "search=listed", "fold=true")["history"]
    assert [(row["name"], row["solves"]) for row in rows] == [("listed.lp", 1), ("listed plan", 2)]
