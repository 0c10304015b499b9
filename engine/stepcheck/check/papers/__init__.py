"""Judging the steps of a paper, which declares nothing."""
