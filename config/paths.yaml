source: Chatterjee and Zeitouni, "Detection of an anomalous path in a noisy network" (talk, 2018)
claims: paths.claims

define:
  - &was {name: WAS, use: paths.detectors, test: was, paths: zigzag}
  - &glrt {name: GLRT, use: paths.detectors, test: glrt, paths: uniform}
  - &bayes {name: Bayes, use: paths.detectors, test: bayes, paths: uniform}
  - &polya {name: Polya Bayes, use: paths.detectors, test: bayes_polya, paths: polya saw}
  - &q {name: Q, use: paths.detectors, test: quadratic, paths: edge zigzag}
  - &renormalised {name: P2 and P3, use: paths.detectors, test: renormalised, paths: edge zigzag}
  - &known_glrt {<<: *glrt, paths: edge bend zigzag uniform}
  - &every_known {paths: edge diagonal zigzag bend saw uniform hm polya}
  - &every_unknown {paths: edge diagonal zigzag bend saw uniform hm}
  - &thresholds
    x: n
    xscale: log
    xlabel: $n$
    ylabel: critical signal $\mu_{95}$
    xticks: [4, 16, 64, 256, 1024, 4096]
    yticks: [0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.2, 1.5, 2, 3, 4]
  - &powers {x: signal, xscale: linear, yscale: linear, xlabel: $\mu$, ylabel: power, ylim: [-0.04, 1.04], level: 0.95}

experiments:
  - name: paths-field
    study: paths.example
    fixed: {n: 64, mu: 1.2}
    grid: [{a: [0, 1]}]
    methods: [{name: GLRT and posterior, use: paths.example}]

  - name: paths-known
    study: paths.threshold
    fixed: {a: 0, environments: {quick: 200, paper: 1000}}
    methods: [*known_glrt, {<<: *bayes, paths: uniform edge}, *polya]
    grid:
      - {n: 64, fields: {quick: 600, paper: 4000}}
      - {n: {quick: [], paper: 128}, fields: 3000}
      - {n: 256, fields: {quick: 300, paper: 2000}}
      - {n: {quick: [], paper: 512}, fields: 1500}
      - {n: {quick: [], paper: 1024}, fields: 1000}
      - {n: {quick: [], paper: 2048}, fields: 600, methods: [*known_glrt, *bayes]}
      - {n: {quick: [], paper: 4096}, fields: 400, methods: [*known_glrt, *bayes]}

  - name: paths-unknown
    study: paths.threshold
    fixed: {a: 1}
    methods: [{<<: *glrt, paths: edge zigzag uniform}, *bayes, *q, *renormalised]
    grid:
      - {n: 64, fields: {quick: 600, paper: 3000}}
      - {n: {quick: [], paper: 128}, fields: 2000}
      - {n: 256, fields: {quick: 300, paper: 1500}}
      - {n: {quick: [], paper: 512}, fields: 800}
      - {n: {quick: [], paper: 1024}, fields: 600}
      - {n: {quick: [], paper: 2048}, fields: 240}
      - {n: {quick: [], paper: 4096}, fields: 140}
      - {n: 256, a: {quick: 0.25, paper: [0.25, 0.5, 2]}, fields: {quick: 200, paper: 600}}

  - name: paths-curves
    study: paths.threshold
    fixed: {n: {quick: 64, paper: 256}, fields: {quick: 200, paper: 600}}
    grid:
      - a: 0
        curve_to: 1.6
        methods:
          - *was
          - {<<: [*every_known, *glrt]}
          - {<<: [*every_known, *bayes]}
          - {<<: [*every_known, *polya]}
      - a: 1
        curve_to: {quick: 2.7, paper: 2.1}
        curve_step: 0.15
        methods:
          - {<<: [*every_unknown, *glrt]}
          - {<<: [*every_unknown, *q]}
          - {<<: [*every_unknown, *renormalised]}

  - name: paths-risks
    study: paths.risk
    methods: [{name: L >= 1, use: paths.risk}]
    fixed: {fields: {quick: 400, paper: 3000}}
    grid:
      - {n: 64, curve_to: 1.2, curve_step: 0.1}
      - {n: 256, curve_to: 1.2, curve_step: {quick: 0.1, paper: 0.05}, fields: {quick: 200, paper: 2000}}

  - name: paths-profile
    study: paths.profile
    fixed: {n: {quick: 256, paper: 1024}}
    replicates: {quick: 8, paper: 40}
    keep_mb: 0
    methods: [{name: simulated, use: paths.profile}]

  - name: paths-tree
    study: paths.tree
    fixed: {deepest: {quick: 256, paper: 1024}}

  - name: paths-dimension
    study: paths.dimension
    fixed: {simulate_to: {quick: 16, paper: 32}, bound_to: {quick: 256, paper: 1024}, fields: {quick: 400, paper: 1500}}
    methods: [{name: Bayes, use: paths.dimension}]

  - name: paths-undirected
    study: paths.threshold
    fixed: {n: 64, a: 1, fields: {quick: 300, paper: 2000}, curve_to: 2.6, curve_step: 0.2}
    methods:
      - {<<: *was, paths: undirected zigzag}
      - {<<: *q, name: isotropic Q, test: isotropic, paths: undirected zigzag}

  - name: paths-families
    study: paths.threshold
    fixed: {family: [gaussian, bernoulli, poisson, exponential]}
    methods: [*bayes]
    grid:
      - {n: {quick: [], paper: [128, 512]}, fields: 400}
      - {n: 256, fields: {quick: 150, paper: 800}, curve_to: 0.8, methods: {quick: [*bayes], paper: [*bayes, *glrt]}}

outputs:
  - name: paths-example
    from: [paths-field]
    figure: {draw: path_maps}
    origin: illustration
    caption: >-
      A path from the uniform prior, planted in each lattice, with the path of largest sum (left) and the posterior
      chance that each node is on the path, given the true signal (right).

  - name: paths-known-start
    from: [paths-known]
    where: {quantity: critical_signal, path: [edge, uniform, saw, hm, null]}
    table: paths.tables.without_settings
    figure:
      <<: *thresholds
      variant: path
      height: 3.4
      ylim: [0.13, 1.85]
      guides:
        - {label: 'slope of $(\log n)^{-1/2}$', log_power: -0.5, through: 1.7}
        - {label: 'slope of $1/(\log n\,\sqrt{\log\log n})$', log_power: -1, loglog_power: -0.5, through: 0.34}
    origin: illustration
    caption: >-
      The signal at which a test of level 0.05 has power 0.95 from a known start, with 95% bootstrap intervals, by test
      and planted path. WAS is exact, and the same on every path. The Bayes tests are given the true signal. The bounds
      hold for the uniform and the low-predictability (hm) prior, and so for every test's worst path. The talk's rates
      have no constants and pass through arbitrary points; these sizes cannot tell one power of log n from another.

  - name: paths-unknown-start
    from: [paths-unknown]
    where: {quantity: critical_signal}
    table: paths.tables.unknown_start
    figure:
      <<: *thresholds
      variant: path
      height: 3.4
      panels:
        - where: {a: 1}
          title: $a=1$
          guides:
            - {label: 'slope of $(\log n)^{-1/4}$', log_power: -0.25, through: 3.4}
            - {label: 'slope of $(\log n)^{-3/8}$', log_power: -0.375, through: 3.1}
            - {label: 'slope of $(\log n)^{-1/2}$', log_power: -0.5, through: 2.8}
        - {where: {n: 256}, x: a, xlabel: $a$, xticks: [0.25, 0.5, 1, 2], title: $n=256$}
    origin: illustration
    caption: >-
      The same when the path starts anywhere within a n of the axis. WAS no longer improves with n. The quadratic form
      Q and the renormalised polynomials P2 and P3, of degree 4 and 8, are shown on the zigzag, the worst of the named
      paths. The Bayes test is given the true signal. The rates are guides through arbitrary points.

  - name: paths-power
    from: [paths-curves]
    where: {quantity: power, path: [edge, diagonal, zigzag, bend, saw, uniform, null]}
    table: paths.tables.power
    figure:
      <<: *powers
      colour: path
      columns: 4
      height: 1.9
      panels:
        - {where: {a: 0, test: WAS}, title: 'WAS, $a=0$', joined: false}
        - {where: {a: 0, test: GLRT}, title: 'GLRT, $a=0$'}
        - {where: {a: 0, test: Bayes}, title: 'Bayes, $a=0$'}
        - {where: {a: 0, test: Polya Bayes}, title: 'Polya Bayes, $a=0$'}
        - {where: {a: 1, test: GLRT}, title: 'GLRT, $a=1$'}
        - {where: {a: 1, test: Q}, title: 'Q, $a=1$'}
        - {where: {a: 1, test: P2}, title: 'P2, $a=1$'}
        - {where: {a: 1, test: P3}, title: 'P3, $a=1$'}
    origin: illustration
    caption: >-
      Power at level 0.05 against the signal, at n = 256 (64 at the quick scale). Within a panel all paths and signals
      share their noise, and the 95% intervals take the critical value as given. The point at 0 is the size on fresh
      nulls. The Bayes tests are given the true signal.

  - name: paths-risk
    from: [paths-risks, paths-known]
    table: paths.tables.risk
    figure:
      height: 2.7
      panels:
        - &risks
          {where: {quantity: risk_sum, n: 64}, x: signal, yscale: linear, xlabel: $\mu$, title: $n=64$,
           ylabel: type I + type II error}
        - {<<: *risks, where: {quantity: risk_sum, n: 256}, title: $n=256$}
        - <<: *thresholds
          where: {quantity: critical_signal}
          colour: path
          title: second-moment bounds
    origin: illustration
    caption: >-
      From a known start: the Bayes risk E min(1, L) of the uniform prior, the counted errors of the test L >= 1 under
      that prior and on the edge path, and the second-moment bound. Right: the signal below which no test of level 0.05
      has power 0.95, from the uniform prior (exact) and the low-predictability prior (exact given sampled environments).

  - name: paths-predictability
    from: [paths-profile]
    where: {quantity: [profile, tail]}
    figure:
      x: k
      xlabel: $k$
      colour: prior
      height: 2.6
      names: {hm: low-predictability}
      panels:
        - {where: {quantity: profile}, xscale: log, ylabel: PRE$(k)$, title: predictability profile}
        - &tails
          {where: {quantity: tail, against: [two walks, null]}, ylabel: $P(N>k)$, ylim: [1.0e-5, 1000], title: two walks}
        - {<<: *tails, where: {quantity: tail, against: [zigzag, null]}, title: a walk and the zigzag}
    origin: illustration
    caption: >-
      Left: the largest chance of any position k steps ahead, at n = 1024 (256 at the quick scale). The simulated
      points use the empty history, and so are lower estimates. Middle and right: tails of the number N of shared nodes,
      far under the lemma's bound with the least block B for which theta <= 1/2.

  - name: paths-other-graphs
    from: [paths-tree, paths-dimension, paths-undirected]
    table: paths.tables.other_graphs
    figure:
      columns: 2
      height: 2.7
      legend: panel
      names: {limit: '$\sqrt{2\log 2}$', n: $n$, dimension: $D$, zigzag: directed}
      panels:
        - <<: *thresholds
          where: {experiment: paths-tree, quantity: [critical_signal, asymptotic_signal]}
          yscale: linear
          yticks: [0.8, 1, 1.2, 1.4, 1.6, 1.8]
          title: (a) binary tree
        - {<<: *powers, where: {experiment: paths-tree, quantity: power}, colour: n, title: (b) binary tree}
        - x: n
          xscale: log
          xlabel: $n$
          xticks: [16, 64, 256, 1024]
          ylabel: critical signal $\mu_{95}$
          where: {experiment: paths-dimension}
          colour: dimension
          yscale: linear
          ylim: [0, 3.6]
          title: (c) $D$ dimensions
        - <<: *powers
          where: {experiment: paths-undirected}
          variant: path
          title: '(d) undirected paths, $a=1$, $n=64$'
    origin: illustration
    caption: >-
      (a, b) On the binary tree the GLRT's power is exact, and its threshold does not vanish. (c) The Bayes test, given
      the true signal, and the second-moment bound for the uniform prior, which stays above a constant from 4 dimensions
      on. (d) Power on self-avoiding paths grown by uniform steps, beside that on the zigzag.

  - name: paths-other-families
    from: [paths-families]
    where: {quantity: [power, critical_signal]}
    table: paths.tables.families
    figure:
      colour: family
      variant: method
      height: 2.7
      names: {gaussian: normal, bernoulli: Bernoulli(1/2), poisson: Poisson(1)}
      panels:
        - {<<: *powers, where: {quantity: power}, xlabel: '$\sqrt{\log\lambda}$', title: $n=256$}
        - <<: *thresholds
          where: {quantity: critical_signal}
          xlim: [110, 600]
          xticks: [128, 256, 512]
          yticks: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
          ylabel: critical $\sqrt{\log\lambda}$
    origin: illustration
    caption: >-
      Four families of noise, from a known start and under the uniform prior. The signal is sqrt(log lambda), where
      lambda is the second moment of one node's likelihood ratio; on this scale one bound holds for all of them. The
      Bayes test is given the true signal.
