# Each lesson is run by the simulator, which supplies the right answer and the bubbles.
- title: Want
  idea: When you want something, you would like it to happen. Getting it makes you happy.
  facts: ["at(Mia, kitchen)", "at(plate, kitchen)", "at(jar, kitchen)", "at(cookie, jar)"]
  steps:
    Mia wants the cookie.: ["assume(want(Mia, at(cookie, Mia)))"]
    Mia takes the cookie out of the jar.: ["move(Mia, cookie, Mia)"]
  question: How does Mia feel now?
  formula: feel(Mia, ?)
  choices: {Happy: happy, Sad: sad}
  why: Mia wanted the cookie, and now she has it. So she is happy.
- title: Know
  idea: When you see something, you know it. If you did not see it or hear about it, you do not know.
  facts: ["at(Mia, kitchen)", "at(Tom, garden)", "at(box, kitchen)"]
  steps:
    Mia is in the kitchen. Tom is in the garden.: []
    Mia puts a ball in the box.: ["move(Mia, ball, box)"]
  question: Does Tom know where the ball is?
  formula: know(Tom, at(ball, ?))
  choices: {"Yes": "yes", "No": "no"}
  why: Tom was in the garden. He did not see the ball go in the box. So he does not know.
- title: Believe
  idea: To believe is to think that something is true. Sometimes what we believe is wrong.
  facts: ["at(Mia, kitchen)", "at(Tom, kitchen)", "at(box, kitchen)", "at(bag, kitchen)"]
  steps:
    Tom puts his ball in the box.: ["move(Tom, ball, box)"]
    Tom goes out to the garden.: ["enter(Tom, garden)"]
    Mia moves the ball to the bag.: ["move(Mia, ball, bag)"]
  question: Where will Tom look for his ball?
  formula: look(Tom, ball)
  choices: {In the bag: bag, In the box: box}
  why: Tom did not see Mia move the ball. He still believes it is in the box.
- title: Inform
  idea: To inform is to tell someone a true thing that they did not know.
  facts: ["at(Mia, kitchen)", "at(Tom, kitchen)", "at(box, kitchen)", "at(bag, kitchen)"]
  steps:
    Tom puts his ball in the box.: ["move(Tom, ball, box)"]
    Tom goes out to the garden.: ["enter(Tom, garden)"]
    Mia moves the ball to the bag.: ["move(Mia, ball, bag)"]
    Mia goes to Tom. She says, "Your ball is in the bag.":
      ["enter(Mia, garden)", "inform(Mia, Tom, at(ball, bag))"]
  question: Where will Tom look for his ball?
  formula: look(Tom, ball)
  choices: {In the bag: bag, In the box: box}
  why: Tom did not see it, but Mia told him. Now he knows where the ball is.
- title: Think about thinking
  idea: You can think about what someone else thinks. That is a bubble inside a bubble.
  facts: ["at(Mia, kitchen)", "at(Tom, kitchen)", "at(box, kitchen)", "at(bag, kitchen)"]
  steps:
    Tom puts his ball in the box.: ["move(Tom, ball, box)"]
    Tom goes out. He peeks in at the window. Mia does not see him.:
      ["leave(Tom)", "watch(Tom, kitchen)"]
    Mia moves the ball to the bag.: ["move(Mia, ball, bag)"]
  question: Where does Mia think Tom will look?
  formula: believe(Mia, look(Tom, ball))
  choices: {In the box: box, In the bag: bag}
  why: Tom saw it all. But Mia does not know that. She thinks he will look in the box.
- title: Pretend
  idea: To pretend is to act as if something is true, when you know it is not.
  facts: ["at(Mia, kitchen)", "at(Tom, kitchen)"]
  steps:
    Mia and Tom have a toy cup. They both see that it is empty.: ["assume(common(not(full(cup))))"]
    Mia pretends that the cup is full. She takes a big sip.: ["pretend(Mia, Tom, full(cup))"]
  question: Does Mia really believe the cup is full?
  formula: believe(Mia, full(cup))
  choices: {"Yes": "yes", "No": "no"}
  why: Mia acts as if the cup is full. But in her own head, she knows it is empty.
- title: Deceive
  idea: To deceive is to make someone believe a thing that you know is not true.
  facts: ["at(Mia, kitchen)", "at(Tom, garden)", "at(jar, kitchen)", "at(tin, kitchen)"]
  steps:
    Mia puts a cookie in the jar. Tom is in the garden.: ["move(Mia, cookie, jar)"]
    Mia goes to Tom. She says, "The cookie is in the tin.":
      ["enter(Mia, garden)", "deceive(Mia, Tom, at(cookie, tin))"]
  question: Where does Tom think the cookie is?
  formula: believe(Tom, at(cookie, ?))
  choices: {In the jar: jar, In the tin: tin}
  why: Tom trusts Mia, so he believes her. Now he is wrong, and Mia knows it.
- title: Apologise
  idea: To apologise is to tell someone that you are sorry for what you did.
  facts: ["at(Mia, kitchen)", "at(Tom, kitchen)", "common(want(Tom, not(broken(kite))))"]
  steps:
    Mia breaks Tom's kite.: ["change(Mia, broken(kite))"]
    Mia feels sorry, but she says nothing.: ["assume(feel(Mia, sorry, broken(kite)))"]
    Then Mia says, "I am sorry, Tom.": ["apologize(Mia, Tom, broken(kite))"]
  question: Does Tom know that Mia feels sorry?
  formula: know(Tom, feel(Mia, sorry, broken(kite)))
  choices: {"Yes": "yes", "No": "no"}
  why: Tom cannot see inside Mia's head. He knows she is sorry because she told him.
