"""Worlds and their levels, one sub-package a game. Rules only: a world knows no agent."""
