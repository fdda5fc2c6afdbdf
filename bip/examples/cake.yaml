# bip simulate cake.yaml
agents: [Ann, Bo]
rooms:
  hall: []
  kitchen: [fridge]
  garage: [freezer]
rules: {entering: hides}
facts:
  - Ann and Bo are in the hall.
  - Ann knows that the cake is in the fridge.
  - Ann knows that Bo wants the cake.
  - Ann does not want Bo to have the cake.
norms:
  - Ann must not take the cake.
steps: 6
questions:
  - Where does Ann think the cake is?
  - How does Bo feel?
