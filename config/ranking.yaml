source: Mossel, "Recent Progress in Combinatorial Statistics", on the Mallows model and noisy sorting
claims: ranking.claims

define:
  - &kemeny {name: Kemeny, use: ranking.kemeny}
  - &mean_rank {name: mean rank, use: ranking.mean_rank}
  - &failure {x: samples, xlabel: ballots $r$, ylabel: failure, ylim: [0.0004, 1.2], level: 0.05, names: {union over pairs: union}}
  - &items {x: n, xlabel: items $n$, xscale: log}
  - &doubling {quick: [25, 50, 100, 200], paper: [25, 100, 400, 1600]}
  - &summed {quantity: mean_dislocation}
  - &largest {quantity: largest_dislocation}

experiments:
  # A replicate is a batch of 20 trials.
  - name: ranking-failure
    study: ranking.recovery
    methods: [*kemeny, *mean_rank]
    replicates: {quick: 10, paper: 100}
    keep_mb: 0
    grid:
      - {n: 10, beta: 1, ladder: [{from: 1, to: 49, step: 4}]}
      - {n: 100, beta: 1, ladder: [{from: 9, to: 69, step: 6}]}
      - {n: 10, beta: {quick: [], paper: 0.5}, ladder: [{from: 5, to: 185, step: 18}]}
      - {n: 100, beta: {quick: [], paper: 0.5}, ladder: [{from: 35, to: 255, step: 22}]}

  # Each ladder is odd, and reaches past both sharp bounds.
  - name: ranking-ballots
    study: ranking.recovery
    methods: [*kemeny]
    target: {measure: failure, at_most: 0.05}
    replicates: {quick: 20, paper: 100}
    keep_mb: 0
    grid:
      - {beta: {quick: [], paper: 0.5}, n: 10, ladder: [{from: 79, to: 121, step: 6}]}
      - {beta: {quick: [], paper: 0.5}, n: 30, ladder: [{from: 115, to: 157, step: 6}]}
      - {beta: {quick: [], paper: 0.5}, n: 100, ladder: [{from: 151, to: 193, step: 6}]}
      - {beta: {quick: [], paper: 0.5}, n: 300, ladder: [{from: 183, to: 233, step: 10}]}
      - {beta: {quick: [], paper: 0.5}, n: 1000, ladder: [{from: 219, to: 267, step: 12}]}
      - {beta: 1, n: 10, ladder: [{from: 19, to: 35, step: 2}]}
      - {beta: {quick: [], paper: 1}, n: 30, ladder: [{from: 27, to: 43, step: 2}]}
      - {beta: 1, n: 100, ladder: [{from: 37, to: 53, step: 2}]}
      - {beta: {quick: [], paper: 1}, n: 300, ladder: [{from: 47, to: 61, step: 2}]}
      - {beta: {quick: [], paper: 1}, n: 1000, ladder: [{from: 55, to: 69, step: 2}]}
      - {beta: 2, n: {quick: 10, paper: [10, 30]}, ladder: [{from: 5, to: 13, step: 2}]}
      - {beta: 2, n: {quick: 100, paper: [100, 300]}, ladder: [{from: 9, to: 17, step: 2}]}
      - {beta: {quick: [], paper: 2}, n: 1000, ladder: [{from: 13, to: 21, step: 2}]}
      - {n: 100, beta: {quick: [], paper: 0.25}, ladder: [{from: 591, to: 771, step: 30}]}
      - {n: 100, beta: {quick: [], paper: 0.35}, ladder: [{from: 301, to: 397, step: 16}]}
      - {n: 100, beta: {quick: [], paper: 0.7}, ladder: [{from: 75, to: 103, step: 4}]}
      - {n: 100, beta: {quick: [], paper: 1.4}, ladder: [{from: 19, to: 29, step: 2}]}
      - {n: 100, beta: {quick: [], paper: [2.8, 4]}, ladder: [{from: 1, to: 9, step: 2}]}

  # From here on, a ladder counts items.
  - name: ranking-fresh-noise
    study: ranking.queries
    replicates: {quick: 6, paper: 20}
    methods:
      - {name: posterior insertion, use: ranking.queries, algorithm: posterior}
      - {name: merge sort, use: ranking.queries, algorithm: merge}
      - {name: tree walk, use: ranking.queries, algorithm: tree_walk}
    grid:
      - {eps: 0.25, ladder: {quick: [16, 64, 256], paper: [{from: 16, to: 1024, ratio: 2}]}}
      - {eps: {quick: 0.1, paper: [0.05, 0.1, 0.15, 0.35, 0.45]}, ladder: [256]}

  - name: ranking-lasting-noise
    study: ranking.tournament
    replicates: {quick: 6, paper: 40}
    keep_mb: 0
    grid:
      - p: {quick: 0.1, paper: [0.05, 0.1, 0.2]}
        ladder: {quick: [25, 50, 100, 200], paper: [{from: 25, to: 1600, ratio: 2}]}
        methods:
          - {name: polish, use: ranking.tournament, algorithm: polish}
          - {name: few queries, use: ranking.tournament, algorithm: few_queries}
          - {name: win count, use: ranking.tournament, algorithm: win_count}
      # The same tournaments, as far as they can be solved exactly.
      - p: {quick: 0.1, paper: [0.05, 0.1]}
        ladder: {quick: [25, 50], paper: [25, 50, 100]}
        methods: [{name: Kemeny, use: ranking.tournament, algorithm: exact}]

  - name: ranking-mallows-places
    study: ranking.dislocation
    replicates: {quick: 6, paper: 40}
    keep_mb: 0
    ladder: {quick: [50, 100, 200], paper: [{from: 50, to: 3200, ratio: 2}]}
    grid:
      - {beta: &betas {quick: 0.2, paper: [0.2, 0.5]}, r: 1, methods: [{<<: *mean_rank, name: one ballot}]}
      - {beta: *betas, r: {quick: 5, paper: [5, 25]}, methods: [*kemeny, *mean_rank]}

  - name: ranking-states
    study: ranking.cost
    methods: [{name: prefix programme, use: ranking.cost}]
    replicates: {quick: 6, paper: 9}
    ladder: {quick: [50, 100, 200], paper: [{from: 50, to: 1600, ratio: 2}]}
    grid:
      - {beta: {quick: 0.2, paper: [0.1, 0.2, 0.4]}, r: {quick: [5, 25], paper: [3, 5, 9, 25]}}
      - {beta: 0.05, r: 25, ladder: {quick: [50, 100], paper: [50, 100, 200, 400]}}

  - name: ranking-methods
    study: ranking.baselines
    methods: [{name: all, use: ranking.baselines, most_nodes: 100000}]
    replicates: {quick: 6, paper: 30}
    ladder: [10, 20, 50]
    grid:
      - {beta: {quick: [0.05, 1], paper: [0.05, 0.2, 1]}, r: {quick: 5, paper: [5, 25]}}

outputs:
  - name: ranking-recovery
    from: [ranking-failure]
    figure:
      <<: *failure
      columns: 2
      height: 2.3
      panels:
        quick:
          - &small {where: {n: 10, beta: 1}, title: '$n=10$, $\beta=1$'}
          - &large {where: {n: 100, beta: 1}, title: '$n=100$, $\beta=1$'}
        paper:
          - *small
          - *large
          - {where: {n: 10, beta: 0.5}, title: '$n=10$, $\beta=0.5$'}
          - {where: {n: 100, beta: 0.5}, title: '$n=100$, $\beta=0.5$'}
    origin: illustration
    caption: >-
      How often an estimate from r Mallows ballots is not the centre, with 95% intervals. The lower bounds hold for any
      method, and the upper one for the Kemeny order. The horizontal line is at 0.05.

  - name: ranking-samples
    from: [ranking-ballots]
    where: {quantity: [n_star, ballots]}
    table: ranking.tables.odd_ballots
    figure:
      columns: {quick: 3, paper: 2}
      height: 2.3
      ylabel: ballots needed
      names: {union over pairs: union}
      panels:
        quick:
          - &warm {<<: *items, where: {beta: 1}, title: '$\beta=1$', yscale: linear, xticks: &sizes [10, 30, 100, 300, 1000]}
          - &cold {<<: *warm, where: {beta: 2}, title: '$\beta=2$'}
          - &against_beta
            where: {n: 100}
            title: $n=100$
            x: beta
            xlabel: $\beta$
            xscale: log
            xticks: [0.25, 0.5, 1, 2, 4]
            yticks: [1, 3, 10, 30, 100, 300, 1000]
            guides: [{label: 'slope $-2$', power: -2}]
        paper: [{<<: *warm, where: {beta: 0.5}, title: '$\beta=0.5$'}, *warm, *cold, *against_beta]
    origin: illustration
    caption: >-
      The least odd number of ballots with which the Kemeny order is the centre 95% of the time, with 95% intervals.
      The two sharp bounds grow as ln n / ln cosh(beta / 2), which is about 8 ln n / beta^2 for small beta.

  - name: ranking-queries
    from: [ranking-fresh-noise]
    where: {quantity: [queries, asymptotic_queries]}
    table: ranking.tables.scaled_queries
    figure:
      ylabel: queries / ($n\,\ln\,n$)
      height: 2.8
      panels:
        - {<<: *items, where: {eps: 0.25}, title: '$\epsilon=0.25$', xticks: [16, 64, 256, 1024]}
        - where: {n: 256}
          title: $n=256$
          x: eps
          xlabel: $\epsilon$
          xscale: log
          xticks: [0.05, 0.1, 0.15, 0.25, 0.45]
          guides: [{label: 'slope $-2$', power: -2}]
    origin: illustration
    caption: >-
      Mean queries to sort with probability 0.9999 when each answer is right, afresh, with probability 1/2 + eps.
      The 95% intervals are mostly narrower than the markers. Gu and Xu's optimum is a limit in n, and no bound here.

  - name: ranking-dislocation
    from: [ranking-lasting-noise, ranking-mallows-places]
    where: {quantity: [mean_dislocation, largest_dislocation]}
    table: ranking.tables.by_items
    figure:
      <<: *items
      xticks: *doubling
      variant: beta
      names: {beta: $\beta$}
      height: 1.8
      panels:
        quick:
          - &b {where: {<<: *summed, p: 0.1}, title: 'tournament, $p=0.1$', ylabel: mean dislocation, yticks: &ticks [0.1, 0.3, 1, 3, 10, 30, 100]}
          - &g {where: {<<: *summed, r: 1}, title: 'Mallows, $r=1$', ylabel: mean dislocation, yscale: linear, ylim: [0, null]}
          - &h {<<: *g, where: {<<: *summed, r: 5}, title: 'Mallows, $r=5$'}
          - &e {where: {<<: *largest, p: 0.1}, ylabel: largest dislocation, yticks: *ticks}
          - &j {where: {<<: *largest, r: 1}, ylabel: largest dislocation, yscale: linear, ylim: [0, null]}
          - &k {<<: *j, where: {<<: *largest, r: 5}}
        paper:
          - {<<: *b, where: {<<: *summed, p: 0.05}, title: 'tournament, $p=0.05$'}
          - *b
          - {<<: *b, where: {<<: *summed, p: 0.2}, title: 'tournament, $p=0.2$'}
          - {<<: *e, where: {<<: *largest, p: 0.05}}
          - *e
          - {<<: *e, where: {<<: *largest, p: 0.2}}
          - *g
          - *h
          - {<<: *g, where: {<<: *summed, r: 25}, title: 'Mallows, $r=25$'}
          - *j
          - *k
          - {<<: *j, where: {<<: *largest, r: 25}}
    origin: illustration
    caption: >-
      How far items land from their true places: on average, and at most, as means with 95% intervals.
      A tournament has one lasting answer for each pair, wrong with probability p; its Kemeny order is computed up to
      n = 100, and polish and few queries are uncertified. Mallows estimates use r ballots.

  - name: ranking-cost
    from: [ranking-states]
    table: ranking.tables.costs
    figure:
      <<: *items
      xticks: [50, 200, 800]
      height: 1.8
      panels:
        quick:
          - &states {where: {quantity: states_per_item, beta: 0.2}, title: '$\beta=0.2$', ylabel: states / $n$, yticks: [1, 2, 3, 5, 10, 30, 100]}
          - &seconds {where: {quantity: seconds, beta: 0.2}, ylabel: CPU seconds}
          - &window {where: {quantity: window, beta: 0.2}, ylabel: window $k^*$, yscale: linear, ylim: [0, null]}
          - &product
            where: {quantity: states_per_item, n: {quick: 100, paper: 400}}
            title: {quick: $n=100$, paper: $n=400$}
            x: beta
            xlabel: $\beta$
            xticks: [0.05, 0.1, 0.2, 0.4]
            ylabel: states / $n$
          - &width {<<: *product, where: {quantity: window, n: {quick: 100, paper: 400}}, ylabel: window $k^*$, yscale: linear, ylim: [0, null]}
          - &exponent
            where: {quantity: exponent}
            x: inverse_beta_r
            xlabel: $1/(\beta r)$
            xticks: [0.1, 0.3, 1, 3]
            ylabel: exponent $b$
            yscale: linear
            ylim: [0.5, null]
            level: 1
        paper:
          - {<<: *states, where: {quantity: states_per_item, beta: 0.1}, title: '$\beta=0.1$'}
          - *states
          - {<<: *states, where: {quantity: states_per_item, beta: 0.4}, title: '$\beta=0.4$', yticks: [1, 1.2, 1.4, 1.6, 2]}
          - {<<: *seconds, where: {quantity: seconds, beta: 0.1}}
          - *seconds
          - {<<: *seconds, where: {quantity: seconds, beta: 0.4}}
          - {<<: *window, where: {quantity: window, beta: 0.1}}
          - *window
          - {<<: *window, where: {quantity: window, beta: 0.4}}
          - *product
          - *width
          - *exponent
    origin: illustration
    caption: >-
      The cost of the exact prefix programme on r Mallows ballots, without splitting into components: medians with 95%
      intervals. The time includes the start order and the fixed pairs, which read all n^2 margins. k* is the farthest
      that the optimum moves an item from the mean-rank order; a windowed programme that wide would take time n^b,
      with b = 1 + the slope of ln C(2k*, k*) on ln n.

  - name: ranking-baselines
    from: [ranking-methods]
    table: ranking.tables.baselines
    origin: illustration
    caption: >-
      Each method's mean score over the certified optimum, and how often it is optimal, on r Mallows ballots, with 95%
      intervals. Nodes and CPU seconds are medians. Branch and bound is stopped at 100,000 nodes, and has a score only
      where it finished. The two bounds are lower bounds on the score, and optimal where they are tight.
