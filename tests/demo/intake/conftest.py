import socket

import pytest

from model.segment import make_article


@pytest.fixture(autouse=True)
def own_ports(monkeypatch):
    """No test here can look up a name or connect, even if a guard fails, except to a loopback port that it adds."""
    ports = set()
    look_up = socket.getaddrinfo

    def only_own_servers(host, port, *args, **kwargs):
        if host != "127.0.0.1" or port not in ports:
            raise socket.gaierror(socket.EAI_NONAME, "not one of this test's servers")
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", only_own_servers)
    return ports


@pytest.fixture
def story():
    return make_article(
        "The ferry between Port Ansel and Gull Island will stop running in March, the harbour board said on Tuesday, "
        "after an inspection found that the hull of its only boat was too worn to be mended.\n\n"
        "About 400 people live on the island, and most of them cross at least once a week for school, for work or to "
        "see a doctor. The board has asked the county for £2.5 million to buy a second-hand boat.\n\n"
        "“We can’t swim to the shops,” said Renée Okafor, who has run the island’s café for eleven years. “They have "
        "known about this for a long time and they have done nothing at all.”\n\n"
        "Lt. Gov. Hal Brandt said that the state would pay for a water taxi until the summer, but that it could carry "
        "no cars and would not be able to sail when the wind is strong.\n\n"
        "The county will vote on the money at its next meeting, which is to be held in the island's school so that "
        "the people who are most affected by the decision can be there to hear it.\n\n"
        "If the vote fails, the board says that it will have to sell the landing on the mainland, and that there is "
        "little chance that a private firm would want to take over the route.",
        "Island ferry to stop in March",
    )


@pytest.fixture
def paragraphs(story):
    return story.text.split("\n\n")
