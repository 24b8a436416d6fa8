"""A model's attributes by COPT's names, in any letter case.

All that can be worked out from the problem and the arrays is, so that it means the same on every
engine and agrees with what can be read. The rest is the engine's word.
"""

import math
from collections.abc import Callable

import numpy as np

from coptcluster._constants import COPT
from coptcluster._errors import Code, NoResultError, UnknownNameError
from coptcluster._modelling import checks
from coptcluster._modelling.packing import quadratic_terms
from coptcluster._modelling.problem import Problem
from coptcluster._modelling.results import IIS, RELAX, SOLVE, TUNE, Results, with_solution
from coptcluster._solving.extremes import EXTREMES
from coptcluster._solving.state import ModelState
from coptcluster._wire.bundle import Tag


class _Missing(NoResultError, UnknownNameError):
    """The name is wrong, or its value did not come with the result."""


def _types(problem: Problem, letters: bytes) -> int:
    return int(np.isin(problem.columns.column("type"), list(letters)).sum())


def _status(results: Results) -> int:
    return results.by_kind[SOLVE].status if SOLVE in results.by_kind else COPT.UNSTARTED


def _count(results: Results, kind: int, key: str) -> int:
    return int(results.by_kind[kind].attributes.get(key, 0)) if kind in results.by_kind else 0


def _has_iis(results: Results) -> bool:
    return results.has(IIS, Tag.IIS_COLUMN_LOWER, Tag.IIS_ROW_LOWER)


def _members(results: Results, *tags: Tag) -> int:
    flags = [results.iis()[tag] for tag in tags] if _has_iis(results) else []
    return int(np.count_nonzero(sum(each for each in flags if each.size)))


def _or_infinity(figure: float, sign: float) -> float:
    return sign * COPT.INFINITY if math.isnan(figure) else checks.written(figure)


_OF_PROBLEM: dict[str, Callable[[Problem], float]] = {
    "cols": lambda problem: problem.columns.count(),
    "rows": lambda problem: problem.rows.count(),
    "elems": lambda problem: problem.matrix.merged().values.size,
    "bins": lambda problem: _types(problem, b"B"),
    "ints": lambda problem: _types(problem, b"IN"),
    "soss": lambda problem: problem.sets.count(),
    "qconstrs": lambda problem: problem.quadratic_rows.count(),
    "indicators": lambda problem: problem.indicators.count(),
    "cones": lambda problem: problem.cones.count(),
    "expcones": lambda problem: problem.exponential_cones.count(),
    "affinecones": lambda problem: problem.affine_cones.count(),
    "multiobjs": lambda problem: len(problem.objectives),
    "qelems": lambda problem: quadratic_terms(problem, problem.products)[2].size,
    "hasqobj": lambda problem: int(quadratic_terms(problem, problem.products)[2].size > 0),
    "ismip": lambda problem: int(problem.is_mip()),
    "objsense": lambda problem: problem.direction,
    "objconst": lambda problem: problem.constant,
    "hasbasis": lambda problem: int(problem.columns.basis is not None),
    # No model of this package has such parts.
    **dict.fromkeys(
        (
            *("psdcols", "psdelems", "psdconstrs", "symmats", "lmiconstrs", "haspsdobj"),
            *("nlelems", "nlconstrs", "hasnlobj", "hasbranchfactor"),
        ),
        lambda problem: 0,
    ),
    **EXTREMES,
}

_OF_RESULTS: dict[str, Callable[[Results], float]] = {
    "status": _status,
    "lpstatus": lambda results: 0 if results.searched else _status(results),
    "mipstatus": lambda results: _status(results) if results.searched else 0,
    "hassol": lambda results: int(results.has_solution()),
    "haslpsol": lambda results: int(results.has_solution() and not results.searched),
    "hasmipsol": lambda results: int(results.has_solution() and results.searched),
    "hasdualfarkas": lambda results: int(results.has(SOLVE, Tag.DUAL_RAY)),
    "hasprimalray": lambda results: int(results.has(SOLVE, Tag.PRIMAL_RAY)),
    "hassensitivity": lambda results: int(results.has(SOLVE, Tag.COLUMN_RANGES)),
    "objval": lambda results: results.solved().objective,
    "lpobjval": lambda results: with_solution(results.of_kind(search=False)).objective,
    "bestobj": lambda results: with_solution(results.of_kind(search=True)).objective,
    "bestgap": lambda results: _or_infinity(results.of_kind(search=True).gap, 1),
    "solvingtime": lambda results: last.seconds if (last := results.last()) else 0.0,
    "simplexiter": lambda results: _count(results, SOLVE, "simplexiter"),
    "barrieriter": lambda results: _count(results, SOLVE, "barrieriter"),
    "pdlpiter": lambda results: _count(results, SOLVE, "pdlpiter"),
    "nodecnt": lambda results: _count(results, SOLVE, "nodecnt"),
    "racewinner": lambda results: _count(results, SOLVE, "racewinner"),
    "poolsols": lambda results: (
        results.solved().arrays[Tag.POOL_OBJECTIVES].size if results.has_solution() else 0
    ),
    "hasiis": lambda results: int(_has_iis(results)),
    "isminiis": lambda results: _count(results, IIS, "isminiis"),
    "iiscols": lambda results: _members(results, Tag.IIS_COLUMN_LOWER, Tag.IIS_COLUMN_UPPER),
    "iisrows": lambda results: _members(results, Tag.IIS_ROW_LOWER, Tag.IIS_ROW_UPPER),
    "iissoss": lambda results: _members(results, Tag.IIS_SOS_SETS),
    "iisindicators": lambda results: _members(results, Tag.IIS_INDICATORS),
    "hasfeasrelaxsol": lambda results: int(results.has(RELAX, Tag.RELAXED_VALUES)),
    "feasrelaxobj": lambda results: results.relaxation().attributes["feasrelaxobj"],
    "tuneresults": lambda results: (
        len(results.by_kind[TUNE].tuned) if TUNE in results.by_kind else 0
    ),
}

_BOUNDS = ("objbound", "bestbnd")
# A loop that removes parts may read these at each step, and they are right without a pass.
_UNMOVED = ("cols", "rows", "objsense", "objconst")


def is_attribute(state: ModelState, name: str) -> bool:
    key, last = name.lower(), state.life.results.last()
    of_engine = key == "mempeak" or (last is not None and key in last.attributes)
    return key in _OF_RESULTS or key in _OF_PROBLEM or key in _BOUNDS or of_engine


def attribute(state: ModelState, name: str) -> float:
    key, results = name.lower(), state.life.results
    if key in _OF_RESULTS:
        return _OF_RESULTS[key](results)
    if key in _BOUNDS:
        result = (
            results.of_kind(search=True) if key == "bestbnd" else results.require(SOLVE, "result")
        )
        return _or_infinity(result.bound, -(result.direction or attribute(state, "ObjSense")))
    if key in _OF_PROBLEM and (state.engine_file is None or key == "hasbasis"):
        if key not in _UNMOVED:
            state.problem.compact()
        return _OF_PROBLEM[key](state.problem)
    last = results.last()
    if last is None:
        raise _Missing(Code.INVALID, f'"{name}" is no attribute that is known before a solve')
    if key not in last.attributes:
        raise _Missing(
            Code.INVALID,
            f'{last.engine} gave no attribute "{name}";'
            " check the name, or call requestAttr before solving",
        )
    value = checks.written(last.attributes[key])
    return int(value) if key in _OF_PROBLEM and key not in ("objconst", *EXTREMES) else value
