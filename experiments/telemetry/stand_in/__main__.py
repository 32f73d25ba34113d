import sys
from pathlib import Path

from bclone.experiments.telemetry.stand_in.logs import write_sample

if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Give one argument: a new folder for the table and the maps.")
    write_sample(Path(sys.argv[1]), seed=1, players=9, new_maps=12)
    print(f"Wrote telemetry.csv of simulated players, maps/ and new-maps/ into {sys.argv[1]}.")
