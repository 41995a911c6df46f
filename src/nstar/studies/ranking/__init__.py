"""The ranking part of Mossel's talk. Where a ladder counts items rather than ballots, the tables call it n."""
