source: Dutt, Lokhov, Vuffray and Misra, "Exponential reduction in sample complexity with learning of Ising model dynamics" (2021)
claims: dynamics.claims

define:
  # The authors' rule, 45 successes in a row, stops near a success rate of 0.97.
  - &recovery
    study: dynamics.recovery
    target: {at_least: 0.97}
    ladder: {from: 1000, to: 2e10, ratio: 1.5}
    replicates: {quick: 130, paper: 240}
    # These draws are made again faster than they are read back.
    keep_mb: 0
  - &fewer {quick: 130, paper: 190}
  # The published penalty constants, per node: one pair for lattices, and one per regime for the 3-regular graph.
  - &rise {name: D-RISE, use: dynamics.nodewise, loss: rise, c: 0.1}
  - &rple {name: D-RPLE, use: dynamics.nodewise, loss: rple, c: 0.05}
  - &rise_t {<<: *rise, c: 0.45}
  - &rple_t {<<: *rple, c: 0.1}
  - &rise_m {<<: *rise, c: 0.7}
  - &rple_m {<<: *rple, c: 0.3}
  - &joint {name: joint, use: dynamics.joint, least_coupling: 0.4}
  - &retuned_rise {<<: *rise, name: D-RISE retuned}
  - &retuned_rple {<<: *rple, name: D-RPLE retuned}
  - &axes
    x: beta
    xlabel: $\beta$
    ylabel: $m^*$
    variant: sampler
    height: 3.2
    names: {glauber: Glauber, metropolis: Metropolis, metropolis_sweep: Metropolis sweep}
  - &A {where: {graph: lattice_ferro}, title: "A: lattice, ferromagnet"}
  - &C {where: {graph: lattice_spin_glass}, title: "C: lattice, spin glass"}
  - &E {where: {graph: lattice_impurity}, title: "E: lattice, weak impurity"}
  - &B {where: {graph: regular3_ferro}, title: "B: 3-regular, ferromagnet"}
  - &D {where: {graph: regular3_spin_glass}, title: "D: 3-regular, spin glass"}
  - &F {where: {graph: regular3_impurity}, title: "F: 3-regular, weak impurity"}

experiments:
  - <<: *recovery
    name: trajectory-lattice
    ladder: &long {from: 2000, to: 2e10, ratio: 1.5}
    fixed: {regime: T, sampler: metropolis_sweep}
    pilot: *rple
    methods: [*rise, *rple]
    grid:
      - {graph: lattice_ferro, beta: {quick: [0.5, 0.8], paper: {from: 0.4, to: 1.0, step: 0.1}}}
      - {graph: lattice_impurity, beta: {quick: [0.5, 0.8], paper: {from: 0.4, to: 1.1, step: 0.1}}}
      - {graph: lattice_spin_glass, beta: {quick: [0.8, 1.1], paper: {from: 0.8, to: 1.6, step: 0.1}}}
      - {graph: lattice_spin_glass, beta: {quick: [], paper: {from: 1.7, to: 2.0, step: 0.1}}, replicates: *fewer}
      - {sampler: glauber, graph: lattice_ferro, beta: {quick: [0.5, 0.7], paper: [0.4, 0.6, 0.8, 1.0]}}
      - {sampler: glauber, graph: lattice_impurity, beta: {quick: [0.5], paper: [0.5, 0.6, 0.8, 1.0]}}
      - {sampler: glauber, graph: lattice_spin_glass, beta: {quick: [0.8], paper: [0.8, 1.1, 1.4, 1.7]}}

  - <<: *recovery
    name: trajectory-regular
    fixed: {regime: T, sampler: metropolis_sweep}
    pilot: *rple_t
    methods: [*rise_t, *rple_t]
    grid:
      - {graph: regular3_ferro, beta: {quick: [0.6, 1.2], paper: {from: 0.6, to: 1.8, step: 0.1}}}
      - {graph: regular3_spin_glass, beta: {quick: [1.0, 1.3], paper: {from: 1.0, to: 2.0, step: 0.1}}}
      - {graph: regular3_spin_glass, beta: {quick: [], paper: {from: 2.1, to: 2.4, step: 0.1}}, replicates: *fewer}
      - {graph: regular3_impurity, beta: {quick: [0.5, 1.0], paper: {from: 0.5, to: 1.4, step: 0.1}}}
      - {sampler: glauber, graph: regular3_ferro, beta: {quick: [0.6], paper: [0.6, 0.9, 1.2, 1.5]}}
      - {sampler: glauber, graph: regular3_spin_glass, beta: {quick: [1.0], paper: [1.0, 1.3, 1.6, 1.9]}}
      - {sampler: glauber, graph: regular3_impurity, beta: {quick: [0.5], paper: [0.5, 0.8, 1.1, 1.4]}}

  - <<: *recovery
    name: restarts-lattice
    ladder: *long
    fixed: {regime: M, sampler: metropolis}
    pilot: *rise
    methods: [*rise, *rple]
    grid:
      - {graph: lattice_ferro, beta: {quick: [], paper: {from: 0.4, to: 0.9, step: 0.1}}, methods: [*rise]}
      - {graph: lattice_ferro, beta: {quick: [1.0, 1.4], paper: {from: 1.0, to: 2.0, step: 0.1}}}
      - {graph: lattice_ferro, beta: {quick: [], paper: {from: 2.1, to: 2.4, step: 0.1}}, replicates: *fewer}
      - {graph: lattice_ferro, beta: {quick: [], paper: {from: 2.5, to: 2.8, step: 0.1}}, replicates: *fewer, methods: [*rise]}
      - {graph: lattice_spin_glass, beta: {quick: [], paper: [0.8, 0.9, 1.0]}, methods: [*rise]}
      - {graph: lattice_spin_glass, beta: {quick: [1.1, 1.4], paper: {from: 1.1, to: 2.0, step: 0.1}}}
      - {graph: lattice_spin_glass, beta: {quick: [], paper: [2.1, 2.2, 2.3]}, replicates: *fewer}
      - {graph: lattice_spin_glass, beta: {quick: [], paper: {from: 2.4, to: 2.9, step: 0.1}}, replicates: *fewer, methods: [*rise]}
      - {graph: lattice_impurity, beta: {quick: [1.5], paper: [{from: 0.4, to: 0.9, step: 0.1}, {from: 1.1, to: 1.9, step: 0.2}]}, methods: [*rise]}
      - {graph: lattice_impurity, beta: {quick: [1.0], paper: {from: 1.0, to: 2.0, step: 0.2}}}
      - {graph: lattice_impurity, beta: {quick: [], paper: [2.2, 2.4, 2.5, 3.0]}, replicates: *fewer}
      - {graph: lattice_impurity, beta: {quick: [], paper: [2.1, 2.3, 2.6, 2.7, 2.8, 2.9, 3.1, 3.5, 4.0]}, replicates: *fewer, methods: [*rise]}
      - {graph: lattice_impurity, beta: {quick: [], paper: [4.5, 5.0]}, replicates: *fewer, methods: [*rise], ladder: {from: 4e6, to: 2e10, ratio: 1.5}}
      - {sampler: glauber, graph: lattice_ferro, beta: {quick: [1.0, 1.4], paper: [1.0, 1.4, 1.8, 2.2]}}
      - {sampler: glauber, graph: lattice_spin_glass, beta: {quick: [1.1], paper: [1.1, 1.4, 1.8, 2.2]}}
      - {sampler: glauber, graph: lattice_impurity, beta: {quick: [1.0], paper: [1.0, 1.6, 1.8, 2.2]}}
      - {sampler: glauber, graph: lattice_impurity, beta: {quick: [1.5], paper: [1.5, 1.7, 2.0, 2.3, 2.5, 2.7]}, methods: [*rise]}

  - <<: *recovery
    name: restarts-regular
    fixed: {regime: M, sampler: metropolis}
    pilot: *rple_m
    methods: [*rise_m, *rple_m]
    grid:
      - {graph: regular3_ferro, beta: {quick: [0.6, 2.6], paper: {from: 0.6, to: 2.6, step: 0.1}}}
      - {graph: regular3_spin_glass, beta: {quick: [1.0, 2.8], paper: {from: 1.0, to: 2.8, step: 0.1}}}
      - {graph: regular3_impurity, beta: {quick: [0.5, 3.0], paper: {from: 0.5, to: 3.0, step: 0.1}}}
      - {sampler: glauber, graph: regular3_ferro, beta: {quick: [0.6], paper: [0.6, 1.0, 1.6, 2.1, 2.6]}}
      - {sampler: glauber, graph: regular3_spin_glass, beta: {quick: [1.0], paper: [1.0, 1.5, 2.0, 2.8]}}
      - {sampler: glauber, graph: regular3_impurity, beta: {quick: [0.5], paper: [0.5, 1.1, 1.7, 2.3, 3.0]}}

  - <<: *recovery
    name: independent
    replicates: *fewer
    fixed: {regime: iid, sampler: exact}
    pilot: &static {name: RISE, use: dynamics.nodewise, loss: rise, c: 0.4}
    methods:
      - *static
      - {name: logRISE, use: dynamics.nodewise, loss: logrise, c: 0.8}
      - {name: RPLE, use: dynamics.nodewise, loss: rple, c: 0.2}
    grid:
      - {graph: [lattice_ferro, lattice_impurity], beta: {quick: [0.5, 0.7], paper: [0.4, 0.7, 1.0]}}
      - {graph: lattice_spin_glass, beta: {quick: [0.8], paper: [0.8, 1.2, 1.6]}}

  - <<: *recovery
    name: penalty
    replicates: *fewer
    grid:
      - &trajectory_penalties
        {regime: T, sampler: metropolis_sweep, graph: lattice_ferro, beta: 0.7, pilot: *rple, methods: [
          {<<: *rise, c: {quick: [0.45], paper: [0.05, 0.1, 0.2, 0.4, 0.6, 1.0]}},
          {<<: *rple, c: {quick: [], paper: [0.02, 0.1, 0.25, 0.5]}}]}
      - {<<: *trajectory_penalties, graph: regular3_ferro, beta: 1.2}
      - {<<: *trajectory_penalties, graph: lattice_spin_glass, beta: 1.5}
      - {<<: *trajectory_penalties, graph: regular3_spin_glass, beta: 1.8}
      - {regime: M, sampler: metropolis, graph: [lattice_ferro, lattice_spin_glass], beta: 1.5, pilot: *rise, methods: [
          {<<: *rise, c: {quick: [0.2], paper: [0.02, 0.1, 0.2, 0.4, 0.8, 2.0]}}]}
      - {regime: M, sampler: metropolis, graph: lattice_ferro, beta: 1.5, pilot: *rise, methods: [
          {<<: *rple, c: {quick: [0.05], paper: [0.02, 0.05, 0.15, 0.5]}}]}
      - {regime: M, sampler: metropolis, graph: [regular3_ferro, regular3_spin_glass], beta: 1.5, pilot: *rise_m, methods: [
          {<<: *rise, c: {quick: [0.7, 1.0], paper: [0.02, 0.1, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0]}}]}
      - {regime: M, sampler: metropolis, graph: [regular3_ferro, regular3_spin_glass], beta: 2.6, pilot: *rple_m, methods: [
          {<<: *rple, c: {quick: [0.3], paper: [0.05, 0.1, 0.2, 0.3, 0.5]}}]}

  - <<: *recovery
    name: active
    replicates: *fewer
    fixed: {graph: lattice_impurity, regime: active, sampler: glauber}
    ladder: {from: 8000, to: 1e7, ratio: 1.5}
    methods: [{name: active D-RISE, use: dynamics.active, c: 0.1}]
    grid:
      - beta: {quick: [1.5], paper: [1.5, 1.6, 1.7, 1.8, 2.0, 2.2, 2.3, 2.5, 2.7]}

  # These are Glauber points of the experiments above, so the published estimators' jobs are shared.
  # A retuned constant is the best in examples/tune-penalty.yaml, and is listed where that is not the published one.
  - <<: *recovery
    name: fewer-samples
    fixed: {sampler: glauber}
    grid:
      - {regime: T, graph: lattice_ferro, beta: {quick: 0.5, paper: [0.4, 0.6, 0.8]}, pilot: *rple, ladder: *long,
         methods: [*joint, *rise, *rple]}
      - {regime: T, graph: lattice_spin_glass, beta: {quick: 0.8, paper: [0.8, 1.1, 1.4]}, pilot: *rple, ladder: *long,
         methods: [*joint, *rise, *rple, {<<: *retuned_rise, c: {quick: [], paper: 0.45}}, {<<: *retuned_rple, c: {quick: [], paper: 0.15}}]}
      - {regime: T, graph: lattice_impurity, beta: {quick: 0.5, paper: [0.5, 0.6, 0.8]}, pilot: *rple, ladder: *long,
         methods: [*joint, *rise, *rple]}
      - {regime: T, graph: regular3_ferro, beta: {quick: 0.6, paper: [0.6, 0.9, 1.2]}, pilot: *rple_t,
         methods: [*joint, *rise_t, *rple_t, {<<: *retuned_rise, c: {quick: [], paper: 0.3}}, {<<: *retuned_rple, c: {quick: [], paper: 0.05}}]}
      - {regime: T, graph: regular3_spin_glass, beta: {quick: 1.0, paper: [1.0, 1.3, 1.6]}, pilot: *rple_t,
         methods: [*joint, *rise_t, *rple_t, {<<: *retuned_rise, c: {quick: [], paper: 0.3}}]}
      - {regime: T, graph: regular3_impurity, beta: {quick: 0.5, paper: [0.5, 0.8, 1.1]}, pilot: *rple_t,
         methods: [*joint, *rise_t, *rple_t, {<<: *retuned_rise, c: {quick: [], paper: 0.3}}, {<<: *retuned_rple, c: {quick: [], paper: 0.05}}]}
      - {regime: M, graph: lattice_ferro, beta: {quick: 1.0, paper: [1.0, 1.4, 1.8]}, pilot: *rise, ladder: *long,
         methods: [*joint, *rise, *rple]}
      - {regime: M, graph: lattice_spin_glass, beta: {quick: 1.1, paper: [1.1, 1.4, 1.8]}, pilot: *rise, ladder: *long,
         methods: [*joint, *rise, *rple]}
      - {regime: M, graph: lattice_impurity, beta: {quick: 1.0, paper: [1.0, 1.6, 2.2]}, pilot: *rise, ladder: *long,
         methods: [*joint, *rise, *rple]}
      - {regime: M, graph: regular3_ferro, beta: {quick: 0.6, paper: [1.0, 1.6, 2.1]}, pilot: *rple_m,
         methods: [*joint, *rise_m, *rple_m, {<<: *retuned_rise, c: {quick: [], paper: 0.45}}, {<<: *retuned_rple, c: {quick: [], paper: 0.25}}]}
      - {regime: M, graph: regular3_spin_glass, beta: {quick: 1.0, paper: [1.0, 1.5, 2.0]}, pilot: *rple_m,
         methods: [*joint, *rise_m, *rple_m, {<<: *retuned_rise, c: {quick: [], paper: 0.45}}, {<<: *retuned_rple, c: {quick: [], paper: 0.25}}]}
      - {regime: M, graph: regular3_impurity, beta: {quick: 0.5, paper: [1.1, 1.7, 2.3]}, pilot: *rple_m,
         methods: [*joint, *rise_m, *rple_m, {<<: *retuned_rise, c: {quick: [], paper: 0.45}}, {<<: *retuned_rple, c: {quick: [], paper: 0.25}}]}

  - name: streak
    study: dynamics.streak
    replicates: {quick: 8, paper: 30}
    methods: [{name: 45 in a row, use: dynamics.streak}]
    grid:
      - {graph: regular3_spin_glass, beta: 2.0, loss: rple, c: 0.3}

  - name: recording
    study: dynamics.neurons
    data: retina
    methods:
      - {name: D-RISE, use: dynamics.neuron_fit, learn_from: updates}
      - {name: RISE, use: dynamics.neuron_fit, learn_from: states}
      - {name: fields only, use: dynamics.neuron_fit, learn_from: means}

outputs:
  - &against_coupling
    name: dynamics-trajectory-lattice
    from: [trajectory-lattice]
    where: {quantity: n_star}
    table: dynamics.tables.against_coupling
    figure: {<<: *axes, panels: [*A, *C, *E]}
    origin: reproduction
    caption: >-
      Updates m* needed to recover the signed graph of a 4 x 4 periodic lattice 97% of the time from one trajectory,
      against the strong coupling beta, with 95% intervals. The published points are matched by Metropolis sweeps;
      the talk describes Glauber dynamics. Le Cam's bound is for telling the model from the one without its weakest edge.
  - <<: *against_coupling
    name: dynamics-restarts-lattice
    from: [restarts-lattice]
    figure:
      <<: *axes
      panels: [*A, *C, *E]
      guides:
        - {label: 'slope of $e^{2\beta d}$ (D-RISE theorem)', rate: 8}
        - {label: 'slope of $e^{4\beta d}$ (D-RPLE theorem)', rate: 16}
    caption: >-
      Updates m* needed on the lattice when each starts from a fresh uniform state. The theorems give no constants,
      so their slopes pass through an arbitrary point.
  - <<: *against_coupling
    name: dynamics-trajectory-regular
    from: [trajectory-regular]
    figure: {<<: *axes, panels: [*B, *D, *F]}
    caption: Updates m* needed from one trajectory on a 3-regular graph of 16 spins, with the authors' tuned penalties.
  - <<: *against_coupling
    name: dynamics-restarts-regular
    from: [restarts-regular]
    figure:
      <<: *axes
      panels: [*B, *D, *F]
      guides:
        - {label: 'slope of $e^{2\beta d}$ (D-RISE theorem)', rate: 6, through: 200}
        - {label: 'slope of $e^{4\beta d}$ (D-RPLE theorem)', rate: 12, through: 200}
    caption: >-
      Updates m* needed from restarts on the 3-regular graph. The penalties were tuned on Metropolis updates, which
      inflate the weak edge; under Glauber updates the same penalties shrink it, and more samples are needed.

  - name: dynamics-exponents
    from: [trajectory-lattice, trajectory-regular, restarts-lattice, restarts-regular, independent]
    where: {quantity: n_star}
    table: dynamics.tables.exponents
    origin: reproduction
    caption: >-
      The exponent k in m* ~ exp(k beta d): the least-squares slope within the authors' range of beta, beside the
      published slope and the theorem's. whole_range says whether our grid spans that range.

  - name: dynamics-versus-iid
    from: [independent, trajectory-lattice, restarts-lattice]
    where: {quantity: n_star, sampler: [exact, glauber]}
    figure:
      <<: *axes
      variant: regime
      names: {iid: independent, T: trajectory, M: restarts}
      panels: [*A, *C, *E]
    origin: illustration
    caption: >-
      Independent draws against Glauber updates on the lattice. One independent draw serves all 16 nodes and one update
      serves one, yet restarts need exponentially fewer samples.

  - name: dynamics-penalty
    from: [penalty]
    where: {quantity: n_star}
    table: dynamics.tables.against_penalty
    figure:
      x: c
      xlabel: $c_\lambda$
      ylabel: $m^*$
      xscale: log
      columns: 4
      height: 2.5
      panels:
        - {where: {regime: T, graph: lattice_ferro}, title: 'A, trajectory, $\beta=0.7$'}
        - {where: {regime: T, graph: regular3_ferro}, title: 'B, trajectory, $\beta=1.2$'}
        - {where: {regime: T, graph: lattice_spin_glass}, title: 'C, trajectory, $\beta=1.5$'}
        - {where: {regime: T, graph: regular3_spin_glass}, title: 'D, trajectory, $\beta=1.8$'}
        - {where: {regime: M, graph: lattice_ferro}, title: 'A, restarts, $\beta=1.5$'}
        - {where: {regime: M, graph: regular3_ferro}, title: 'B, restarts'}
        - {where: {regime: M, graph: lattice_spin_glass}, title: 'C, restarts, $\beta=1.5$'}
        - {where: {regime: M, graph: regular3_spin_glass}, title: 'D, restarts'}
    origin: reproduction
    caption: >-
      m* against the penalty constant, with the published Metropolis samplers. In the restart panels B and D, D-RISE is
      at beta = 1.5 and D-RPLE at beta = 2.6.

  - name: dynamics-active
    from: [active, restarts-lattice]
    where: {quantity: n_star, graph: lattice_impurity, method: [D-RISE, active D-RISE, Le Cam]}
    table: dynamics.tables.active
    figure: {<<: *axes, title: "E: lattice, weak impurity"}
    origin: reproduction
    caption: >-
      Active learning against both passive baselines. The published comparison is between active Glauber and passive
      Metropolis updates; the passive Glauber curve shows how much of the saving is due to the choice of states.

  - name: dynamics-fewer-samples
    from: [fewer-samples]
    where: {quantity: n_star}
    figure:
      x: beta
      xlabel: $\beta$
      ylabel: $m^*$
      height: 1.8
      panels:
        - {where: {regime: T, graph: lattice_ferro}, title: "A: lattice ferro., trajectory"}
        - {where: {regime: T, graph: lattice_spin_glass}, title: "C: lattice glass, trajectory"}
        - {where: {regime: T, graph: lattice_impurity}, title: "E: latt. impurity, trajectory"}
        - {where: {regime: T, graph: regular3_ferro}, title: "B: 3-reg. ferro., trajectory"}
        - {where: {regime: T, graph: regular3_spin_glass}, title: "D: 3-reg. glass, trajectory"}
        - {where: {regime: T, graph: regular3_impurity}, title: "F: 3-reg. impurity, trajectory"}
        - {where: {regime: M, graph: lattice_ferro}, title: "A: lattice ferro., restarts"}
        - {where: {regime: M, graph: lattice_spin_glass}, title: "C: lattice glass, restarts"}
        - {where: {regime: M, graph: lattice_impurity}, title: "E: latt. impurity, restarts"}
        - {where: {regime: M, graph: regular3_ferro}, title: "B: 3-reg. ferro., restarts"}
        - {where: {regime: M, graph: regular3_spin_glass}, title: "D: 3-reg. glass, restarts"}
        - {where: {regime: M, graph: regular3_impurity}, title: "F: 3-reg. impurity, restarts"}
    origin: illustration
    caption: >-
      Our own estimator, joint, beside D-RISE and D-RPLE on the same Glauber draws, judged by the same criterion and
      given the same least coupling. Retuned curves use the best penalty that we found for Glauber data, and are drawn
      where that is not the published one.

  - name: dynamics-neurons
    from: [recording]
    table: dynamics.tables.neurons
    figure: {draw: neurons}
    origin: reproduction
    caption: >-
      (a, b) Couplings and fields learned by D-RISE; the lines are at +-0.0125. (c) Against RISE, which treats the bins
      as independent. (d) Correlations across one update: measured, predicted by D-RISE, and predicted with no
      couplings at all, with relative Frobenius errors. The title says whether the recording is simulated.
