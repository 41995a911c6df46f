from nstar.studies.toy.lead import lead

OPTIONS = {"properties": {"margin": {"type": "number"}}}


def estimate(data, margin):
    return lead(*data) > margin
