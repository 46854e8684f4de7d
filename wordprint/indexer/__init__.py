"""Words, their counts, and the engines that search them."""
