"""Looking for points. Nothing here is trusted: whatever it finds must pass `judgement.judge`."""
