"""pulp_own_tests.py REPORT SOLVER runs PuLP's own tests on one of its classes, unmodified.

The report says in JSON how each test ended.
"""

import json
import sys
import unittest
from pathlib import Path

import pulp

if pulp.__version__.startswith("3."):
    from pulp.tests.test_pulp import BaseSolverTest
else:
    from pulp.tests.solver_common import BaseSolverTest


class SolverTest(BaseSolverTest.PuLPTest):
    solveInst = getattr(pulp, sys.argv[2])


def main() -> None:
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(SolverTest)
    count = tests.countTestCases()
    result = unittest.TextTestRunner(buffer=True).run(tests)
    report = {
        "count": count,
        "skipped": {test.id().split(".")[-1]: why for test, why in result.skipped},
        "failed": {test.id().split(".")[-1]: why for test, why in result.failures + result.errors},
    }
    Path(sys.argv[1]).write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main()
