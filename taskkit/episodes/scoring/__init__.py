"""MobileGym's metrics, over recorded episodes and the results of its runner."""
