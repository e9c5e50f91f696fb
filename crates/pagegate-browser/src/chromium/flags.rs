//! The command line with which Chromium starts.

/// Every connection starts with the resolver, even one to a bare address, and WebRTC's datagrams
/// may only go through a proxy, of which there is none. The shell and Chrome name that differently.
const NO_NETWORK: [&str; 7] = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
];

const NOTHING_OF_THE_USER: [&str; 10] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-sync",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-breakpad",
    "--password-store=basic",
    "--use-mock-keychain",
    "--deny-permission-prompts",
    "--mute-audio",
];

/// WebGL is drawn in software and `Math.random` is seeded, so that a page fares the same on each
/// machine and each time.
const SAME_EACH_TIME: [&str; 10] = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--js-flags=--random-seed=1",
    "--lang=en-US",
    "--autoplay-policy=no-user-gesture-required",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    // A container's /dev/shm is too small for a page.
    "--disable-dev-shm-usage",
];

/// The first three search the local network. The others start processes that no page needs.
const UNWANTED_FEATURES: [&str; 9] = [
    "MediaRouter",
    "DialMediaRouteProvider",
    "WebRtcHideLocalIpsWithMdns",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "InitialWebUI",
    "Translate",
    "OptimizationHints",
];

pub(super) fn all(no_sandbox: bool) -> Vec<String> {
    let driven = ["--headless", "--remote-debugging-pipe", "--no-startup-window"];
    let fixed = [&driven[..], &NO_NETWORK, &NOTHING_OF_THE_USER, &SAME_EACH_TIME].concat();
    let mut flags: Vec<_> = fixed.into_iter().map(String::from).collect();
    flags.push(format!("--disable-features={}", UNWANTED_FEATURES.join(",")));
    flags.extend(no_sandbox.then(|| "--no-sandbox".to_owned()));
    flags
}
