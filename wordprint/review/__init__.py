"""The review page: a local Flask application over an archive and some recordings."""

from wordprint.review.desk import Desk
from wordprint.review.server import serving

__all__ = ["Desk", "serving"]
