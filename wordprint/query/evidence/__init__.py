"""One module for each kind of evidence that the fusion weighs."""
