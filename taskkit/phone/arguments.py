"""The command line of taskkit's Chromium."""

# Even headless, Chromium renders its own toolbar and address bar for each phone: a second of CPU time.
_UNSEEN_PAGES = (
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
)

# Only the last --disable-features counts, so ours must name those of Playwright's too. A test compares them.
_OFF_IN_PLAYWRIGHT = (
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
    "msEdgeUpdateLaunchServicesPreferredVersion",
    "msForceBrowserSignIn",
)

ARGUMENTS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--no-pings",
    # WebRTC would go round the proxy. Chromium's two headless builds spell the switch differently.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    # What is drawn must not depend on what was drawn before.
    "--disable-partial-raster",
    "--disable-checker-imaging",
    # Settling waits for frames: draw each at once instead of sixty times a second.
    "--disable-frame-rate-limit",
    "--disable-features=" + ",".join((*_UNSEEN_PAGES, *_OFF_IN_PLAYWRIGHT)),
)
