context: Dana runs the night shift at a bakery.
goals: [Dana wants the loaves ready by six.]
beliefs:
  - Dana believes the oven is hot.
  - Dana believes the oven has gone cold.
actions:
  - Dana relights the burner.
