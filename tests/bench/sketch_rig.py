"""The rig revenger-sketch, whose solutions are the moves of The Revenger's own sketch."""
from harness import PROGRAM, large_tables, output_of
from solving import solve_all


@large_tables()
def sketch():
    output_of(PROGRAM, "tables", "build", "--size=large")
    solve_all("large", 250, 2, "--rig=revenger-sketch", most_s=18.0)
