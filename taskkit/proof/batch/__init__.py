"""Proving many tasks: the pool's job, the cache of proofs, and shards."""
