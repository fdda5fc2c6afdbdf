world: household
rooms:
  hall:
    surfaces: {shelf: [keys]}
  kitchen:
    containers:
      fridge: [milk, salmon]
      microwave: []
      cupboard: [crisps]
    surfaces: {table: [apple]}
start: hall
goals: [salmon, crisps, apple, keys]
actions:
  - go to kitchen
  - go to microwave
  - open microwave
  - close microwave
  - go to fridge
