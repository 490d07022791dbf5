"""The teacher's own forward passes against those of transformers, on tiny random models."""

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

from recipes.teacher import sampler  # noqa: E402
from recipes.teacher.cross_encoder import CrossEncoder  # noqa: E402

TINY = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
TINY |= {"num_attention_heads": 4, "vocab_size": 256, "initializer_range": 0.3}


def test_cross_encoder_equals_transformers_on_padded_rows(tmp_path):
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **TINY,
        relative_attention=True,
        position_buckets=16,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        pooler_hidden_size=32,
        num_labels=3,
    )
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(tmp_path)
    encoder = CrossEncoder(str(tmp_path)).cpu()
    rows = torch.randint(1, 256, (3, 24))
    rows[1, 9:] = 0
    expected = encoder.model(rows, attention_mask=rows != 0).logits
    torch.testing.assert_close(encoder(rows), expected, atol=1e-4, rtol=1e-4)


def test_cold_sampling_equals_greedy_generation(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(sampler, "MAX_COPY_PENALTY", 0.0)
    config = transformers.LlamaConfig(**TINY, num_key_value_heads=2, eos_token_id=None)
    model = transformers.LlamaForCausalLM(config)
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel({f"w{i}": i for i in range(256)}))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend)
    prompt, starts = "w5 w9 w7", ["w3", "w8 w4 w6"]

    completed = sampler.Sampler(model, tokenizer).complete(prompt, starts, [1e-6], max_tokens=12)

    for start, text in zip(starts, completed, strict=True):
        ids = torch.tensor([tokenizer(f"{prompt} {start}").input_ids])
        greedy = model.generate(ids, max_length=15, do_sample=False)[0, 3:]
        assert text == tokenizer.decode(greedy)
