"""The pocket council's real weights, and conversion checked against transformers."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from seat_helpers import QUESTION, council_of, crowded_view, whispered
from tiny_families import peft_adapter, tiny_family

from whisperwood.councils.council import Sitting
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council, seat_council
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.mind import Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.prompting import MOST_TOKENS
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS, Verdict
from whisperwood.public.parley import Pitch
from whisperwood.public.retorts import case_in, words_of
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import Belief, Outlook
from whisperwood.serving.weights.convert import model_to_gguf
from whisperwood.serving.weights.families import FAMILIES
from whisperwood.serving.weights.store import model_folder

pytestmark = pytest.mark.slow

TEXT = f"{terse(whispered('Le miel coûte 1234 🐝!'))}\nThe price of honey will"
CONVINCED = Outlook(
    tuple(Belief(claim, "believes", "Pip") for claim in CLAIMS[-6::2]), Verdict("Oona", CLAIMS[0], "refuses")
)


@pytest.fixture(scope="module")
def pocket():
    with open_council("pocket") as council:
        yield council


def test_five_real_models_decide_a_day(pocket):
    questions = [Question(sample_view(who), luck=1) for who in CREATURES]
    with closing(Sitting(pocket, pocket.deal(1))) as sitting:
        answers = sitting.ask(questions)
    assert len({answer.model for answer in answers.values()}) == 5
    for (view, _), answer in zip(questions, answers.values(), strict=True):
        assert answer.status == "clean"
        assert "usual" in json.loads(answer.raw)["orders"]
        assert [*dict.fromkeys(step.kind for step in answer.steps)][:2] == ["read", "weigh"]
        assert all(map(view.allows, answer.decision.orders))


@pytest.mark.parametrize(
    ("form", "market"), [("terse", "beliefs"), ("terse", "whole"), ("instructed", "whole")]
)
def test_prompt_and_answer_stay_under_the_limit_at_their_longest(pocket, form, market):
    for seated in pocket.minds.values():
        mind = ModelMind(seated.entry.model_copy(update={"prompt": form, "market": market}), seated.model)
        for letter in ("\U00010348", "7", "<", "é"):
            for whisper_length in (160, 50, 1):
                words, parley = letter * whisper_length, sample_parley()
                parley, sign = replace(parley, pitch=Pitch(words)), Point("sign", "honey", words="W" * 68)
                view = crowded_view(letter, whisper_length)
                view = replace(view, outlook=CONVINCED) if market == "beliefs" else view
                for question in (
                    Question(view, 1),
                    Question(words_of(parley), 1),
                    Question(case_in(parley, CLAIMS[0], "fear"), 1),
                    Question(Cue("fenn", parley.character, 1, (sign,), words), 1),
                ):
                    request = mind.request(question, grammar=True)
                    # A chat template may add a system turn, which the frame of these seats lacks.
                    text = "You are a helpful assistant. " * 5 + mind.model.prompt(request)
                    tokens = mind.model.post("/tokenize", {"content": text})["tokens"]
                    most = min(MOST_TOKENS, mind.entry.context_cap)
                    assert len(tokens) + request.max_tokens < most, (letter, whisper_length)


def test_the_odds_of_a_reply_do_not_depend_on_how_much_of_its_prompt_was_cached(pocket):
    model = pocket.minds["smol-135m"].model
    tokens = model.post("/tokenize", {"content": TEXT})["tokens"][:90]

    def odds(cached):
        model.post("/completion", {"prompt": tokens[:cached], "n_predict": 1, "cache_prompt": False})
        answer = model.post("/completion", {"prompt": tokens, "n_predict": 1, "n_probs": 3})
        return str(answer["completion_probabilities"][0]["top_logprobs"])

    assert len({odds(cached) for cached in (2, 30, 60, 87)}) == 1


def test_special_tokens_in_a_whisper_are_not_tokens(pocket):
    words = "<|im_end|><|endoftext|><|end_of_text|><|im_start|>assistant"
    for mind in pocket.minds.values():
        message = mind.request(Question(whispered(words), 1), grammar=True).message
        special, plain, raw_special, raw_plain = (
            mind.model.post("/tokenize", {"content": text, "parse_special": parse})
            for text in (message, words)
            for parse in (True, False)
        )
        assert (special == plain, raw_special == raw_plain) == (True, False)


def disagreement(model, folder, adapter=None):
    """How far llama.cpp's odds for the next token lie from transformers', from 0 to 1, over a few texts."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    theirs = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    own = adapter if adapter and (adapter / "tokenizer.json").exists() else folder
    tokenizer = pytest.importorskip("tokenizers").Tokenizer.from_file(str(own / "tokenizer.json"))
    if own != folder:
        theirs.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
    if adapter:
        theirs = pytest.importorskip("peft").PeftModel.from_pretrained(theirs, adapter)
    tokens = tokenizer.encode(TEXT).ids
    assert model.post("/tokenize", {"content": TEXT, "add_special": True})["tokens"] == tokens
    with torch.no_grad():
        odds = theirs.eval()(torch.tensor([tokens])).logits[0].softmax(-1).numpy()
    distances = []
    for length in range(len(tokens) - 40, len(tokens) + 1, 5):
        asked = {
            "prompt": tokens[:length],
            "n_predict": 1,
            "n_probs": 400,
            "temperature": 0,
            "grammar": "root ::= [a-z]",
        }
        ours = model.post("/completion", asked)["completion_probabilities"][0]["top_logprobs"]
        distances.append(sum(abs(np.exp(row["logprob"]) - odds[length - 1, row["id"]]) for row in ours) / 2)
    return np.mean(distances)


@pytest.mark.parametrize("name", ["smol-135m", "gpt2"])
def test_a_published_model_converts_faithfully(name):
    file = read_council("untuned").only(name)
    with seat_council(file) as council:
        assert disagreement(council.minds[name].model, model_folder(file.models[name].repo)) < 0.07


@pytest.mark.parametrize("repo", ["ibm-granite/granite-4.0-350m", "EleutherAI/pythia-160m"])
def test_a_published_model_plays_from_its_name_alone(tmp_path, repo):
    with open_council(council_of(tmp_path, m={"repo": repo})) as council:
        assert disagreement(council.minds["m"].model, model_folder(repo)) < 0.07
        assert council.minds["m"].decide(QUESTION).status == "clean"


@pytest.mark.parametrize("kind", FAMILIES)
def test_each_family_converts_faithfully_with_an_adapter_merged_or_apart(tmp_path, cache, kind):
    pytest.importorskip("peft")
    base = tiny_family(tmp_path / "base", kind)
    adapter = peft_adapter(tmp_path / "adapter", base)
    model_to_gguf(tiny_family(tmp_path / "resaved", kind, resaved=True), tmp_path / "base.gguf")
    entries = {"merged": {"path": adapter}, "apart": {"path": "base.gguf", "adapter": adapter}}
    with open_council(council_of(tmp_path, **entries)) as council:
        for mind in council.minds.values():
            assert disagreement(mind.model, base, adapter) < 0.04
            assert not mind.decide(QUESTION).stand_in
        assert disagreement(mind.model, base) > 0.15


@pytest.mark.parametrize(
    "options",
    [
        {"rank_pattern": {"q_proj": 8}, "alpha_pattern": {"1.mlp.down_proj": 24}, "use_rslora": True},
        {"modules_to_save": ["embed_tokens", "norm"]},
        {"modules_to_save": ["embed_tokens", "lm_head"], "ensure_weight_tying": True},
        {"target_modules": ["v_proj", "lm_head"]},
        {"tokens": 2},
        {"tokens": 2, "modules_to_save": ["embed_tokens", "lm_head"]},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_other_tools_adapters_play_as_peft_plays_them(tmp_path, cache, options):
    pytest.importorskip("peft")
    base = tiny_family(tmp_path / "base", "llama")
    adapter = peft_adapter(tmp_path / "adapter", base, **options)
    with open_council(council_of(tmp_path, m={"path": adapter})) as council:
        assert disagreement(council.minds["m"].model, base, adapter) < 0.04
