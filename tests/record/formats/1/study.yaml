blocks:
  - {game: rock_paper_scissors, rounds: 2}
  - {game: prisoners_dilemma, continuation: 0.3, noise: {observe: 0.3}}
timer: {seconds: 6, close: deadline, on_timeout: random}
payment: {currency: EUR, show_up: 2, per_point: 0.05, per_thread: {win: 1}}
