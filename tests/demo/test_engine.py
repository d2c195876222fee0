"""Many visitors and one pipeline."""

import asyncio
import gc
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import gradio as gr
import psutil

from demo.lanes import MAX_QUEUE_LENGTH, Lane, in_its_own_thread
from model.reading import Reading


def test_a_typed_question_passes_a_full_queue_of_readings(http, engine, pipeline, brief, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(pipeline, "suggest", lambda article, *_: release.wait(60) and Reading(article, ()))

    def suggest():
        return http.post("page/suggest", json={"title": "", "text": brief, "focus": "broad"})

    with ThreadPoolExecutor(MAX_QUEUE_LENGTH) as visitors:
        waiting = [visitors.submit(suggest) for _ in range(MAX_QUEUE_LENGTH)]
        while engine.readings.jobs < MAX_QUEUE_LENGTH and not any(reply.done() for reply in waiting):
            time.sleep(0.01)
        turned_away = suggest()
        answered = http.post("page/ask", json={"title": "", "text": brief, "question": "Who is the mayor?"})
        still_waiting = not any(reply.done() for reply in waiting)
        release.set()
    assert (turned_away.status_code, answered.status_code, still_waiting) == (503, 200, True)
    assert "try again" in turned_away.json()["error"]
    assert [reply.result().status_code for reply in waiting] == [200] * MAX_QUEUE_LENGTH


def test_a_spent_gpu_quota_is_said_in_plain_text(http, engine, brief, monkeypatch):
    def refuse(*_):
        raise gr.Error('You have exceeded your <a href="https://news.example">GPU quota</a>.')

    monkeypatch.setattr(engine, "_call_on_gpu", refuse)
    reply = http.post("api/suggest", json={"source": brief})
    assert (reply.status_code, reply.json()) == (503, {"error": "You have exceeded your GPU quota."})


def test_soak_of_500_good_and_bad_requests_from_eight_clients(http, gradio_call, brief):
    def visit(number):
        text = brief.replace("Orrin", f"Orrin {number}")
        question = f"Why did Orrin {number} close its bridge?"
        good = [
            ("api/ask", {"json": {"source": text, "questions": [question]}}),
            ("page/article", {"json": {"typed": text}}),
            ("page/file?name=a.txt", {"content": text.encode("utf-16")}),
        ]
        bad = [
            ("api/suggest", {"json": {"source": f"Only {number} here"}}),
            ("api/suggest", {"json": {"source": f"https://nowhere.example/{number}"}}),
            ("api/ask", {"json": {"source": text, "questions": ["Why? " * 200]}}),
            ("api/ask", {"content": b'{"source": ', "headers": {"Content-Type": "application/json"}}),
            ("page/about", {"json": {"title": "", "text": text, "span": [number + 5000, 3]}}),
            ("page/article", {"json": {"typed": "x" * 600_000}}),
            ("page/file?name=a.pdf", {"content": b"%PDF-1.7\n" + random.Random(number).randbytes(500_000)}),
        ]
        choose = random.Random(number).choice
        if number % 2:
            path, request = choose(bad)
            reply = http.post(path, **request)
            assert reply.status_code == 422
            assert "fault of its own" not in reply.json()["error"]
        elif number % 20 == 2:
            row = json.loads(gradio_call("ask", text, [question]).partition("event: complete\ndata: ")[2])[0]
            assert (row["text"], row["questions"][0]["question"]) == (text, question)
        else:
            path, request = choose(good) if number % 100 else ("api/suggest", {"json": {"source": text}})
            row = http.post(path, **request).raise_for_status().json()
            assert row["text"] == text
            assert path != "api/ask" or row["questions"][0]["question"] == question

    def megabytes_after(numbers):
        list(clients.map(visit, numbers))
        gc.collect()
        return psutil.Process().memory_info().rss / 1e6

    with ThreadPoolExecutor(8) as clients:
        warm = megabytes_after(range(200))
        assert megabytes_after(range(200, 500)) - warm < 100


def test_no_thread_outlives_its_job_to_keep_idle_openmp_workers():
    async def two_jobs():
        lane = Lane(workers=1)
        return [(await lane.run(threading.current_thread)).value for _ in range(2)]

    first, second = in_its_own_thread(lambda: asyncio.run(two_jobs()))  # the browser tests leave a loop running here
    first.join(5)
    assert first is not second and not first.is_alive()
