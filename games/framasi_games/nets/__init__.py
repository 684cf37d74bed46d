"""Petri nets with seats, choices, payoffs and hidden places: the paper's PNSI."""
