def tails(heads, flips):
    return flips - heads
