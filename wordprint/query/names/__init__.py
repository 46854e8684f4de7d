"""Names as they are spoken: finding them, telling whose they are, and where they point."""
