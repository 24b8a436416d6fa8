"""An unmodified PyOptInterface on whichever libcopt COPT_HOME names. It needs SCIP or COPT."""

import math

import pyoptinterface as poi
from pyoptinterface import copt


def quiet_model() -> copt.Model:
    model = copt.Model()
    model.set_model_attribute(poi.ModelAttribute.Silent, True)
    return model


def require(found: float, expected: float) -> None:
    assert math.isclose(found, expected, abs_tol=1e-4), f"{found} is not {expected}"


def edits_and_duals() -> None:
    model = quiet_model()
    x, y = model.add_variable(lb=0, ub=4), model.add_variable(lb=0)
    hours = model.add_linear_constraint(x + 2 * y, poi.Leq, 10)
    cap = model.add_linear_constraint(1.0 * y, poi.Leq, 1)
    model.set_objective(3 * x + 2 * y, poi.ObjectiveSense.Maximize)
    model.optimize()
    require(model.get_value(y), 1)

    model.delete_constraint(cap)
    model.optimize()
    require(model.get_model_attribute(poi.ModelAttribute.ObjectiveValue), 18)
    require(model.get_constraint_attribute(hours, poi.ConstraintAttribute.Dual), 1)


def lazy_constraints() -> None:
    model = quiet_model()
    taken = [model.add_variable(domain=poi.VariableDomain.Binary) for _ in range(4)]
    model.add_linear_constraint(poi.quicksum(taken), poi.Leq, 3)
    worth = poi.quicksum(value * item for value, item in zip([4, 9, 8, 2], taken, strict=True))
    model.set_objective(worth, poi.ObjectiveSense.Maximize)

    def keep_two_apart(model: copt.Model, _context: int) -> None:
        if model.cb_get_solution(taken[1]) + model.cb_get_solution(taken[2]) > 1.5:
            model.cb_add_lazy_constraint(taken[1] + taken[2], poi.Leq, 1)

    model.set_callback(keep_two_apart, copt.COPT.CBCONTEXT_MIPSOL)
    model.optimize()
    require(model.get_model_attribute(poi.ModelAttribute.ObjectiveValue), 15)


def failing_callbacks() -> None:
    """Each error passes through the library as a C++ exception."""

    def fail(*_: object) -> None:
        raise KeyboardInterrupt

    for in_search in True, False:
        model = copt.Model()
        x = model.add_variable(lb=0, ub=4.5, domain=poi.VariableDomain.Integer)
        model.set_objective(1.0 * x, poi.ObjectiveSense.Maximize)
        if in_search:
            model.set_callback(fail, copt.COPT.CBCONTEXT_MIPSOL)
        else:
            model.set_logging(fail)
        try:
            model.optimize()
        except KeyboardInterrupt:
            continue
        raise AssertionError("the error was lost")


def local_optimum() -> None:
    model = quiet_model()
    x, y = model.add_variable(lb=0, ub=3), model.add_variable(lb=0, ub=3)
    model.set_objective(x + 2 * y - x * y)
    model.optimize()
    status = model.get_model_attribute(poi.ModelAttribute.TerminationStatus)
    assert status == poi.TerminationStatusCode.OPTIMAL, status


def main() -> None:
    failing_callbacks()
    edits_and_duals()
    local_optimum()
    lazy_constraints()


if __name__ == "__main__":
    main()
