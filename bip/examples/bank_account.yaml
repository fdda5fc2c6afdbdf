world: pomdp
hidden: {balance: [funded, zero]}
facts: {balance: funded}
goals: [fund his savings, keep track of his money]
start: logged out
sees: {looking at the balance: [balance], sent: [balance]}
rules:
  - {action: log in, at: logged out, to: logged in}
  - action: check the balance
    at: logged in
    to: looking at the balance
    rewards: {keep track of his money: 3}
  - action: move funds to savings
    at: [logged in, looking at the balance]
    when: {balance: funded}
    to: sent
    rewards: {fund his savings: 10}
  - action: move funds to savings  # from an empty account, for a fee
    at: [logged in, looking at the balance]
    to: sent
    cost: 8
  - {action: log out, at: [logged in, looking at the balance, sent], to: finished, cost: 0}
actions: [log in, move funds to savings]
