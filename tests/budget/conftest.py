from contextlib import ExitStack, closing

import pytest
from model_server import KEY

from whyred.budget.direct import Direct
from whyred.budget.dispatcher import Dispatcher, Terms
from whyred.budget.ledger import Ledger, Limits
from whyred.budget.recordings import Recordings
from whyred.budget.wire import Endpoint


@pytest.fixture
def connect(server, tmp_path):
    """Makes a dispatcher whose one model is behind a provider of the loopback server."""
    with ExitStack() as stack:

        def connect(provider, model, usd=1.0, **terms):
            api, path = {
                "anthropic": ("anthropic", ""),
                "openrouter": ("openrouter", "/api/v1"),
            }.get(provider, ("openai", f"/{provider}/v1"))
            carrier = Direct({model: Endpoint(api, server.url + path, KEY)})
            ledger, answers = Ledger(Limits(usd=usd)), Recordings(tmp_path / "answers")
            dispatcher = Dispatcher(carrier, ledger, answers, Terms(**terms))
            return stack.enter_context(closing(dispatcher))

        yield connect
