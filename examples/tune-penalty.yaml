# The search behind the retuned constants of dynamics-fewer-samples: Glauber updates, at each curve's middle beta.
#   nstar reproduce --configfile examples/tune-penalty.yaml
experiments:
  - name: tune-penalty
    study: dynamics.recovery
    fixed: {sampler: glauber}
    target: {at_least: 0.95}
    ladder: {from: 2000, to: 1e9, ratio: 1.6}
    replicates: 100
    keep_mb: 0
    pilot: {name: D-RPLE, use: dynamics.nodewise, loss: rple, c: 0.05}
    methods:
      - {name: D-RISE, use: dynamics.nodewise, loss: rise, c: [0.05, 0.1, 0.2, 0.3, 0.45, 0.7]}
      - {name: D-RPLE, use: dynamics.nodewise, loss: rple, c: [0.02, 0.05, 0.1, 0.15, 0.25]}
    grid:
      - {regime: T, graph: [lattice_ferro, lattice_impurity], beta: 0.6}
      - {regime: T, graph: lattice_spin_glass, beta: 1.1}
      - {regime: T, graph: regular3_ferro, beta: 0.9}
      - {regime: T, graph: regular3_spin_glass, beta: 1.3}
      - {regime: T, graph: regular3_impurity, beta: 0.8}
      - {regime: M, graph: [lattice_ferro, lattice_spin_glass], beta: 1.4}
      - {regime: M, graph: [lattice_impurity, regular3_ferro], beta: 1.6}
      - {regime: M, graph: regular3_spin_glass, beta: 1.5}
      - {regime: M, graph: regular3_impurity, beta: 1.7}

outputs:
  - {name: tune-penalty, from: [tune-penalty], where: {quantity: n_star}}
