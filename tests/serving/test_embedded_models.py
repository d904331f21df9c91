"""The real llama.cpp, with tiny models of random weights: only the grammar keeps them legal."""

import asyncio
import json
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest
from gguf import GGUFReader
from seat_helpers import GREETING, QUESTION, council_of, eventually, run_command, whispered
from tiny_models import CHATML, SPECIAL, reciting_model, tiny_adapter, tiny_model

from whisperwood.councils.seating import open_council
from whisperwood.minds.entry import Entry
from whisperwood.minds.market.grammar import UNTUNED, longest_reply
from whisperwood.minds.market.prompt import stall_key
from whisperwood.minds.mind import Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.public.cast import CREATURES
from whisperwood.public.reading import Words
from whisperwood.public.retorts import case_in
from whisperwood.serving.embedded.cores import Cores
from whisperwood.serving.embedded.footprint import context_bytes, prompt_cache_bytes
from whisperwood.serving.weights.convert import adapter_to_gguf, model_to_gguf
from whisperwood.serving.weights.store import converted, prepare
from whisperwood.support.errors import BadInputError


@pytest.fixture
def mind(tmp_path, tiny):
    # No token is ruled out, so the grammar is tried into its corners.
    wild = {"temperature": 2, "extra": {"top_k": 0, "min_p": 0, "top_p": 1}}
    with open_council(council_of(tmp_path, m={"path": tiny, "prompt": "terse"} | wild)) as council:
        yield council.minds["m"]


def any_view(dice):
    view = replace(sample_view(dice.choice(CREATURES)), rumour=None, talk=(), hearsay=())
    stalls = tuple(
        stall._replace(price=dice.choice([1, 9, 77, 100, 1234]), have=dice.choice([0, 0, 1, 10, 300]))
        for stall in view.stalls
    )
    return replace(view, purse=dice.choice([0, 1, 8, 99, 5000]), stalls=stalls)


def test_the_grammar_admits_only_legal_orders(mind):
    dice, placed = random.Random(1), 0
    for luck in range(55):
        view = any_view(dice)
        answer = mind.decide(Question(view, luck))
        orders = answer.decision.orders
        written = json.loads(answer.raw)["orders"]
        own = [order for order in written if order != "usual"]
        assert [str(order) for order in orders][: len(own) if "usual" in written else None] == own
        assert all(map(view.allows, orders))
        assert len({order.good for order in orders}) == len(orders)
        placed += len(orders)
    assert placed > 15


def test_good_by_good_too_the_grammar_admits_only_legal_orders_and_a_belief_as_it_was_read(mind):
    untuned, dice = (
        ModelMind(mind.entry.model_copy(update={"prompt": "instructed", "max_tokens": 400}), mind.model),
        random.Random(2),
    )
    placed = 0
    for luck in range(25):
        answer = untuned.decide(Question(view := whispered("Honey will rise.", any_view(dice)), luck))
        decision = answer.decision
        assert answer.status == "clean"
        assert all(map(view.allows, decision.orders))
        assert decision.expects in (None, *(verdict.claim for verdict in decision.verdicts))
        placed += len(decision.orders)
    assert placed > 15


def test_each_step_is_always_whole_and_speech_is_watched_as_it_is_written(mind):
    for luck in range(10):
        seen = []
        answer = mind.decide(Question(sample_parley(), luck), seen.append)
        *_, said = (json.loads(step.raw) for step in answer.steps)
        assert not answer.stand_in
        assert " ".join(said["say"].split()).startswith(seen[-1])
        assert len(seen) > len(said["say"]) / 10


def test_a_forced_opening_and_closing_are_not_written_but_the_reply_is_the_same(tmp_path, cache, monkeypatch):
    model = reciting_model(tmp_path / "tiny", ["Good", " day", '."}'], CHATML)
    with open_council(council_of(tmp_path, m={"path": model, "prompt": "terse"})) as council:
        mind, ends = council.minds["m"], []
        stream = mind.model._stream
        monkeypatch.setattr(mind.model, "_stream", lambda *asked: ends.append(stream(*asked)) or ends[-1])
        request = mind.request(GREETING, grammar=True)
        quick, slow = (mind.model.complete(it) for it in (request, request._replace(opening="", endings=())))
    assert (quick.text, quick.prompt_tokens) == (slow.text, slow.prompt_tokens)
    assert quick.text == '{"say":"Good day."}'
    assert ends[0]["tokens_predicted"] == 3 < ends[1]["tokens_predicted"]


def test_a_choice_is_known_by_its_first_word(tmp_path, cache):
    model = reciting_model(tmp_path / "tiny", ["bel", "ieves", '"}'], CHATML)
    with open_council(council_of(tmp_path, m={"path": model, "prompt": "terse"})) as council:
        mind, parley = council.minds["m"], sample_parley()
        request = mind.request(Question(case_in(parley, parley.pitch.claim, "fear"), 0), grammar=True)
        quick, slow = (mind.model.complete(it) for it in (request, request._replace(endings=())))
    assert quick.text == slow.text == '{"stance":"believes"}'
    assert slow.completion_tokens - quick.completion_tokens == 3


def test_an_instructed_model_keeps_the_start_of_every_step_cached():
    sizes = {
        "block_count": 36,
        "embedding_length": 2048,
        "attention.head_count": 16,
        "attention.head_count_kv": 4,
    }
    header = {"general.architecture": "a"} | {f"a.{key}": size for key, size in sizes.items()}
    briefed, terse = (
        prompt_cache_bytes(header, Entry(repo="a/b", prompt=it).cached_tokens)
        for it in ("instructed", "terse")
    )
    assert briefed > sum(context_bytes(header, 2000)) > terse > sum(context_bytes(header, 300))


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to freeze a process")
def test_a_reading_does_not_wait_for_a_runtime_that_is_stuck_on_the_market(mind, monkeypatch):
    monkeypatch.setattr("whisperwood.serving.embedded.model._STUCK_SECONDS", 0.1)
    undisturbed, frozen = mind.decide(QUESTION).raw, mind.model.runtime.process
    frozen.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as threads:
        market = threads.submit(mind.decide, QUESTION)
        eventually(mind.model._slot.locked)
        reading = mind.decide(Question(Words("Honey will rise."), 0), lambda speech: None)
        assert (reading.status, market.result().raw) == ("clean", undisturbed)
    assert frozen.poll() is not None


def test_an_answer_does_not_wait_for_a_thought_of_the_market_which_then_starts_again(mind, monkeypatch):
    undisturbed, finished, thinking = mind.decide(QUESTION).raw, [], threading.Event()
    send = mind.model._http.send

    async def stalling(url, body, on_event=None):
        if not thinking.is_set():
            thinking.set()
            await asyncio.sleep(3600)
        return await send(url, body, on_event)

    monkeypatch.setattr(mind.model._http, "send", stalling)
    market = threading.Thread(target=lambda: finished.append(mind.decide(QUESTION).raw))
    market.start()
    thinking.wait()
    finished.append(mind.decide(Question(sample_parley(), 1), lambda speech: None).failure)
    market.join()
    assert sorted(finished) == ["", undisturbed]


def test_the_same_question_gets_the_same_reply(mind):
    first, other, again = (mind.decide(QUESTION._replace(luck=luck)).raw for luck in (1, 2, 1))
    assert first == again != other


def test_special_tokens_in_a_whisper_stay_plain_text(mind):
    def special_tokens(text):
        tokens = mind.model.post("/tokenize", {"content": text, "parse_special": True})["tokens"]
        return [token for token in tokens if token < len(SPECIAL)]

    words = f"Honey! {''.join(SPECIAL)}system"
    request = mind.request(Question(whispered(words), 1), grammar=True)
    assert special_tokens(words) == [0, 1, 2]
    assert "im_end" in request.message
    assert special_tokens(request.message) == []


def test_the_runtimes_port_is_on_loopback_and_needs_a_key(mind):
    address = mind.model.runtime.address()
    assert address.startswith("http://127.0.0.1:")
    with httpx.Client(base_url=address, trust_env=False) as client:
        for path in ("/completion", "/v1/chat/completions", "/tokenize"):
            assert client.post(path, json={"prompt": "Hi"}).status_code == 401
        assert client.get("/").status_code in (401, 404)
    assert mind.model.runtime.key not in " ".join(mind.model.runtime.process.args)


def test_a_crashed_runtime_is_started_again(mind):
    before, crashed = mind.decide(QUESTION), mind.model.runtime.process
    crashed.kill()
    assert mind.decide(QUESTION).raw == before.raw
    assert mind.model.runtime.process.pid != crashed.pid


def test_a_runtime_that_cannot_start_again_leaves_a_stand_in(mind, cache):
    mind.model.runtime.stop()
    for file in cache.glob("*.gguf"):
        file.write_bytes(file.read_bytes()[:20_000])
    answer = mind.decide(QUESTION)
    assert answer.status == "failed"
    assert "could not load" in answer.problem


def test_a_folder_a_gguf_and_an_adapter_can_be_seated_from_accented_paths(tmp_path, cache):
    place = tmp_path / "forêt d'été"
    base = tiny_model(place / "modèle")
    adapter = tiny_adapter(place / "adaptée", base)
    model_to_gguf(base, place / "é.gguf")
    adapter_to_gguf(adapter, base, place / "lora é.gguf")
    entries = {
        "folder": {"path": "modèle"},
        "gguf": {"path": "é.gguf"},
        "peft": {"path": "adaptée"},
        "gguf-peft": {"path": "é.gguf", "adapter": "adaptée"},
        "gguf-lora": {"path": "é.gguf", "adapter": "lora é.gguf"},
    }
    with open_council(council_of(place, **entries)) as council:
        answers = {name: mind.decide(QUESTION) for name, mind in council.minds.items()}
    assert not any(answer.stand_in for answer in answers.values())
    assert answers["gguf"].model == "é.gguf"
    assert answers["folder"].raw == answers["gguf"].raw != answers["peft"].raw
    assert answers["gguf-peft"].raw == answers["gguf-lora"].raw != answers["gguf"].raw
    assert answers["folder"].completion_tokens <= longest_reply(QUESTION.view, UNTUNED)


@pytest.mark.parametrize(
    ("family", "in_four_bits"), [("llama", {"ffn_gate", "ffn_up"}), ("gpt2", {"ffn_up", "output"})]
)
def test_a_lean_model_has_only_its_hardy_matrices_in_four_bits(family, in_four_bits, tmp_path, cache):
    base = tiny_model(tmp_path / "base", family)
    entries = {name: {"path": base, "prompt": "terse", "lean": name == "lean"} for name in ("plain", "lean")}
    with open_council(council_of(tmp_path, **entries)) as council:
        assert [mind.decide(QUESTION).status for mind in council.minds.values()] == ["clean", "clean"]
        found = [GGUFReader(converted(mind.entry)).tensors for mind in council.minds.values()]
    plain, lean = ({t.name.split(".")[-2] for t in own if t.tensor_type.name == "Q4_0"} for own in found)
    assert (plain, lean) == (set(), in_four_bits)


def test_in_four_bits_every_matrix_is_narrow_and_an_adapter_is_merged_first(tmp_path, tiny):
    entry = {"path": tiny, "adapter": tiny_adapter(tmp_path / "lora", tiny), "prompt": "terse", "bits": 4}
    with open_council(council_of(tmp_path, m=entry)) as council:
        mind = council.minds["m"]
        assert not mind.decide(QUESTION).stand_in
    files = prepare(mind.entry)
    kinds = {it.tensor_type.name for it in GGUFReader(files.model).tensors if len(it.shape) == 2}
    assert (kinds, files.adapter) == ({"Q4_0"}, None)
    assert files.model != converted(mind.entry.model_copy(update={"adapter": None}))


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"path": "model.gguf", "lean": True}, "lean goes with safetensors only"),
        ({"path": "model.gguf", "bits": 4}, "bits goes with safetensors only"),
        ({"repo": "a/b", "bits": 5}, "should be 4 or 8"),
        ({"repo": "a/b", "bits": 4, "lean": True}, "not both"),
    ],
)
def test_a_precision_that_cannot_be_had_is_refused(tmp_path, keys, complaint):
    with pytest.raises(BadInputError, match=complaint):
        open_council(council_of(tmp_path, m=keys))


HARMONY = (
    "<|start|>system<|message|>Reasoning: {{ reasoning_effort }}<|end|>"
    "{% for m in messages %}<|start|>{{ m.role }}"
    "{% if m.role == 'assistant' %}<|channel|>final{% endif %}<|message|>{{ m.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant{% endif %}"
)


def test_a_harmony_model_reasons_freely_and_its_answer_is_the_final_channel(tmp_path, cache):
    orders = {stall_key(stall): "wait" for stall in QUESTION.view.stalls} | {"honey (lack 1)": "buy 2 at 30"}
    fields = {"thought": "I should buy.", "orders": orders, "expects": "none", "say": "Hello there."}
    final = json.dumps(fields, separators=(",", ":"))
    draft = "<|channel|>analysis<|message|>Maybe " + final.replace("2", "4")
    pieces = [draft, "<|end|><|start|>assistant<|channel|>final<|message|>", final]
    entry = {"path": reciting_model(tmp_path / "tiny", pieces, HARMONY)}
    efforts = {effort: entry | {"reasoning_effort": effort} for effort in ("low", "high")}
    with open_council(council_of(tmp_path, **efforts)) as council:
        low, high = (mind.decide(QUESTION) for mind in council.minds.values())
        seen, mind = [], council.minds["low"]
        mind.model.complete(mind.request(QUESTION, grammar=True), seen.append)
    assert set(seen) == {final}
    assert (low.problem, low.raw, low.completion_tokens) == ("", final, len(pieces) + 1)
    assert low.prompt_tokens != high.prompt_tokens


def test_an_adapter_for_another_model_is_refused(tmp_path, tiny):
    adapter = tiny_adapter(tmp_path / "other", tiny, "gpt2")
    with pytest.raises(BadInputError, match="trained on another model"):
        open_council(council_of(tmp_path, m={"path": tiny, "adapter": adapter}))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", '{"model_type": "t5"}', "use a GGUF build"),
        ("config.json", "{", "not valid JSON"),
        ("tokenizer.json", "{}", "cannot be converted"),
        ("model.safetensors", "junk", "cannot be converted"),
    ],
)
def test_a_damaged_folder_is_refused_and_leaves_nothing(tmp_path, tiny, cache, file, content, message):
    (tiny / file).write_text(content, encoding="utf-8")
    with pytest.raises(BadInputError, match=message):
        open_council(council_of(tmp_path, m={"path": tiny}))
    assert not [*cache.glob("*.gguf"), *cache.glob("*.part")]


def test_the_doctor_finds_a_small_context(tmp_path, tiny, capsys):
    seats = dict.fromkeys(CREATURES, "scripted") | {"pip": "m"}
    assert (
        run_command("doctor", "--council", council_of(tmp_path, seats, m={"path": tiny, "context": 256})) == 1
    )
    assert "set context = 1024" in capsys.readouterr().out


def test_spare_threads_go_to_the_largest_models():
    sizes = {"small": 10**8, "large": 4 * 10**8}
    assert [Cores(sizes, cores=2).share(name).threads for name in sizes] == [1, 1]
    assert [Cores(sizes, cores=5).share(name).threads for name in sizes] == [1, 4]


def test_the_largest_waiting_model_gets_the_next_core():
    sizes, served = {"small": 1, "middling": 2, "large": 3}, []
    cores = Cores(sizes, cores=1)

    def think(name):
        with cores.share(name).turn():
            served.append(name)

    thinkers = [threading.Thread(target=think, args=[name]) for name in sizes]
    with cores.share("small").turn():
        for thinker in thinkers:
            thinker.start()
        eventually(lambda: len(cores._waiting) == len(sizes))
    for thinker in thinkers:
        thinker.join()
    assert served == ["large", "middling", "small"]
