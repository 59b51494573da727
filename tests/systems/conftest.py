"""These tests need more than CI installs. scripts/systems and scripts/wine-test run them."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "desktop"))
