kind: matrix
actions: [heads, tails]
payoffs:
  heads: {heads: [1, -1], tails: [-1, 1]}
  tails: {heads: [-1, 1], tails: [1, -1]}
