//! Programs that run beside a test.

use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command};
use std::time::Duration;

/// A program that ends when this is dropped.
pub struct Daemon(pub Child);

impl Daemon {
    pub fn start(command: &mut Command) -> Daemon {
        Daemon(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    (0..1200)
        .find_map(|_| attempt().or_else(|| (std::thread::sleep(Duration::from_millis(200)), None).1))
        .expect("no result")
}
