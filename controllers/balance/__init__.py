"""Agents that tilt the board, and the route planner that they share."""
