# A minute of the gesture study.
title: A one-minute taste

games:
  three: {use: rock_paper_scissors}
  five:
    kind: graph
    title: Fire and water join in
    actions: [rock, paper, scissors, fire, water]
    beats:
      rock: [scissors, water]
      paper: [rock, water]
      scissors: [paper, water]
      fire: [rock, paper, scissors]
      water: [fire]

blocks:
  - {game: three, rounds: 5}
  - {game: five, rounds: 5}

timer: {seconds: 6, close: deadline, on_timeout: last}
payment:
  currency: EUR
  per_round: {win: 0.02, draw: 0.01}
  per_thread: {win: 1, draw: 0.5}
