import pytest
import torch
from fairseq.criterions.label_smoothed_cross_entropy import label_smoothed_nll_loss
from support import batch, build

from anchilm.models.dropout import dropout
from anchilm.models.layout import PackedLayout
from anchilm.optim.muon import MuonWithAdam

NARROW = "--encoder-embed-dim 16 --encoder-ffn-embed-dim 24 --encoder-attention-heads 2"
DESIGNS = [f"--arch anchilm_{name} {NARROW} --dropout 0" for name in ("tiny", "small", "baseline")]


def gradients(model, loss):
    found = torch.autograd.grad(loss, list(model.parameters()), retain_graph=True)
    return torch.cat([gradient.flatten() for gradient in found])


def plain_log_probs(model, sample):
    return model(**sample["net_input"])[0].log_softmax(-1)


@pytest.mark.parametrize("design", DESIGNS)
def test_step_by_step_decoding_equals_one_pass(bpe_data, design):
    task, model, _ = build(bpe_data, design)
    inputs = batch(task)["net_input"]
    tokens, state = inputs["prev_output_tokens"], {}
    encoded = model.encoder(inputs["src_tokens"])
    whole = model.decoder(tokens, encoded)[0]
    for step in range(tokens.size(1)):
        last = model.decoder(tokens[:, : step + 1], encoded, incremental_state=state)[0]
        torch.testing.assert_close(last[:, 0], whole[:, step], atol=1e-5, rtol=0)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.15)])
def test_the_fast_path_equals_the_plain_path(bpe_data, design, precision, tolerance):
    torch.manual_seed(0)
    task, model, criterion = build(
        bpe_data, f"{design} --label-smoothing 0.1 --precision {precision}"
    )
    sample = batch(task, 40)
    plain, _ = label_smoothed_nll_loss(plain_log_probs(model, sample), sample["target"], 0.1, 1)
    fast = criterion(model.train(), sample)[0]
    assert fast.item() == pytest.approx(plain.item(), rel=tolerance / 15)
    expected = gradients(model, plain)
    assert (gradients(model, fast) - expected).norm() < tolerance * expected.norm()


def test_batches_take_few_shapes():
    layouts = [PackedLayout(torch.ones(3000 // n, n, dtype=torch.bool), 2) for n in range(3, 200)]
    assert len({layout.present.shape for layout in layouts}) < 45
    assert len({len(layout.rows(layout._original, 0)) for layout in layouts}) < 5


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.05)])
def test_rdrop_matches_its_formula(bpe_data, precision, tolerance, monkeypatch):
    monkeypatch.setattr("anchilm.criterions.output_loss._CPU_CHUNK", 48)
    options = f"--rdrop-alpha 5 --dropout 0.3 --label-smoothing 0.1 --precision {precision}"
    task, model, criterion = build(bpe_data, options)
    model.embeddings.data *= 10  # so that the KL term is a large part of the gradient
    sample, seen = batch(task), []
    model.register_forward_hook(lambda module, inputs, output: seen.append(output[0]))
    loss, size, log = criterion(model.train(), sample)
    target = sample["target"][sample["target"] != 1]
    p, q = (seen[0][: 2 * size].float() @ model.embeddings.T).log_softmax(-1).chunk(2)
    kl = sum(torch.kl_div(a, b, reduction=2, log_target=True) for a, b in [(p, q), (q, p)]) / 2
    both = sum(label_smoothed_nll_loss(copy, target, 0.1)[0] for copy in (p, q))
    assert size == len(target) and kl > 0.01
    assert log["kl_loss"].item() == pytest.approx(kl.item(), rel=tolerance / 5)
    assert loss.item() == pytest.approx((both + 5 * kl).item(), rel=tolerance / 10)
    expected = gradients(model, both + 5 * kl)
    assert (gradients(model, loss) - expected).norm() < tolerance * expected.norm()
    plain = label_smoothed_nll_loss(plain_log_probs(model.eval(), sample), sample["target"], 0.1, 1)
    assert criterion(model, sample)[0].item() == pytest.approx(plain[0].item(), rel=1e-5)


def test_rdrop_has_no_kl_term_without_dropout(bpe_data):
    task, model, criterion = build(bpe_data, "--rdrop-alpha 5")
    assert criterion(model.train(), batch(task))[2]["kl_loss"] == pytest.approx(0, abs=1e-6)


def test_dropout_has_its_rate_and_follows_the_seed():
    x = torch.ones(500, 200)
    torch.manual_seed(1)
    first, second = dropout(x, 0.2, True), dropout(x, 0.2, True)
    assert first.unique().tolist() == [0, 1.25]
    assert (first == 0).float().mean() == pytest.approx(0.2, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.04, abs=0.005)
    dropout(torch.ones(3000, 3000), 0.2, True)
    torch.manual_seed(1)
    assert torch.equal(dropout(x, 0.2, True), first)


def test_muon_steps_as_torchs_own():
    torch.manual_seed(0)
    start = [torch.randn(size) for size in [(16, 48), (48, 16), (16, 16)]]
    ours, theirs = ([weight.clone().requires_grad_() for weight in start] for _ in range(2))
    groups = [{"params": [torch.zeros(1, requires_grad=True)]}, {"params": ours, "momentum": 0.95}]
    optimisers = [
        MuonWithAdam(groups, lr=0.1, weight_decay=0.1),
        torch.optim.Muon(theirs, lr=0.1, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        for a, b in zip(ours, theirs, strict=True):
            a.grad = torch.randn_like(a)
            b.grad = a.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    for a, b, first in zip(ours, theirs, start, strict=True):
        assert (a - b).norm() < 0.05 * (b - first).norm()


def test_a_small_model_starts_out_looking_at_its_neighbours(character_data, monkeypatch):
    task, model, _ = build(character_data, "--arch anchilm_small")
    attention, seen = model.encoder.layers[0]["self_attention"], []
    monkeypatch.setattr(attention, "attend", lambda q, k, v, _: seen.append(q @ k.mT) or v)
    model.encoder(torch.randint(90, len(task.source_dictionary), (1, 200)))
    offsets = seen[0][0].argmax(-1) - torch.arange(200)
    assert offsets[0].median() == -1 and offsets[1].median() == 1
