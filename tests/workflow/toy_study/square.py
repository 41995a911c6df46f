from nstar.bounds.bound import Bound

SCHEMA = {"properties": {"x": {"type": "number"}}}


def bounds(point):
    yield Bound("square", "area", point["x"] ** 2, "exact")
