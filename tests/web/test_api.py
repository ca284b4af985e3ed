import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI
from starlette.requests import ClientDisconnect
from support import refusal, toy_pairs

from anchilm.web import limits
from anchilm.web.app import create_app
from anchilm.web.batcher import Batcher

TEXT = "太守即遣人隨其往。"


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client


def test_a_real_libretranslate_client(address, translator, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    api = LibreTranslateAPI(address)
    assert address.startswith("http://127.0.0.1:")
    assert api.languages()[0]["targets"] == ["zh", "zh-Hans", "zt", "zh-Hant"]
    assert api.translate(TEXT, "lzh", "zh") == translator.translate(TEXT)
    assert api.translate(TEXT, "auto", "zt") == translator.translate(TEXT, script="traditional")


def test_a_form_in_raw_utf8_as_curl_sends_it(client, translator):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = client.post("/translate", content=f"q={TEXT}&target=zh", headers=headers)
    assert response.json() == {"translatedText": translator.translate(TEXT)}


def test_a_text_of_many_pieces_comes_back_whole(client, translator):
    response = client.post("/translate", json={"q": f"　{TEXT}\n\n" * 4000, "target": "zh"})
    assert response.json()["translatedText"] == f"　{translator.translate(TEXT)}\n\n" * 4000


def test_the_pages_sentence_is_read_in_the_script_of_its_text(client):
    rows = client.post("/page/read", content="帝將廢太子。后不可。").json()
    assert "后" in client.post("/page/translate", json=rows).json()[1]["traditional"]


def test_lists_html_and_health(client, translator):
    def translated(**fields):
        return client.post("/translate", json={"target": "zh-Hans", **fields}).json()[
            "translatedText"
        ]

    assert translated(q=[TEXT, ""]) == [translator.translate(TEXT), ""]
    tagged = '<script>a = "王曰善。"</script><p title="王曰">{}</p>'
    assert translated(q=tagged.format(TEXT), format="html") == tagged.format(
        translator.translate(TEXT)
    )
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"target": "zh"}', "q must be"),
        ('{"q": [1], "target": "zh"}', "q must be"),
        ('{"q": "王", "target": "en"}', "target must be"),
        ('{"q": "王", "source": "en", "target": "zh"}', "source must be"),
        ('{"q": "\\ud800", "target": "zh"}', "Unicode"),
        ('{"q": "%s", "target": "zh"}' % ("之" * 1_000_001), "over 1,000,000 characters"),
        ("[]", "JSON object"),
        ("{", "not valid JSON"),
    ],
    ids=range(8),
)
def test_errors(client, body, message):
    response = client.post("/translate", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 400 and message in response.json()["error"]


def test_another_host_name_is_refused(client):
    assert client.get("/", headers={"Host": "example.test"}).status_code == 400
    assert client.get("/", headers={"Host": "localhost:1"}).status_code == 200


def test_a_taken_port_is_named(address):
    assert "cannot listen" in refusal("serve", "--port", address.rpartition(":")[2])


def test_each_client_gets_its_own_text(client):
    def ask(number):
        fields = {"q": f"王曰No{number}x善。", "target": "zh"}
        return client.post("/translate", data=fields).json()["translatedText"]

    with ThreadPoolExecutor(32) as pool:
        assert all(f"No{number}x" in text for number, text in enumerate(pool.map(ask, range(200))))


@pytest.mark.parametrize(
    ("limit", "status"), [("MAX_BODY", 413), ("MAX_REQUESTS", 429), ("MAX_HELD", 429)]
)
def test_limits_hold_for_a_body_of_undeclared_length(translator, monkeypatch, limit, status):
    monkeypatch.setattr(limits, limit, 0)

    async def body():
        yield b"q=1&target=zh"

    async def ask():
        transport = httpx.ASGITransport(create_app(translator))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await client.post("/page/read", content=body())

    response = asyncio.run(ask())
    assert response.status_code == status and "error" in response.json()


def test_requests_share_batches_and_a_book_gives_way_and_stops_when_its_client_leaves(translator):
    watched = mock.Mock(wraps=translator)
    batcher, sources = Batcher(watched), [source for source, _ in toy_pairs(600)]

    async def ask():
        book = batcher.passages(sources * 9, mock.AsyncMock(side_effect=[False, True]))
        book = asyncio.create_task(book)
        while not watched.complete.called:
            await asyncio.sleep(0.001)
        await asyncio.gather(*(batcher.passages([text], mock.AsyncMock()) for text in sources[:20]))
        with pytest.raises(ClientDisconnect):
            await book

    asyncio.run(ask())
    sizes = [len(call.args[0]) for call in watched.complete.call_args_list]
    assert len(sizes) <= 3 and sum(sizes) < 800
