"""Picket's speed beside two baselines, on the loopback stand-in: python -m tests.benchmark"""
