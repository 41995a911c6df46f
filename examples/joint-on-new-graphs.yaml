# `joint` on graphs that played no part in its design: 12 to 50 spins, unequal couplings, with and without fields.
#   nstar reproduce --configfile examples/joint-on-new-graphs.yaml
define:
  - &joint {name: joint, use: dynamics.joint, least_coupling: 0.3}
  - &blind {name: joint without alpha, use: dynamics.joint}
  - &rise {name: D-RISE, use: dynamics.nodewise, loss: rise}
  - &rple {name: D-RPLE, use: dynamics.nodewise, loss: rple}

experiments:
  - name: new-graphs
    study: dynamics.random_graphs
    fixed: {alpha: 0.3, beta: 1.0}
    target: {at_least: 0.9}
    ladder: {from: 250, to: 1e8, ratio: 1.5}
    replicates: 80
    keep_mb: 0
    pilot: {<<: *rple, c: 0.1}
    # Each published estimator gets both of its published constants for the regime.
    grid:
      - {regime: T, spins: [12, 24, 50], fields: [0, 0.3], methods: [*joint, *blind, {<<: *rise, c: [0.1, 0.45]}, {<<: *rple, c: [0.05, 0.1]}]}
      - {regime: M, spins: [12, 24, 50], fields: [0, 0.3], methods: [*joint, *blind, {<<: *rise, c: [0.1, 0.7]}, {<<: *rple, c: [0.05, 0.3]}]}
      - regime: iid
        spins: [12, 18]
        fields: [0, 0.3]
        methods:
          - *joint
          - *blind
          - {name: RISE, use: dynamics.nodewise, loss: rise, c: 0.4}
          - {name: logRISE, use: dynamics.nodewise, loss: logrise, c: 0.8}
          - {name: RPLE, use: dynamics.nodewise, loss: rple, c: 0.2}

outputs:
  - {name: new-graphs, from: [new-graphs], where: {quantity: n_star}}
