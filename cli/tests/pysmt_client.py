"""Drives `boxproof smt` through pySMT as a generic solver. The argument is the binary."""

import sys
from fractions import Fraction

from pysmt.logics import QF_LRA
from pysmt.shortcuts import LT, Equals, Ite, Real, Solver, Symbol, get_env
from pysmt.typing import REAL


def main(binary: str) -> None:
    get_env().factory.add_generic_solver("boxproof", [binary, "smt"], [QF_LRA])
    x, y, flag = Symbol("x", REAL), Symbol("odd name", REAL), Symbol("flag")
    with Solver(name="boxproof", logic=QF_LRA) as solver:
        solver.add_assertion(Equals(x * 3, Ite(flag, Real(-1), y)))
        solver.add_assertion(Equals(y, Real(6)))
        assert solver.solve()
        solver.push()
        solver.add_assertion(LT(Real(2), x))
        assert not solver.solve()
        solver.pop()
        solver.add_assertion(LT(x, Real(0)))
        assert solver.solve()
        # Values come last: with any solver, pySMT misreads the line end after one.
        assert solver.get_py_value(x) == Fraction(-1, 3)
        assert solver.get_model().get_py_value(flag)


if __name__ == "__main__":
    main(sys.argv[1])
