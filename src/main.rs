#[cfg(target_family = "wasm")]
use betahat::front::browser as way_in;
#[cfg(not(target_family = "wasm"))]
use betahat::front::terminal as way_in;
use betahat::system::allocator::{self, Allocator};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    allocator::keep_freed_blocks();
    allocator::report_fatal_refusals();
    way_in::main()
}
