// Every sentence that a participant reads. To participants, a thread is a "match".

import { counted, number } from "./format.js";

/** @type {Record<string, string>} */
const ROUND_RESULTS = { win: "You won", draw: "Draw", loss: "You lost" };
/** @type {Record<string, string>} */
const THREAD_RESULTS = {
  win: "You won this match",
  draw: "This match was a draw",
  loss: "You lost this match",
};
/** @type {Record<string, string>} */
const ENDINGS = {
  forfeit: "The match ended early, because someone ran out of time.",
  dropout: "The match ended early, because someone left.",
  abandoned: "The match ended, because you were away for too long.",
  stopped: "The experimenter stopped this match. You keep what you earned.",
  error: "The match ended early because of a fault on our side. You keep what you earned.",
};
/** @type {Record<string, string>} */
const FAREWELLS = {
  finished: "Thank you for playing",
  released: "We could not find you a group",
  dropped: "Your part in this study has ended",
};
/** @type {Record<string, string>} */
const PARTS = {
  show_up: "For taking part",
  earned: "Earned in play",
  top_up: "Up to the minimum",
  rounding: "Rounding",
};
/** @type {Record<string, string>} */
const ON_TIMEOUT = {
  last: "If you do not choose in time, your last choice counts again, or else the default.",
  default: "If you do not choose in time, the default counts.",
  random: "If you do not choose in time, a random choice counts.",
  forfeit: "If you do not choose in time, the match ends and you lose your points.",
};
/** @type {Record<string, string>} */
const PAY = {
  random_round: "One of your rounds is drawn at random, and only that round is paid.",
  random_thread: "One of your matches is drawn at random, and only that match is paid.",
};

export const words = {
  studies: {
    title: "Open studies",
    demoTitle: "Play a game",
    demoLead: "Pick a gesture before the timer runs out. Every decision goes into the record.",
    demoMoney: "The money in this demo is play money.",
    none: "No study is open just now.",
    withBot: "Play against a program",
    withPeople: "Play with other people",
    withTab: "Play against a second tab",
    alone: "Play",
  },
  terms: {
    lead: "Before you start",
    join: "Join",
    returnTo: "Return to the game that you left",
    length: "Length",
    opponents: "Players",
    time: "Time",
    payment: "Payment",
    noise: "Noise",
    /** @type {(matches: number, rounds: number, games: number, open: boolean) => string} */
    plan: (matches, rounds, games, open) =>
      (matches > 1 ? `${matches} matches, each of ${open ? "at least " : ""}` : open ? "At least " : "") +
      counted(rounds, "round") +
      (games > 1 ? ` in ${games} games` : ""),
    /** @type {(chance: string, inSome: boolean) => string} */
    continuation: (chance, inSome) =>
      `${inSome ? "In some games, each" : "After that, each"} further round is played with a chance of ${chance}.`,
    /** @type {(time: string) => string} */
    lasts: (time) => `A match takes ${time}.`,
    /** @type {(bots: number, others: number) => string} */
    players: (bots, others) => {
      if (!others) return "You play alone.";
      if (bots === others)
        return `You play with ${bots > 1 ? `${bots} computer programs` : "a computer program"}.`;
      const among = bots ? ` Computer programs play ${counted(bots, "seat")}.` : "";
      return `You play with ${others > 1 ? `${others} other participants` : "another participant"}.${among}`;
    },
    noLimit: "There is no time limit. Your first choice is final.",
    ownClock: "There is no time limit, unless the screen shows a timer.",
    /** @type {(time: string) => string} */
    deadline: (time) => `Each turn lasts ${time}, and you can change your choice until then.`,
    /** @type {(time: string) => string} */
    atMost: (time) => `You have ${time} for each turn. Your first choice is final.`,
    onTimeout: ON_TIMEOUT,
    timerVaries: "The time differs in some games; the screen always shows it.",
    /** @type {(chance: string) => string} */
    actNoise: (chance) => `With a chance of ${chance}, a choice is replaced by another.`,
    /** @type {(chance: string) => string} */
    observeNoise: (chance) => `With a chance of ${chance}, a choice is shown as another.`,
    /** @type {(chance: string, action: string) => string} */
    chanceFor: (chance, action) => `${chance} for ${action}`,
    lateFeedback: "You learn some of your points only after a game or a match has ended.",
    /** @type {(amount: string) => string} */
    showUp: (amount) => `${amount} for taking part.`,
    /** @type {(amount: string) => string} */
    perPoint: (amount) => `${amount} for each point.`,
    /** @type {Record<string, string>} */
    prize: { win: "a win", draw: "a draw", loss: "a loss" },
    /** @type {(prizes: [string, string][]) => string} */
    perRound: (prizes) => `Each round: ${prizes.map(([amount, why]) => `${amount} for ${why}`).join(", ")}.`,
    /** @type {(prizes: [string, string][]) => string} */
    perThread: (prizes) => `Each match: ${prizes.map(([amount, why]) => `${amount} for ${why}`).join(", ")}.`,
    pay: PAY,
    /** @type {(amount: string) => string} */
    minimum: (amount) => `Your earnings are at least ${amount}.`,
    /** @type {(amount: string) => string} */
    roundUp: (amount) => `The total is rounded up to the next ${amount}.`,
    unpaid: "You play for points only.",
  },
  waiting: {
    connecting: "Connecting…",
    title: "Waiting for other players",
    text: "You have a seat. The game starts by itself as soon as everyone is here, so keep this page in view.",
    secondTab: "Take the other seat in a new tab",
  },
  play: {
    /** @type {(round: number, of: number | null) => string} */
    round: (round, of) => `Round ${number(round)}${of ? ` of ${number(of)}` : ""}`,
    /** @type {(game: number, of: number) => string} */
    game: (game, of) => `Game ${game} of ${of}`,
    /** @type {(match: number, of: number) => string} */
    thread: (match, of) => `Match ${match} of ${of}`,
    progress: "Progress through this match",
    /** @type {(title?: string) => string} */
    newGame: (title) => `New game${title ? `: ${title}` : ". The rules have changed."}`,
    /** @type {(chance: string) => string} */
    goesOn: (chance) => `${chance} chance of another round`,
    earned: "Earned so far",
    /** @type {(points: number, signed?: boolean) => string} */
    points: (points, signed) => `${number(points, signed)} ${Math.abs(points) === 1 ? "point" : "points"}`,
    later: "Shown later",
    lastRound: "Last round",
    noLastRound: "The result of each round appears here.",
    earlier: "Earlier rounds",
    /** @type {(points: string) => string} */
    wholeGame: (points) => `Last game: ${points}`,
    you: "You",
    opponent: "Opponent",
    program: "Program",
    results: ROUND_RESULTS,
    notChosen: "time ran out",
    /** @type {(action: string) => string} */
    seenAs: (action) => `seen as ${action}`,
    /** @type {(action: string) => string} */
    insteadOf: (action) => `noise replaced ${action}`,
    anyTime: "You can act at any moment.",
    running: "Running",
    stands: "Your choice stands until you change it.",
    moves: "played",
    timeLeft: "Time left",
    choose: "Make your choice",
    /** @type {(action: string) => string} */
    sending: (action) => `Sending ${action}…`,
    notSaved: "It is not saved yet.",
    /** @type {(action: string) => string} */
    chosen: (action) => `You chose ${action}`,
    mayChange: "Saved. You can change it until time runs out.",
    final: "Saved. Waiting for the round to close.",
    /** @type {(action: string) => string} */
    fallback: (action) => `If you do nothing, ${action} counts.`,
    fallbackRandom: "If you do nothing, a random choice counts.",
    fallbackForfeit: "If you do nothing, the match ends and you lose your points.",
    noLimit: "There is no time limit.",
    roundOver: "Round over",
    nextSoon: "The next round starts in a moment.",
    wait: "Waiting for the others",
    nothingToDo: "There is nothing for you to decide just now.",
    tooLate: "Your choice came too late, and did not count.",
  },
  boards: {
    graphHint: "An arrow points at the gesture that loses.",
    crowdedHint: "The rules are under each gesture.",
    /** @type {(beats: string[], beatenBy: string[]) => string} */
    relations: (beats, beatenBy) =>
      `Beats ${beats.join(", ") || "nothing"}. Loses to ${beatenBy.join(", ") || "nothing"}.`,
    /** @type {(lit: string) => string} */
    beats: (lit) => `loses to ${lit}`,
    /** @type {(lit: string) => string} */
    beatenBy: (lit) => `beats ${lit}`,
    matrixHint: "Choose a row. Large numbers are your points.",
    table: "Points for each combination of choices",
    youChoose: "You choose",
    /** @type {(who: string) => string} */
    chooses: (who) => `${who} chooses`,
    others: "The others choose",
    /** @type {(points: string) => string} */
    theyGet: (points) => `they get ${points}`,
    yourPoints: "Your points",
    lastCell: "last round",
    /** @type {(seat: string, bots: string[]) => string} */
    youAre: (seat, bots) =>
      `Your seat: ${seat}${bots.length ? `. Played by a program: ${bots.join(", ")}` : ""}`,
    game: "The game",
    net: "The net. The places that hold tokens are listed below it.",
    rules: "Rules",
    mix: "Mix at random instead",
    send: "Send",
    /** @type {(low: string, high: string, step: string | null) => string} */
    range: (low, high, step) => `From ${low} to ${high}${step ? `, in steps of ${step}` : ""}`,
    mixHint: "Give each a chance in percent, 100 in all.",
  },
  ending: {
    /** @type {(match: number, of: number) => string} */
    over: (match, of) => `Match ${match} of ${of} is over`,
    results: THREAD_RESULTS,
    reasons: ENDINGS,
    points: "Your points in this match",
    money: "Earned in this match",
    next: "Start the next match",
    farewells: FAREWELLS,
    payment: "Your payment",
    parts: PARTS,
    /** @type {(id: string) => string} */
    id: (id) => `Your participant id is ${id}. You can close this page.`,
    again: "Play again",
    home: "Other games",
  },
  trouble: {
    offline: "You are offline. Reconnecting… Your saved choices are safe.",
    unavailable: "Play is paused: the server cannot save just now. It goes on by itself.",
    held: "The server is back. The timer starts again once everyone has reconnected.",
    unknownTitle: "There is no such study",
    unknown: "Please check the link that you were given.",
    replacedTitle: "This game is open elsewhere",
    replaced: "It was opened in another tab or window, and goes on there.",
    useHere: "Play here instead",
    refusedTitle: "You cannot join just now",
    retry: "Try again",
  },
};
