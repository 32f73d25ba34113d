import subprocess
import sys

SCRIPT = """import sys, numba, numpy as np
import bclone.physics.compiled

function = numba.njit(lambda record: record.a)
function(np.zeros(1, [(name, float) for name in sys.argv[1]])[0])
print(function.overloads[function.signatures[0]].fndesc.mangled_name)
"""


def test_two_processes_never_give_the_code_of_two_agents_one_name():
    """Both would be cached, and a process that loads them would run the wrong one."""
    first, second = (subprocess.check_output([sys.executable, "-c", SCRIPT, fields]) for fields in ("ab", "ba"))
    assert first != second
