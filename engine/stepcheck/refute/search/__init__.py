"""Looking for points. Nothing here is trusted: whatever it finds is judged by evaluating it afresh."""
