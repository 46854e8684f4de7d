"""The acoustic sidecar: audio to diarized transcripts, and the voices in it.

`pairing`, `sound`, `spectra`, `speech` and `gsv` need only ffmpeg. The rest need `wordprint[audio]`,
and import its libraries only after `extra.require()`.
"""
