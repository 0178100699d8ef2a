"""A whole course of training, for a time or for a number of decisions."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from gameworks.learning.course import Course
from gameworks.learning.trainer import Trainer
from gameworks.output.progress import Progress
from gameworks.policies.network.weights import Weights

MAX_DECISIONS = 10**11
STAGES = (0.02, 0.05, 0.1, 0.25, 0.5, 0.75)
"""How far into the training its earlier selves are kept."""


@dataclass(frozen=True)
class Trained:
    selves: list[Weights]
    """From early in the training to its end."""
    seconds: float
    interrupted: bool


def run_course(
    course: Course, workers: int, stopped: Callable[[], bool] = lambda: False, quiet: bool = False
) -> Trained:
    """Ctrl-C ends it early, with what was learnt by then. Compiling is not counted in its time."""
    trainer = Trainer(course, workers)
    selves: list[Weights] = []
    began, done, interrupted = time.monotonic(), 0.0, False
    with closing(trainer), closing(Progress("Training", 1000)) as bar:
        try:
            while done < 1 and not stopped():
                trainer.round(done)
                seconds = time.monotonic() - began
                done = (
                    seconds / course.seconds
                    if course.seconds
                    else trainer.decisions / course.decisions
                )
                if not quiet:
                    bar.advance(int(1000 * min(done, 1)) - bar.done)
                if sum(stage <= done < 1 for stage in STAGES) > len(selves):
                    selves.append(trainer.weights())
        except KeyboardInterrupt:
            if not trainer.decisions:
                raise
            interrupted = True
    last = trainer.weights()
    earlier = [each for each in selves if each.description.decisions < trainer.decisions]
    return Trained([*earlier, last], time.monotonic() - began, interrupted)
