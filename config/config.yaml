# README.md in this folder explains every key.
scale: quick
seed: 1

# A name stands for the file of that name in this folder. Your own experiments go in the same list.
experiments:
  - dynamics
  - change
  - minimax
  - phylogeny
  - ranking
  - hardness
  - paths
outputs: []
# Your own estimators, added to those experiments: see docs/own-estimator.md.
methods: []

data:
  # The recording for dynamics-neurons: a path, or {url: ..., sha256: ...}. With null it is simulated.
  retina: null
