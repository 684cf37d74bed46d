"""Unfolding a game into a tree, and finding its equilibria."""
