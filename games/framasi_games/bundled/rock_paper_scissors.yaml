kind: graph
title: Rock, paper, scissors
beats: {rock: [scissors], paper: [rock], scissors: [paper]}
