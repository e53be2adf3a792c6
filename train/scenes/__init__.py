"""Random scenes for the yardstick renderer, to train on."""
