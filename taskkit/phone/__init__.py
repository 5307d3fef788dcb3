"""The browser driver, for the bundled phone and for MobileGym."""
