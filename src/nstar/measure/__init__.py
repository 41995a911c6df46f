"""Monte Carlo measurement: means, and the size at which a mean crosses a target."""
