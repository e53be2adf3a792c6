"""Trains `neural`. docs/neural.md describes the network."""
