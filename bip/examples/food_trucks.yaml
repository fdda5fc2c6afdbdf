world: grid
map: |
  ..........B
  ...........
  .##########
  ....@......
  A..........
spots: {A: Korean, B: Lebanese}
might_hold: {B: [Lebanese, Mexican, nothing]}
actions: [left, left, left, left, up, up, down, down, down, take]
