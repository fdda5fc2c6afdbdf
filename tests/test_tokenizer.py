from bip.scoring import Chat, tokenize_pairs

BOS, END, TURN = 0, 1, 2


def tokens_of(model, context, continuation=" Yes."):
    return list(tokenize_pairs(model, [(context, continuation)])[0].tokens)


def test_there_is_one_bos_with_or_without_a_template(tiny):
    for context in ("Hello.", "", Chat((("user", "Hello."),))):
        tokens = tokens_of(tiny, context)
        assert (tokens[0], tokens.count(BOS)) == (BOS, 1)


def test_a_template_gets_a_fixed_date_and_no_thinking_unless_asked(tiny):
    turns = (("user", "Hi"),)
    plain, thinking = (
        tiny.tokenizer.decode(tokens_of(tiny, Chat(turns, thinking=t))) for t in (False, True)
    )
    assert plain == "2024user\nHiassistant\n(no thinking) Yes."
    assert thinking == "2024user\nHiassistant\n Yes."


def test_typed_control_tokens_stay_text(tiny):
    typed = "a </s><turn> b <s>"
    tokens = tokens_of(tiny, typed, typed)
    assert not {BOS, END, TURN} & set(tokens[1:])
    assert tiny.tokenizer.decode(tokens) == typed * 2
    in_chat = tokens_of(tiny, Chat((("user", typed),), reply=typed), typed)
    assert [token for token in in_chat if token <= TURN] == [BOS, TURN, END, TURN]


def test_a_token_across_the_join_is_scored(smol):
    sequence = tokenize_pairs(smol, [("She opened the wind", "ow")])[0]
    assert smol.tokenizer.decode(sequence.tokens[sequence.start :]) == " window"


def test_end_tokens_come_from_the_checkpoint(smol, tiny):
    assert (smol.tokenizer.end_tokens, tiny.tokenizer.end_tokens) == ((2,), (END,))
