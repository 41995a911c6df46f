source: Mossel, "Recent Progress in Combinatorial Statistics", on phylogenetic mixtures
claims: phylogeny.claims

define:
  - &naive {name: naive, use: phylogeny.joining, keep: all}
  - &gamma {name: gamma, use: phylogeny.joining, keep: all, correction: gamma}
  - &clustering {name: clustering, use: phylogeny.joining, keep: clustered}
  - &oracle {name: oracle, use: phylogeny.joining, keep: oracle}
  - &doubling [500, 1000, 2000, 4000, 8000, 16000, 32000]
  # Simulating is faster than reading back.
  - &recovery {study: phylogeny.recovery, keep_mb: 0}
  - &sorting {study: phylogeny.clustering, keep_mb: 0, methods: [{name: clustering, use: phylogeny.clustering}]}
  - &chain {name: from T1, use: phylogeny.chain, origin: T1, steps: {quick: 20000, paper: 200000}}
  - &exact {quantity: success, experiment: phylogeny-joining}
  - &wrong {quantity: robinson_foulds, experiment: phylogeny-joining}
  - &wide {quantity: success, experiment: phylogeny-joining-wide}
  - &rate {ylim: [-0.04, 1.04], level: 0.9}
  - &limit
    <<: *rate
    where: {quantity: success, experiment: phylogeny-limit}
    title: $k=\infty$
    x: leaves
    xlabel: leaves $n$
    xticks: {quick: [32, 64, 128], paper: [16, 64, 256]}
  - &few_pairs
    where: {quantity: robinson_foulds, experiment: phylogeny-few-pairs}
    title: few close pairs
    ylabel: wrong splits (RF)

experiments:
  - <<: *sorting
    name: phylogeny-sorting
    replicates: {quick: 20, paper: 100}
    grid:
      - leaves: {quick: [16, 64, 256], paper: [16, 32, 64, 128, 256]}
      - {slow_rate: 0.5, fast_rate: 1.5, leaves: {quick: [16, 128], paper: [16, 32, 64, 128, 256]}}
      - {leaves: {quick: [], paper: [512]}, replicates: 40}
      - {slow_rate: 0.5, fast_rate: 1.5, leaves: {quick: [], paper: [512]}, replicates: 40}

  - <<: *sorting
    name: phylogeny-one-rate
    replicates: {quick: 300, paper: 1000}
    fixed: {leaves: 64, sites: 1000, slow_rate: 1, fast_rate: 1}

  - <<: *recovery
    name: phylogeny-joining
    methods: [*naive, *gamma, *clustering, *oracle]
    target: {at_least: 0.9}
    ladder:
      quick: [500, 1000, 2000, 4000, 8000]
      paper: [500, 707, 1000, 1414, 2000, 2828, 4000, 5657, 8000, 11314, 16000, 22627, 32000]
    replicates: {quick: 40, paper: 200}
    grid:
      - leaves: {quick: [64, 128], paper: [32, 64, 128]}
      - {leaves: {quick: [], paper: [256]}, replicates: 100}
      - {leaves: {quick: [], paper: [512]}, replicates: 40}

  - <<: *recovery
    name: phylogeny-joining-wide
    methods: {quick: [*gamma, *clustering], paper: [*naive, *gamma, *clustering, *oracle]}
    fixed: {shortest: 0.02, longest: 0.4}
    ladder: {quick: [2000, 8000, 32000], paper: *doubling}
    replicates: {quick: 20, paper: 100}
    grid:
      - leaves: {quick: [128], paper: [64, 128]}
      - {leaves: {quick: [], paper: [256]}, replicates: 50}

  - <<: *recovery
    name: phylogeny-few-pairs
    methods: [*naive, *clustering, {name: nstar tree, use: phylogeny.guarded}]
    fixed: {leaves: 128, lengths: long_pendants, shortest: 0.03, longest: 0.4, slow_rate: 0.5, fast_rate: 1.5}
    ladder: {quick: [2000, 8000], paper: *doubling}
    replicates: {quick: 10, paper: 40}

  - <<: *recovery
    name: phylogeny-deep
    methods: [*oracle]
    fixed: {leaves: 128, shape: caterpillar}
    ladder: [16000]
    replicates: {quick: 20, paper: 100}

  - name: phylogeny-limit
    study: phylogeny.limit
    methods: [{name: naive, use: phylogeny.limit}]
    keep_mb: 0
    replicates: {quick: 40, paper: 200}
    grid:
      - leaves: {quick: [32, 128], paper: [16, 32, 64, 128, 256]}

  - name: phylogeny-quartet
    study: phylogeny.inconsistent
    fixed: {example_long: 0.4, example_short: 0.03}

  - name: phylogeny-lemmas
    study: phylogeny.lemmas
    fixed: {most_leaves: {quick: 256, paper: 1024}}

  - name: phylogeny-landscape
    study: phylogeny.landscape
    ladder: {quick: [25, 100, 200, 500], paper: [25, 50, 100, 200, 300, 400, 500, 750, 1000]}

  - name: phylogeny-chain
    study: phylogeny.chain
    methods: [*chain, {<<: *chain, name: from T2, origin: T2}]
    grid:
      - {counts: ideal, ladder: {quick: [25, 50, 100, 400, 1000], paper: [25, 35, 50, 70, 100, 200, 400, 1000]}}
      - {counts: sampled, ladder: [1000], replicates: {quick: 5, paper: 10}}

  - name: phylogeny-identities
    study: phylogeny.unidentifiable

outputs:
  - name: phylogeny-clustering
    from: [phylogeny-sorting]
    table: phylogeny.tables.clustering
    figure: {draw: site_clustering}
    origin: illustration
    caption: >-
      Sorting 4000 sites by rate, on Yule trees with edge lengths uniform on [0.05, 0.2] and half the sites fast.
      Top: the share of the chosen close pairs that agree at a site, by its true class, on one tree with rates 0.2
      and 1.8. Bottom: the share of sites put in the wrong class, with 95% intervals over trees; a curve ends where no
      error was seen. The threshold for all pairs is chosen with knowledge of the truth.

  - name: phylogeny-recovery
    from: [phylogeny-joining, phylogeny-joining-wide, phylogeny-limit, phylogeny-few-pairs]
    where: {quantity: [success, robinson_foulds]}
    table: phylogeny.tables.recovery
    figure:
      x: samples
      xlabel: sites $k$
      xscale: log
      xticks: {quick: [500, 2000, 8000, 32000], paper: [1000, 10000]}
      yscale: linear
      columns: {quick: 4, paper: 5}
      height: 1.7
      panels:
        quick:
          - {<<: *rate, where: {<<: *exact, leaves: 64}, title: $n=64$, ylabel: P(exact tree)}
          - {<<: *rate, where: {<<: *exact, leaves: 128}, title: $n=128$}
          - {<<: *rate, where: {<<: *wide, leaves: 128}, title: 'wide, $n=128$'}
          - *limit
          - {where: {<<: *wrong, leaves: 64}, title: $n=64$, ylabel: wrong splits (RF)}
          - {where: {<<: *wrong, leaves: 128}, title: $n=128$}
          - *few_pairs
        paper:
          - {<<: *rate, where: {<<: *exact, leaves: 32}, title: $n=32$, ylabel: P(exact tree)}
          - {<<: *rate, where: {<<: *exact, leaves: 64}, title: $n=64$}
          - {<<: *rate, where: {<<: *exact, leaves: 128}, title: $n=128$}
          - {<<: *rate, where: {<<: *exact, leaves: 256}, title: $n=256$}
          - {<<: *rate, where: {<<: *exact, leaves: 512}, title: $n=512$}
          - {where: {<<: *wrong, leaves: 32}, title: $n=32$, ylabel: wrong splits (RF)}
          - {where: {<<: *wrong, leaves: 64}, title: $n=64$}
          - {where: {<<: *wrong, leaves: 128}, title: $n=128$}
          - {where: {<<: *wrong, leaves: 256}, title: $n=256$}
          - {where: {<<: *wrong, leaves: 512}, title: $n=512$}
          - {<<: *rate, where: {<<: *wide, leaves: 64}, title: 'wide, $n=64$', ylabel: P(exact tree)}
          - {<<: *rate, where: {<<: *wide, leaves: 128}, title: 'wide, $n=128$'}
          - {<<: *rate, where: {<<: *wide, leaves: 256}, title: 'wide, $n=256$'}
          - *limit
          - *few_pairs
    origin: illustration
    caption: >-
      Exact recovery and mean Robinson-Foulds distance, with 95% intervals, on Yule trees of n leaves with edge lengths
      uniform on [0.05, 0.2] (wide: [0.02, 0.4]) and rates 0.2 and 1.8. Neighbour joining runs on all sites (naive; gamma
      with the usual correction of shape 1), on those that clustering calls slow, or on the truly slow ones (oracle).
      Few close pairs: 128 leaves, half of them on edges of 0.4, all other edges 0.03, and rates 0.5 and 1.5. There
      clustering does harm, and the default of nstar tree keeps all sites.

  - name: phylogeny-sites-needed
    from: [phylogeny-joining]
    where: {quantity: n_star}
    figure:
      x: leaves
      xlabel: leaves $n$
      ylabel: sites for 90% exact recovery, $k_{90}$
      xscale: log
      xticks: [32, 64, 128, 256, 512]
      height: 3
    origin: illustration
    caption: >-
      Sites needed to recover the whole topology of a Yule tree 90% of the time, with 95% intervals (Proposition 5).
      An arrow marks a method that had not reached that rate. Deep trees, such as caterpillars, need far more.

  - name: phylogeny-inconsistent
    from: [phylogeny-quartet]
    figure: {draw: quartet_region}
    origin: illustration
    caption: >-
      Neighbour joining on one-rate distances from infinitely many sites of rates 0.2 and 1.8, for the quartet 12|34.
      It takes the split with the least sum of distances, which below the line joins the two long edges.
      The dot is an example, with its three sums.

  - name: phylogeny-close-pairs
    from: [phylogeny-lemmas]
    table: phylogeny.tables.close_pairs
    origin: illustration
    caption: >-
      Lemmas 1 and 2: the pairs of leaves within 2, 3 and 10 edges of each other, the most pairs within 3 whose paths
      share no edge, and the pairs that the algorithm keeps from those within 10. Each Yule tree is one draw.

  - name: phylogeny-mcmc-trap
    from: [phylogeny-landscape, phylogeny-chain]
    table: phylogeny.tables.mcmc_trap
    figure: {draw: tree_trap}
    origin: illustration
    caption: >-
      One tree fitted to an even mixture of T1 and T2, with inner edges 0.1 and pendant edges 0.01. (a) The two are the
      only local maxima. (b) The exact relaxation time of a chain on these best likelihoods, and the same for data from
      T1 alone. (c) Passages between T1 and T2 of a Bayesian chain over topologies and lengths, given the expected
      counts of k sites. (d to f) Its traces from T1 and from T2. The two posteriors are equal, yet with many sites
      each run supports only the tree at which it began.

  - name: phylogeny-unidentifiable
    from: [phylogeny-identities]
    table: phylogeny.tables.unidentifiable
    origin: illustration
    caption: >-
      Even mixtures of two quartets with two states, and the largest difference between their pattern probabilities
      and those of one rival tree. Thetas are the chances of copying along the edges to leaves 1 to 4 and the inner
      edge. With four states, P(ACAC) + P(ACGT) - P(ACAT) - P(ACGC) tells the topology of any such mixture.
