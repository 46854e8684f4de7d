"""From a label to a name: scoring methods, spoken names, fusion and the decision."""
