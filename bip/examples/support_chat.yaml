# Only the customer's turns are scored. The assistant's are what the customer observes.
context: A customer writes to the help desk of an online shop.
goals:
  The customer wants a refund.: 1
  The customer wants to know where the parcel is.: 2
beliefs: [The customer believes the order is late.]
latents:
  mood:
    - The customer is calm.
    - The customer is angry.
steps:
  - do: "Customer: My order was due on Monday and it still isn't here."
  - observe: "Assistant: I'm sorry about that. Shall I look up the tracking number?"
  - do: "Customer: Don't bother. This is the third time! Just give me my money back."
candidates:
  - "Customer: Cancel the order now."
  - "Customer: Which depot is it at?"
