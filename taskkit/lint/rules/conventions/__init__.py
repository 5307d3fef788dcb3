"""MobileGym's conventions for task code, on under the profile `mobilegym`."""
