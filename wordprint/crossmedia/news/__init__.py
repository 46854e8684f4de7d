"""The new names that a recogniser will miss, from the news of the time."""
