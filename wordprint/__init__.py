"""Put real names on the anonymous speakers of a transcript."""
