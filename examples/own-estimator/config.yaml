# In this folder: nstar reproduce --configfile config.yaml
methods:
  - {name: mean field, file: mean_field.py, add_to: [warm-graph]}

experiments:
  - name: warm-graph
    study: dynamics.recovery
    fixed: {graph: regular3_spin_glass, regime: iid, sampler: exact}
    grid:
      - beta: [0.4, 0.5, 0.6]
    methods:
      - {name: RPLE, use: dynamics.nodewise, loss: rple, c: 0.2}
    ladder: {from: 100, to: 1e5, ratio: 2}
    target: {at_least: 0.8}
    replicates: 40
