"""Pingdom's API 3.1: tokens, requests, rate limits, and the format of requests and replies."""
