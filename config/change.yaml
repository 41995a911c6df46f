source: Gangrade, Nazer and Saligrama, "Two-sample testing can be as hard as structure learning in Ising models"
claims: change.claims

define:
  - &half_risk {measure: risk_sum, at_most: 0.5}
  # Each replicate is a batch of 100 trials.
  - &optimal
    study: change.ensemble
    methods: [{name: optimal test, use: change.ensemble}]
    replicates: {quick: 12, paper: 200}
    keep_mb: 0
  - &optimal_size
    <<: *optimal
    target: *half_risk
    ladder: {from: 1, to: 1e13, ratio: 1.2}
  - &moments {name: pair moments, use: change.moments, permutations: &permutations {quick: 39, paper: 99}}
  - &uniform {name: ridge weights, use: change.weights, permutations: *permutations, equal: distributions}
  - &compare {<<: *uniform, name: nstar compare, equal: couplings}
  - &learn {name: learn and compare, use: change.learn_compare, alpha: 0.25}
  - &size_axes {xscale: log, ylabel: $n^*$}

experiments:
  - name: change-weights
    study: change.regimes
    fixed: {along: weight, first: 0.005, last: 3, count: {quick: 50, paper: 200}, nodes: 1000000, changes: 4}
    grid: [{held: [20, 50]}]

  - name: change-degrees
    study: change.regimes
    fixed: {along: degree, first: 2, last: 300, count: {quick: 40, paper: 2000}, nodes: 1000000, changes: 4}
    grid: [{held: {quick: [0.2, 1], paper: [0.1, 0.2, 0.5, 1]}}]

  - <<: *optimal_size
    name: change-pairs-by-changes
    fixed: {ensemble: matching, nodes: 1000, weight: 0.2}
    grid: [{changes: {quick: [1, 4, 32], paper: {from: 1, to: 128, ratio: 2}}}]

  - <<: *optimal_size
    name: change-pairs-by-nodes
    fixed: {ensemble: matching, weight: 0.2}
    grid: [{changes: [1, 2], nodes: {quick: [1000, 1000000], paper: {from: 100, to: 1e6, ratio: 10}}}]

  - <<: *optimal
    name: change-pairs-risk
    fixed: {ensemble: matching, nodes: 1000, weight: 0.2}
    ladder: {from: 2, to: 2048, ratio: 1.41421356237}
    replicates: {quick: 4, paper: 40}
    grid: [{changes: 8}]

  - <<: *optimal_size
    name: change-cliques-by-weight
    fixed: {ensemble: block, nodes: 5376, degree: 20, changes: 21}
    grid: [{weight: {quick: [0.4, 1.0], paper: {from: 0.3, to: 1.0, step: 0.1}}}]

  # 2^20 cliques, with 21 edges to a hole.
  - <<: *optimal_size
    name: change-cliques-by-changes
    fixed: {nodes: 22020096, degree: 20, weight: 0.3}
    grid: [{ensemble: [block, scattered], changes: {quick: [21, 336], paper: {from: 21, to: 1344, ratio: 2}}}]

  - name: change-cheapest-weight
    study: change.least_cost
    fixed: {nodes: 1000000000000, changes: 4}
    grid: [{degree: {quick: [20, 1000], paper: [20, 50, 100, 1000]}}]

  # The first model is always a ring of 6 with weights 0.3 and no fields. The first block must be that ring.
  - name: change-rings
    study: change.ring
    methods: [*moments, *uniform]
    replicates: {quick: 40, paper: 600}
    grid:
      - {field: 0, replicates: {quick: 60, paper: 1500}}
      - {deleted: 1}
      - {field: {quick: [], paper: 0.2}}
      - {weight: {quick: [], paper: 0.4}}
      - {field: 0.5, n1: 2000, n2: 200, methods: [*uniform, *compare], replicates: {quick: 40, paper: 400}}
      - {field: {quick: [], paper: [0, 0.2]}, methods: [*compare], replicates: 400}
      - {deleted: {quick: [], paper: 1}, methods: [*compare], replicates: 400}

  - name: change-one-edge
    study: change.one_edge
    fixed: {weight: 0.25}
    ladder: {from: 32, to: 1e11, ratio: 1.41421356237}
    replicates: {quick: 50, paper: 200}
    keep_mb: 0
    grid:
      - &locate
        task: locate
        degree: &degrees {quick: [3, 7], paper: {from: 3, to: 13, step: 2}}
        target: {at_least: 0.9}
        methods: [*learn]
      - {<<: *locate, replicates: {quick: 50, paper: 2000}, methods: [{name: KLIEP, use: change.kliep}]}
      - task: detect
        degree: *degrees
        target: *half_risk
        methods: [*learn, {name: KLIEP, use: change.kliep, permutations: 39}]

  - name: change-ratios
    study: change.audit
    grid: [{steps: {quick: 4, paper: 14}}]

  - name: change-errata
    study: change.errata
    fixed: {nodes: 1000000, degree: 20, changes: 4, weight: 0.5}

outputs:
  - name: change-bounds-by-weight
    from: [change-weights]
    table: change.tables.regimes
    figure: {draw: regimes, x: weight, top: 1.0e+16}
    origin: reproduction
    caption: >-
      The paper's Fig. 1a with its real constants, for p = 1e6 and Delta = 4: the samples below which no test has a
      type I plus type II error of 1/2, against the weight. The blue curve is the exact second-moment bound of the
      same two ensembles; the upper bound is Santhanam and Wainwright's for learning both graphs.

  - name: change-bounds-by-degree
    from: [change-degrees]
    table: change.tables.regimes
    figure: {draw: regimes, x: degree, top: 1.0e+16}
    origin: reproduction
    caption: >-
      The paper's Fig. 1b with its real constants, for p = 1e6 and Delta = 4. Theorem 1 is flat in the degree until
      Theorem 2, which starts at d = 11, overtakes it. The exact bound steps down wherever the hole gains a node.

  - name: change-matching
    from: [change-pairs-by-changes, change-pairs-by-nodes, change-pairs-risk]
    table: change.tables.matching
    figure:
      <<: *size_axes
      columns: 2
      height: 2.3
      panels:
        - where: {experiment: change-pairs-by-changes}
          x: changes
          xlabel: changed edges $\Delta$
          xticks: [1, 2, 4, 8, 16, 32, 64, 128]
          title: $p = 1000$
        - where: {experiment: change-pairs-risk}
          x: samples
          xlabel: samples $n$
          ylabel: type I + type II error
          yscale: linear
          level: 0.5
          title: $p = 1000$, $\Delta = 8$
        - &by_nodes
          {where: {experiment: change-pairs-by-nodes, changes: 1}, x: nodes, xlabel: nodes $p$, yscale: linear, ylim: [0, 2500], title: $\Delta = 1$}
        - {<<: *by_nodes, where: {experiment: change-pairs-by-nodes, changes: 2}, title: $\Delta = 2$}
    origin: illustration
    caption: >-
      Theorem 1's ensemble, in which Delta of p/2 pairs gain an edge of weight 0.2. n* is where type I plus type II
      error falls to 1/2, with its 95% interval. The optimal test knows the first model, so its n* is itself a lower
      bound for the class. Learn-and-compare is computed exactly, and is told the pairs.

  - name: change-cliques
    from: [change-cliques-by-weight]
    where: {quantity: n_star}
    figure: {x: weight, xlabel: weight $\beta$, ylabel: $n^*$, title: "256 cliques, $d = 20$, $\\Delta = 21$", height: 3}
    origin: illustration
    caption: >-
      Theorem 2's ensemble, in which one clique loses the 21 edges among 7 of its nodes. The optimal test's n* grows
      faster than the second-moment method can show, and meets the total-variation bound.

  - name: change-many-edges
    from: [change-cliques-by-changes]
    where: {quantity: n_star, side: [measured, lower]}
    figure:
      <<: *size_axes
      x: changes
      xlabel: changed edges $\Delta$
      xticks: [21, 42, 84, 168, 336, 672, 1344]
      ylim: [0.05, 10000]
      guides: [{label: slope of $1/\Delta$, power: -1}]
      panels:
        - {where: {ensemble: block}, title: "one block of cliques changes (the paper's)"}
        - {where: {ensemble: scattered}, title: any cliques may change}
    origin: illustration
    caption: >-
      Is Theorem 2's factor 1/Delta tight? With 2^20 cliques, d = 20 and beta = 0.3, it is real on the paper's
      ensemble. Scattering the changed cliques gives a lower bound for the same class that falls only logarithmically.

  - name: change-least-cost
    from: [change-cheapest-weight]
    table: change.tables.least_cost
    origin: illustration
    caption: >-
      Remark 3: the least, over weights alpha = beta, of the larger of Theorems 1 and 2; its ratio to
      (d / log d)^2 log(p / Delta); and the weight that attains it.

  - name: change-permutation
    from: [change-rings]
    table: change.tables.rejections
    origin: illustration
    caption: >-
      Rejection rates at level 0.05, with 95% intervals. The first model is a ring of 6 nodes with weights 0.3 and no
      fields; the columns give the second model's deleted edges, weights and fields. Tests of equal distributions may
      reject when only the fields differ; nstar compare tests equal couplings.

  - name: change-direct
    from: [change-one-edge]
    where: {quantity: n_star}
    figure:
      x: degree
      xlabel: degree $d$
      ylabel: $n^*$ per data set
      panels:
        - {where: {task: locate}, title: name the edge 90% of the time}
        - {where: {task: detect}, title: detect it with type I + type II error 1/2}
    origin: illustration
    caption: >-
      One clique of weight 0.25 loses one edge. Direct change estimation (KLIEP) names the first edge on its path,
      and detects a change at the penalty of a 5% permutation test; learn-and-compare thresholds two l1 logistic fits.
      Both need exponentially more samples as the degree grows, as does the optimal test that knows both models.

  - name: change-audit
    from: [change-ratios]
    table: change.tables.audit
    origin: illustration
    caption: >-
      The least ratio of the exact second-moment bound to each printed theorem, and where it is attained, on grids up
      to p = 1e9, d = 1000 and beta = 30. A ratio of at least 1 proves the theorem at that point.
