import asyncio


async def notify_all(mailer, addresses, text):
    """Returns the addresses that could not be reached."""
    outcomes = await asyncio.gather(
        *(mailer.send(address, text) for address in addresses), return_exceptions=True
    )
    return [address for address, outcome in zip(addresses, outcomes) if isinstance(outcome, Exception)]
