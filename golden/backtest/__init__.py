"""Makes labelled cases from a checkout's own git history, each borne out by real runs."""
