class BagError(Exception):
    """Something about the bag or the flags. The message names the cause and the way out."""
