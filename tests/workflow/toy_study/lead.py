from nstar.studies.toy.tails import tails


def lead(heads, flips):
    return heads - tails(heads, flips)
