"""Players of the quest: a planner that reuses demonstrations, a scripted player, and a companion."""
