"""Makes the weights of Vernier's upscalers. Run it as `python3 -m train`."""
