import importlib
import os
import sys

from usv_sim.ros.loopback import stay_on_this_machine

PARTS = ("step", "commands", "ros", "sweep", "scaling", "worlds", "operator")
SLOW_PARTS = ("soak", "week")  # only when named

os.environ["OPENBLAS_NUM_THREADS"] = "1"
stay_on_this_machine()
for name in sys.argv[1:] or PARTS:
    if name not in PARTS + SLOW_PARTS:
        sys.exit(f"There is no benchmark '{name}'. There are {', '.join(PARTS + SLOW_PARTS)}.")
    print(f"\n{name}", flush=True)
    for case, result, target in importlib.import_module(f"benchmarks.{name}").measure():
        print(f"  {case:<58}{result:<44}{target and f'target: {target}'}", flush=True)
