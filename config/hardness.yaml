source: Mossel, "Recent Progress in Combinatorial Statistics", on Markov chain convergence and Markov random fields
claims: hardness.claims

define:
  - &control {chain: curie_weiss, n: 100, beta: 0.5, starts: opposed}
  - &one_phase {chain: curie_weiss, n: 100, beta: 1.5, starts: aligned}
  - &both_phases {chain: curie_weiss, n: 100, beta: 1.5, starts: opposed}
  - &energy {<<: *both_phases, observable: energy}
  - &needle {chain: needle, n: 60, starts: uniform}

experiments:
  - name: hardness-szk
    study: hardness.resampling
    grid:
      - {delta: 0.05, gap: [5, 50, 95]}

  # For the time parameter n = 50: delta = 0.1 / n, followed to 2n.
  - name: hardness-szk-repair
    study: hardness.resampling
    grid:
      - {delta: 0.002, share: 0.1, gap: [5, 95]}

  - name: hardness-pspace
    study: hardness.machine
    grid:
      - bits: {quick: [2, 5], paper: [2, 3, 4, 5]}

  - name: hardness-conp
    study: hardness.hypercube
    grid:
      - n: {quick: [8, 12, 20, 64], paper: [8, 10, 12, 14, 16, 20, 24, 32, 40, 48, 56, 64]}

  - name: hardness-passes
    study: hardness.runs
    ladder: [20000]
    replicates: {quick: 12, paper: 100}
    # These draws are made again faster than they are read back.
    keep_mb: 0
    methods: [{name: diagnostics, use: hardness.checks}]
    grid: [*control, *one_phase, *both_phases, *energy, *needle]

  - name: hardness-running
    study: hardness.runs
    ladder: {quick: [200, 2000, 20000], paper: [200, 400, 1000, 2000, 4000, 10000, 20000]}
    replicates: {quick: 12, paper: 100}
    keep_mb: 0
    methods: [{name: running R-hat, use: hardness.rhat}]
    grid: [*one_phase, *both_phases, *needle]

  - name: hardness-formulas
    study: hardness.formulas
    replicates: {quick: 8, paper: 20}
    methods: [{name: likelihood ratio, use: hardness.formulas}]
    grid:
      - n: {quick: [5, 8, 14], paper: {from: 4, to: 20, step: 1}}

  - name: hardness-coins
    study: hardness.coins
    grid:
      - pair: [symmetric, one_sided]

outputs:
  - name: hardness-gadgets
    from: [hardness-szk, hardness-szk-repair, hardness-pspace, hardness-conp]
    table: hardness.tables.gadgets
    figure: {draw: gadgets}
    origin: illustration
    caption: >-
      Chains whose mixing answers a hard question; every value is exact.
      (a) The resampling chain with delta = 0.05, between laws D0 and D1 at distance Delta, from a start drawn from D0.
      Lines are the talk's formula and points are matrix powers; from a fixed state, Delta plays no part.
      (b) With delta = 0.002 and a tenth of the redraws from D0, the chain separates 1/3 from 2/3, which (a) cannot.
      (c) The walk on the configurations of a machine that reads s bits: its mixing time grows with the weight w only
      if the machine rejects.
      (d-f) The hypercube walk with a heavy loop at a formula's one solution x*; T is the time to distance 1/3 when
      there is no solution.
      Finite illustration of the construction; not evidence of computational hardness.

  - name: hardness-diagnostics
    from: [hardness-passes, hardness-running]
    table: hardness.tables.diagnostics
    figure: {draw: pass_rates}
    origin: illustration
    caption: >-
      Convergence diagnostics on four chains of 20,000 draws with the first half dropped; Geweke and Raftery-Lewis
      (accuracy 0.0125) see the first chain. The cases are Glauber dynamics on the Curie-Weiss model of 100 spins,
      recording the magnetisation or the energy, and a walk on 60 bits whose mass is 99% on one state, the needle.
      (a) Pass rates, beside a chain's exact distance to stationarity at its end; the first row is a control.
      Starts in both phases expose the cold model, but only in the magnetisation. The few failures from one phase
      are as frequent as changes of phase. Nothing exposes the needle.
      (b, c) That distance, and rank R-hat with the 95% interval of its median, as the chains grow.
      Finite illustration of the construction; not evidence of computational hardness.

  - name: hardness-circuits
    from: [hardness-formulas]
    table: hardness.tables.circuits
    origin: illustration
    caption: >-
      Random 3-CNF formulas of n variables and 4n clauses, each written as a Markov random field with hidden nodes.
      The partition functions Z and the brute-force counts of solutions are summed over the formulas; counts_equal is
      the number of formulas for which they agree. Each formula takes n calls of the exact likelihood-ratio
      distinguisher; verified counts the assignments so found that satisfy their formula, and cpu_seconds is the mean
      time for one. Telling samplable models apart, the talk's third problem, has no finite illustration.
      Finite illustration of the construction; not evidence of computational hardness.

  - name: hardness-samples
    from: [hardness-coins]
    figure:
      x: tv
      xscale: log
      xlabel: total variation distance TV
      ylabel: samples for average error 0.05
      colour: pair
      names: {symmetric: 'symmetric pair', one_sided: 'one-sided pair'}
      legend: panel
      height: 3.0
      ylim: [0.7, 2e5]
    origin: illustration
    caption: >-
      The least number of samples of one visible bit with which the best test errs at most 5% of the time, exactly, and
      Le Cam's lower bound. Bernoulli((1 - TV)/2) against Bernoulli((1 + TV)/2), the pair that the reduction builds,
      needs about 2.706/TV^2; Bernoulli(0) against Bernoulli(TV) needs about 2.303/TV. The hard instances have TV = 1,
      where one sample is enough and the obstacle is computation.
      Finite illustration of the construction; not evidence of computational hardness.
