"""Trains the spatial upscaler."""
