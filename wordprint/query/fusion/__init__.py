"""The model that turns all the evidence into probabilities, and its training."""
