"""What a picture shows. A picture is rows of red, green and blue, and a number a share of it."""


def warm(picture):
    return (picture[..., 0] > picture[..., 2] + 0.25).mean()


def cold(picture):
    """The background is dark blue, and does not count."""
    return (picture[..., 2] > picture[..., 0] + 0.25).mean()


def is_white(picture):
    return picture.min(axis=-1) > 0.97


def changed(one, other):
    return (abs(one - other).max(axis=-1) > 0.1).mean()
