"""People and names from written sources: Wikipedia biographies and the news."""
