"""The peer of programs/cg on a file: SciPy's CG with the diagonal preconditioner."""
import argparse
import sys
import time

import numpy as np
from scipy.io import mmread
from scipy.sparse.linalg import LinearOperator, cg

parser = argparse.ArgumentParser()
parser.add_argument("-matrix")
parser.add_argument("-reps", type=int)
args = parser.parse_args()

a = mmread(args.matrix).tocsr()
b, inverse = np.ones(a.shape[0]), 1 / a.diagonal()
m = LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=float)


def solve(callback=None):
    return cg(a, b, rtol=1e-6, atol=0, maxiter=50000, M=m, callback=callback)[1] == 0


# Only the untimed solve pays for counting.
iterations = []
converged = solve(lambda _: iterations.append(None))
start = time.perf_counter()
for _ in range(args.reps):
    solve()
print(f"seconds={time.perf_counter() - start:.6f}", file=sys.stderr)
print(f"converged={str(converged).lower()}\niterations={len(iterations)}")
