"""Runs failed tests again, in a sandbox, to find out what makes each of them fail.

A red run and a green run differ in something. An experiment changes one thing, and sees whether the
outcome follows. There are four pieces:

- An **intervention** (`interventions.py`) is a value that changes the conditions of a run.
- `Experiments` runs tests under interventions, within a budget of time, and logs every run.
- `minimise` finds the fewest interventions that still flip the outcome, and `contrast` checks that
  they really do. Only `contrast` can say that something is proved.
- A **question** (`questions/`) is a plain function that uses these.

To add a question, write a function that takes a `Case`, and list it in `questions.QUESTIONS`. It
returns None if it does not apply or learnt nothing. Otherwise it returns `case.found`, changed by
what it learnt. It need not watch the time: once that has run out, every run comes back at once as
not having run. It need not count either, since `findings.py` takes all counts from the log.
`questions/hash_seed.py` is a short example, with an intervention of its own.

The findings of a linter or another check need fewer questions, which `checks.py` asks.
"""
