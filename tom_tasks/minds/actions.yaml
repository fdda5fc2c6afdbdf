# Mental actions, in terms of believe, know, want, intend, feel and trust.
#
# A variable's letter gives its kind: A, B and C are agents; F, G and H facts; E a deed; X a thing;
# P and Q places; R and S rooms; any other, a name. The first is the one who acts.
# In `says`, {to E} puts a deed in the infinitive.
# An effect is an event, a formula that comes to hold, or if(condition, effect).
# Agents consider the actions marked `chosen` of their own accord, and any other if they want to.

# Cognitive

- action: think(A, F)
  says: "{A} thinks about whether {F}"
  effects: ["attends(A, F)"]
- action: remember(A, F)
  says: "{A} remembers that {F}"
  needs: ["memory(A, F)", "not(believe(A, F))"]
  effects: ["believe(A, F)"]
- action: infer(A, F, G)
  says: "{A} infers that {G}, since {F}"
  needs: ["believe(A, F)", "believe(A, implies(F, G))"]
  effects: ["believe(A, G)"]
- action: realize(A, F)
  says: "{A} realises that {F}"
  needs: [F, "not(believe(A, F))"]
  effects: ["know(A, F)", "feel(A, surprised, F)"]
- action: calculate(A, F, G, H)
  says: "{A} works out that {H}"
  needs: ["know(A, F)", "know(A, G)", "know(A, implies(and(F, G), H))"]
  effects: ["know(A, H)"]
- action: plan(A, E, G)
  says: "{A} plans {to E}, so that {G}"
  needs: ["want(A, G)", "believe(A, implies(done(E), G))"]
  effects: ["intend(A, G)", "intend(A, E)"]
- action: decide(A, F, G)
  says: "{A} decides that {F}, and not that {G}"
  needs: ["want(A, F)", "want(A, G)"]
  effects: ["intend(A, F)", "not(intend(A, G))", "not(want(A, G))"]
- action: solve(A, F, G)
  says: "{A} finds out that if {F}, then {G}"
  needs: ["want(A, G)", "implies(F, G)", "not(believe(A, implies(F, G)))"]
  effects: ["know(A, implies(F, G))", "want(A, F)"]
- action: analyze(A, F, G)
  says: "{A} examines whether {F}, and finds a flaw"
  needs: ["believe(A, F)", "believe(A, implies(F, G))", "believe(A, not(G))"]
  effects: ["believe(A, not(F))"]
- action: evaluate(A, F, G)
  says: "{A} weighs up whether it is good that {F}"
  needs: ["believe(A, implies(F, G))"]
  effects: ["if(want(A, G), want(A, F))", "if(want(A, not(G)), want(A, not(F)))"]
- action: visualize(A, F)
  says: "{A} imagines that {F}"
  needs: ["not(believe(A, F))"]
  effects: ["believe(A, possible(F))"]
- action: generalize(A, F, G)
  says: "{A} concludes that whenever {F}, {G}"
  needs: ["believe(A, F)", "believe(A, G)"]
  effects: ["believe(A, implies(F, G))"]
- action: specialize(A, F, G)
  says: "{A} attends to whether {F}, and no longer to whether {G}"
  needs: ["attends(A, G)"]
  effects: ["attends(A, F)", "not(attends(A, G))"]
- action: synthesize(A, F, G, H)
  says: "{A} puts together that if {F}, then {H}"
  needs: ["believe(A, implies(F, G))", "believe(A, implies(G, H))"]
  effects: ["believe(A, implies(F, H))"]
- action: anticipate(A, B, F)
  says: "{A} expects {B} to see to it that {F}"
  needs: ["believe(A, intend(B, F))"]
  effects:
    - believe(A, soon(F))
    - if(want(A, F), feel(A, hopeful, F))
    - if(want(A, not(F)), feel(A, worried, F))

# Emotional

- action: regret(A, F)
  says: "{A} regrets that {F}"
  needs: ["believe(A, caused(A, F))", "want(A, not(F))"]
  effects: ["feel(A, sorry, F)"]
- action: admire(A, B, F)
  says: "{A} admires {B}, thanks to whom {F}"
  needs: ["believe(A, caused(B, F))", "believe(A, hard(F))"]
  effects: ["feel(A, admiring, B)", "trust(A, B)"]
- action: empathize(A, B, M)
  says: "{A} feels for {B}"
  needs: ["believe(A, feel(B, M))"]
  effects: ["feel(A, M)"]
- action: trust(A, B)
  says: "{A} comes to trust {B}"
  effects: ["trust(A, B)"]
- action: distrust(A, B)
  says: "{A} stops trusting {B}"
  effects: ["not(trust(A, B))"]
- action: blame(A, B, F)
  says: "{A} blames {B} that {F}"
  needs: ["believe(A, F)", "want(A, not(F))"]
  effects:
    - believe(A, caused(B, F))
    - feel(A, angry, B)
    - if(near(A, B), notice(A, B, feel(A, angry, B)))
- action: forgive(A, B)
  says: "{A} forgives {B}"
  needs: ["feel(A, angry, B)"]
  effects: ["not(feel(A, angry, B))", "trust(A, B)"]
- action: wish(A, F)
  says: "{A} wishes that {F}"
  needs: ["not(believe(A, F))"]
  effects: ["want(A, F)"]
- action: mourn(A, F)
  says: "{A} mourns that it can no longer be that {F}"
  needs: ["want(A, F)", "believe(A, not(possible(F)))"]
  effects: ["feel(A, sad, not(F))", "not(intend(A, F))"]
- action: rejoice(A, F)
  says: "{A} rejoices that {F}"
  needs: ["want(A, F)", "believe(A, F)"]
  effects: ["feel(A, happy, F)"]
- action: hesitate(A, E, G)
  says: "{A} hesitates, for fear that {G}"
  needs: ["intend(A, E)", "want(A, not(G))", "believe(A, possible(G))"]
  effects: ["feel(A, unsure, E)", "not(intend(A, E))"]
- action: procrastinate(A, E)
  says: "{A} puts off the plan {to E}"
  needs: ["intend(A, E)", "feel(A, reluctant, E)"]
  effects: ["not(intend(A, E))", "intend(A, later(E))"]
- action: feel_inspired(A, B, F)
  says: "{A} is inspired by {B}"
  needs: ["feel(A, admiring, B)", "believe(A, want(B, F))"]
  effects: ["want(A, F)", "feel(A, motivated, F)"]
- action: celebrate(A, B, F)
  says: "{A} celebrates with {B} that {F}"
  needs: ["near(A, B)", "want(A, F)", "believe(A, F)"]
  effects: ["feel(A, proud, F)", "tell(A, B, F)", "notice(A, B, feel(A, proud, F))"]
- action: appreciate(A, B, F)
  says: "{A} is grateful to {B} that {F}"
  needs: ["want(A, F)", "believe(A, caused(B, F))"]
  effects: ["feel(A, grateful, B)"]

# Social

- action: warn(A, B, F, G)
  says: "{A} warns {B} that if {F}, then {G}"
  chosen: true
  needs:
    - near(A, B)
    - believe(A, want(B, not(G)))
    - believe(A, implies(F, G))
    - not(believe(A, believe(B, implies(F, G))))
  effects: ["tell(A, B, implies(F, G))", "if(trust(B, A), feel(B, wary, F))"]
- action: inform(A, B, F)
  says: "{A} informs {B} that {F}"
  chosen: true
  needs: ["near(A, B)", "believe(A, F)", "not(believe(A, believe(B, F)))"]
  effects: ["tell(A, B, F)"]
- action: deceive(A, B, F)
  says: "{A} tells {B}, falsely, that {F}"
  chosen: true
  needs: ["near(A, B)", "believe(A, not(F))", "not(believe(A, believe(B, F)))"]
  effects: ["lie(A, B, F)"]
- action: pretend(A, B, F)
  says: "{A} pretends to {B} to believe that {F}"
  needs: ["near(A, B)", "not(believe(A, F))"]
  effects: ["believe(B, believe(A, F))", "believe(A, believe(B, believe(A, F)))"]
- action: explain(A, B, F, G)
  says: "{A} explains to {B} that {G}, because {F}"
  needs: ["near(A, B)", "believe(B, G)", "believe(A, F)", "believe(A, implies(F, G))"]
  effects: ["tell(A, B, F)", "tell(A, B, implies(F, G))"]
- action: remind(A, B, F)
  says: "{A} reminds {B} that {F}"
  needs: ["near(A, B)", "believe(A, F)", "memory(B, F)"]
  effects: ["notice(A, B, F)", "attends(B, F)"]
- action: teach(A, B, F)
  says: "{A} teaches {B} that {F}"
  needs: ["near(A, B)", "know(A, F)", "not(know(B, F))"]
  effects: ["notice(A, B, F)", "memory(B, F)"]
- action: persuade(A, B, E, G)
  says: "{A} persuades {B} {to E}, so that {G}"
  needs: ["near(A, B)", "want(A, E)", "want(B, G)", "trust(B, A)"]
  effects: ["tell(A, B, implies(done(E), G))", "intend(B, E)"]
- action: encourage(A, B, G)
  says: "{A} encourages {B}"
  needs: ["near(A, B)", "want(B, G)", "believe(A, able(B, G))"]
  effects:
    - tell(A, B, able(B, G))
    - if(trust(B, A), feel(B, motivated, G))
    - if(trust(B, A), intend(B, G))
- action: promise(A, B, E)
  says: "{A} promises {B} {to E}"
  needs: ["near(A, B)", "believe(A, want(B, E))"]
  effects: ["intend(A, E)", "tell(A, B, intend(A, E))", "notice(A, B, owes(A, B, E))"]
- action: apologize(A, B, F)
  says: "{A} apologises to {B} that {F}"
  needs: ["near(A, B)", "feel(A, sorry, F)", "believe(A, want(B, not(F)))"]
  effects:
    - notice(A, B, feel(A, sorry, F))
    - notice(A, B, caused(A, F))
    - trust(B, A)
- action: negotiate(A, B, F, G)
  says: "{A} and {B} strike a deal: {F}, and in return {G}"
  needs: ["near(A, B)", "want(A, F)", "want(B, G)", "not(want(A, not(G)))", "not(want(B, not(F)))"]
  effects:
    - intend(B, F)
    - intend(A, G)
    - notice(A, B, intend(B, F))
    - notice(A, B, intend(A, G))
- action: challenge(A, B, F)
  says: "{A} questions the belief of {B} that {F}"
  needs: ["near(A, B)", "believe(A, believe(B, F))", "not(believe(A, F))"]
  effects: ["if(trust(B, A), not(believe(B, F)))", "feel(B, unsure, F)"]
- action: reconcile(A, B)
  says: "{A} and {B} make up"
  needs: ["near(A, B)", "feel(B, angry, A)", "want(A, not(feel(B, angry, A)))"]
  effects: ["not(feel(B, angry, A))", "not(feel(A, angry, B))", "trust(A, B)", "trust(B, A)"]
- action: collaborate(A, B, G)
  says: "{A} and {B} work together so that {G}"
  needs: ["near(A, B)", "want(A, G)", "want(B, G)"]
  effects:
    - intend(A, G)
    - intend(B, G)
    - notice(A, B, intend(A, G))
    - notice(A, B, intend(B, G))
- action: support(A, B, G)
  says: "{A} takes up the wish of {B} that {G}"
  needs: ["near(A, B)", "believe(A, want(B, G))"]
  effects: ["want(A, G)", "notice(A, B, want(A, G))", "feel(B, supported)"]
- action: criticize(A, B, F, G, H)
  says: "{A} tells {B} that it would be better if {G}"
  needs: ["near(A, B)", "believe(A, intend(B, F))", "want(B, H)", "believe(A, implies(G, H))"]
  effects:
    - tell(A, B, implies(G, H))
    - if(trust(B, A), not(intend(B, F)))
    - if(trust(B, A), intend(B, G))
- action: empower(A, B, G)
  says: "{A} enables {B} to see to it that {G}"
  needs: ["near(A, B)", "able(A, G)", "not(able(B, G))"]
  effects: ["able(B, G)", "notice(A, B, able(B, G))", "feel(B, confident, G)"]
- action: reassure(A, B, F)
  says: "{A} reassures {B} that it is not so that {F}"
  needs: ["near(A, B)", "feel(B, worried, F)", "believe(A, not(F))"]
  effects:
    - tell(A, B, not(F))
    - if(believe(B, not(F)), not(feel(B, worried, F)))
    - if(believe(B, not(F)), feel(B, relieved))
- action: ask(A, B, E)
  says: "{A} asks {B} {to E}"
  chosen: true
  needs: ["near(A, B)", "not(believe(A, asked(A, B, E)))"]
  effects:
    - notice(A, B, asked(A, B, E))
    - notice(A, B, want(A, E))
    - if(and(trust(B, A), not(want(B, not(E)))), intend(B, E))
    - if(want(B, not(E)), intend(B, decline(B, A, E)))
- action: suggest(A, B, E, G)
  says: "{A} advises {B} {to E}, so that {G}"
  needs: ["near(A, B)", "believe(A, want(B, G))", "believe(A, implies(done(E), G))"]
  effects:
    - notice(A, B, asked(A, B, E))
    - tell(A, B, implies(done(E), G))
    - if(and(want(B, G), trust(B, A)), want(B, E))
- action: decline(A, B, E)
  says: "{A} says no to {B}"
  needs: ["near(A, B)", "believe(A, asked(B, A, E))"]
  effects: ["not(intend(A, E))", "notice(A, B, not(intend(A, E)))"]

# Behaviours take several steps. They go on for as long as `while` holds, and nothing is better.
# An agent weighs one up as if its `hopes` were true.

- action: fetch(A, X, P, R)
  says: "{A} goes for {X} in {P}"
  chosen: true
  needs: ["believe(A, at(X, P))", "believe(A, at(P, R))"]
  while: ["believe(A, at(X, P))"]
  steps: ["enter(A, R)", "move(A, X, A)"]
- action: search(A, X, P, R)
  says: "{A} searches {P} for {X}"
  chosen: true
  needs: ["not(believe(A, at(X, ?)))", "not(believe(A, not(at(X, P))))", "believe(A, at(P, R))"]
  while: ["not(believe(A, not(at(X, P))))"]
  hopes: ["at(X, P)"]
  steps: ["enter(A, R)", "look(A, P)", "move(A, X, A)"]
- action: bring(A, X, Q, S, P, R)
  says: "{A} takes {X} from {P} to {Q}"
  chosen: true
  needs:
    - want(A, at(X, Q))
    - believe(A, at(Q, S))
    - believe(A, at(X, P))
    - believe(A, at(P, R))
    - not(believe(A, at(P, S)))
  steps: ["enter(A, R)", "move(A, X, A)", "enter(A, S)", "move(A, X, Q)"]
