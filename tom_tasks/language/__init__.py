"""Reading English: sentences, questions, and what an agent saw and did."""
