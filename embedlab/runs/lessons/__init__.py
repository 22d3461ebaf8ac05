"""What the lessons show, computed by the same walker, trainer and methods as everything else."""
