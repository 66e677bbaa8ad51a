"""A simulator of GPU clusters, with a function for each command of the program.

>>> step = fabricsim.simulate("llama-3-70b", {"cluster.nodes": 128})
>>> step["step_time_s"]
>>> fabricsim.plan("llama-3-70b", top=3).to_frame()
"""

from .commands import *  # noqa: F401, F403
from .result import Result as Result  # noqa: F401
from .worker import InputError as InputError, SimulationWarning as SimulationWarning  # noqa: F401
