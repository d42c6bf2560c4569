"""Curriculum files: from YAML to a plan with every default filled in."""

from sc2academy.curriculum.loading import (
    Curriculum,
    load_curriculum,
    scale_budgets,
    self_contained,
    shipped_names,
)

__all__ = ["Curriculum", "load_curriculum", "scale_budgets", "self_contained", "shipped_names"]
