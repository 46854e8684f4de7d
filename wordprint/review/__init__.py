"""The review page: a local Flask application over an archive and some recordings."""

from wordprint.review.server import serving
from wordprint.review.session import ReviewSession

__all__ = ["ReviewSession", "serving"]
