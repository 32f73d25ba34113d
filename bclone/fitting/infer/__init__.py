"""From a plan and a prior to a posterior. It knows no game and no wording."""
