"""Transcripts: turns and recordings, and the file formats that hold them."""
