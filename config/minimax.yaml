source: 'Krishnamurthy, "Lecture 21: Minimax Theory" (2017)'
claims: minimax.claims

define:
  # A replicate is a batch of 500 trials.
  - &many {quick: 20, paper: 200}
  - &sample_mean [{name: sample mean, use: minimax.gaussian_mean}]
  - &coin [{name: coin on unseen points, use: minimax.labellings}]
  - &doubling {from: 8, to: 1024, ratio: 2}

experiments:
  - name: minimax-two-means
    study: minimax.two_means
    fixed: {mean: 0.05}
    ladder: [25, 100, 225, 400, 625, 900, 1225, 1600, 2025, 2500, 3025, 3600]
    methods: [{name: sign of the mean, use: minimax.two_means}]
    replicates: *many

  - name: minimax-one-mean
    study: minimax.gaussian_mean
    fixed: {dimension: 1}
    ladder: {from: 1, to: 4096, ratio: 2}
    methods: *sample_mean
    replicates: *many

  - name: minimax-printed
    study: minimax.printed

  - name: minimax-mean-vector
    study: minimax.gaussian_mean
    ladder: [100]
    methods: *sample_mean
    replicates: {quick: 1, paper: 4}
    grid:
      - dimension: {quick: [4, 1024], paper: {from: 2, to: 1024, ratio: 2}}
      - {dimension: {quick: [16, 128], paper: []}, methods: []}

  - name: minimax-many-means
    study: minimax.many_means
    fixed: {mean: 0.1}
    ladder: [25, 100, 225, 400, 625, 900, 1225, 1600, 2025, 2500]
    methods: [{name: largest mean, use: minimax.many_means}]
    replicates: {quick: 4, paper: 40}
    grid:
      - hypotheses: [2, 16, 1024]

  - name: minimax-thresholds
    study: minimax.thresholds
    fixed: {threshold: 0.5}
    ladder: *doubling
    methods: [{name: midpoint, use: minimax.thresholds}]
    replicates: *many

  - name: minimax-labellings
    study: minimax.labellings
    fixed: {points: 8}
    ladder: *doubling
    replicates: *many
    grid:
      - {masses: skewed, methods: *coin}
      - {masses: uniform}
      # Beyond these sizes an error is too rare to measure.
      - {masses: uniform, methods: *coin, ladder: {quick: [8, 16, 32], paper: [8, 16, 32, 64]}}

  - name: minimax-testers
    study: minimax.uniformity
    fixed: {distance: 0.2}
    target: {measure: risk_sum, at_most: 0.5}
    ladder: {from: 32, to: 4096, ratio: 1.25}
    methods:
      - {name: collision, use: minimax.collision}
      - {name: oracle that knows the pairs, use: minimax.paired}
    replicates: {quick: 6, paper: 30}
    grid:
      - cells: {quick: [64, 1024], paper: {from: 64, to: 4096, ratio: 2}}

outputs:
  - name: minimax-inequalities
    from: [minimax-two-means]
    table: minimax.tables.against_signal
    figure:
      x: signal
      joined: false
      xlabel: $u = \mu \sqrt{n}$
      ylabel: type I + type II error
      names: {Neyman-Pearson: 'exact, $1 - \mathrm{TV}$'}
      panels:
        - {yscale: linear, title: Linear scale}
        - {ylim: [1.0e-4, 1.5], title: Logarithmic scale}
    origin: illustration
    caption: >-
      Testing N(-mu, 1) against N(mu, 1) with n samples: the exact least risk, the measured risk of the sign of the
      mean, and the two-point inequalities. Pinsker's bound says nothing from u = 1 on; the Bretagnolle-Huber and
      affinity bounds stay positive.

  - name: minimax-gaussian-mean
    from: [minimax-one-mean, minimax-printed]
    where:
      quantity: [squared_error, tail]
      method:
        - sample mean
        - two points, exact TV
        - two points, Pinsker
        - two points, as in the lecture
        - corrected
        - as printed
    figure:
      legend: panel
      joined: false
      height: 3.0
      names:
        two points, exact TV: exact TV, $0.166/n$
        two points, Pinsker: Pinsker, $2/(27n)$
        two points, as in the lecture: the lecture's, $1/(16n)$
        corrected: corrected, $2 e^{-z^2/2}$
        as printed: as printed, $2 e^{-2 z^2}$
      panels:
        - {x: samples, xscale: log, xlabel: $n$, ylabel: squared error, ylim: [1.0e-6, 2], title: Two-point bounds}
        - x: z
          xlabel: $z = \epsilon \sqrt{n}$
          ylabel: $P(|\hat\mu - \mu| \geq \epsilon)$
          ylim: [1.0e-7, 3]
          title: Tail of the sample mean
    origin: illustration
    caption: >-
      Estimating the mean of N(mu, 1). Points are measured, on the exact line. Left: the lecture's bound 1/(16n), the
      same argument at its best pair of means, and with the exact total variation, under the sample mean's 1/n. Right:
      the tail bound printed in the lecture falls below the true tail, and the corrected one does not.

  - name: minimax-dimension
    from: [minimax-mean-vector]
    where: {method: [sample mean, Assouad, "Fano, centre", "Fano, pairwise", "two points, exact TV"]}
    table: minimax.tables.times_samples
    figure: {x: dimension, xscale: log, xlabel: dimension $d$, ylabel: $n \times$ squared error, height: 3.0, joined: false}
    origin: illustration
    caption: >-
      Estimating a Gaussian mean in d dimensions. Points are measured, on the exact line. The two-point bound ignores d.
      Assouad's bound, and Fano's on the best Gilbert-Varshamov packing, grow in proportion to d, as the sample mean's
      error does.

  - name: minimax-fano
    from: [minimax-many-means]
    table: minimax.tables.against_signal
    figure:
      x: signal
      joined: false
      xlabel: $s = \mu \sqrt{n}$
      ylabel: chance of error
      yscale: linear
      ylim: [-0.02, 1.02]
      names: {best rule: exact}
      panels:
        - {where: {hypotheses: 2}, title: $M = 2$}
        - {where: {hypotheses: 16}, title: $M = 16$}
        - {where: {hypotheses: 1024}, title: $M = 1024$}
    origin: illustration
    caption: >-
      Naming which of M Gaussian coordinates has the mean mu: the exact least error, the measured error of the largest
      sample mean, and three forms of Fano's inequality. The weak forms say nothing for M = 2.

  - name: minimax-classification
    from: [minimax-thresholds, minimax-labellings]
    where: {method: [midpoint, two points, coin on unseen points, Assouad]}
    figure:
      x: samples
      joined: false
      xscale: log
      xlabel: $n$
      ylabel: chance of a wrong label
      ylim: [2.0e-5, 0.4]
      panels:
        - {where: {experiment: minimax-thresholds}, title: "Thresholds on [0, 1]"}
        - {where: {masses: uniform}, title: "8 points, uniform masses"}
        - {where: {masses: skewed}, title: "8 points, skewed masses"}
    origin: illustration
    caption: >-
      Realizable classification, where KL is infinite and the bounds use total variation. Points are measured. For all
      labellings of 8 points Assouad's bound is the minimax risk. It is exponentially small under uniform masses; the
      rate 1/n needs mass 1/(n + 1) on all points but one.

  - name: minimax-uniformity
    from: [minimax-testers]
    where: {quantity: n_star}
    figure: {x: cells, xscale: log, xlabel: cells $d$, ylabel: $n^*$, height: 3.0}
    origin: illustration
    caption: >-
      Samples needed to tell the uniform law on d cells from one at total variation 0.2, with type I plus type II error
      1/2. Two points give a bound that ignores d; a mixture of alternatives gives the testers' rate sqrt(d). The oracle
      is the best test against that mixture, and so is itself a lower bound.
