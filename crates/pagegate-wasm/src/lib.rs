//! The module behind the npm package. `packages/npm/src/instance.js` is the other side.
//!
//! The host fills a buffer for each file and a last one with a [`Request`], and calls [`answer`].
//! The buffers are then the files that are new, and last a [`Response`].

#![cfg(target_family = "wasm")]
#![allow(
    unsafe_code,
    reason = "naming an import or an export counts as unsafe; no pointer is read"
)]

mod message;

use std::cell::RefCell;
use std::time::Duration;

use pagegate_core::Host;

use self::message::{Request, Response};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn monotonic_milliseconds() -> f64;
    safe fn epoch_milliseconds() -> f64;
    safe fn random_bits() -> u64;
}

thread_local! {
    static BUFFERS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

struct JavaScript;

impl Host for JavaScript {
    fn now(&self) -> Duration {
        Duration::try_from_secs_f64(monotonic_milliseconds() / 1e3).unwrap_or_default()
    }

    fn epoch_millis(&self) -> u64 {
        epoch_milliseconds() as u64
    }
}

/// Adds a buffer for the host to fill.
#[unsafe(no_mangle)]
pub extern "C" fn add_buffer(length: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|buffers| buffers.push_mut(vec![0; length]).as_mut_ptr())
}

/// Gives the number of buffers that it leaves.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let mut given = BUFFERS.take();
    let request = given.pop().expect("the last buffer is the request");
    let mut made = Vec::new();
    let run_id = format!("{:016x}{:016x}", random_bits(), random_bits());
    let response = Request::read(&request)
        .and_then(|request| request.answer(given, &JavaScript, run_id, &mut made))
        .unwrap_or_else(|misuse| Response::Misuse(misuse.to_string()));
    made.push(serde_json::to_vec(&response).expect("a response has only strings for keys"));
    let count = made.len();
    BUFFERS.set(made);
    count
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_start(index: usize) -> *const u8 {
    BUFFERS.with_borrow(|buffers| buffers[index].as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_length(index: usize) -> usize {
    BUFFERS.with_borrow(|buffers| buffers[index].len())
}

#[unsafe(no_mangle)]
pub extern "C" fn drop_buffers() {
    BUFFERS.take();
}
