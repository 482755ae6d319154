"""pvpython render.py RUN: saves the run's view as last.png, and at its first time as first.png."""

import runpy
import sys
from pathlib import Path

from paraview import simple

folder = Path(sys.argv[1])
runpy.run_path(str(folder / "view.py"))
view = simple.GetActiveView()
view.ViewSize = [800, 600]
simple.SaveScreenshot(str(folder / "last.png"), view)
simple.GetAnimationScene().GoToFirst()
simple.SaveScreenshot(str(folder / "first.png"), view)
